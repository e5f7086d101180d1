"""Measures search quality through the real server.

Each data file is JSON: `[{"text": ..., "questions": [...]}]`. Every text becomes one
knowledge file, every question is asked, and the score is the mean reciprocal rank of the
question's own text among the first ten results (MRR@10).

With `--translated`, the questions of one file are also asked of another's texts: alone, and with
the texts' own question in `also`. The two files must have the same questions in the same order.
"""

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

IDS = itertools.count(1)
# How far a question with its twin in `also` may fall below the twin alone.
MAX_LOSS = 0.02

Entries = list[dict[str, Any]]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the hermes-studio to run")
    parser.add_argument("data", nargs="+", metavar="FILE[=TARGET]", help="fails under TARGET")
    parser.add_argument("--translated", nargs=2, type=Path, metavar=("QUESTIONS", "TEXTS"))
    arguments = parser.parse_args()
    passed = True
    for spec in arguments.data:
        path, target = spec.rsplit("=", 1) if "=" in spec else (spec, "0")
        entries = json.loads(Path(path).read_bytes())
        scores = reciprocal_ranks(arguments.binary, entries, [entries])
        passed &= report(Path(path).name, scores, float(target))
    if arguments.translated:
        foreign, own = (json.loads(path.read_bytes()) for path in arguments.translated)
        name = " on ".join(path.name for path in arguments.translated)
        twins = reciprocal_ranks(arguments.binary, own, [own])
        report(name, reciprocal_ranks(arguments.binary, own, [foreign]), 0)
        scores = reciprocal_ranks(arguments.binary, own, [foreign, own])
        passed &= report(f"{name}, with `also`", scores, sum(twins) / len(twins) - MAX_LOSS)
    return 0 if passed else 1


def report(name: str, scores: list[float], target: float) -> bool:
    mrr = sum(scores) / len(scores)
    verdict = "" if mrr >= target else f"  UNDER THE TARGET OF {target:.4f}"
    print(
        f"{name}: MRR@10 {mrr:.4f}, first {scores.count(1) / len(scores):.1%},"
        f" {len(scores)} questions{verdict}"
    )
    return not verdict


def reciprocal_ranks(binary: Path, entries: Entries, asked: list[Entries]) -> list[float]:
    """Searches the texts of `entries`. Each of `asked` gives one phrasing of every question."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        guides = root / "knowledge" / "guides"
        guides.mkdir(parents=True)
        for number, entry in enumerate(entries):
            (guides / f"p{number}.md").write_text(entry["text"], encoding="utf-8")
        command = [binary.resolve(), "--root", root, "--sandbox", "best-effort"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            client = {"name": "evaluate", "version": "1"}
            hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
            request(server, "initialize", hello)
            send(server, {"method": "notifications/initialized"})
            return [
                reciprocal_rank(server, phrasings, f"guides/p{number}.md")
                for number in range(len(entries))
                for phrasings in zip(*(it[number]["questions"] for it in asked), strict=True)
            ]


def reciprocal_rank(
    server: subprocess.Popen[bytes], phrasings: tuple[str, ...], wanted: str
) -> float:
    question, *also = phrasings
    call = {"name": "search_knowledge", "arguments": {"query": question, "also": also, "limit": 10}}
    reply = json.loads(request(server, "tools/call", call)["content"][0]["text"])
    if not reply["ok"] or reply["result"]["skipped"]:
        sys.exit(f"The search for {question!r} gave: {reply}")
    ids = [hit["id"] for hit in reply["result"]["results"]]
    return 1 / (ids.index(wanted) + 1) if wanted in ids else 0


def request(server: subprocess.Popen[bytes], method: str, params: dict[str, Any]) -> dict[str, Any]:
    send(server, {"id": next(IDS), "method": method, "params": params})
    assert server.stdout
    return json.loads(server.stdout.readline())["result"]


def send(server: subprocess.Popen[bytes], message: dict[str, Any]) -> None:
    assert server.stdin
    server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
    server.stdin.flush()


if __name__ == "__main__":
    sys.exit(main())
