"""Checks that a binary answers one long conversation as the release does.

Each scene is recorded with the release, then played twice. In the replay, every step goes to the
new binary. In the mixed run, the release makes each write and the new binary gets its repeat.
The replay allows for what the new binary adds to the QA, the feedback log and the packages. In the
mixed run everything stored is the release's, so every revision and hash must be the same.
Both binaries must be linked dynamically, so that their clock can be set from outside.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import completeness
from judge import breaks
from program import Program, ProgramError
from recorder import Recorder, Step
from scenes import SCENES
from stored import Watcher
from tokens import Tokens
from workspace import START_DATE, Workspace, hash_files


def record(scene: Callable[[Recorder], None], release: Program, workspace: Workspace) -> Recorder:
    workspace.reset()
    recorder = Recorder(release, workspace)
    try:
        scene(recorder)
        recorder.step("the files on disk", lambda program: hash_files(program.root))
    finally:
        release.stop()
    return recorder


def play(steps: list[Step], main: Program, repeats: Program, workspace: Workspace) -> Iterator[str]:
    """Sends the repeats of writes to one binary and the rest to another. Describes what differs."""
    workspace.reset()
    watcher = Watcher(workspace.root)
    tokens = Tokens() if main is repeats else None
    try:
        for number, step in enumerate(steps, 1):
            heading = f"step {number}: {step.label[:240]}"
            arguments = tokens.translate(step.arguments) if tokens else step.arguments
            try:
                reply = step.run(repeats if step.is_repeat else main, *arguments)
            except (ProgramError, OSError) as error:
                yield f"{heading}\n  {error}; the rest of the scene was not played"
                return
            workspace.tick()
            if found := breaks(step, reply, watcher.written(), tokens):
                yield "\n".join([heading, *(f"  {path} {what}" for path, what in found)])
    finally:
        main.stop()
        repeats.stop()


def require_set_clock(program: Program, workspace: Workspace) -> None:
    workspace.reset()
    program.command(("call", "create_project", '{"slug": "p", "title": "t", "brief": "b"}'), "")
    if START_DATE not in (workspace.root / "projects/p/project.json").read_text():
        sys.exit("A binary ignores the preloaded clock. Is it linked statically?")


def report(title: str, failures: list[str], limit: int) -> int:
    if failures:
        print(f"FAILED {title}: {len(failures)}", *failures[:limit], sep="\n")
    return len(failures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="the binary of the release")
    parser.add_argument("new", type=Path, help="the binary to check")
    parser.add_argument("--scene", choices=SCENES, action="append", help="play only this scene")
    parser.add_argument("--show", type=int, default=5, help="failures to print for each run")
    options = parser.parse_args()

    failed, recordings = 0, []
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder).resolve())
        release, new = (Program(p.resolve(), workspace) for p in (options.release, options.new))
        for program in (release, new):
            require_set_clock(program, workspace)
        tools = release.request("tools/list", {})["result"]["tools"]
        release.stop()
        for name in options.scene or SCENES:
            recordings.append(record(SCENES[name], release, workspace))
            steps = recordings[-1].steps
            repeats = sum(step.is_repeat for step in steps)
            print(f"{name}: {len(steps)} steps, {repeats} repeated writes", flush=True)
            runs = {"replay": new, "mixed run": release} if repeats else {"replay": new}
            for run, program in runs.items():
                failures = list(play(steps, program, new, workspace))
                failed += report(f"steps in the {run} of {name}", failures, options.show)
    if not options.scene:
        gaps = list(completeness.gaps(tools, recordings))
        failed += report("checks that the conversation is complete", gaps, len(gaps))
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
