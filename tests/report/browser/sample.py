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

    def __init__(self, binary: Path, root: Path, slug: str, title: str, brief: str) -> None:
        self.binary, self.root, self.slug = binary, root, slug
        self.call("create_project", title=title, brief=brief)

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
    tea.save("post", "# Чай любит высоту\n\nЧем выше склон, тем медленнее растёт лист.")
    landscape(tea.file("склоны.png"), "tea", 4)
    tea.tasks(("Написать текст", "done", []))
    tea.qa()
    tea.stage("ready")
    tea.change("project_delivery", action="package")

    clip = project("mayak", "Маяк на рассвете", f"Ролик на 20 секунд: промпты и кадры. {NOTICE}", "review")
    clip.change("update_project", due=f"{datetime.now(UTC) + timedelta(days=2):%F}")
    clip.call("studio_memory", slug=None, action="add", topic="taste", text="Никаких эмодзи.", **SAID)
    clip.save("video_prompts", PROMPTS)
    clip.save("delivery_readme", f"Промпты и четыре опорных кадра. {NOTICE}")
    source = {"id": "S1", "title": "Справочник огней (пример)", "url": "https://example.org/lights", "accessed": "2026-03-01"}
    source |= {"tier": "B", "claim": "Вспышка раз в пять секунд", "boundary": "Только один маяк", "provenance": "прочитано агентом"}
    clip.save("sources", json.dumps([source]))
    for n, (name, palette) in enumerate([("рассвет", "dawn"), ("ночь", "night"), ("туман", "mist"), ("зарево", "dusk")], 1):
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
    clip.run("budget", "void", "mayak", "C3", "--reason", "Записан дважды.")
    clip.judge(
        {"target": "1-рассвет.png", "decision": "keep", "reason": "Тёплый свет и никакого неона — так везде.", "standing": True},
        {"target": "2-ночь.png", "decision": "revise", "reason": "Слишком темно: башня сливается со склоном."},
        {"target": "4-зарево.png", "decision": "reject", "reason": "Похоже на закат."},
        **SAID,
    )
    clip.judge({"retracts": "V3", "reason": "В монтаже зарево работает."}, provenance="user", source_ref="чат, «верни зарево»")
    clip.qa(craft="В кадре 2 башня сливается со склоном; на телефоне её не видно.")
