"""A channel with a long past: a context and a ranked listing, against a search of everything."""

import json
import time
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import samples
from jobs import Bench
from measure import Trial, settle
from wire import Json

POSTS, PROJECTS, NOTES, CHANNEL = 20_000, 1000, 1000, "Маяк"


def export(root: Path, prose: samples.Prose) -> None:
    def message(number: int) -> Json:
        sent = 1_600_000_000 + number * 9000
        date = datetime.fromtimestamp(sent, UTC).strftime("%Y-%m-%dT%H:%M:%S")
        reactions = [{"type": "emoji", "count": number * 7919 % POSTS, "emoji": "👍"}]
        return {
            "id": number,
            "type": "message",
            "date": date,
            "date_unixtime": str(sent),
            "text": prose.text(1000),
            "reactions": reactions,
        }

    chat = {
        "name": CHANNEL,
        "type": "public_channel",
        "id": 1,
        "messages": [message(number) for number in range(POSTS)],
    }
    (root / "knowledge/posts").mkdir(parents=True, exist_ok=True)
    (root / "knowledge/posts/result.json").write_text(
        json.dumps(chat, ensure_ascii=False), encoding="utf-8"
    )


def channel(bench: Bench) -> None:
    root, prose = bench.folder(), bench.prose
    samples.projects(bench.binary, root, prose, PROJECTS)
    export(root, prose)
    for number in range(1, PROJECTS):
        manifest, log = (
            root / f"projects/p{number}/project.json",
            root / f"projects/p{number}/feedback-log.json",
        )
        manifest.write_text(
            json.dumps(
                json.loads(manifest.read_bytes()) | {"published": f"2026-{1 + number % 12:02}-15"}
            )
        )
        verdicts = json.loads(log.read_bytes())
        verdicts["verdicts"][0] |= {"id": f"p{number}:V1", "reason": prose.text(120)}
        log.write_text(json.dumps(verdicts))
    notes: list[Json] = [{"topic": "profile", "text": "Мой канал", "channel": CHANNEL}]
    notes += [{"topic": "lessons", "text": prose.text(160)} for _ in range(99)]
    notes += [
        {"topic": "results", "slug": f"p{number}", "text": "Итоги", "numbers": {"views": number}}
        for number in range(100, NOTES)
    ]
    with bench.serve(root) as studio:
        for at in range(0, NOTES, 20):
            studio.ok(
                "studio_memory",
                action="add",
                items=notes[at : at + 20],
                provenance="user",
                source_ref="chat",
            )
        settle()
        assert studio.ok("search_knowledge", by="reactions")["results"][0]["numbers"] == {
            "reactions": POSTS - 1
        }
        assert studio.ok("search_knowledge", by="views")["results"][0]["slug"] == f"p{PROJECTS - 1}"
        assert len(studio.ok("prompt_context", target_kind="text")["voice"]["samples"]) == 3

        def search() -> float:
            return studio.timed("search_knowledge", query=" ".join(prose.draw(3)))

        def context(**arguments: str) -> float:
            return studio.timed(
                "prompt_context", target_kind="text", focus=" ".join(prose.draw(3)), **arguments
            )

        def rested(trial: Trial) -> float:
            time.sleep(1.6)
            return trial()

        trials: dict[str, Trial] = {
            "search": search,
            "ranked listing": partial(
                studio.timed, "search_knowledge", by="reactions", since="2024-01", until="2024-01"
            ),
            "`prompt_context`": context,
            "`prompt_context` of a project": partial(context, slug="p0"),
        }
        ms = bench.tables.race("A channel, warm", 200, trials)
        bench.tables.race(
            "A channel, after a pause",
            3,
            {name: partial(rested, trial) for name, trial in trials.items()},
            warm=0,
        )
    for name in list(trials)[1:]:
        bench.tables.target(
            f"Warm {name}, 20,000 posts", ms[name], "search of everything", ms["search"], 2.0
        )
