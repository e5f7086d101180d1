"""Scripts of calls that the tests of the owner's word share."""

from studio import BRIEF, PROMPTS, README, Calls, Json, ok, refused

SLUG = "tram"
TITLE = "Ночной трамвай"


def draft() -> Calls:
    """Makes a project that lacks only its QA."""
    yield from ok("create_project", slug=SLUG, title=TITLE, brief=BRIEF, target_kind="video")
    yield from ok("save_document", slug=SLUG, kind="video_prompts", text=PROMPTS)
    return (yield from ok("save_document", slug=SLUG, kind="delivery_readme", text=README))


def read(section: str = "overview") -> Calls:
    return (yield from ok("read_project", slug=SLUG, section=section))


def write(tool: str, **arguments: object) -> Calls:
    """Makes a call that must succeed, at the project's current revision."""
    revision = (yield from read())["revision"]
    return (yield from ok(tool, slug=SLUG, expected_revision=revision, **arguments))


def write_refused(code: str, tool: str, **arguments: object) -> Calls:
    """Returns the error, having checked that the project is as it was."""
    before = yield from read()
    revision = before["revision"]
    error = yield from refused(code, tool, slug=SLUG, expected_revision=revision, **arguments)
    after = yield from read()
    assert after == before, f"a refused {tool} changed {before} to {after}"
    return error


def blockers(tool: str, **arguments: object) -> Calls:
    """The messages of a closed gate, by their codes."""
    error = yield from write_refused("not_ready", tool, **arguments)
    return {blocker["code"]: blocker["message"] for blocker in error["blockers"]}


def verdict(decision: str, reason: str, **arguments: object) -> Json:
    """The arguments of `review_project` for one verdict on the draft's prompts."""
    item = {"target": "video_prompts", "decision": decision, "reason": reason}
    return {"action": "feedback", "items": [item], **arguments}


def logged(log: Json) -> list[tuple[str, str]]:
    """The decision and the authority of each verdict in a `feedback_log`."""
    return [(entry["decision"], entry["authority"]) for entry in log["data"]]
