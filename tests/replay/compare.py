"""Finds what a reply has lost or changed since the release. It may have gained fields."""

import difflib
import json
import re
from collections.abc import Iterator

from program import Json

# A place in a reply, such as `.result.tasks[0].id`, and what is wrong there.
Difference = tuple[str, str]


def differences(old: Json, new: Json, is_catalogue: bool, path: str = "") -> Iterator[Difference]:
    if isinstance(old, dict) and isinstance(new, dict):
        if is_catalogue and "properties" in old and "required" not in old and new.get("required"):
            yield f"{path}.required", f"is new: {show(new['required'])}"
        for key, value in old.items():
            if key in new:
                yield from differences(value, new[key], is_catalogue, f"{path}.{key}")
            else:
                yield f"{path}.{key}", f"is missing; it was {show(value)}"
    elif isinstance(old, list) and isinstance(new, list):
        # One more required argument would break the callers of the release.
        if is_catalogue and not path.endswith(".required"):
            yield from catalogue_differences(old, new, path)
        elif len(old) != len(new):
            yield path, f"had {len(old)} items and has {len(new)}: {show(old)} -> {show(new)}"
        else:
            for index, pair in enumerate(zip(old, new, strict=True)):
                yield from differences(*pair, is_catalogue, f"{path}[{index}]")
    elif type(old) is not type(new) or old != new:
        yield path, describe_change(old, new)


def catalogue_differences(old: list[Json], new: list[Json], path: str) -> Iterator[Difference]:
    """Each old item must still be there, in any place."""
    for item in old:
        name = name_of(item)
        place = f"{path}[{name}]"
        namesakes = [other for other in new if name_of(other) == name]
        found = [list(differences(item, other, True, place)) for other in namesakes]
        yield from min(found, key=len, default=[(place, "is missing")])


def name_of(item: Json) -> Json:
    return item.get("name", item.get("folder")) if isinstance(item, dict) else item


def describe_change(old: Json, new: Json) -> str:
    if not (isinstance(old, str) and isinstance(new, str) and "\n" in old):
        return f"changed:\n  - {show(old)}\n  + {show(new)}"
    # A page of HTML has few line ends, so it is also split between its tags.
    old_lines, new_lines = (re.split(r"\n|(?<=>)(?=<)", text) for text in (old, new))
    diff = list(difflib.unified_diff(old_lines, new_lines, n=0, lineterm=""))
    return "\n  ".join(["changed:", *(line[:300] for line in diff[2:32])])


def show(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)[:400]
