"""What reaches the owner's phone through the real gateway is what the studio holds."""

import json
import re
import subprocess
import time
from datetime import UTC, date, datetime
from pathlib import Path

import yaml
from chat import PATIENCE
from hermes_gateway import gateway, hermes, installed_profile
from studio import COMMANDS, StudioTest, ok
from test_new_owner import png

SHORT = (
    "Сетка 2*3*4, __init__, `--ar 9:16`, ||тень||, [a](b), C:\\new\n\n# Кадр\n| a | b |\n|---|---|"
)


class Phone(StudioTest):
    def setUp(self):
        super().setUp()
        self.home = installed_profile(self.folder, self.root)

    def test_prompts_and_files_arrive_unchanged(self):
        shipped = yaml.safe_load((self.home / "config.yaml").read_text("utf-8"))["agent"]
        with gateway(self.home) as chat:
            running = yaml.safe_load((self.home / "config.yaml").read_text("utf-8"))["agent"]
            self.assertEqual(running["disabled_toolsets"], shipped["disabled_toolsets"])
            self.assertIn("connections", running["disabled_toolsets"])

            chat.say("Дай промпт")
            self.assertNotIn("build a short profile", json.dumps(chat.messages).lower())
            self.assertIn("code fence", chat.system)
            project = chat.run(ok("create_project", title="Сетка", brief="Сетка"))
            slug = project["slug"]
            (text,) = chat.answer(f"Вот:\n\n```\n{SHORT}\n```\n\nГотово.").texts
            self.assertEqual(re.findall(r"```\n(.*?)\n```", text, re.DOTALL), [SHORT])

            # Neither of these would survive a fence.
            for kind, saved in [
                ("video_prompts", SHORT * 80),
                ("image_prompts", "```\n2*3*4\n```"),
            ]:
                chat.say("А целиком?")
                chat.run(ok("save_document", slug=slug, kind=kind, text=saved))
                viewed = chat.run(ok("project_files", action="view", slug=slug, name=kind))
                (arrived,) = chat.answer(viewed["attach"]).files.values()
                self.assertEqual(arrived.decode(), saved)

            files = {"кадр 1.png": png(64, 64, 9), "слой 2.psd": b"8BPS 1", "it's.blend": b"B 2"}
            chat.say("Пришли файлы")
            lines = []
            for name, data in files.items():
                Path(project["deliverables_path"], name).write_bytes(data)
                viewed = chat.run(ok("project_files", action="view", slug=slug, name=name))
                lines.append(viewed["attach"])
            received = chat.answer("\n".join(["Вот.", *lines]))
            self.assertEqual((received.texts, received.files), (["Вот."], files))

    def test_the_morning_job_sends_the_digest_and_nothing_on_a_quiet_day(self):
        job = ["0 9 * * *", "--no-agent", "--script", "digest.sh", "--deliver", "telegram"]
        hermes(self.folder, "-p", "studio", "cron", "create", *job)
        self.assertEqual(self.morning(), [])

        note = {"action": "add", "topic": "reminders", "text": "Заказать глину"}
        note |= {"due": str(date.today()), "provenance": "user", "source_ref": "В чате"}
        self.owner("call", "studio_memory", json.dumps(note))
        digest = self.owner("digest").strip()
        self.assertIn(note["text"], digest)
        self.assertEqual(self.morning(), [digest])

    def owner(self, *arguments):
        return subprocess.check_output([COMMANDS, *arguments, "--root", self.root], text=True)

    def morning(self):
        """Makes the job due, and gives what the gateway's scheduler sends for it."""
        path = self.home / "cron/jobs.json"
        jobs = json.loads(path.read_text("utf-8"))
        jobs["jobs"][0] |= {"next_run_at": datetime.now(UTC).isoformat(), "last_status": None}
        path.write_text(json.dumps(jobs), "utf-8")
        with gateway(self.home) as chat:
            deadline = time.monotonic() + PATIENCE
            while not (job := json.loads(path.read_text("utf-8"))["jobs"][0])["last_status"]:
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.1)
            self.assertEqual(job["last_status"], "ok", job)
            return chat.unprompted().texts
