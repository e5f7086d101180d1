"""The whole job from a Telegram chat, with the real gateway and the installed profile."""

import re
import zipfile
from io import BytesIO
from pathlib import Path

from hermes_gateway import gateway, installed_profile
from hermes_loop import PREFIX
from studio import CHECKS, TOOLS, StudioTest, ok, refused
from test_new_owner import png

TITLE = "Закат над заливом"
NOTES = {"profile": "Ведёт канал о Петербурге", "taste": "Никаких эмодзи"}
POST = "Солнце село в воду.\n"
DOCUMENT = "Заказчик просит один кадр и одну фразу.\n".encode()
FIRST_PHOTO, SECOND_PHOTO = png(64, 64, 40), png(64, 64, 200)


class WholeJob(StudioTest):
    def setUp(self):
        super().setUp()
        self.home = installed_profile(self.folder, self.root)

    def upload(self, heard, folder):
        """The path that Hermes gave the model."""
        path = re.search(
            rf"{re.escape(str(self.home))}/cache/{folder}/[^\n]+?\.(jpg|png|txt)", heard
        )
        self.assertTrue(path, heard)
        return path[0]

    def assert_only_our_tools(self, chat):
        self.assertEqual(set(chat.tools), {PREFIX + tool for tool in TOOLS} | {"clarify"})

    def deliver(self, chat, slug, revision):
        """Takes a finished project to the phone, and gives the files in the ZIP that arrived."""
        finish = {"action": "finish", "checks": CHECKS, "expected_revision": revision}
        last = chat.run(ok("project_delivery", slug=slug, **finish))
        received = chat.answer(f"Готово.\n{last['attach']}")
        package = Path(last["path"])
        self.assertTrue(package.is_relative_to(self.folder / "~Моя студия"))
        self.assertEqual(
            (received.texts, received.files), (["Готово."], {package.name: package.read_bytes()})
        )
        with zipfile.ZipFile(BytesIO(received.files[package.name])) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def test_from_an_interview_to_a_zip_with_the_right_photo(self):
        with gateway(self.home) as chat:
            chat.say("Привет! Веду канал о Петербурге. Никаких эмодзи, никогда.")
            self.assert_only_our_tools(chat)
            # Hermes drops a SOUL.md that looks like an injection, and cuts a long one.
            self.assertIn((self.home / "SOUL.md").read_text("utf-8").strip(), chat.system)
            self.assertIn("interview", str(chat.run(ok("get_guidance", module="start"))).lower())
            items = [{"topic": topic, "text": text} for topic, text in NOTES.items()]
            said = {"provenance": "user", "source_ref": "В чате: «никаких эмодзи, никогда»"}
            chat.run(ok("studio_memory", action="add", items=items, **said))
            chat.answer("Запомнил.")

        # A later chat, with a new gateway and a new server.
        with gateway(self.home) as chat:
            chat.new_chat()
            photo = self.upload(chat.say("Сделай пост с этим фото", photo=FIRST_PHOTO), "images")
            self.assert_only_our_tools(chat)
            self.assertNotIn(NOTES["taste"], str(chat.messages))
            memory = str(chat.run(ok("get_guidance", module="start"))["memory"])
            for text in NOTES.values():
                self.assertIn(text, memory)
            slug = chat.run(
                ok("create_project", title=TITLE, brief="Пост с фото.", target_kind="text")
            )["slug"]
            first = chat.run(
                ok(
                    "project_files",
                    action="add",
                    slug=slug,
                    source=photo,
                    role="deliverable",
                    name="закат.png",
                )
            )
            self.assertEqual((first["width"], first["height"]), (64, 64))
            chat.run(ok("save_document", slug=slug, kind="post", text=POST))
            chat.answer(POST)

            document = self.upload(chat.say(document=("бриф заказчика.txt", DOCUMENT)), "documents")
            brief = chat.run(
                ok("project_files", action="add", slug=slug, source=document, role="reference")
            )
            self.assertEqual(brief["name"], "бриф заказчика.txt")
            viewed = chat.run(ok("project_files", action="view", slug=slug, name=brief["name"]))
            self.assertEqual(viewed["text"], DOCUMENT.decode())
            config = str(self.home / "config.yaml")
            chat.run(
                refused(
                    "unsafe_path",
                    "project_files",
                    action="add",
                    slug=slug,
                    source=config,
                    role="deliverable",
                )
            )
            chat.answer("Прочитал.")

            chat.say("Это фото не годится")
            verdict = {"target": "закат.png", "decision": "reject", "reason": "Слишком тёмное"}
            reject = {"action": "feedback", "items": [verdict], "confirm": True}
            with chat.tapping("allow") as cards:
                last = chat.run(
                    ok("review_project", slug=slug, expected_revision=brief["revision"], **reject)
                )
            self.assertIn("закат.png", cards[0].text)
            self.assertEqual(last["verdicts"][0]["authority"], "confirmed")
            chat.answer("Пришлите другое.")

            photo = self.upload(chat.say("Вот это", photo=SECOND_PHOTO), "images")
            last = chat.run(
                ok(
                    "project_files",
                    action="add",
                    slug=slug,
                    source=photo,
                    role="deliverable",
                    name="залив.png",
                )
            )
            check = chat.run(ok("project_delivery", slug=slug, action="check"))
            self.assertEqual(
                [objection["code"] for objection in check["objections"]], ["owner_objection"]
            )
            for tool, arguments in [
                ("project_delivery", {"action": "withdraw", "target": "закат.png"}),
                ("set_project_stage", {"stage": "review"}),
            ]:
                last = chat.run(
                    ok(tool, slug=slug, expected_revision=last["revision"], **arguments)
                )
            chat.answer("Заменил. Посмотрите.")

            chat.say("Что у нас происходит?")
            (waiting,) = chat.run(ok("studio_status", view="digest"))["waiting_for_owner"]
            self.assertEqual((waiting["slug"], waiting["title"]), (slug, TITLE))
            self.assertTrue(waiting["why"])
            chat.answer("Пост ждёт вашего ответа.")

            chat.say("Годится, пришли архив")
            with chat.tapping("allow") as cards:
                files = self.deliver(chat, slug, last["revision"])
            self.assertIn("закат.png", cards[0].text)
            delivered = {
                name: data for name, data in files.items() if name.startswith("deliverables/")
            }
            self.assertEqual(
                delivered,
                {"deliverables/post.md": POST.encode(), "deliverables/залив.png": SECOND_PHOTO},
            )
            self.assertFalse({FIRST_PHOTO, DOCUMENT} & set(files.values()))

    def test_a_first_zip_with_a_photo_takes_at_most_seven_calls(self):
        with gateway(self.home) as chat:
            photo = self.upload(
                chat.say("Пост с этим фото, сразу архивом", photo=FIRST_PHOTO), "images"
            )
            chat.run(ok("get_guidance", module="start"))
            chat.run(ok("get_guidance", module="studio-post"))
            slug = chat.run(
                ok("create_project", title=TITLE, brief="Пост с фото.", target_kind="text")
            )["slug"]
            chat.run(ok("prompt_context", slug=slug, target_kind="text"))
            chat.run(ok("save_document", slug=slug, kind="post", text=POST))
            added = chat.run(
                ok(
                    "project_files",
                    action="add",
                    slug=slug,
                    source=photo,
                    role="deliverable",
                    name="закат.png",
                )
            )
            self.assertEqual(
                self.deliver(chat, slug, added["revision"])["deliverables/закат.png"], FIRST_PHOTO
            )
            self.assertLessEqual(len(chat.calls), 7)

    def test_the_gateway_sends_a_projects_file_and_none_from_outside(self):
        inside, outside = self.root / "projects/inside.pdf", self.folder / "outside.pdf"
        with gateway(self.home) as chat:
            chat.say("Пришли оба файла")
            for path in [inside, outside]:
                path.write_bytes(b"%PDF-1.4\n%%EOF\n")
            self.assertEqual(
                list(chat.answer(f"Вот.\nMEDIA:{outside}\nMEDIA:{inside}").files), [inside.name]
            )
