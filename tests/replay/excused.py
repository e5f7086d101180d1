"""The differences from the release that are meant."""

import re

# Each has a pattern for the step's label, a pattern for the place in its reply, and the reason.
EXCUSED = [
    (r"initialize", r"\.serverInfo\.version$", "Each release has its own version."),
    (r"capabilities", r"^\.version$", "Each release has its own version."),
]


def is_excused(label: str, path: str) -> bool:
    return any(re.match(step, label) and re.search(place, path) for step, place, _ in EXCUSED)
