"""One binary, as an MCP server and as a command."""

import json
import select
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from workspace import Workspace

Json = Any

REPLY_CHARS = 30_000
# Turns a hang into a failure.
TIMEOUT_SECONDS = 120
HANDSHAKE = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "replay", "version": "0"},
}


class ProgramError(Exception):
    """The binary ended, hung or broke the protocol."""


class Program:
    """Runs a binary in the workspace. Its server starts with the first request."""

    def __init__(self, binary: Path, workspace: Workspace) -> None:
        self.root = workspace.root
        self._binary = binary
        self._environment = workspace.environment
        self._server: subprocess.Popen[bytes] | None = None

    def start(self, *flags: str) -> Json:
        """Starts a new server, and gives its response to `initialize`."""
        self.stop()
        self._server = subprocess.Popen(
            [self._binary, "--root", self.root, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=self._environment,
        )
        response = self.request("initialize", HANDSHAKE)
        self._send({"method": "notifications/initialized"})
        return response

    def stop(self) -> None:
        if self._server:
            with self._server as server:
                server.kill()
            self._server = None

    def request(self, method: str, params: Json) -> Json:
        if not self._server:
            self.start()
        self._send({"id": 1, "method": method, "params": params})
        if not select.select([self._server.stdout], [], [], TIMEOUT_SECONDS)[0]:
            raise ProgramError("the server did not answer")
        line = self._server.stdout.readline()
        if not line:
            raise ProgramError(f"the server ended with status {self._server.wait()}")
        return json.loads(line)

    def call(self, tool: str, arguments: Json) -> Json:
        """Calls a tool, and gives the JSON in its reply together with `isError`."""
        response = self.request("tools/call", {"name": tool, "arguments": arguments})
        if "result" not in response:
            raise ProgramError(f"a JSON-RPC error: {response}")
        (block,) = response["result"]["content"]
        if len(json.dumps(block["text"], ensure_ascii=False)) > REPLY_CHARS:
            raise ProgramError("the reply is over the limit")
        return json.loads(block["text"]) | {"isError": response["result"].get("isError")}

    def pages(self, tool: str, arguments: Json, field: str) -> Json:
        """Gives the first page, with `field` joined from all the pages.

        An added field may move the end of a page, so only the whole can be compared.
        """
        first = self.call(tool, arguments)
        result = first.get("result", {})
        offset = result.pop("next_offset", None)
        if offset is None:
            raise ProgramError(f"there is no second page: {str(first)[:200]}")
        while offset is not None:
            page = self.call(tool, arguments | {"offset": offset}).get("result", {})
            if not page.get(field) or offset != len(result[field]):
                raise ProgramError(f"the page at {offset} is empty or misplaced")
            result[field] += page[field]
            offset = page["next_offset"]
        return first

    def command(self, arguments: Sequence[str], stdin: str) -> Json:
        """Runs a command. Output that is a JSON object is parsed, so that it may gain fields."""
        done = subprocess.run(
            [self._binary, *arguments, "--root", self.root],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=self._environment,
            cwd=self.root.parent,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
        stdout = json.loads(done.stdout) if done.stdout.startswith("{") else done.stdout
        return {"exit": done.returncode, "stdout": stdout, "stderr": done.stderr}

    def _send(self, message: Json) -> None:
        self._server.stdin.write(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")
        self._server.stdin.flush()
