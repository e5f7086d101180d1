"""Saves whose repeat would look the same if it were run again instead of replayed.

The stored result is marked by hand, so only an answer from the receipt has the mark.
"""

import json
from pathlib import Path

from program import Json
from recorder import Recorder


def receipts(talk: Recorder) -> None:
    talk.create("p")
    post = {"slug": "p", "kind": "post"}
    sha256 = repeat_marked(talk, "save_document", post | {"text": "Раз"}, {"qa": "failed"})[
        "sha256"
    ]
    second = post | {"text": "Два", "expected_sha256": sha256}
    repeat_marked(talk, "save_document", second, {"qa": "failed"})


def repeat_marked(talk: Recorder, tool: str, arguments: Json, mark: Json) -> Json:
    result = talk.ok(tool, **arguments)
    mark_receipt(talk, mark)
    talk.repeat(tool, arguments, result | mark)
    return result


def mark_receipt(talk: Recorder, mark: Json) -> None:
    def edit(state: Path) -> None:
        # The release keeps the receipt in the journal. Now it is the last entry of the log.
        file = max(state.glob("versions/p/log/*/*"), default=state / "journal/p/last.json")
        receipt = json.loads(file.read_text())
        receipt["result"] |= mark
        file.write_text(json.dumps(receipt))

    talk.by_hand(".hermes", edit)
