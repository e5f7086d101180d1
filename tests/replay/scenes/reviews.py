"""Verdicts, the QA and the stages."""

from recorder import Recorder

from .samples import AS_OWNER, WRONG_HASH, checks, look_at, verdict, with_post

REVIEW, STAGE = "review_project", "set_project_stage"
FEEDBACK = {"action": "feedback"}


def verdicts(talk: Recorder) -> None:
    with_post(talk, "p")
    with_post(talk, "q")
    talk.put("projects/p/deliverables/кадры/1.png", "frame")
    talk.change(REVIEW, "p", **FEEDBACK, items=[verdict("post", "revise", "Слишком длинно")])
    items = [verdict("кадры/1.png", "reject", "Темно"), verdict("brief", "keep", standing=False)]
    talk.change(REVIEW, "p", **FEEDBACK, items=items, provenance="agent_self_review")
    always = verdict("post", "reject", "Никаких восклицаний", standing=True)
    talk.change(REVIEW, "p", **FEEDBACK, items=[always, verdict("brief", "keep")], **AS_OWNER)
    look_at(talk, "p")
    for slug in ("p", "q"):
        talk.ok("prompt_context", slug=slug, target_kind="text")

    retraction = {"retracts": "p:V4", "reason": "Передумала"}
    for item in (always, retraction, {"target": "post", "reason": "a"}, {"reason": "a"}):
        talk.refused_change("invalid_argument", REVIEW, "q", **FEEDBACK, items=[item])
    talk.refused_change("invalid_argument", REVIEW, "q", **FEEDBACK, items=items, provenance="user")
    for item in (verdict("script", "keep"), {"retracts": "V9", "reason": "a"}):
        talk.refused_change("not_found", REVIEW, "q", **FEEDBACK, items=[item])
    talk.refused(
        "conflict", REVIEW, slug="p", **FEEDBACK, items=items, expected_revision=WRONG_HASH
    )

    talk.change(REVIEW, "p", **FEEDBACK, items=[{"retracts": "V1", "reason": "Ошибка"}])
    replaced = verdict("post", "keep", retracts="V2")
    talk.change(REVIEW, "p", **FEEDBACK, items=[replaced], source_ref="Заметка")
    talk.change(REVIEW, "q", **FEEDBACK, items=[retraction], **AS_OWNER)
    talk.save("p", "post", text="Короче.\n")
    for slug in ("p", "q"):
        talk.ok("prompt_context", slug=slug, target_kind="text")
        talk.ok("read_project", slug=slug, section="feedback_log")
        look_at(talk, slug)
    talk.command("report", "--out", "-")


def qa(talk: Recorder) -> None:
    def try_the_gates() -> None:
        talk.refused_change("not_ready", STAGE, "p", stage="ready")
        talk.refused_change("not_ready", "project_delivery", "p", action="package")
        for section in ("qa", "qa_metadata"):
            talk.ok("read_project", slug="p", section=section)
        look_at(talk, "p")
        talk.command("report", "--out", "-")

    talk.create("p")
    try_the_gates()
    talk.refused_change("not_ready", REVIEW, "p", action="qa", checks=checks())
    talk.change(REVIEW, "p", action="qa", checks=checks("fail"), limitations=[])
    try_the_gates()
    talk.save("p", "post", text="Маяк.\n")
    try_the_gates()
    short = checks() | {"craft": {"status": "pass", "evidence": "ok"}}
    for wrong in (checks("not_applicable"), short, checks() | {"craft": checks()["delivery"]}):
        talk.refused_change("invalid_argument", REVIEW, "p", action="qa", checks=wrong)
    limitations = ["Звук не проверен", "No *test* on a phone"]
    talk.change(REVIEW, "p", action="qa", checks=checks(), limitations=limitations, **AS_OWNER)
    talk.write("project_tasks", slug="p", action="add", items=[{"title": "a"}, {"title": "b"}])
    try_the_gates()
    talk.change(REVIEW, "p", **FEEDBACK, items=[verdict("post", "revise")])
    try_the_gates()

    talk.change(REVIEW, "p", action="qa", checks=checks())
    done = [{"id": name, "status": "done"} for name in ("T1", "T2")]
    talk.change("project_tasks", "p", action="set", items=done)
    for stage in ("research", "concept", "production", "review", "archived", "brief", "ready"):
        talk.change(STAGE, "p", stage=stage)
    talk.ok(STAGE, slug="p", stage="ready", expected_revision=talk.revision("p"))
    talk.refused("conflict", STAGE, slug="p", stage="review", expected_revision=WRONG_HASH)
    talk.save("p", "journal", text="Журнал не судят")
    talk.put("projects/p/deliverables/post.md", "Правка.\n")
    talk.put("projects/p/deliverables/new.png", "new")
    try_the_gates()
