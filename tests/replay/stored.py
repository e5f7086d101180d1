"""Compares the files that may gain content: the QA, the feedback log and the packages.

Their hashes and sizes are opaque, so what they hold is checked whenever they are written.
"""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from compare import Difference, describe_change, differences, is_subsequence
from tokens import NAME_DIGITS, Tokens

WATCHED = ("qa.md", "qa.json", "feedback-log.json", "exports/*.zip")
# The entries of a package that may gain content. The list of hashes must follow from them.
GENERATED = ("project.json", "qa.md")
SUMS = "SHA256SUMS"

Files = dict[str, bytes]


class Watcher:
    """Tells which of these files each step has written."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._seen: Files = {}

    def written(self) -> Files:
        """The files that are new or changed. A package's name loses its digits, to be paired."""
        before = self._seen
        paths = (path for name in WATCHED for path in self._root.glob(f"projects/*/{name}"))
        self._seen = {str(path.relative_to(self._root)): path.read_bytes() for path in paths}
        return {
            re.sub(rf"[0-9a-f]{{{NAME_DIGITS}}}\.zip$", "*.zip", name): data
            for name, data in self._seen.items()
            if before.get(name) != data
        }


def file_differences(old: Files, new: Files, tokens: Tokens | None) -> Iterator[Difference]:
    """Compares what one step wrote, and pairs the files. Without tokens, no byte may differ."""
    for name in sorted(old.keys() | new.keys()):
        if name not in old or name not in new:
            yield name, f"was written only by the {'release' if name in old else 'new binary'}"
        elif tokens:
            yield from losses(old[name], new[name], name, tokens)
        elif old[name] != new[name]:
            yield name, "has other bytes"


def losses(old: bytes, new: bytes, path: str, tokens: Tokens) -> Iterator[Difference]:
    yield from tokens.pair_files(old, new, path)
    if path.endswith(".zip"):
        yield from package_losses(old, new, path, tokens)
    elif path.endswith(".json"):
        yield from differences(json.loads(old), json.loads(new), path=path)
    elif not is_subsequence(old.splitlines(keepends=True), new.splitlines(keepends=True)):
        yield path, describe_change(old.decode(), new.decode())


def package_losses(old: bytes, new: bytes, path: str, tokens: Tokens) -> Iterator[Difference]:
    (old_headers, old_files), (new_headers, new_files) = unpack(old), unpack(new)
    if old_headers != new_headers:
        yield path, f"has other entries: {old_headers} -> {new_headers}"
        return
    for name in sorted(old_files, key=lambda name: name == SUMS):
        place, expected = f"{path}/{name}", old_files[name]
        if name in GENERATED:
            yield from losses(expected, new_files[name], place, tokens)
            continue
        if name == SUMS:
            expected = tokens.translate(expected.decode()).encode()
            yield from tokens.pair_files(old_files[name], new_files[name], place)
        if expected != new_files[name]:
            yield place, "has other bytes"


def unpack(package: bytes) -> tuple[list[tuple[object, ...]], Files]:
    """The headers and the content of the entries. A damaged package has none."""
    try:
        with zipfile.ZipFile(io.BytesIO(package)) as archive:
            entries = archive.infolist()
            headers = [
                (e.filename, e.date_time, e.compress_type, e.flag_bits, e.external_attr)
                for e in entries
            ]
            return headers, {entry.filename: archive.read(entry) for entry in entries}
    except zipfile.BadZipFile:
        return [], {}
