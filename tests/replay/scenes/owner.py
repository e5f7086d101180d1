"""The owner's commands that the other scenes leave out."""

import json

from recorder import Recorder

from .samples import approve_and_package, package_again, with_post


def commands(talk: Recorder) -> None:
    talk.command("--help")
    talk.view("status")
    talk.command("report", "--out", "-")
    with_post(talk, "p")
    talk.save("p", "post", mode="append", text="Строка с \u001b[31m и <b>тегом</b>.\n")
    talk.put("projects/p/deliverables/post.md", "# Маяк\n\nПравка руками.\n")
    items = [{"title": "Текст", "status": "done"}, {"title": "Кадр", "depends_on": ["T1"]}]
    talk.write("project_tasks", slug="p", action="add", items=items)
    talk.view("status")
    talk.view("status", "p")
    talk.view("status", "q", status=1)
    talk.view("history", "p", "post")
    talk.view("history", "p", "post", "--diff")
    talk.view("history", "p", "canon")
    talk.view("history", "q", "post", status=1)

    talk.command("call", "studio_status")
    talk.command("call", "read_project", '{"slug": "p", "section": "post"}')
    save = json.dumps({"slug": "p", "kind": "journal", "mode": "append", "text": "Запись"})
    talk.command("call", "save_document", "-", stdin=save)
    talk.command("call", "save_document", save, is_repeat=True)
    talk.command("call", "save_document", save, "--read-only", status=1)
    talk.command("call", "read_project", '{"slug": "q"}', status=1)
    talk.command("call", "read_projects", status=2)

    talk.command("report", "--out", "page.html", "--previews", "0")
    talk.step("page.html", lambda program: (program.root.parent / "page.html").read_text())


def russian(talk: Recorder) -> None:
    talk.put("studio.toml", 'language = "ru"\n[budget]\ncurrency = "RUB"\ndefault_cap = 1500\n')
    talk.ok("get_guidance", module="start")
    with_post(talk, "p")
    talk.change("project_budget", "p", action="record_fact", amount="99.9", description="Кадр")
    path = approve_and_package(talk, "p", limitations=["Без звука"])["path"]
    package_again(talk, "p", path)
    talk.view("verify", path)
    talk.ok("read_project", slug="p", section="qa")
    talk.command("report", "--out", "-")


def older_studio(talk: Recorder) -> None:
    for name, text in {
        "work/Маяк/project.json": '{"title": "Старый маяк", "stage": "ready"}',
        "work/Маяк/brief.md": "Бриф",
        "work/Маяк/deliverables/post.md": "Пост",
        "work/Маяк/notes.txt": "Заметки",
        "studio-light/SKILL.md": "Навык",
        "other.bin": "x",
    }.items():
        talk.put(f"../old/{name}", text)
    talk.command("import", "old", "--json")
    talk.command("import", "old")
    talk.view("status")
