"""Search, guidance, and the context for a draft."""

import json

from recorder import Recorder

from .samples import AS_OWNER, verdict, with_post

SEARCH, CONTEXT = "search_knowledge", "prompt_context"
TOOLS = [
    {"name": "Video model", "kinds": ["video"], "available": True, "notes": "Clips of 8 s"},
    {"name": "Image model", "kinds": "image", "available": "нет"},
    {"name": "Unsure", "kinds": "imgae", "available": "maybe"},
]
FILES = {
    "guides/light.md": "---\ntitle: Свет: основы\n---\n# Мягкий свет\n\nМаяк светит в тумане.\n",
    "guides/wide.txt": "Soft lighting for a 16:9 frame. 修改服务端".encode("utf-16"),
    "posts/2026.json": json.dumps([{"title": "Маяк", "views": 10}, {"topic": "Свет и туман"}]),
    "posts/log.jsonl": '{"name": "Закат", "text": "тёплый свет"}\nnot json\n',
    "economy/prices.csv": "service;price\nСвет в аренду;12,5\nRender;3\n",
    "tools/registry.json": json.dumps(TOOLS),
    "tools/broken.json": "{",
    "tools/sheet.xlsx": "x",
    "stray.md": "x",
}


def search(talk: Recorder) -> None:
    for name, content in FILES.items():
        talk.put(f"knowledge/{name}", content)
    with_post(talk, "p")
    talk.ok("studio_status")
    talk.view("status")
    for query in ("мягкий свет", "lights 16:9", "服务", "ничего"):
        talk.ok(SEARCH, query=query)
    for limit in (0, 1, 99):
        talk.ok(SEARCH, query="свет", limit=limit)
    for collection in ("tools", "economy", "posts", "guides", "projects"):
        talk.ok(SEARCH, query="маяк свет model", collection=collection)
    for entry in (
        "guides/light.md",
        "posts/2026.json#2",
        "economy/prices.csv#1",
        "projects/p/post",
    ):
        talk.ok(SEARCH, id=entry)
    for entry in ("guides/lihgt.md", "projects/p/script", "../studio.toml"):
        talk.refused("not_found", SEARCH, id=entry)
    talk.refused("too_large", SEARCH, query="я" * 4001)
    talk.put("projects/p/deliverables/post.md", "Теперь о трамвае.\n")
    talk.ok(SEARCH, query="трамвай", collection="projects")


def context(talk: Recorder) -> None:
    with_post(talk, "p")
    talk.ok(CONTEXT, slug="p", target_kind="image")
    for module in ("start", *talk.ok("studio_status")["guidance_modules"]):
        talk.ok("get_guidance", module=module)
    talk.refused("not_found", "get_guidance", module="studio-pots")

    talk.put("guidance/taste.md", "# Вкус\n\nТуман, а не солнце.\n")
    talk.put("guidance/skills/свет/SKILL.md", "---\nname: свет\n---\nСтавь контровой.\n")
    talk.put("guidance/sop/release.md", "Шаг 1.\n")
    talk.put("guidance/profile.md", "Профиль".encode("cp1251"))
    talk.put("knowledge/tools/registry.json", json.dumps(TOOLS))
    for module in ("start", "taste", "свет", "sop-release"):
        talk.ok("get_guidance", module=module)
    talk.refused("corrupt", "get_guidance", module="profile")

    people = ("Вера", "Олег", "Смотритель")
    canon = "".join(f"# {name}\n\n" + f"{name} ждёт у моря.\n\n" * 900 for name in people)
    talk.save("p", "canon", text=canon)
    for kind in ("decisions", "prompts", "script", "world_records"):
        talk.save("p", kind, text="".join(f"Строка {n} в {kind}.\n" for n in range(300)))
    with_post(talk, "q")
    items = [verdict("post", "keep", f"Довод {n} про маяк", standing=n < 2) for n in range(25)]
    talk.change("review_project", "q", action="feedback", items=items, **AS_OWNER)
    for kind in ("image", "video", "text"):
        talk.ok(CONTEXT, slug="p", target_kind=kind)
    talk.ok(CONTEXT, slug="p", target_kind="video", focus="Олега", max_chars=6000)
    talk.ok(CONTEXT, slug="p", target_kind="text", max_chars=1)
    talk.ok(CONTEXT, slug="q", target_kind="text", max_chars=0)
    talk.refused("not_found", CONTEXT, slug="r", target_kind="text")
