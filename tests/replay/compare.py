"""Finds what a reply has lost or changed since the release. It may have gained fields."""

import difflib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from program import Json

# A place in a reply, such as `.result.tasks[0].id`, and what is wrong there.
Difference = tuple[str, str]
# The names that an error's message offers to choose from.
CHOICES = re.compile(r"(?<=one of )(\w+(?:, \w+)+)")


@dataclass(frozen=True)
class Leeway:
    """What may change in one reply. Places are given as patterns."""

    # Whether every list may gain items and change their order.
    is_catalogue: bool = False
    # Texts and lists of texts that may have other words.
    prose: tuple[str, ...] = ()
    # Lists of names that may gain items.
    names: tuple[str, ...] = ()
    # Offsets of a next page, which may be any number or null.
    offsets: tuple[str, ...] = ()
    # Items that a list may gain. Each has the place, and a pattern for the item as JSON.
    extras: tuple[tuple[str, str], ...] = ()


STRICT = Leeway()


def differences(
    old: Json, new: Json, leeway: Leeway = STRICT, path: str = ""
) -> Iterator[Difference]:
    def is_among(places: tuple[str, ...]) -> bool:
        return any(re.search(place, path) for place in places)

    if isinstance(old, dict) and isinstance(new, dict):
        is_open_schema = leeway.is_catalogue and "properties" in old and "required" not in old
        if is_open_schema and new.get("required"):
            yield f"{path}.required", f"is new: {show(new['required'])}"
        for key, value in old.items():
            if key in new:
                yield from differences(value, new[key], leeway, f"{path}.{key}")
            else:
                yield f"{path}.{key}", f"is missing; it was {show(value)}"
    elif isinstance(old, str | list) and is_among(leeway.prose):
        if not is_reworded(old, new):
            yield path, f"is no longer the same kind of text: {show(old)} -> {show(new)}"
    elif isinstance(old, list) and isinstance(new, list):
        for place, extra in leeway.extras:
            if re.search(place, path):
                new = [item for item in new if not re.search(extra, show(item))]
        # One more required argument would break the callers of the release.
        if leeway.is_catalogue and not path.endswith(".required"):
            yield from catalogue_differences(old, new, leeway, path)
        elif is_among(leeway.names):
            if not is_subsequence(old, new):
                yield path, f"has lost or moved a name: {show(old)} -> {show(new)}"
        elif len(old) != len(new):
            yield path, f"had {len(old)} items and has {len(new)}: {show(old)} -> {show(new)}"
        else:
            for index, pair in enumerate(zip(old, new, strict=True)):
                yield from differences(*pair, leeway, f"{path}[{index}]")
    elif is_among(leeway.offsets):
        if new is not None and type(new) is not int:
            yield path, describe_change(old, new)
    elif isinstance(old, str) and isinstance(new, str) and path.endswith(".error.message"):
        if not is_same_message(old, new):
            yield path, describe_change(old, new)
    elif type(old) is not type(new) or old != new:
        yield path, describe_change(old, new)


def is_reworded(old: str | list[str], new: Json) -> bool:
    """A text must stay empty or not empty. A list of texts may grow, but not become empty."""
    if isinstance(old, str):
        return isinstance(new, str) and bool(old.strip()) == bool(new.strip())
    if not isinstance(new, list) or (old and not new):
        return False
    return all(isinstance(item, str) and item.strip() for item in new)


def is_same_message(old: str, new: str) -> bool:
    """Every word must be the same, but a list of choices may gain names."""
    before, after = CHOICES.split(old), CHOICES.split(new)
    lists = zip(before[1::2], after[1::2], strict=True)
    return before[::2] == after[::2] and all(
        is_subsequence(was.split(", "), now.split(", ")) for was, now in lists
    )


def is_subsequence(part: Sequence[object], whole: Sequence[object]) -> bool:
    rest = iter(whole)
    return all(item in rest for item in part)


def catalogue_differences(
    old: list[Json], new: list[Json], leeway: Leeway, path: str
) -> Iterator[Difference]:
    """Each old item must still be there, in any place."""
    for item in old:
        name = name_of(item)
        place = f"{path}[{name}]"
        namesakes = [other for other in new if name_of(other) == name]
        found = [list(differences(item, other, leeway, place)) for other in namesakes]
        yield from min(found, key=len, default=[(place, "is missing")])


def name_of(item: Json) -> Json:
    return item.get("name", item.get("folder")) if isinstance(item, dict) else item


def describe_change(old: Json, new: Json) -> str:
    if not (isinstance(old, str) and isinstance(new, str) and "\n" in old):
        return f"changed:\n  - {show(old)}\n  + {show(new)}"
    diff = list(difflib.unified_diff(old.split("\n"), new.split("\n"), n=0, lineterm=""))
    return "\n  ".join(["changed:", *(line[:300] for line in diff[2:32])])


def show(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)[:400]
