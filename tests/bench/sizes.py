"""The time and the memory that inputs near the limits take, each at a tenth of its size too."""

import hashlib
import json
import random
import shutil
from collections.abc import Callable
from pathlib import Path

import samples
from jobs import MIB, Bench, saver
from measure import command
from wire import Studio

# It fills a studio that has the project `p`, at a scale of 1 or 10, and gives the seconds taken.
Case = Callable[[Bench, Studio, Path, int], float]


def diff_of(line: Callable[[random.Random], str]) -> Case:
    def case(_: Bench, studio: Studio, root: Path, scale: int) -> float:
        dice = random.Random(5)
        count = (8 * MIB - 100) * scale // 10 // len(line(dice))
        old, new = ("".join(line(dice) for _ in range(count)) for _ in range(2))
        sha256 = hashlib.sha256(old.encode()).hexdigest()
        name = f"00000000.1-2026-01-01T000000Z-{sha256}.md"
        (root / ".hermes/versions/p/post" / name).write_text(old)
        (root / "projects/p/deliverables/post.md").write_text(new)
        return studio.timed("read_project", slug="p", section="post", view="diff", version=sha256)

    return case


def history_diff(bench: Bench, studio: Studio, root: Path, scale: int) -> float:
    save = saver(studio, "p", bench.prose.text(2000))
    for _ in range(300 * scale):
        save()
    return command(bench.binary, "history", "p", "post", "--diff", "--root", root)


def edits(_: Bench, studio: Studio, root: Path, scale: int) -> float:
    text = "".join(f"<{number}> {'x' * 230}\r\n" for number in range(100 * scale)).encode()
    (root / "projects/p/deliverables/post.md").write_bytes(text)
    changes = [{"old": f"\n<{n}>", "new": f"\n[{n}]"} for n in range(1, 100 * scale)]
    expected = hashlib.sha256(text).hexdigest()
    return studio.timed(
        "save_document", slug="p", kind="post", mode="edit", edits=changes, expected_sha256=expected
    )


def task_changes(_: Bench, studio: Studio, __: Path, scale: int) -> float:
    count = 200 * scale
    # The project has T1 already.
    chain = [{"title": str(n), "depends_on": [f"T{n}"]} for n in range(1, count)]
    revision = studio.ok("project_tasks", slug="p", action="add", items=chain)["revision"]
    numbers = (count - n % (count - 1) for n in range(500 * scale))
    items = [{"id": f"T{n}", "depends_on": [f"T{n - 1}"], "note": "Changed"} for n in numbers]
    return studio.timed(
        "project_tasks", slug="p", action="set", items=items, expected_revision=revision
    )


def large_record(_: Bench, studio: Studio, root: Path, scale: int) -> float:
    cost = {"amount": "1", "currency": "USD", "description": "", "recorded": "2026-01-01T00:00:00Z"}
    costs = [{"id": f"C{number}", **cost} for number in range(7700 * scale)]
    (root / "projects/p/costs.json").write_text(json.dumps({"format": 1, "costs": costs}))
    return studio.timed("read_project", slug="p")


def dense_json(opening: str, item: str, closing: str) -> Case:
    def case(_: Bench, studio: Studio, root: Path, scale: int) -> float:
        count = (8 * MIB - 100) * scale // 10 // (len(item) + 1)
        (root / "knowledge/economy").mkdir(parents=True)
        text = opening + ",".join([item] * count) + closing
        (root / "knowledge/economy/dense.json").write_text(text)
        assert studio.ok("search_knowledge", query="prices")["results"]
        return studio.took

    return case


def verdicts(bench: Bench, studio: Studio, _: Path, scale: int) -> float:
    for slug in (f"q{number}" for number in range(12)):
        samples.project(studio, bench.prose, slug, "Text")
        verdict = {"target": "post", "decision": "reject", "standing": True}
        for __ in range(scale):
            items = [verdict | {"reason": bench.prose.text(7000)[:3900]} for _ in range(100)]
            revision = studio.ok("read_project", slug=slug, section="post")["revision"]
            owner = {"provenance": "user", "source_ref": "chat", "expected_revision": revision}
            studio.ok("review_project", slug=slug, action="feedback", items=items, **owner)
    return studio.timed("prompt_context", slug="p", target_kind="text")


CASES: list[tuple[str, str, Case]] = [
    ("A diff", "0.8 MiB; 8 MiB", diff_of(lambda dice: f"{dice.randrange(999):>70}\n")),
    (
        "A diff of one-letter lines",
        "0.8 MiB; 8 MiB",
        diff_of(lambda dice: dice.choice("ab") + "\n"),
    ),
    ("`history --diff`", "300 versions; 3,000", history_diff),
    ("Edits in a CRLF document", "100; 1,000", edits),
    ("Task changes in one call", "500; 5,000", task_changes),
    ("The overview beside a large record", "0.8 MiB; 8 MiB", large_record),
    ("A search in a record of numbers", "0.8 MiB; 8 MiB", dense_json('{"prices":[', "1", "]}")),
    ("A search in a record of fields", "0.8 MiB; 8 MiB", dense_json("{", '"a":1', ',"prices":1}')),
    ("A context among long verdicts", "1,200; 12,000", verdicts),
]


def sizes(bench: Bench) -> None:
    """Each case runs once at each size, in a server of its own."""
    for work, described, case in CASES:
        times, peaks = [], []
        for scale in (1, 10):
            root = bench.folder()
            with bench.serve(root) as studio:
                samples.project(studio, bench.prose, "p", "Text")
                times.append(case(bench, studio, root, scale) * 1000)
                peaks.append(studio.peak_mib())
            shutil.rmtree(root)
        bench.tables.grows(work, described, times[0], times[1])
        bench.tables.grows("The server's peak memory", described, peaks[0], peaks[1], "MiB")
