"""A client's clip of three shots, with the real gateway and the installed profile."""

import hashlib
import re
import struct
import zipfile
from decimal import Decimal
from io import BytesIO

from hermes_gateway import gateway, installed_profile
from studio import CHECKS, StudioTest, ok, refused

CLIENT = "Кофейня «Зерно»"
BEANS, MILK, CUP = ["Кадр 1. Зёрна", "Кадр 2. Молоко", "Кадр 3. Чашка"]
PROMPTS = f"""# Утро в кофейне

## {BEANS}

Зёрна сыплются в кофемолку, холодный свет.

## {MILK}

Молоко льётся в кофе, камера облетает стол.

## {CUP}

Чашка стоит у окна, идёт пар.
"""
OWNER = {"provenance": "user", "source_ref": "В чате"}
DIZZY = "От облёта укачивает"
CHANGES = ["Сделайте свет теплее", "Зёрна сыплются слишком быстро"]


def mp4(frame):
    """A clip of one frame with nothing to clean, so that it is packed byte for byte."""

    def box(kind, *parts):
        body = b"".join(struct.pack(">I", it) if isinstance(it, int) else it for it in parts)
        return struct.pack(">I", len(body) + 8) + kind + body

    start = box(b"ftyp", b"isom", 0)
    tables = [
        box(b"stsd", 0, 1, box(b"avc1")),
        box(b"stco", 0, 1, len(start) + 8),
        box(b"stsc", 0, 1, 1, 1, 1),
        box(b"stsz", 0, 0, 1, len(frame)),
    ]
    media = box(b"mdia", box(b"hdlr", 0, 0, b"vide"), box(b"minf", box(b"stbl", *tables)))
    return start + box(b"mdat", frame) + box(b"moov", box(b"mvhd", bytes(100)), box(b"trak", media))


class Clip(StudioTest):
    def test_from_takes_to_a_second_package_that_answers_the_client(self):
        self.clips = {}
        with gateway(installed_profile(self.folder, self.root)) as self.chat:
            self.begin()
            beans, milk, cup = self.shoot()
            self.chat.say("Собери архив")
            first = self.deliver([beans, milk, cup])
            self.assertEqual((first["number"], first.get("answered", [])), (1, []))
            self.second_round(beans, milk, cup)

    def call(self, tool, **arguments):
        result = self.chat.run(ok(tool, slug=self.slug, **arguments))
        self.revision = result.get("revision", self.revision)
        return result

    def write(self, tool, **arguments):
        return self.call(tool, expected_revision=self.revision, **arguments)

    def add_take(self, shot, cost):
        """The owner sends what a generator made. Gives the take's name."""
        clip = mp4(f"try {len(self.clips)}".encode())
        heard = self.chat.say(f"{shot}, списали {cost}", document=("video.mp4", clip))
        source = re.search(rf"{re.escape(str(self.folder))}/[^\n]+?\.mp4", heard)[0]
        take = {"role": "take", "source": source, "shot": shot, "cost": cost, "generator": "Kling"}
        name = self.call("project_files", action="add", **take)["name"]
        # Hermes repeats a call whose reply it lost, and that must cost nothing.
        self.assertEqual(self.call("project_files", action="add", **take)["name"], name)
        self.chat.answer("Сохранил дубль.")
        self.clips[name] = clip
        return name

    def takes(self, *fields):
        files = self.call("project_files", action="list", role="take")["files"]
        return {take["name"]: tuple(take.get(field) for field in fields) for take in files}

    def edit_prompt(self, old, new):
        edit = {"mode": "edit", "edits": [{"old": old, "new": new}], "expected_sha256": self.sha256}
        self.sha256 = self.call("save_document", kind="video_prompts", **edit)["sha256"]

    def warnings(self):
        return [it["code"] for it in self.call("project_delivery", action="check")["warnings"]]

    def choose(self, name):
        self.chat.say("Этот годится, собирай")
        self.call("project_files", action="choose", name=name)
        self.assertNotIn("take_outdated", self.warnings())

    def deliver(self, chosen):
        """Sends the package to the phone. It must hold these takes, and no others."""
        package = self.write("project_delivery", action="finish", checks=CHECKS)
        (arrived,) = self.chat.answer(f"Готово.\n{package['attach']}").files.values()
        with zipfile.ZipFile(BytesIO(arrived)) as archive:
            videos = [archive.read(name) for name in archive.namelist() if name.endswith(".mp4")]
        self.assertCountEqual(videos, [self.clips[name] for name in chosen])
        return package

    def begin(self):
        self.chat.say("Кофейня «Зерно» заказала ролик из трёх кадров")
        notes = [
            {"topic": "taste", "text": "Только тёплые цвета", "client": CLIENT.upper()},
            {"topic": "taste", "text": "Только синий", "client": "Банк"},
            {"topic": "taste", "text": "Шучу в каждом посте", "own": True},
        ]
        self.chat.run(ok("studio_memory", action="add", items=notes, **OWNER))
        project = {"title": "Утро в кофейне", "brief": "Три кадра, 9:16.", "target_kind": "video"}
        made = self.chat.run(ok("create_project", client=CLIENT, **project))
        self.slug, self.revision = made["slug"], made["revision"]
        memory = self.call("prompt_context", target_kind="video")["memory"]
        self.assertEqual([note["text"] for note in memory], ["Только тёплые цвета"])
        self.sha256 = self.call("save_document", kind="video_prompts", text=PROMPTS)["sha256"]
        self.call("save_document", kind="delivery_readme", text="Склейте кадры по порядку.\n")
        self.chat.answer(PROMPTS)

    def shoot(self):
        beans, dizzy = self.add_take(BEANS, "0.35"), self.add_take(MILK, "0.5")
        self.chat.say("От второго кадра укачивает")
        verdict = {"target": dizzy, "decision": "reject", "reason": DIZZY}
        self.write("review_project", action="feedback", items=[verdict], **OWNER)
        self.edit_prompt("облетает стол", "неподвижна")
        self.chat.answer("Убрал облёт. Попробуйте ещё раз.")
        milk, cup = self.add_take(MILK, "0.7"), self.add_take(CUP, "0.35")

        self.chat.new_chat()
        self.chat.say("Берём последние. Каким промптом сделан плохой дубль, и почём вышел кадр 2?")
        for name in [beans, milk, cup]:
            self.call("project_files", action="choose", name=name)
        self.assertEqual(
            self.takes("shot", "number", "chosen", "prompt_changed"),
            {
                beans: (BEANS, 1, True, False),
                dizzy: (MILK, 1, False, True),
                milk: (MILK, 2, True, False),
                cup: (CUP, 1, True, False),
            },
        )
        prompt = self.call("project_files", action="view", name=dizzy)["prompt"]
        self.assertIn("камера облетает стол", prompt)
        self.assertNotIn("кофемолку", prompt)
        shots = self.call("prompt_context", target_kind="video")["takes"]
        self.assertEqual({it["shot"]: it["tries"] for it in shots}, {BEANS: 1, MILK: 2, CUP: 1})
        self.assertEqual((shots[1]["cost"], shots[1]["chosen"]), ({"USD": "1.2"}, milk))
        self.assertIn(DIZZY, str(shots[1]["rejected"]))
        self.assertEqual(Decimal(self.call("project_budget")["spent"]), Decimal("1.9"))
        self.assertEqual(self.warnings(), [])
        self.chat.answer("Тем, что с облётом. Кадр 2 стоил 1,20.")
        return beans, milk, cup

    def second_round(self, beans, milk, cup):
        self.chat.say("Заказчик про первый кадр: свет теплее, а зёрна помедленнее")
        files = self.call("project_files", action="list", role="deliverable")["files"]
        digest = hashlib.sha256(self.clips[beans]).hexdigest()
        (target,) = [file["name"] for file in files if file["sha256"] == digest]
        items = [{"target": target, "decision": "revise", "reason": it} for it in CHANGES]
        said = {"provenance": "client", "source_ref": "Пересланное письмо"}
        verdicts = self.write("review_project", action="feedback", items=items, **said)["verdicts"]
        self.assertEqual([(it["authority"], it["round"]) for it in verdicts], [("relayed", 1)] * 2)
        self.edit_prompt("холодный свет", "тёплый свет")
        self.assertIn("take_outdated", self.warnings())
        self.chat.answer("Поправил промпт.")

        # The agent forgot the second change. The card shows both, and the owner says no.
        self.choose(self.add_take(BEANS, "0.35"))
        finish = {"action": "finish", "checks": CHECKS, "expected_revision": self.revision}
        with self.chat.tapping("deny") as cards:
            self.chat.run(refused("not_confirmed", "project_delivery", slug=self.slug, **finish))
        for change in CHANGES:
            self.assertIn(change, cards[0].text)
        self.assertEqual(len(list(self.root.glob("projects/*/exports/*.zip"))), 1)
        self.edit_prompt("Зёрна сыплются", "Зёрна медленно сыплются")
        self.chat.answer("Забыл про скорость. Поправил.")

        slow = self.add_take(BEANS, "0.35")
        self.choose(slow)
        with self.chat.tapping("allow"):
            second = self.deliver([slow, milk, cup])
        self.assertEqual(second["number"], 2)
        self.assertEqual([it["reason"] for it in second["answered"]], CHANGES)
