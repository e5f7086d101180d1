"""Drives a server through the real Hermes agent loop, with a generator for a model.

    def script():
        reply = yield "studio_status", {}    # The reply is the server's JSON.

    run = drive([SERVER, "--root", root], script())

Hermes runs in a worker with a temporary home, in a network namespace that holds
only loopback. Where namespaces are not to be had, set HERMES_STUDIO_NO_NETNS=1.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Generator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

from hermes_worker import receive, send

Json = dict[str, Any]
Script = Generator[tuple[str, Json], Json, None]

PREFIX = "mcp__studio__"
WORKER = Path(__file__).with_name("hermes_worker.py")

# The smallest window that Hermes takes, and so its lowest limit on a tool result.
CONTEXT_LENGTH = 64_000

# These settings keep Hermes from downloads, and from most questions of its own to the model.
OFFLINE = {
    "agent": {"environment_probe": False},
    "security": {"tirith_enabled": False, "allow_lazy_installs": False},
    "auxiliary": {"title_generation": {"enabled": False}},
    **dict.fromkeys(["model_catalog", "compression", "curator", "lsp"], {"enabled": False}),
}


@dataclass
class Run:
    tools: list[Json] = field(default_factory=list)  # As the model was offered them.
    calls: list[str] = field(default_factory=list)


def drive(command: list[str], script: Script) -> Run:
    """Plays the whole script as one turn, or raises with Hermes' logs."""
    isolated = not os.environ.get("HERMES_STUDIO_NO_NETNS")
    with tempfile.TemporaryDirectory(prefix="hermes-") as home:
        env = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "HERMES_DISABLE_LAZY_INSTALLS": "1"}
        env |= dict.fromkeys(["HOME", "HERMES_HOME", "TMPDIR"], home)
        ours, theirs = socket.socketpair()
        ours.settimeout(300)
        argv = ["unshare", "-rn"] * isolated + [sys.executable, str(WORKER), str(theirs.fileno())]
        logs = [Path(home, "worker.log"), Path(home, "logs/mcp-stderr.log")]
        with theirs, logs[0].open("w") as log:
            worker = subprocess.Popen(
                argv, env=env, cwd=home, pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL, stdout=log, stderr=log,
            )
        try:
            with ours, ours.makefile("rw") as link:
                send(link, {"config": config(command), "isolated": isolated})
                run = play(link, script)
            worker.wait(60)
            return run
        except Exception as error:
            for path in filter(Path.exists, logs):
                error.add_note(f"{path.name}:\n{path.read_text(errors='replace')[-2000:]}")
            raise
        finally:
            worker.kill()
            worker.wait()


def config(command: list[str]) -> Json:
    return {
        "mcp_servers": {"studio": {"command": command[0], "args": command[1:]}},
        "model": {"provider": "custom", "default": "stub", "context_length": CONTEXT_LENGTH},
        **OFFLINE,
    }


def play(link: TextIO, script: Script) -> Run:
    """Answers each request to the model with the script's next call."""
    run, finished = Run(), False
    while "final" not in (request := receive(link)):
        run.tools = run.tools or [tool["function"] for tool in request["tools"]]
        results = [message for message in request["messages"] if message["role"] == "tool"]
        try:
            tool, arguments = script.send(unwrap(results[-1]["content"])) if run.calls else next(script)
        except StopIteration:
            finished = True
            send(link, {"role": "assistant", "content": "Done."})
            continue
        run.calls.append(tool)
        send(link, calling(PREFIX + tool, arguments, len(run.calls)))
    if not finished:
        raise AssertionError(f"Hermes ended the turn after {run.calls}: {request['final']}")
    return run


def calling(name: str, arguments: Json, number: int) -> Json:
    """The model's message that calls one tool."""
    function = {"name": name, "arguments": json.dumps(arguments, ensure_ascii=False)}
    call = {"index": 0, "id": f"call_{number}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def unwrap(content: str) -> Json:
    """The server's JSON in what the model was sent. A preview or Hermes' own error fails."""
    body = content.partition("\n\n")[2] if content.startswith("<untrusted_tool_result") else content
    try:
        # Hermes saves an image block, and names its file on a further line.
        return json.loads(json.JSONDecoder().raw_decode(body)[0]["result"].partition("\nMEDIA:")[0])
    except (ValueError, KeyError) as error:
        raise AssertionError(f"the model did not get the reply whole: {content[:600]}") from error
