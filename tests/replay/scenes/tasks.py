"""Tasks and their dependencies."""

from recorder import Recorder

from .samples import WRONG_HASH, look_at

TASKS = "project_tasks"


def tasks(talk: Recorder) -> None:
    talk.create("p")
    talk.ok(TASKS, slug="p")
    add = {"slug": "p", "action": "add"}
    talk.write(TASKS, **add, title="Сценарий")
    talk.write(TASKS, **add, title="Бриф", status="done")
    talk.write(TASKS, **add, id="cut", title="Монтаж", status="todo", depends_on=["T1"], note="4K")
    talk.change(TASKS, "p", action="add", title="Звук", note="", depends_on=[])
    items = [{"id": "a", "title": "Свет"}, {"title": "Цвет", "depends_on": ["a", "cut"]}]
    talk.write(TASKS, **add, items=items)
    talk.ok(TASKS, **add, title="Сценарий")

    talk.refused_change("not_ready", TASKS, "p", action="set", id="cut", status="doing")
    talk.refused_change("not_found", TASKS, "p", action="set", id="cat", status="done")
    talk.refused_change("invalid_argument", TASKS, "p", action="set", id="T1", depends_on=["cut"])
    talk.refused_change("invalid_argument", TASKS, "p", action="set", status="done")
    talk.refused("invalid_argument", TASKS, **add, title="x", depends_on=["T9"])
    talk.refused("invalid_argument", TASKS, **add, id="cut", title="x")
    talk.refused("too_large", TASKS, **add, title="x", note="я" * 4001)
    talk.refused("too_large", TASKS, **add, items=[{"title": f"t{n}"} for n in range(2001)])
    stale = {"slug": "p", "expected_revision": WRONG_HASH}
    talk.refused("conflict", TASKS, **stale, action="set", id="T1", status="done")

    for status in ("doing", "blocked", "done"):
        talk.change(TASKS, "p", action="set", id="T1", status=status)
    talk.change(TASKS, "p", action="set", id="cut", title="Склейка", depends_on=["T2"], note="")
    items = [{"id": "a", "status": "cancelled"}, {"id": "cut", "note": "Готово", "status": "done"}]
    talk.change(TASKS, "p", action="set", items=items)
    talk.ok(TASKS, slug="p", action="set", id="a", note="", expected_revision=talk.revision("p"))
    talk.ok(TASKS, slug="p", action="list", offset=1)
    talk.ok("read_project", slug="p", section="tasks")
    look_at(talk, "p")
