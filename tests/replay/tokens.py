"""Pairs the opaque values of the release with those of the new binary.

A program only hands a revision back or compares two of them, so its digits are no promise.
Which ones are equal is a promise, so the pairs must be one to one.
"""

import hashlib
import re
from collections.abc import Iterator

from compare import Difference
from program import Json

# A package is named after this many digits of its hash.
NAME_DIGITS = 12
HEX = re.compile(rf"[0-9a-fA-F]{{{NAME_DIGITS},}}")


class Tokens:
    """What one run has learnt. A value that has no pair stands for itself."""

    def __init__(self) -> None:
        self._new: dict[str, str] = {}
        self._old: dict[str, str] = {}
        # The size of a new file, by the first digits of the old file's hash.
        self._sizes: dict[str, int] = {}
        self._texts: dict[str, str] = {}

    def pair(self, old: str, new: str, path: str) -> Iterator[Difference]:
        if len(old) != len(new) or not re.fullmatch("[0-9a-f]+", new):
            yield path, f"has another form: {old} -> {new}"
        elif self._new.get(old, new) != new:
            yield path, f"was {old} both times, and is now {self._new[old]} and then {new}"
        elif self._old.get(new, old) != old:
            yield path, f"was {self._old[new]} and then {old}, and is now {new} both times"
        else:
            self._new[old], self._old[new] = new, old

    def pair_revisions(self, old: Json, new: Json, path: str = "") -> Iterator[Difference]:
        """Pairs the revisions that two replies have in the same place."""
        if isinstance(old, dict) and isinstance(new, dict):
            for key in filter(new.__contains__, old):
                yield from self.pair_revisions(old[key], new[key], f"{path}.{key}")
        elif isinstance(old, str) and isinstance(new, str) and path.endswith(".revision"):
            yield from self.pair(old, new, path)

    def pair_files(self, old: bytes, new: bytes, path: str) -> Iterator[Difference]:
        """Pairs the true hashes, sizes and texts of two files, which replies must then give."""
        old_hash, new_hash = (hashlib.sha256(data).hexdigest() for data in (old, new))
        yield from self.pair(old_hash, new_hash, path)
        self._new[old_hash[:NAME_DIGITS]] = new_hash[:NAME_DIGITS]
        self._sizes[old_hash[:NAME_DIGITS]] = len(new)
        self._texts[old.decode(errors="replace")] = new.decode(errors="replace")

    def translate(self, value: Json) -> Json:
        """Turns arguments or a reply of the release into those of the new binary."""
        if isinstance(value, str):
            return self._texts.get(value) or HEX.sub(self._translate_digits, value)
        if isinstance(value, list | tuple):
            return [self.translate(item) for item in value]
        if not isinstance(value, dict):
            return value
        result = {self.translate(key): self.translate(item) for key, item in value.items()}
        if "bytes" in value:
            result["bytes"] = self._sizes.get(file_digits(value), value["bytes"])
        return result

    def _translate_digits(self, match: re.Match[str]) -> str:
        old = match[0]
        new = self._new.get(old.lower(), old)
        return new.upper() if old.isupper() else new


def file_digits(record: dict[str, Json]) -> str | None:
    """The first digits of the hash of the file that a record is about."""
    found = HEX.findall(str(record.get("sha256") or record.get("path")))
    return found[-1][:NAME_DIGITS] if found else None
