"""Everything that takes more than one page, and the summaries that are cut instead."""

import json
from pathlib import Path

from recorder import Recorder

from .samples import verdict, with_post

READ = "read_project"
LONG_TEXT = "".join(f'# Глава {n} {"о маяке " * 9}\n\n"Свет" \\ 🎬 界\n\n' for n in range(500))
LONG_NOTE = "я" * 3900


def paging(talk: Recorder) -> None:
    talk.put("knowledge/guides/long.md", LONG_TEXT)
    talk.put("guidance/sop/long.md", LONG_TEXT)
    talk.pages("text", "search_knowledge", id="guides/long.md")
    talk.pages("text", "get_guidance", module="sop-long")
    talk.request("resources/read", uri="studio://guidance/sop-long")

    with_post(talk, "p")
    old = talk.save("p", "script", text="Начало\n")["sha256"]
    talk.save("p", "script", mode="append", text=LONG_TEXT)
    talk.pages("text", READ, slug="p", section="script")
    talk.pages("headings", READ, slug="p", section="script", view="outline")
    talk.pages("text", READ, slug="p", section="script", view="diff", version=old)
    talk.pages("text", "search_knowledge", id="projects/p/script")

    items = [{"title": f"Дело {n}", "note": LONG_NOTE[:900]} for n in range(45)]
    talk.write("project_tasks", slug="p", action="add", items=items)
    talk.pages("tasks", "project_tasks", slug="p")
    items = [verdict("post", "revise", f"{n} {LONG_NOTE}") for n in range(10)]
    talk.change("review_project", "p", action="feedback", items=items)
    for amount in range(1, 10):
        talk.change(
            "project_budget", "p", action="record_fact", amount=amount, description=LONG_NOTE
        )
    for section in ("tasks", "feedback_log", "costs"):
        talk.pages("data", READ, slug="p", section=section)
    talk.ok(READ, slug="p")

    talk.by_hand("projects/p/deliverables", add_frames)
    talk.pages("files", "project_delivery", slug="p")
    talk.ok(READ, slug="p")
    talk.view("status", "p")
    talk.by_hand("projects", add_projects)
    talk.pages("projects", "studio_status")
    talk.view("status")


def add_frames(folder: Path) -> None:
    for number in range(301):
        (folder / f"frame-{number:03}.png").write_text(str(number))


def add_projects(folder: Path) -> None:
    record = {"format": 1, "title": "t" * 200, "created": "2026-01-01T00:00:00Z", "stage": "brief"}
    for number in range(120):
        (folder / f"p{number}").mkdir()
        (folder / f"p{number}/project.json").write_text(json.dumps(record))
