"""Measures how well `avoid` finds a banned Russian word, through the real server.

The words are those of `word_forms.py`. Each is banned in a note of its own. Posts hold every
form of the 6,000 commonest words, and the `rule_broken` findings say which of them a note found.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import Any

from evaluate import request, send
from word_forms import SEED, WORDS, Word, common_words

LEAST_CAUGHT = 0.97
MOST_FALSE = 0.001
# A finding names 20 words at most and a reply is short, so the forms are dealt into many posts.
POSTS = 600


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the hermes-studio to run")
    binary = parser.parse_args().binary
    words = list(islice(common_words(), 3 * WORDS))
    common, held_out, draw = words[:WORDS], words[2 * WORDS :], random.Random(SEED)
    text = sorted(set().union(*map(spellings, words)))
    passed = True
    for name, banned, least in [
        ("words 1 to 2,000", [(word.lemma, word) for word in common], LEAST_CAUGHT),
        ("words 4,001 to 6,000, held out", [(it.lemma, it) for it in held_out], LEAST_CAUGHT),
        ("words 1 to 2,000, another form banned", [(draw.choice(w.forms), w) for w in common], 0),
    ]:
        found = hits(binary, [entry for entry, _ in banned], text)
        forms = caught = others = false = with_false = 0
        for (entry, word), hit in zip(banned, found, strict=True):
            own = spellings(word)
            forms += len(own) - 1
            caught += len(hit & own - {entry.replace("ё", "е")})
            others += len(text) - len(own)
            false += len(hit - own)
            with_false += bool(hit - own)
        reached = caught / forms >= least and false / others < MOST_FALSE
        print(
            f"{name}: {caught / forms:.2%} of {forms} forms caught; {false} false hits among"
            f" {len(text)} spellings, {1000 * false / others:.4f} in 1,000;"
            f" {with_false / len(banned):.1%} of the bans have one"
            f"{'' if reached else '  UNDER THE TARGET'}"
        )
        passed &= reached
    return 0 if passed else 1


def spellings(word: Word) -> set[str]:
    return {form.replace("ё", "е") for form in [word.lemma, *word.forms]}


def hits(binary: Path, banned: list[str], text: list[str]) -> list[set[str]]:
    """The words of `text` that each of `banned` finds."""
    found = defaultdict(set)
    with tempfile.TemporaryDirectory() as folder:
        command = [binary.resolve(), "--root", Path(folder).resolve(), "--sandbox", "best-effort"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            client = {"name": "banned_words", "version": "1"}
            hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
            request(server, "initialize", hello)
            send(server, {"method": "notifications/initialized"})
            items = [{"text": str(at), "avoid": [word]} for at, word in enumerate(banned)]
            owner = {"topic": "taste", "provenance": "user", "source_ref": "A test"}
            call(server, "studio_memory", action="add", items=items, **owner)
            for at in range(POSTS):
                made = call(
                    server, "create_project", title=f"p{at}", post=" ".join(text[at::POSTS])
                )
                if "omitted" in made:
                    sys.exit("A reply was cut short. Raise POSTS.")
                for warning in made["warnings"]:
                    if warning["code"] == "rule_broken":
                        (number,) = re.findall(r"note M(\d+)", warning["message"])
                        found[int(number) - 1].update(re.findall("«(.+?)»", warning["message"]))
    return [found[at] for at in range(len(banned))]


def call(server: subprocess.Popen[bytes], tool: str, **arguments: object) -> dict[str, Any]:
    reply = request(server, "tools/call", {"name": tool, "arguments": arguments})
    reply = json.loads(reply["content"][0]["text"])
    if not reply["ok"]:
        sys.exit(f"{tool} gave: {reply}")
    return reply["result"]


if __name__ == "__main__":
    sys.exit(main())
