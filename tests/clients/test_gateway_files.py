"""Files in and out of a Telegram chat, through the real Hermes gateway."""

import re
from pathlib import Path

from hermes_gateway import gateway, studio_home
from hermes_loop import PREFIX
from studio import TOOLS, StudioTest, ok
from test_new_owner import png


class Files(StudioTest):
    def test_uploads_reach_the_model_and_a_package_reaches_the_owner(self):
        home = studio_home(self.folder / "hermes", self.server)
        (home / "SOUL.md").write_text("Ты ведёшь студию одного автора.\n", "utf-8")

        def upload(heard, folder):
            path = re.search(rf"{re.escape(str(home))}/cache/{folder}/\S+\.\w+", heard)
            self.assertTrue(path, heard)
            return Path(path[0]).read_bytes()

        with gateway(home) as chat:
            photo, document = png(64, 64, 40), b"%PDF-1.4\n%%EOF\n"
            self.assertEqual(upload(chat.say("Вот референс", photo=photo), "images"), photo)
            self.assertIn("Ты ведёшь студию одного автора.", chat.system)
            self.assertLessEqual({PREFIX + tool for tool in TOOLS}, set(chat.tools))
            self.assertNotIn("terminal", chat.tools)
            self.assertEqual(chat.answer("Вижу.").texts, ["Вижу."])

            heard = chat.say(document=("бриф.pdf", document))
            self.assertEqual(upload(heard, "documents"), document)
            slug = chat.run(self.whole_cycle())["slug"]
            chat.answer("Готово.")
            self.assertIn("Вот референс", str(chat.messages))

            chat.new_chat()
            chat.say("Пришли архив")
            self.assertNotIn("Вот референс", str(chat.messages))
            overview = chat.run(ok("read_project", slug=slug))
            again = {"action": "package", "expected_revision": overview["revision"]}
            package = Path(chat.run(ok("project_delivery", slug=slug, **again))["path"])
            received = chat.answer(f"Вот он.\nMEDIA:{package}")
            self.assertEqual(received.files, {package.name: package.read_bytes()})
