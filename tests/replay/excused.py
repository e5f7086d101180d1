"""The differences from the release that are meant."""

import re

# Each has a pattern for the step's label, a pattern for the place in its reply, and the reason.
EXCUSED = [
    (r"initialize", r"\.serverInfo\.version$", "Each release has its own version."),
    (r"capabilities", r"^\.version$", "Each release has its own version."),
]
# Items that a list has gained. Each has patterns for the label, the place and the item as JSON,
# and the reason. The other items of the list are compared as usual.
GAINED = [
    (
        r"hermes-studio status p --json",
        r"^\.stdout\.blockers$",
        r'"code": "owner_objection".*\bp:V4\b',
        "The owner has rejected the post. The release was wrong to let it be packaged.",
    ),
]


def gained_items(label: str) -> tuple[tuple[str, str], ...]:
    return tuple((place, item) for step, place, item, _ in GAINED if re.match(step, label))


def is_excused(label: str, path: str) -> bool:
    return any(re.match(step, label) and re.search(place, path) for step, place, _ in EXCUSED)
