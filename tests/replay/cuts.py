"""Allows for the room that new fields take in a context, which moves the place of each cut."""

from copy import deepcopy

from compare import differences
from program import Json

# The shorter of two cuts must have this share of the longer one.
SHARE = 0.75
LISTS = ("recent_feedback", "studio_feedback", "tools")


def with_moved_cuts(old: Json, new: Json) -> Json:
    """The release's reply, with each part that it had to cut ending where the new one does."""
    if not all("truncated_sections" in reply.get("result", {}) for reply in (old, new)):
        return old
    old = deepcopy(old)
    expected, given = old["result"], new["result"]
    for name in expected["truncated_sections"]:
        if name in expected["sections"]:
            text = given.get("sections", {}).get(name)
            if is_same_text(expected["sections"][name], text):
                expected["sections"][name] = text
        elif name in LISTS and is_same_list(expected[name], given.get(name)):
            lost = len(expected[name]) - len(given[name])
            if lost:
                expected[name] = given[name]
                expected["omitted"] = expected.get("omitted", 0) + lost
    return old


def is_same_text(old: str, new: Json) -> bool:
    if not isinstance(new, str):
        return False
    short, long = sorted((old, new), key=len)
    return len(short) >= SHARE * len(long) and (long.startswith(short) or long.endswith(short))


def is_same_list(old: list[Json], new: Json) -> bool:
    """Whether the new list is the old one without a few records, and in the same order."""
    if not isinstance(new, list) or len(new) < SHARE * len(old):
        return False
    rest = iter(old)
    return all(any(not list(differences(item, kept)) for item in rest) for kept in new)
