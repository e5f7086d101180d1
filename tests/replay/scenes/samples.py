"""Arguments and short sequences that several scenes use."""

from pathlib import Path

from program import Json
from recorder import Recorder

WRONG_HASH = "0" * 64
AS_OWNER = {"provenance": "user", "source_ref": "2026-03-01: «так и оставь»"}


def checks(craft: str = "pass") -> Json:
    return {
        "brief_alignment": {"status": "pass", "evidence": "Маяк и рассвет из брифа на месте"},
        "facts_and_sources": {"status": "not_applicable", "evidence": "Вымысел, фактов нет"},
        "rights_and_privacy": {"status": "pass", "evidence": "Нет людей, марок и чужих работ"},
        "craft": {"status": craft, "evidence": "Один кадр, одно движение камеры"},
        "delivery": {"status": "pass", "evidence": "README объясняет, что внутри"},
    }


def verdict(target: str, decision: str, reason: str = "Маяк читается", **more: Json) -> Json:
    return {"target": target, "decision": decision, "reason": reason, **more}


def with_post(talk: Recorder, slug: str) -> None:
    """Makes a project that passes the structural check."""
    talk.create(slug)
    talk.save(slug, "post", text="# Маяк\n\nМаяк светит в тумане.\n")


def approve_and_package(talk: Recorder, slug: str, **qa: Json) -> Json:
    talk.change("review_project", slug, action="qa", checks=checks(), **qa)
    talk.change("set_project_stage", slug, stage="ready")
    return talk.change("project_delivery", slug, action="package")


def package_again(talk: Recorder, slug: str, path: str) -> None:
    """In the mixed run, the new binary must make the same bytes from the QA of the release.

    It also numbers the package, in a commit that the release does not make. No write may follow.
    """
    talk.by_hand(path, Path.unlink)
    assert talk.redo("project_delivery", slug, action="package")["path"] == path


def look_at(talk: Recorder, slug: str) -> None:
    """Asks for each summary of a project."""
    talk.ok("read_project", slug=slug)
    talk.ok("project_delivery", slug=slug)
    talk.ok("studio_status")
    talk.view("status", slug)
