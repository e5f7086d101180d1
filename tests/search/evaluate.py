"""Measures search quality through the real server.

Each data file is JSON: `[{"text": ..., "questions": [...]}]`. Every text becomes one
knowledge file, every question is asked, and the score is the mean reciprocal rank of the
question's own text among the first ten results (MRR@10).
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the hermes-studio to run")
    parser.add_argument("data", nargs="+", metavar="FILE[=TARGET]", help="fails under TARGET")
    arguments = parser.parse_args()
    passed = True
    for spec in arguments.data:
        path, target = spec.rsplit("=", 1) if "=" in spec else (spec, "0")
        scores = reciprocal_ranks(arguments.binary, json.loads(Path(path).read_bytes()))
        mrr = sum(scores) / len(scores)
        verdict = "" if mrr >= float(target) else f"  UNDER THE TARGET OF {target}"
        print(
            f"{Path(path).name}: MRR@10 {mrr:.4f}, first {scores.count(1) / len(scores):.1%},"
            f" {len(scores)} questions{verdict}"
        )
        passed &= not verdict
    return 0 if passed else 1


def reciprocal_ranks(binary: Path, entries: list[dict[str, Any]]) -> list[float]:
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
                reciprocal_rank(server, question, f"guides/p{number}.md")
                for number, entry in enumerate(entries)
                for question in entry["questions"]
            ]


def reciprocal_rank(server: subprocess.Popen[bytes], question: str, wanted: str) -> float:
    call = {"name": "search_knowledge", "arguments": {"query": question, "limit": 10}}
    reply = json.loads(request(server, "tools/call", call)["content"][0]["text"])
    if not reply["ok"] or reply["result"]["skipped"]:
        sys.exit(f"The search for {question!r} gave: {reply}")
    ids = [hit["id"] for hit in reply["result"]["results"]]
    return 1 / (ids.index(wanted) + 1) if wanted in ids else 0


def request(server: subprocess.Popen[bytes], method: str, params: dict[str, Any]) -> Any:
    send(server, {"id": next(IDS), "method": method, "params": params})
    assert server.stdout
    return json.loads(server.stdout.readline())["result"]


def send(server: subprocess.Popen[bytes], message: dict[str, Any]) -> None:
    assert server.stdin
    server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
    server.stdin.flush()


if __name__ == "__main__":
    sys.exit(main())
