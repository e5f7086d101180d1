"""The real Hermes agent loop against the confined server."""

import json
from pathlib import Path

from hermes_loop import PREFIX, drive
from relay import recorded, through_relay
from studio import BRIEF, CHECKS, PROMPTS, README, TOOLS, StudioTest, ok, refused


def pages(tool, **arguments):
    found, offset = [], 0
    while offset is not None:
        page = yield from ok(tool, **arguments, offset=offset)
        found.append(page)
        offset = page["next_offset"]
    return found


class Hermes(StudioTest):
    def test_the_whole_cycle(self):
        run = drive(self.server, self.whole_cycle())
        self.assertEqual(set(run.calls), TOOLS)
        offered = {tool["name"].removeprefix(PREFIX): tool for tool in run.tools}
        self.assertLessEqual(TOOLS, set(offered))
        # Hermes rewrites schemas, and the nested ones must come through it.
        edits = offered["save_document"]["parameters"]["properties"]["edits"]
        self.assertEqual(edits["items"]["required"], ["old", "new"])

    def test_nothing_to_a_zip_in_nine_calls_and_resumed_in_two(self):
        def make():
            yield from ok("get_guidance", module="start")
            yield from ok("get_guidance", module="studio-video-prompts")
            project = yield from ok("create_project", title="Ночной трамвай", brief=BRIEF, target_kind="video")
            slug = project["slug"]
            yield from ok("prompt_context", slug=slug, target_kind="video")
            yield from ok("save_document", slug=slug, kind="video_prompts", text=PROMPTS)
            last = yield from ok("save_document", slug=slug, kind="delivery_readme", text=README)
            last = yield from ok("review_project", slug=slug, action="qa", checks=CHECKS, expected_revision=last["revision"])
            last = yield from ok("set_project_stage", slug=slug, stage="ready", expected_revision=last["revision"])
            self.verify((yield from ok("project_delivery", slug=slug, action="package", expected_revision=last["revision"])))

        def resume():
            status = yield from ok("studio_status", query="трамвай")
            slug = status["projects"][0]["slug"]
            overview = (yield from ok("read_project", slug=slug))["data"]
            self.assertEqual((overview["stage"], overview["qa"]), ("ready", "current"))
            # Those two calls gave all that a write needs.
            known = overview["documents"]["video_prompts"]["sha256"]
            saved = yield from ok("save_document", slug=slug, kind="video_prompts", mode="append", text="# Кадр 2", expected_sha256=known)
            self.assertEqual(saved["qa"], "stale")

        self.assertEqual(len(drive(self.server, make()).calls), 9)
        self.assertEqual(drive(self.server, resume()).calls, ["studio_status", "read_project", "save_document"])

    def test_refusals_in_a_row_do_not_block_the_tools(self):
        def script():
            yield from ok("create_project", slug="tram", title="Трамвай", brief=BRIEF)
            for stale in ["0" * 64, "", None, "1" * 64]:
                yield from refused("conflict", "save_document", slug="tram", kind="brief", text="Затёрто", expected_sha256=stale)
            for field in ["txet", "end of file", "slgu"]:
                yield from refused("invalid_argument", "read_project", **{"slug": "tram", field: 1})
            self.assertEqual((yield from ok("read_project", slug="tram", section="brief"))["text"], BRIEF)
            # What models send in place of numbers and lists.
            yield from ok("search_knowledge", query="свет", limit="5", collection=None)
            added = yield from ok("project_tasks", slug="tram", action="add", items=json.dumps([{"title": "Свет"}]))
            self.assertEqual(added["tasks"][0]["title"], "Свет")

        drive(self.server, script())

    def test_long_results_arrive_as_pages_that_join(self):
        line = 'Сцена "я界🎬": C:\\кадры\t— and a plain English tail to the line.\n'
        text = line * (256 * 1024 // len(line.encode()))
        text += "." * (256 * 1024 - len(text.encode()))
        titles = [f"Задача {number}" for number in range(2000)]

        def script():
            project = yield from ok("create_project", slug="long", title="Длинный", brief=BRIEF)
            Path(project["deliverables_path"]).mkdir(exist_ok=True)
            Path(project["deliverables_path"], "script.md").write_text(text, "utf-8")
            read = yield from pages("read_project", slug="long", section="script")
            self.assertGreater(len(read), 1)
            self.assertEqual("".join(page["text"] for page in read), text)
            yield from ok("project_tasks", slug="long", action="add", items=[{"title": title} for title in titles])
            listed = yield from pages("project_tasks", slug="long")
            self.assertEqual([task["title"] for page in listed for task in page["tasks"]], titles)

        drive(self.server, script())

    def test_a_cost_is_recorded_once_when_the_server_dies_before_answering(self):
        log = self.folder / "wire.jsonl"

        def script():
            project = yield from ok("create_project", slug="tram", title="Трамвай", brief=BRIEF)
            cost = {"action": "record_fact", "amount": "2.50", "description": "Музыка"}
            replayed = yield from ok("project_budget", slug="tram", **cost, expected_revision=project["revision"])
            self.assertFalse(replayed["changed"])
            self.assertEqual(len((yield from ok("read_project", slug="tram", section="costs"))["data"]), 1)

        run = drive(through_relay(log, self.server, "--crash-after", "record_fact"), script())
        self.assertEqual(run.calls.count("project_budget"), 1)
        (lost,) = [entry["lost"] for entry in recorded(log) if "lost" in entry]
        self.assertTrue(json.loads(lost["result"]["content"][0]["text"])["result"]["changed"])
