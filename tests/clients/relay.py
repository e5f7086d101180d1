"""Stands between a client and a server, and records the lines that pass.

    relay.py LOG [--crash-after WORD] -- SERVER...

With `--crash-after`, the first request that holds the word is served, and then
the server is killed and its answer lost: the worst moment for a crash. The log
outlives the relay, so a restarted one knows that the crash has happened.
"""

import argparse
import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any


def recorded(log: Path) -> list[dict[str, Any]]:
    """The log's entries: `{"client": message}`, `{"server": message}` or `{"lost": message}`."""
    return [json.loads(line) for line in log.read_bytes().splitlines()] if log.exists() else []


def through_relay(log: Path, server: list[str], *options: str) -> list[str]:
    return [sys.executable, __file__, str(log), *options, "--", *server]


def relay(log: Path, crash_after: str | None, command: list[str]) -> int:
    if any("lost" in entry for entry in recorded(log)):
        crash_after = None
    server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert server.stdin and server.stdout
    to_server, record = server.stdin, log.open("ab", buffering=0)
    doomed = threading.Event()

    def note(side: bytes, line: bytes) -> None:
        record.write(b'{"%s":%s}\n' % (side, line.strip()))

    def forward_requests() -> None:
        for line in sys.stdin.buffer:
            note(b"client", line)
            if crash_after and crash_after.encode() in line:
                doomed.set()
            to_server.write(line)
            to_server.flush()
        to_server.close()

    threading.Thread(target=forward_requests, daemon=True).start()
    for line in server.stdout:
        if doomed.is_set():
            note(b"lost", line)
            server.kill()
            break
        note(b"server", line)
        sys.stdout.buffer.write(line)
        sys.stdout.buffer.flush()
    return server.wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("log", type=Path)
    parser.add_argument("--crash-after")
    parser.add_argument("command", nargs="+")
    options = parser.parse_args()
    # The other thread may be blocked on stdin, which an orderly exit would wait for.
    os._exit(relay(options.log, options.crash_after, options.command) & 0xFF)
