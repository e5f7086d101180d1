"""A project with 300 takes, against one with none: the overview and a save."""

import random
import time
from functools import partial

import samples
from jobs import Bench, saver
from measure import Trial, settle
from wire import Studio

TAKES, SHOTS, TAKE_BYTES = 300, 10, 300_000
MANY, NONE = "many", "none"


def takes(bench: Bench) -> None:
    root, inbox, prose, noise = bench.folder(), bench.folder(), bench.prose, random.Random(4)
    post = prose.text(8000)
    shots = [f"Кадр {number:02}" for number in range(SHOTS)]
    prompts = "".join(f"## {shot}\n\n{prose.text(600)}\n\n" for shot in shots)
    sources = [inbox / f"try-{number}.png" for number in range(TAKES)]
    for source in sources:
        source.write_bytes(samples.png(noise, TAKE_BYTES))
    time.sleep(1)  # A file that has only just come does not count as whole.

    with Studio(bench.binary, root, "--inbox", inbox) as studio:
        for slug in [MANY, NONE]:
            samples.project(studio, prose, slug, post)
            studio.ok("save_document", slug=slug, kind="image_prompts", text=prompts)
        for number, source in enumerate(sources):
            take = {"shot": shots[number % SHOTS], "note": prose.text(80), "cost": "0.25"}
            studio.ok(
                "project_files", action="add", slug=MANY, role="take", source=str(source), **take
            )
        assert len(list((root / "projects" / MANY / "takes").glob("*.png"))) == TAKES
        assert float(studio.ok("read_project", slug=MANY)["data"]["budget"]["spent"]) == TAKES / 4
        settle()

        works: dict[str, dict[str, Trial]] = {
            "The overview": {
                slug: partial(studio.timed, "read_project", slug=slug) for slug in [MANY, NONE]
            },
            "A save": {slug: saver(studio, slug, post) for slug in [MANY, NONE]},
        }
        for work, trials in works.items():
            ms = bench.tables.race(f"{work}, by takes", 300, trials, warm=20)
            bench.tables.target(
                f"{work} beside {TAKES} takes", ms[MANY], "a project with none", ms[NONE], 2.0
            )
