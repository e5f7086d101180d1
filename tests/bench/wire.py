"""One stdio client for every server that is measured. The clock covers the round trip alone."""

import json
import subprocess
import time
from pathlib import Path
from typing import Any, Self

Json = dict[str, Any]
HELLO: Json = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "bench", "version": "0"},
}


class Server:
    """A server process that has listed its tools. `started` is how long that took, in seconds."""

    def __init__(self, command: list[str | Path]) -> None:
        begun = time.perf_counter()
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self.ids = 0
        self.ask("initialize", HELLO)
        self.send(b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n')
        listed = self.ask("tools/list", {})
        self.started = self.answered - begun
        assert listed["tools"], command

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.communicate()

    def send(self, line: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(line)
        self.process.stdin.flush()

    def ask(self, method: str, params: Json) -> Json:
        """Gives the result, and leaves the time of the round trip in `took`."""
        assert self.process.stdout
        self.ids += 1
        request = {"jsonrpc": "2.0", "id": self.ids, "method": method, "params": params}
        line = json.dumps(request, ensure_ascii=False).encode() + b"\n"
        begun = time.perf_counter()
        self.send(line)
        while True:
            answer = self.process.stdout.readline()
            self.answered = time.perf_counter()
            message = json.loads(answer)
            if message.get("id") == self.ids:
                self.took = self.answered - begun
                return dict(message["result"])

    def call(self, tool: str, **arguments: Any) -> str:
        result = self.ask("tools/call", {"name": tool, "arguments": arguments})
        assert not result.get("isError"), result
        return str(result["content"][0]["text"])

    def peak_mib(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


def server_of(binary: Path) -> Path:
    """The server alone, where it lies beside `hermes-studio`. An older build serves by itself."""
    alone = binary.with_name("hermes-studio-mcp")
    return alone if alone.exists() else binary


class Studio(Server):
    """hermes-studio under `strict`: it does not start unless every layer is in force."""

    def __init__(self, binary: Path, root: Path, *flags: str | Path) -> None:
        super().__init__([server_of(binary), "--root", root, "--sandbox", "strict", *flags])

    def ok(self, tool: str, **arguments: Any) -> Json:
        reply = json.loads(self.call(tool, **arguments))
        assert reply["ok"], reply
        return dict(reply["result"])

    def timed(self, tool: str, **arguments: Any) -> float:
        self.ok(tool, **arguments)
        return self.took
