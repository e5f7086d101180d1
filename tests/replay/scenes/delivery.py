"""The structural check, packages, and withheld files."""

import os
from pathlib import Path

from recorder import Recorder

from .samples import AS_OWNER, WRONG_HASH, approve_and_package, look_at, package_again, with_post

DELIVERY = "project_delivery"
FOLDER = "projects/p/deliverables"
NOTICE = "No video was generated.\n"


def first_package(talk: Recorder) -> str:
    """Makes a package, and returns its path."""
    talk.create("p", target_kind="video")
    talk.save("p", "video_prompts", text="# Кадр 1\n\nМаяк, наезд, 9:16.\n")
    look_at(talk, "p")
    talk.save("p", "brief", mode="append", text=NOTICE)
    talk.save("p", "delivery_readme", text="Видео не создавалось.\n")
    talk.put(f"{FOLDER}/кадры/и\u0306.png", "frame")
    talk.put(f"{FOLDER}/.DS_Store", "litter")
    talk.ok(DELIVERY, slug="p", action="check", offset=1)
    path = approve_and_package(talk, "p", limitations=["Промпт не запускался"], **AS_OWNER)["path"]
    talk.refused("conflict", DELIVERY, slug="p", action="package", expected_revision=WRONG_HASH)
    talk.save("p", "journal", text="Сдано")
    talk.ok(DELIVERY, slug="p", action="package", expected_revision=talk.revision("p"))
    look_at(talk, "p")
    return path


def repackage(talk: Recorder) -> None:
    path = first_package(talk)
    package_again(talk, "p", path)
    talk.view("verify", path)


def package(talk: Recorder) -> None:
    path = first_package(talk)
    talk.view("verify", path)

    talk.put(f"{FOLDER}/film.mp4", "video")
    talk.save("p", "delivery_readme", text=NOTICE)
    talk.change("set_project_stage", "p", stage="review")
    approve_and_package(talk, "p")
    look_at(talk, "p")
    talk.command("report", "--out", "-")

    talk.by_hand(path, lambda file: file.write_bytes(file.read_bytes().replace(b"frame", b"FRAME")))
    talk.view("verify", path, status=1)
    talk.by_hand(path, lambda file: os.truncate(file, 100))
    talk.view("verify", path, status=1)


def blockers(talk: Recorder) -> None:
    with_post(talk, "p")
    for name in (".hidden.md", "run.exe", "a:b.png", "CON.png", "A.png", "a.png", "d/" * 17 + "x"):
        talk.put(f"{FOLDER}/{name}", "x")
    talk.by_hand(f"{FOLDER}/link.md", lambda path: path.symlink_to("post.md"))
    talk.by_hand(f"{FOLDER}/fifo.md", os.mkfifo)
    talk.put("outside.md", "x")
    talk.by_hand(f"{FOLDER}/twin.md", lambda path: os.link(path.parents[3] / "outside.md", path))
    talk.put("projects/p/brief.md", " \n")
    talk.put(f"{FOLDER}/README.md", b"\xff\x00\xfe")
    look_at(talk, "p")
    talk.refused_change("not_ready", DELIVERY, "p", action="package")
    talk.change(DELIVERY, "p", action="withdraw", target="link.md")

    with_post(talk, "large")
    for name in "abcd":
        talk.put(f"projects/large/deliverables/{name}.mp4", "")
        talk.by_hand(f"projects/large/deliverables/{name}.mp4", pass_the_size_limit)
    look_at(talk, "large")
    talk.command("report", "--out", "-")


def pass_the_size_limit(file: Path) -> None:
    os.truncate(file, (32 << 20) + 1)


def withhold(talk: Recorder) -> None:
    with_post(talk, "p")
    for name in ("a.png", "кадры/1.png", "кадры/2.png"):
        talk.put(f"{FOLDER}/{name}", name)
    approve_and_package(talk, "p")
    for target in ("post", "a.png", "кадры"):
        talk.change(DELIVERY, "p", action="withdraw", target=target)
    talk.put(f"{FOLDER}/a.png", "second")
    talk.refused_change("already_exists", DELIVERY, "p", action="reinstate", target="a.png")
    talk.change(DELIVERY, "p", action="withdraw", target="deliverables/a.png")
    look_at(talk, "p")
    for target in ("a.png~1", "post", "кадры"):
        talk.change(DELIVERY, "p", action="reinstate", target=target)
    for action in ("withdraw", "reinstate"):
        talk.refused_change("not_found", DELIVERY, "p", action=action, target="b.png")
    stale = {"slug": "p", "expected_revision": WRONG_HASH}
    talk.refused("conflict", DELIVERY, **stale, action="withdraw", target="post")
    talk.refused_change("invalid_argument", DELIVERY, "p", action="withdraw", target="brief")
    talk.refused_change("not_found", DELIVERY, "p", action="withdraw", target="../brief.md")
    look_at(talk, "p")
