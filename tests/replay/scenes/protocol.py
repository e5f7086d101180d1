"""The MCP methods, loose and wrong arguments, and a studio that cannot be written."""

import json

from program import Json, Program
from recorder import Recorder

from .samples import WRONG_HASH, checks, verdict, with_post


def catalogues(talk: Recorder) -> None:
    talk.restart()
    for method in ("tools/list", "resources/list", "resources/templates/list", "prompts/list"):
        talk.request(method)
    talk.request("ping")
    talk.request("no/such/method")
    talk.request("tools/call", name="save_documents", arguments={})
    talk.step("capabilities", read_capabilities, is_catalogue=True)
    for module in ("start", "studio-post"):
        talk.request("resources/read", uri=f"studio://guidance/{module}")
    refusal = talk.refused("not_found", "get_guidance", module="studio-pots")
    talk.refused_request(refusal, "resources/read", uri="studio://guidance/studio-pots")
    talk.request("resources/read", uri="studio://nothing")

    with_post(talk, "film")
    talk.create("fog")
    talk.step("prompts/get studio_prompt", get_prompt, {"slug": "film", "target_kind": "text"})
    for code, values in (
        ("invalid_argument", {"slug": "film", "target_kind": "sound"}),
        ("not_found", {"slug": "flim", "target_kind": "video"}),
        ("invalid_argument", {}),
    ):
        refusal = talk.refused(code, "prompt_context", **values)
        talk.refused_request(refusal, "prompts/get", name="studio_prompt", arguments=values)
    talk.request("prompts/get", name="other_prompt")
    prompt = {"type": "ref/prompt", "name": "studio_prompt"}
    resource = {"type": "ref/resource", "uri": "studio://guidance/{module}"}
    for ref, name, value in (
        (prompt, "slug", "f"),
        (prompt, "slug", "fi"),
        (prompt, "target_kind", ""),
        (prompt, "other", ""),
        (resource, "module", "sop-p"),
    ):
        talk.request("completion/complete", ref=ref, argument={"name": name, "value": value})
    talk.command("policy", "--json", is_catalogue=True)


def get_prompt(program: Program, values: Json) -> Json:
    """The prompt, with its text split into the instruction and the context on its last line."""
    response = program.request("prompts/get", {"name": "studio_prompt", "arguments": values})
    for message in response.get("result", {}).get("messages", []):
        instruction, _, context = message["content"].pop("text").rpartition("\n")
        message["content"] |= {"instruction": instruction, "context": json.loads(context)}
    return response


def read_capabilities(program: Program) -> Json:
    response = program.request("resources/read", {"uri": "studio://capabilities"})
    return json.loads(response["result"]["contents"][0]["text"])


def arguments(talk: Recorder) -> None:
    with_post(talk, "p")
    talk.ok("read_project", slug="p", kind=" Post ", offset="2", heading=None, version="")
    talk.write("save_document", slug="p", section="journal", text=2026, edits=[])
    talk.write("project_tasks", slug="p", action="ADD", items='[{"title": 5}]')
    talk.write("project_tasks", slug="p", action="add", items={"title": "b", "depends_on": "T1"})
    revision = talk.revision("p").upper()
    talk.write("set_project_stage", slug="p", stage=" Review ", expected_revision=revision)

    for tool in talk.request("tools/list")["result"]["tools"]:
        talk.refused("invalid_argument", tool["name"], slugg="p")
        if tool["name"] != "studio_status":
            talk.refused("invalid_argument", tool["name"])
    claim = {"slug": "p", "expected_revision": WRONG_HASH}
    post = {"slug": "p", "kind": "post"}
    for tool, wrong in (
        ("studio_status", {"stage": "redy"}),
        ("studio_status", {"offset": -1}),
        ("studio_status", {"offset": "many"}),
        ("search_knowledge", {"query": "a", "id": "b"}),
        ("search_knowledge", {"query": "a", "collection": "notes"}),
        ("read_project", {"slug": "../p"}),
        ("read_project", {"slug": ["p", "q"]}),
        ("read_project", {"slug": "p", "section": "psot"}),
        ("read_project", {"slug": "p", "view": "outline"}),
        ("read_project", post | {"section": "brief"}),
        ("read_project", post | {"view": "diff"}),
        ("read_project", post | {"version": "abc"}),
        ("read_project", post | {"view": "history", "heading": "a"}),
        ("read_project", {"slug": "p", "section": "tasks", "view": "history"}),
        ("save_document", post),
        ("save_document", post | {"kind": "poem", "text": "a"}),
        ("save_document", post | {"text": "a", "edits": [{"old": "a", "new": "b"}]}),
        ("save_document", post | {"mode": "edit"}),
        ("save_document", post | {"mode": "edit", "edits": [{"old": "a"}]}),
        ("save_document", post | {"mode": "restore"}),
        ("save_document", post | {"mode": "copy"}),
        ("project_tasks", {"slug": "p", "title": "a"}),
        ("project_tasks", {"slug": "p", "action": "add"}),
        ("project_tasks", {"slug": "p", "action": "add", "items": [{"titel": "a"}]}),
        ("project_tasks", {"slug": "p", "action": "set", "id": "T1", "status": "done"}),
        ("review_project", claim | {"action": "feedback"}),
        ("review_project", claim | {"action": "qa"}),
        ("review_project", claim | {"action": "qa", "checks": {"craft": checks()["craft"]}}),
        ("review_project", claim | {"action": "feedback", "items": [verdict("post", "like")]}),
        ("project_delivery", {"slug": "p", "action": "package"}),
        ("project_delivery", claim | {"action": "withdraw"}),
        ("project_delivery", {"slug": "p", "target": "post"}),
        ("project_budget", claim | {"action": "record_fact", "amount": "1"}),
        ("project_budget", claim | {"action": "lower_cap"}),
        ("project_budget", {"slug": "p", "amount": "1"}),
    ):
        talk.refused("invalid_argument", tool, **wrong)


def unavailable(talk: Recorder) -> None:
    talk.ok("create_project", slug="p", title="Маяк", brief="Бриф")
    talk.while_locked("p", "studio_status", {})
    assert talk.while_locked("p", "read_project", {"slug": "p"})["error"]["code"] == "busy"

    talk.restart("--read-only")
    talk.ok("studio_status")
    talk.refused("writes_disabled", "create_project", title="t", brief="b")
    talk.refused("writes_disabled", "save_document", slug="absent", kind="post", text="a")
    talk.refused("read_only", "save_document", slug="p", kind="tasks", text="a")
    talk.refused("writes_disabled", "project_tasks", slug="p", action="add", title="a")
    talk.refused_change("writes_disabled", "set_project_stage", "p", stage="review")
    talk.refused_change("writes_disabled", "project_delivery", "p", action="package")
    talk.refused_change("writes_disabled", "project_budget", "p", action="lower_cap", cap="0")
    talk.refused_change("writes_disabled", "review_project", "p", action="qa", checks=checks())

    talk.restart()
    talk.by_hand("projects", lambda folder: folder.rename(folder.with_name("moved")))
    talk.refused("io", "read_project", slug="p")
