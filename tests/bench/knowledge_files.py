"""Large knowledge files: a channel's export from Telegram, and a very wide table."""

import json
import shutil
from functools import partial
from pathlib import Path

from jobs import MIB, Bench
from measure import Trial, settle
from wire import Studio


def knowledge_files(bench: Bench) -> None:
    small, large = with_export(bench, 3000), with_export(bench, 30_000)
    for work in small:
        unit = "MiB" if "memory" in work else "ms"
        bench.tables.grows(
            f"Telegram export: {work}",
            "3,000 messages, 5 MiB; 30,000, 50 MiB",
            small[work],
            large[work],
            unit,
        )
        if unit == "MiB":
            bench.tables.target(
                f"A 50 MiB export: {work}", large[work], "the limit", 200, 1.0, unit
            )
    trials: dict[str, Trial] = {
        f"{cells:,} cells": partial(first_search, bench, wide_table(bench, cells))
        for cells in [5000, 50_000]
    }
    ms = bench.tables.race("A wide table", 3, trials, warm=0)
    bench.tables.grows("First search in a wide table", "5,000 cells; 50,000", *ms.values())


def export(bench: Bench, count: int) -> bytes:
    """A channel's `result.json`, of about 1,750 bytes a message."""
    messages = []
    for number in range(count):
        plain, bold = bench.prose.text(640), {"type": "bold", "text": f" post{number}"}
        head = {"id": number, "type": "message", "date": "2026-03-01T09:30:00", "from": "Channel"}
        messages.append(
            {
                **head,
                "text": [plain, bold],
                "text_entities": [{"type": "plain", "text": plain}, bold],
            }
        )
    chat = {"name": "Channel", "type": "public_channel", "id": 1, "messages": messages}
    return json.dumps(chat, ensure_ascii=False, indent=1).encode().ljust(count * 50 * MIB // 30_000)


def with_export(bench: Bench, count: int) -> dict[str, float]:
    root, inbox, content = bench.folder(), bench.folder(), export(bench, count)
    (root / "knowledge/posts").mkdir(parents=True)
    for folder in [root / "knowledge/posts", inbox]:
        (folder / "result.json").write_bytes(content)
    settle()
    figures: dict[str, float] = {}

    def find(studio: Studio) -> float:
        assert studio.ok("search_knowledge", query="post2999")["results"][0]["id"].endswith("#3000")
        return studio.took

    with bench.serve(root) as studio:
        assert studio.ok("studio_status")["knowledge"]["posts"] == count
        figures["first `studio_status`"] = studio.took * 1000
        figures["first search"] = find(studio) * 1000
        read = partial(studio.timed, "search_knowledge", id="posts/result.json#3000")
        figures |= bench.tables.race(
            f"{count:,} messages",
            30,
            {"a later search": partial(find, studio), "reading an entry": read},
        )
        figures["peak memory"] = studio.peak_mib()
    shutil.rmtree(root / "knowledge")
    with Studio(bench.binary, root, "--inbox", inbox) as studio:
        added = studio.ok(
            "project_files", action="add", role="knowledge", source=str(inbox / "result.json")
        )
        assert added["entries"] == count
        figures["an upload"] = studio.took * 1000
        find(studio)
        figures["peak memory, with an upload"] = studio.peak_mib()
    return figures


def wide_table(bench: Bench, cells: int) -> Path:
    root = bench.folder()
    (root / "knowledge/economy").mkdir(parents=True)
    rows = [";".join(f"{word}{number}" for number in range(cells)) for word in ["колонка", ""]]
    (root / "knowledge/economy/wide.csv").write_text("\n".join(rows), encoding="utf-8")
    return root


def first_search(bench: Bench, root: Path) -> float:
    with bench.serve(root) as studio:
        assert studio.ok("search_knowledge", query="колонка4999")["results"]
        return studio.took
