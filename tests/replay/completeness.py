"""Finds what the release offers and the conversation never tries."""

import json
import re
from collections.abc import Iterator

from program import Json
from recorder import Recorder

SELECTORS = ("action", "mode", "view")
# The codes of the release's refusals, blockers and warnings. Three are left out: `internal`
# needs a bug, `mount` needs privileges, and nothing is `unreadable` for root.
CODES = """
    invalid_argument read_only writes_disabled not_found already_exists conflict not_ready
    too_large unsafe_path corrupt busy io
    dependency_open qa_missing qa_stale qa_failed tasks_open stage_not_ready brief_missing
    no_deliverables video_notice_missing too_many_files total_too_large file_too_large too_deep
    symlink hard_link special_file hidden_file unknown_format unsafe_name name_collision
    over_cap feedback_unresolved video_notice_beside_video document_shrank
"""


def gaps(tools: list[Json], recordings: list[Recorder]) -> Iterator[str]:
    """`tools` is the release's answer to `tools/list`."""
    calls = [call for recording in recordings for call in recording.calls]
    for tool in tools:
        made = [arguments for name, arguments in calls if name == tool["name"]]
        yield from (f"{tool['name']}: {gap}" for gap in tool_gaps(tool["inputSchema"], made))
    replies = json.dumps([step.reply for recording in recordings for step in recording.steps])
    seen = set(re.findall(r'"code": "(\w+)"', replies))
    yield from (f"no reply has the code {code}" for code in CODES.split() if code not in seen)


def tool_gaps(schema: Json, calls: list[Json]) -> Iterator[str]:
    if not calls:
        yield "no call succeeds"
    for name, argument in schema["properties"].items():
        values = [call[name] for call in calls if name in call]
        if not values:
            yield f"no call has `{name}`"
        if len(values) == len(calls) and name not in schema.get("required", []):
            yield f"no call leaves out `{name}`"
        if name in SELECTORS:
            yield from (f"no call has {name} `{w}`" for w in argument["enum"] if w not in values)
