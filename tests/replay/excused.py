"""The differences from the release that are meant."""

import json
import re

from program import Json

# Each has a pattern for the step's label, a pattern for the place in its reply, and the reason.
EXCUSED = [
    (r"initialize", r"\.serverInfo\.version$", "Each release has its own version."),
    (r"capabilities", r"^\.version$", "Each release has its own version."),
    (r"capabilities", r"^\.never\[(changes|takes) ", "The library and inboxes narrow these."),
    (r"hermes-studio policy", r"\.areas\[\.hermes\]\.\w+\[write\]$", "History is append-only."),
    (r'read_project .*"tasks", "view": "history"', r"^\.(ok|error)$", "Records have a history."),
]
# Advice inside a blocker's message that now has other words. Each has the old text and the new.
REWORDED = [
    (
        "is not a .md, .mdx, .txt, .json, .jsonl or .csv file",
        "is not a .md, .txt, .json, .jsonl, .csv, .tsv, .html, .docx, .srt or .vtt file. "
        "Save each sheet as CSV UTF-8",
    ),
    (
        "`video_prompts` or `portfolio_case`, or copy a file into deliverables/.",
        "`image_prompts`, `video_prompts` or `portfolio_case`, or add a file with project_files.",
    ),
    (
        'or "未生成视频".',
        'or "未生成视频". If the client gets it by another way, say "The video is delivered '
        'separately", "Видео передаётся отдельно" or "视频单独交付".',
    ),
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
    (
        r"(pages of )?project_delivery |hermes-studio status p --json",
        r"^\.(result|stdout)\.warnings$",
        r'"code": "format_mismatch".*\.(png|mp4|MOV|mov)\W+ (holds text|is empty)',
        "The scenes' pictures and videos hold a word or nothing, which the release did not notice.",
    ),
]


def gained_items(label: str) -> tuple[tuple[str, str], ...]:
    return tuple((place, item) for step, place, item, _ in GAINED if re.match(step, label))


def is_excused(label: str, path: str) -> bool:
    return any(re.match(step, label) and re.search(place, path) for step, place, _ in EXCUSED)


def reworded(reply: Json) -> Json:
    """The release's reply, with today's advice in its messages."""
    text = json.dumps(reply)
    for old, new in REWORDED:
        text = text.replace(json.dumps(old)[1:-1], json.dumps(new)[1:-1])
    # A file of a format that is not read is not damaged, and now has a code of its own.
    return json.loads(re.sub(r'"corrupt"(?=[^{}]*is not a \.md, )', '"unsupported"', text))
