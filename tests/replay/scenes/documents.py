"""Creating projects, and saving and reading their documents."""

import json
from pathlib import Path

from recorder import Recorder

from .samples import WRONG_HASH, look_at, with_post

SAVE, READ = "save_document", "read_project"
SCRIPT = "# Утро\n\nТуман.\n\n## Маяк\n\nСвет.\nВолна.\n\n# Вечер\n\n## Маяк\n\nТишина.\n"
SOURCE = {
    "id": "S1",
    "title": "Маяки",
    "url": "https://example.org/a?b=c",
    "accessed": "2026-03-01",
    "tier": "A",
    "claim": "Маяк виден за 20 миль",
    "boundary": "В ясную погоду",
    "provenance": "Справочник",
}


def create(talk: Recorder) -> None:
    talk.ok("studio_status")
    for title in ("Ночной трамвай", "灯塔", 'A "quoted" \\ title\twith 🎬'):
        talk.write("create_project", title=title, brief="Бриф")
    talk.create("one", target_kind="video")
    talk.save("one", "canon", text="Мир")
    talk.save("one", "world_continuity", text="Серия 1")
    talk.create("two", target_kind="image", world_from="one")
    talk.write("create_project", title="Third", brief="b", target_kind="text", world_from="two")
    talk.refused("already_exists", "create_project", slug="one", title="t", brief="b")
    talk.refused("already_exists", "create_project", title="Ночной трамвай", brief="Другой")
    talk.refused("not_found", "create_project", title="t", brief="b", world_from="onne")
    talk.refused("invalid_argument", "create_project", title="t", brief=" ")
    talk.refused("too_large", "create_project", title="я" * 201, brief="b")
    talk.change("set_project_stage", "two", stage="concept")
    for filters in ({}, {"stage": "concept"}, {"query": "МАЯК one"}, {"offset": 2}):
        talk.ok("studio_status", **filters)
    look_at(talk, "two")


def save(talk: Recorder) -> None:
    talk.create("p")
    for kind in talk.ok("studio_status")["document_kinds"]:
        talk.save("p", kind, text=json.dumps([SOURCE]) if kind == "sources" else f"{kind}\n")
    talk.save("p", "sources", text=[SOURCE | {"extra": 1}])
    talk.create("q")
    first = talk.save("q", "script", mode="replace", text=SCRIPT * 20)["sha256"]
    talk.save("q", "script", text='Коротко: "a" \\ \u0001 \u2028 🎬')
    talk.save("q", "script", mode="append", text="Ещё")
    talk.save("q", "journal", mode="append", text="Первая запись")
    edits = [{"old": "Коротко", "new": "Длинно"}, {"old": "Ещё", "new": ""}]
    talk.save("q", "script", mode="edit", edits=edits)
    talk.save("q", "script", mode="restore", version=first)
    talk.save("q", "post", mode="copy", from_slug="p")
    talk.by_hand("projects/q/deliverables/script.md", Path.unlink)
    talk.save("q", "script", mode="restore", version=first)
    talk.save("q", "script", mode="copy", from_slug="p")
    talk.put("projects/q/meaning.md", "\ufeffраз\r\nдва\r\n")
    talk.save("q", "meaning", mode="edit", edits=[{"old": "раз\nдва", "new": "три\nчетыре"}])
    talk.save("q", "meaning", mode="append", text="пять\nшесть")
    talk.save("q", "meaning", text="")

    post = {"slug": "q", "kind": "post"}
    talk.ok(SAVE, **post, text="post\n", expected_sha256=WRONG_HASH)
    talk.ok(SAVE, **post, text="post\n")
    talk.refused("conflict", SAVE, **post, text="a")
    talk.refused("conflict", SAVE, **post, text="a", expected_sha256=WRONG_HASH)
    talk.refused("conflict", SAVE, **post, mode="copy", from_slug="p")
    talk.refused("conflict", SAVE, slug="q", kind="canon", text="a", expected_sha256=WRONG_HASH)
    talk.refused("not_found", SAVE, slug="q", kind="canon", mode="edit", edits=edits)
    talk.refused("not_found", SAVE, slug="p", kind="canon", mode="copy", from_slug="q")
    talk.refused("not_found", SAVE, slug="qq", kind="post", text="a")
    for section in talk.ok("studio_status")["read_only_sections"]:
        talk.refused("read_only", SAVE, slug="q", kind=section, text="a")
    post["expected_sha256"] = talk.save("q", "post", text="да да")["sha256"]
    talk.refused("not_found", SAVE, **post, mode="restore", version=WRONG_HASH)
    talk.refused("too_large", SAVE, **post, text="a" * (256 * 1024 + 1))
    talk.refused("too_large", SAVE, **post, mode="append", text="a" * (256 * 1024))
    talk.refused("too_large", SAVE, **post, mode="edit", edits=edits * 501)
    for old in ("да", "нет", ""):
        talk.refused("invalid_argument", SAVE, **post, mode="edit", edits={"old": old, "new": "a"})
    urls = ("ftp://example.org", "https://", "https://user:word@example.org", "example.org")
    faults = [{"tier": "E"}, {"claim": ""}, *({"url": url} for url in urls)]
    for text in ("[", "{}", "[1]", [SOURCE, SOURCE], *([SOURCE | fault] for fault in faults)):
        talk.refused("invalid_argument", SAVE, slug="q", kind="sources", text=text)
    look_at(talk, "p")


def read(talk: Recorder) -> None:
    talk.create("p")
    old = talk.save("p", "script", text=SCRIPT)["sha256"]
    new = talk.save("p", "script", text=SCRIPT.replace("Свет", "Луч") + "Конец")["sha256"]
    script = {"slug": "p", "section": "script"}
    for view in ("text", "outline", "history"):
        talk.ok(READ, **script, view=view)
        talk.ok(READ, **script, view=view, offset=1)
        talk.ok(READ, slug="p", section="canon", view=view)
    for view in ("text", "outline", "diff"):
        talk.ok(READ, **script, view=view, version=old)
        talk.ok(READ, **script, view=view, version=new)
        talk.refused("not_found", READ, **script, view=view, version=WRONG_HASH)
    talk.ok(READ, **script, heading="Маяк")
    talk.ok(READ, **script, heading="вече", version=old)
    talk.refused("not_found", READ, **script, heading="Ночь")
    talk.refused("not_found", READ, slug="pp")
    for section in ("overview", *talk.ok("studio_status")["read_only_sections"]):
        talk.ok(READ, slug="p", section=section)

    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        talk.put("projects/p/deliverables/script.md", f"Правка\r\n{encoding}".encode(encoding))
        talk.ok(READ, **script)
    talk.refused("conflict", SAVE, slug="p", kind="script", text="a", expected_sha256=new)
    talk.save("p", "script", text="После правки\n")
    talk.ok(READ, **script, view="history")
    talk.put("projects/p/metrics.csv", "day,views\n1,20\n")
    talk.ok(READ, slug="p", section="metrics")
    look_at(talk, "p")


def damage(talk: Recorder) -> None:
    for slug in ("p", "q", "r"):
        with_post(talk, slug)
    talk.put("projects/p/tasks.json", "{")
    talk.refused("corrupt", "project_tasks", slug="p")
    talk.refused("corrupt", "project_tasks", slug="p", action="add", title="a")
    talk.put("projects/q/project.json", '{"format": 2}')
    talk.refused("corrupt", READ, slug="q")

    talk.by_hand("projects/r/journal.md", lambda path: path.symlink_to("brief.md"))
    talk.refused("unsafe_path", READ, slug="r", section="journal")
    talk.refused("unsafe_path", SAVE, slug="r", kind="journal", text="a")
    talk.put("projects/r/brief.md", "Бриф".encode("cp1251"))
    talk.refused("corrupt", READ, slug="r", section="brief")
    talk.ok("prompt_context", slug="r", target_kind="text")
    talk.ok("search_knowledge", query="маяк", collection="projects")
    look_at(talk, "r")
    talk.view("status")
    talk.command("report", "--out", "-")
