"""An invented studio, made through the binary's own commands."""

import json
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from paint import landscape

NOTICE = "Видео не создавалось."
SAID = {"provenance": "user", "source_ref": "чат, «сделай теплее и без неона»"}
CHECKS = {
    "brief_alignment": "Четыре кадра, 20 секунд, зарево в финале: всё как в брифе.",
    "facts_and_sources": "Период вспышек сверен с источником S1; остальное — вымысел.",
    "rights_and_privacy": "В кадрах нет людей, марок и чужих работ.",
    "craft": "В каждом промпте одно движение камеры; свет не скачет между кадрами.",
    "delivery": "README называет каждый файл и говорит, что видео нет.",
}
POSTS = [
    ("Как я ищу свет для кадра", 3100, 96),
    ("Пять промптов, которые не сработали", 12400, 410),
    ("Сколько стоит минута ролика", 7850, 188),
    ("Итоги осени", 1240, 35),
]
PROMPTS = """# Маяк на рассвете

Четыре кадра по пять секунд. Свет идёт **от холодного к тёплому**, камера не спешит.

| Кадр | Что видим | Камера | Секунд |
|---|---|---|--:|
| 1 | Рассвет за грядой, луч ещё горит | медленный наезд | 5 |
| 2 | Ночь, луч режет туман | статика | 5 |
| 3 | Туман светлеет | панорама влево | 5 |
| 4 | Зарево над грядой | отъезд | 5 |

## Промпт к кадру 1

```
A lone lighthouse on a ridge at dawn, layered haze, slow push-in, soft grain, 35 mm
```

> Без людей и надписей в кадре.
"""


class Project:
    """A new project. Each method is one tool call at the present revision."""

    def __init__(self, binary: Path, root: Path, slug: str, title: str, brief: str, **more: str) -> None:
        self.binary, self.root, self.slug = binary, root, slug
        self.call("create_project", title=title, brief=brief, **more)

    def run(self, *arguments: str) -> str:
        done = subprocess.run([self.binary, "--root", self.root, *arguments], capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{arguments[:2]}: {done.stdout}{done.stderr}")
        return done.stdout

    def call(self, tool: str, **arguments: Any) -> Any:
        return json.loads(self.run("call", tool, json.dumps({"slug": self.slug, **arguments})))["result"]

    def change(self, tool: str, **arguments: Any) -> None:
        self.call(tool, expected_revision=self.call("project_budget")["revision"], **arguments)

    def save(self, kind: str, text: str) -> None:
        self.call("save_document", kind=kind, text=text)

    def file(self, name: str) -> Path:
        folder = self.root / "projects" / self.slug / "deliverables"
        folder.mkdir(exist_ok=True)
        return folder / name

    def take(self, name: str, palette: str, seed: int, **more: str) -> None:
        inbox = self.root.with_name("uploads")
        inbox.mkdir(exist_ok=True)
        landscape(inbox / name, palette, seed, lighthouse=True)
        arguments = {"slug": self.slug, "action": "add", "role": "take", "source": str(inbox / name)}
        self.run("call", "--inbox", str(inbox), "project_files", json.dumps(arguments | more))

    def tasks(self, *tasks: tuple[str, str, list[int]]) -> None:
        items = [{"title": t, "status": s, "depends_on": [f"T{n}" for n in after]} for t, s, after in tasks]
        self.call("project_tasks", action="add", items=items)

    def spend(self, description: str, amount: str, currency: str = "RUB") -> None:
        self.change("project_budget", action="record_fact", amount=amount, currency=currency, description=description)

    def judge(self, *items: dict[str, Any], **reviewer: str) -> None:
        self.change("review_project", action="feedback", items=items, **reviewer)

    def qa(self, **failures: str) -> None:
        checks = {name: {"status": "pass", "evidence": text} for name, text in CHECKS.items()}
        checks |= {name: {"status": "fail", "evidence": text} for name, text in failures.items()}
        self.change("review_project", action="qa", checks=checks, limitations=["Промпты не запускались в видеогенераторе."])

    def stage(self, stage: str) -> None:
        self.change("set_project_stage", stage=stage)


def build(binary: Path, root: Path) -> None:
    """Fills the new folder `root`. The last project made is the first on the page."""
    root.mkdir()
    (root / "studio.toml").write_text('language = "ru"\n[budget]\ncurrency = "RUB"\ndefault_cap = 1500\n')

    def project(slug: str, title: str, brief: str, stage: str) -> Project:
        made = Project(binary, root, slug, title, brief)
        made.stage(stage)
        return made

    def day(offset: int) -> str:
        return f"{datetime.now(UTC) + timedelta(days=offset):%F}"

    for n, (title, views, reactions) in enumerate(POSTS, 1):
        post = Project(binary, root, f"post-{n}", title, title, post=f"{title}\n\nТекст поста.")
        post.change("update_project", published=day(-3 * n), url=f"https://example.org/{n}")
        numbers = {"просмотры": views, "реакции": reactions}
        post.call("studio_memory", action="add", topic="results", numbers=numbers)
    notes = [
        {"topic": "ideas", "text": "Разбор: три дубля одного кадра", "due": day(1)},
        {"topic": "ideas", "text": "Почему туман прощает ошибки"},
        {"topic": "reminders", "text": "Выставить счёт за карусель", "due": day(0)},
    ]
    post.call("studio_memory", slug=None, action="add", items=notes)

    project("podkast", "Анонс осеннего подкаста", "Пост на 600 знаков, без восклицаний.", "brief")
    project("oblozhki", "Обложки для рассылки", "Шесть обложек в одном стиле.", "brief")
    for slug, title, stage, palette in [
        ("tuman", "Откуда берётся туман", "research", "mist"),
        ("karavan", "Мир «Соляной караван»", "concept", "sand"),
        ("poezd", "Ночной поезд: сценарий", "production", "dusk"),
    ]:
        early = project(slug, title, f"# {title}\n\nСпокойный тон, один образ на экран.", stage)
        landscape(early.file("эскиз.png"), palette, len(title))
        early.tasks(("Собрать референсы", "done", []), ("Выбрать образ", "doing", [1]), ("Написать черновик", "todo", [2]))

    tea = project("chay", "Карусель о горном чае", "Пять слайдов о том, где растёт чай.", "production")
    tea.change("update_project", client="Чайная «Склон»")
    tea.save("post", "# Чай любит высоту\n\nЧем выше склон, тем медленнее растёт лист.")
    landscape(tea.file("склоны.png"), "tea", 4)
    tea.file("склоны.png").write_bytes(tea.file("склоны.png").read_bytes() + b"workflow")
    tea.tasks(("Написать текст", "done", []))
    tea.qa()
    tea.stage("ready")
    tea.change("project_delivery", action="package")

    clip = project("mayak", "Маяк на рассвете", f"Ролик на 20 секунд: промпты и кадры. {NOTICE}", "review")
    clip.change("update_project", due=day(2), client="Музей маяков")
    clip.call("studio_memory", slug=None, action="add", topic="taste", text="Никаких эмодзи.", **SAID)
    for n, (palette, light) in enumerate([("mist", "in fog"), ("sand", "at noon"), ("dusk", "at dusk"), ("dawn", "at dawn")], 1):
        text = PROMPTS.replace("at dawn", light)
        known = {"expected_sha256": clip.call("read_project", section="video_prompts")["sha256"]} if n > 1 else {}
        clip.call("save_document", kind="video_prompts", text=text, **known)
        clip.take(f"рассвет-{n}.png", palette, 10 + n, shot="Промпт к кадру 1", cost="45")
    clip.call("project_files", action="choose", name="рассвет-4.png")
    clip.save("delivery_readme", f"Промпты и четыре опорных кадра. {NOTICE}")
    source = {"id": "S1", "title": "Справочник огней (пример)", "url": "https://example.org/lights", "accessed": "2026-03-01"}
    source |= {"tier": "B", "claim": "Вспышка раз в пять секунд", "boundary": "Только один маяк", "provenance": "прочитано агентом"}
    clip.save("sources", json.dumps([source]))
    for n, (name, palette) in enumerate([("ночь", "night"), ("туман", "mist"), ("зарево", "dusk")], 2):
        landscape(clip.file(f"{n}-{name}.png"), palette, n, lighthouse=True)
    clip.tasks(
        ("Уточнить бриф", "done", []),
        ("Собрать референсы света", "done", [1]),
        ("Расписать кадры", "done", [1]),
        ("Сгенерировать опорные кадры", "done", [2, 3]),
        ("Подобрать музыку", "blocked", [3]),
        ("Переделать ночной кадр", "doing", [4]),
        ("Повторить проверку и собрать пакет", "todo", [5, 6]),
    )
    for description, amount in [("Пробы стиля", "240"), ("Опорные кадры", "620"), ("Опорные кадры, повтор", "620"), ("Увеличение", "180.50"), ("Варианты ночного кадра", "210")]:
        clip.spend(description, amount)
    clip.spend("Пробы в другом генераторе", "40", "CREDITS")
    clip.run("budget", "void", "mayak", "C7", "--reason", "Записан дважды.")
    clip.judge(
        {"target": "рассвет-4.png", "decision": "keep", "reason": "Тёплый свет и никакого неона — так везде.", "standing": True},
        {"target": "2-ночь.png", "decision": "revise", "reason": "Слишком темно: башня сливается со склоном."},
        {"target": "4-зарево.png", "decision": "reject", "reason": "Похоже на закат."},
        **SAID,
    )
    clip.judge({"retracts": "V3", "reason": "В монтаже зарево работает."}, provenance="user", source_ref="чат, «верни зарево»")
    clip.judge({"target": "рассвет-1.png", "decision": "reject", "reason": "Башня теряется в тумане."})
    clip.judge({"target": "рассвет-2.png", "decision": "reject", "reason": "Это пустыня, а не берег."}, **SAID)
    clip.judge({"target": "рассвет-3.png", "decision": "revise", "reason": "Нужно утро."}, provenance="client", source_ref="письмо")
    clip.qa(craft="В кадре 2 башня сливается со склоном; на телефоне её не видно.")
