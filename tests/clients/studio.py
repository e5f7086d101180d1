"""What the client tests share: a temporary studio, and the cycle as a script of calls."""

import hashlib
import os
import subprocess
import tempfile
import unittest
from collections.abc import Generator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Calls = Generator[tuple[str, Json], Json, Json]

# The owner's commands, and beside them the server that every client is given.
COMMANDS = Path(os.environ["HERMES_STUDIO_BIN"])
SERVER = COMMANDS.with_name("hermes-studio-mcp")

TOOLS = {
    "studio_status", "search_knowledge", "get_guidance", "create_project",
    "read_project", "save_document", "project_tasks", "prompt_context",
    "review_project", "set_project_stage", "project_delivery", "project_budget",
    "project_files", "studio_memory", "update_project",
}
BRIEF = "Вертикальный ролик о ночном трамвае, 12 секунд. Видео не создавалось.\n"
PROMPTS = "# Кадр 1\n\nПустой трамвай идёт по мокрому мосту, камера неподвижна, 9:16.\n"
README = "Промпт для любого видеогенератора. Видео не создавалось.\n"
CHECKS = {
    name: {"status": "pass", "evidence": evidence}
    for name, evidence in {
        "brief_alignment": "Трамвай, ночь и формат 9:16 есть в кадре 1",
        "facts_and_sources": "Фактических утверждений в тексте нет",
        "rights_and_privacy": "В кадре нет людей, вывесок и марок",
        "craft": "Одно действие и одна точка съёмки",
        "delivery": "README говорит, что внутри и чего нет",
    }.items()
}


class StudioTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.root = self.folder / "~Моя студия"
        self.root.mkdir()
        self.server = [str(SERVER), "--root", str(self.root)]

    def verify(self, package: Json) -> Path:
        """Unpacks and checks a package with the tools that its recipient has."""
        path, unpacked = Path(package["path"]), self.folder / "unpacked"
        self.assertEqual(hashlib.sha256(path.read_bytes()).hexdigest(), package["sha256"])
        subprocess.run(["unzip", "-q", path, "-d", unpacked], check=True)
        subprocess.run(["sha256sum", "--quiet", "--strict", "-c", "SHA256SUMS"], cwd=unpacked, check=True)
        self.assertEqual((unpacked / "brief.md").read_text("utf-8"), BRIEF)
        return unpacked

    def whole_cycle(self) -> Calls:
        """Calls every tool on the way from an empty studio to a verified package."""
        status = yield from ok("studio_status")
        self.assertEqual(status["sandbox"]["level"], "strict")
        guidance = yield from ok("get_guidance", module="start")
        self.assertTrue(guidance["text"])
        guide = self.root / "knowledge/guides/свет.md"
        guide.parent.mkdir(exist_ok=True)
        guide.write_text("# Ночной свет\n\nМокрый асфальт удваивает фонари.\n", "utf-8")

        created = yield from ok("create_project", title="Ночной трамвай", brief=BRIEF, target_kind="video")
        slug = created["slug"]
        context = yield from ok("prompt_context", slug=slug, target_kind="video")
        self.assertEqual(context["sections"]["brief"], BRIEF)
        found = yield from ok("search_knowledge", query="фонарь")
        self.assertEqual(found["results"][0]["title"], "Ночной свет")
        yield from ok("project_tasks", slug=slug, action="add", items=[{"title": "Промпт"}, {"title": "Проверка"}])

        # The owner edits the draft by hand, so the agent's next save is stale.
        document = {"slug": slug, "kind": "video_prompts"}
        draft = yield from ok("save_document", **document, text=PROMPTS)
        Path(created["deliverables_path"], "video-prompts.md").write_text(PROMPTS + "Идёт снег.\n", "utf-8")
        edit = {**document, "mode": "edit", "edits": [{"old": "неподвижна", "new": "плывёт следом"}]}
        yield from refused("conflict", "save_document", **edit, expected_sha256=draft["sha256"])
        current = yield from ok("read_project", slug=slug, section="video_prompts")
        yield from ok("save_document", **edit, expected_sha256=current["sha256"])
        last = yield from ok("save_document", slug=slug, kind="delivery_readme", text=README)

        yield from ok("studio_memory", action="add", topic="lessons", text="Снег оживляет ночной кадр")
        listed = yield from ok("project_files", action="list", slug=slug)
        self.assertIn("video-prompts.md", [file["name"] for file in listed["files"]])

        verdict = {"target": "video_prompts", "decision": "keep", "reason": "Снег на мосту работает"}
        owner = {"provenance": "user", "source_ref": "В чате: «оставь снег»"}
        done = [{"id": task, "status": "done"} for task in ("T1", "T2")]
        for tool, arguments in [
            ("update_project", {"due": "2099-01-31"}),
            ("review_project", {"action": "feedback", "items": [verdict], **owner}),
            ("review_project", {"action": "qa", "checks": CHECKS, "limitations": ["Не проверено на модели"]}),
            ("project_budget", {"action": "record_fact", "amount": "0.1", "description": "Референсы"}),
            ("project_tasks", {"action": "set", "items": done}),
            ("set_project_stage", {"stage": "ready"}),
            ("project_delivery", {"action": "package"}),
        ]:
            last = yield from ok(tool, slug=slug, expected_revision=last["revision"], **arguments)
        delivered = (self.verify(last) / "deliverables/video-prompts.md").read_text("utf-8")
        self.assertEqual(delivered, PROMPTS.replace("неподвижна", "плывёт следом") + "Идёт снег.\n")
        return created


def ok(tool: str, **arguments: Any) -> Calls:
    reply = yield tool, arguments
    assert reply["ok"], f"{tool}: {reply}"
    return reply["result"]


def refused(code: str, tool: str, **arguments: Any) -> Calls:
    reply = yield tool, arguments
    assert not reply["ok"] and reply["error"]["code"] == code, f"{tool}: {reply}"
    return reply["error"]
