"""The places in a reply that a release does not promise word for word."""

import re

from compare import Leeway
from excused import gained_items
from program import Json

# Text for a model or a person. Each has a pattern for the step's label, and one for the place.
PROSE = [
    (r"", r"\.(hint|next_steps)$"),
    (r"initialize", r"^\.result\.instructions$"),
    (r"\S+/list ", r"\.description$"),
    (r"resources/read .*/guidance/(start|studio-)", r"^\.result\.contents\[0\]\.text$"),
    (r"prompts/get ", r"\.content\.instruction$"),
    (r"(prompt_context|project_budget) ", r"^\.result\.note$"),
    (r"hermes-studio ", r"^\.stderr$"),
    (r"hermes-studio (?!call |.*--json)", r"^\.stdout$"),
    (r"page\.html", r"^$"),
]
# The words of the built-in guidance decide its hash and where its first page ends.
BUILT_IN_PROSE = r"^\.result\.(text|sha256)$"
BUILT_IN_OFFSET = r"^\.result\.next_offset$"
NAMES = r"\.(stages|document_kinds|read_only_sections|guidance_modules|sandbox\.layers)$"


def leeway_of(label: str, reply: Json, is_catalogue: bool = False) -> Leeway:
    """`reply` is the release's."""
    prose = [place for step, place in PROSE if re.match(step, label)]
    offsets = ()
    result = reply.get("result", {}) if label.startswith("get_guidance ") else {}
    # `start` holds the built-in working rules, whatever else the owner has written.
    if result.get("origin") == "built_in" or result.get("module") == "start":
        prose.append(BUILT_IN_PROSE)
        offsets = (BUILT_IN_OFFSET,)
    return Leeway(is_catalogue, tuple(prose), (NAMES,), offsets, gained_items(label))
