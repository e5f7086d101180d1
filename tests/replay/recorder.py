"""Records a scene: what was sent to the release, and what it answered."""

import fcntl
import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from program import Json, Program
from stored import Files, Watcher
from workspace import Workspace


@dataclass
class Step:
    """One exchange, which can be made again with any binary."""

    label: str
    # It takes the binary and then the arguments, whose tokens must be that binary's.
    run: Callable[..., Json]
    reply: Json
    arguments: tuple[Json, ...] = ()
    # The QA, feedback and package files that it wrote.
    written: Files = field(default_factory=dict)
    # Whether it repeats the write before it. The mixed run sends these to the new binary.
    is_repeat: bool = False
    # Whether the reply is a catalogue, whose lists may gain items.
    is_catalogue: bool = False


class Recorder:
    """What a scene is written with. Each method checks that the release did as the scene meant."""

    def __init__(self, release: Program, workspace: Workspace) -> None:
        self.steps: list[Step] = []
        # The tool and the arguments of each call that succeeded.
        self.calls: list[tuple[str, Json]] = []
        self._release = release
        self._workspace = workspace
        self._watcher = Watcher(workspace.root)

    def step(self, label: str, run: Callable[..., Json], *arguments: Json, **marks: bool) -> Json:
        reply = run(self._release, *arguments)
        self._workspace.tick()
        self.steps.append(Step(label, run, reply, arguments, self._watcher.written(), **marks))
        return reply

    def restart(self, *flags: str) -> None:
        self.step(f"initialize {' '.join(flags)}", lambda program: program.start(*flags))

    def request(self, method: str, **params: Json) -> Json:
        label, is_catalogue = describe(method, params), method.endswith("/list")
        return self.step(label, Program.request, method, params, is_catalogue=is_catalogue)

    def refused_request(self, refusal: Json, method: str, **params: Json) -> None:
        """A request that fails as a tool did. Its error joins a message and a hint in one text."""
        length = len(refusal["message"])

        def run(program: Program) -> Json:
            response = program.request(method, params)
            if error := response.get("error"):
                error |= {"message": error["message"][:length], "hint": error["message"][length:]}
            return response

        reply = self.step(describe(method, params), run)
        assert reply["error"]["message"] == refusal["message"], (refusal, reply)

    def ok(self, tool: str, /, **arguments: Json) -> Json:
        """A call that succeeds. Gives its result."""
        reply = self._call(tool, arguments)
        assert reply["ok"], (tool, reply)
        self.calls.append((tool, arguments))
        return reply["result"]

    def refused(self, code: str, tool: str, /, **arguments: Json) -> Json:
        """A call that fails with this code. Gives its error."""
        reply = self._call(tool, arguments)
        assert reply.get("error", {}).get("code") == code, (tool, reply)
        return reply["error"]

    def write(self, tool: str, /, **arguments: Json) -> Json:
        """A call that changes the project, and then its repeat."""
        result = self.ok(tool, **arguments)
        assert result["changed"], (tool, result)
        self.repeat(tool, arguments, result)
        return result

    def repeat(self, tool: str, arguments: Json, result: Json) -> None:
        """The last write again, which must give this result and change nothing."""
        reply = self._call(tool, arguments, is_repeat=True)
        assert reply.get("result") == result | {"changed": False}, (tool, reply)

    def redo(self, tool: str, slug: str, **arguments: Json) -> Json:
        """A write whose outcome was removed by hand. The mixed run gives it to the new binary."""
        arguments |= {"slug": slug, "expected_revision": self.revision(slug)}
        reply = self._call(tool, arguments, is_repeat=True)
        assert reply.get("result", {}).get("changed"), (tool, reply)
        return reply["result"]

    def change(self, tool: str, slug: str, **arguments: Json) -> Json:
        """A write at the project's present revision."""
        return self.write(tool, slug=slug, expected_revision=self.revision(slug), **arguments)

    def refused_change(self, code: str, tool: str, slug: str, **arguments: Json) -> None:
        self.refused(code, tool, slug=slug, expected_revision=self.revision(slug), **arguments)

    def save(self, slug: str, kind: str, **arguments: Json) -> Json:
        """A save, with the document's present hash if it has one."""
        if sha256 := self.ok("read_project", slug=slug, section=kind)["sha256"]:
            arguments["expected_sha256"] = sha256
        return self.write("save_document", slug=slug, kind=kind, **arguments)

    def create(self, slug: str, **arguments: Json) -> Json:
        defaults = {"title": f"Маяк {slug}", "brief": "Пост о маяке на рассвете.\n"}
        return self.write("create_project", slug=slug, **defaults | arguments)

    def revision(self, slug: str) -> str:
        return self.ok("read_project", slug=slug, section="radar")["revision"]

    def pages(self, field: str, tool: str, /, **arguments: Json) -> None:
        """A call whose `field` takes more than one page."""
        label = describe(f"pages of {tool}", arguments)
        self.step(label, Program.pages, tool, arguments, field)
        self.calls.append((tool, arguments | {"offset": 0}))

    def command(self, *arguments: str, status: int = 0, stdin: str = "", **marks: bool) -> Json:
        """A command that exits with this status. Gives its output."""
        label = f"hermes-studio {' '.join(arguments)}"
        reply = self.step(label, Program.command, arguments, stdin, **marks)
        assert reply["exit"] == status, (label, reply)
        return reply["stdout"]

    def view(self, *arguments: str, status: int = 0) -> None:
        """A command, with and without `--json`."""
        self.command(*arguments, status=status)
        self.command(*arguments, "--json", status=status)

    def owner_write(self, *arguments: str) -> None:
        """A command that changes a project, and then its repeat."""
        result = self.command(*arguments, "--json")
        repeat = self.command(*arguments, "--json", is_repeat=True)
        assert result["changed"] and repeat == result | {"changed": False}, (result, repeat)

    def by_hand(self, path: str, edit: Callable[[Path], object]) -> None:
        """Changes a path of the studio from outside."""

        def run(program: Program, path: str) -> None:
            (program.root / path).parent.mkdir(parents=True, exist_ok=True)
            edit(program.root / path)

        self.step(f"edit {path}", run, path)

    def put(self, path: str, content: str | bytes) -> None:
        data = content.encode() if isinstance(content, str) else content
        self.by_hand(path, lambda file: file.write_bytes(data))

    def while_locked(self, slug: str, tool: str, arguments: Json) -> Json:
        """A call while another process holds the project's lock."""

        def run(program: Program, arguments: Json) -> Json:
            folder = os.open(program.root / "projects" / slug, os.O_RDONLY)
            try:
                fcntl.flock(folder, fcntl.LOCK_EX)
                return program.call(tool, arguments)
            finally:
                os.close(folder)

        return self.step(describe(f"locked {tool}", arguments), run, arguments)

    def _call(self, tool: str, arguments: Json, **marks: bool) -> Json:
        label = describe(tool, arguments)
        return self.step(label, Program.call, tool, arguments, **marks)


def describe(name: str, arguments: Json) -> str:
    return f"{name} {json.dumps(arguments, ensure_ascii=False)}"
