"""Rewrites server/link/hot.ld: the functions that a start, a read and a save run.

    cargo rustc --release --bin hermes-studio-mcp -- -C strip=none
    sudo python3 tests/bench/hot_functions.py target/release/hermes-studio-mcp

It sets a breakpoint on every function and notes those that are hit. That needs x86-64 Linux, and
root, because the server refuses any other debugger.
"""

import ctypes
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import samples
from jobs import saver
from wire import Server, Studio

SCRIPT = Path(__file__).parents[2] / "server/link/hot.ld"
HEADER = "/* Made by tests/bench/hot_functions.py. build.rs says what it is for. */"

# From <sys/ptrace.h> and <sys/user.h>.
TRACE_ME, PEEK_USER, POKE_USER, CONTINUE, SET_OPTIONS = 0, 3, 6, 7, 0x4200
FOLLOW_THREADS, KILL_ON_EXIT, ALL_THREADS, INSTRUCTION_POINTER = 0x8, 0x100000, 0x40000000, 128
ptrace = ctypes.CDLL(None).ptrace
ptrace.argtypes, ptrace.restype = [ctypes.c_long] * 4, ctypes.c_long


def functions(binary: str) -> dict[int, list[str]]:
    """Rust's functions by address. Identical ones share an address."""
    names = defaultdict(list)
    for line in subprocess.check_output(["nm", "--defined-only", binary], text=True).splitlines():
        address, kind, name = line.split()
        if kind in "tT" and name.startswith(("_ZN", "_R")):
            names[int(address, 16)].append(name)
    return names


def trace(command: list[str]) -> Iterator[str]:
    """Runs the command, and gives each function's name when it is first called."""
    names, pid = functions(command[0]), os.fork()
    if pid == 0:
        ptrace(TRACE_ME, 0, 0, 0)
        os.execv(command[0], command)
    os.waitpid(pid, 0)
    ptrace(SET_OPTIONS, pid, 0, FOLLOW_THREADS | KILL_ON_EXIT)
    base = int(Path(f"/proc/{pid}/maps").read_text().split("-")[0], 16)
    memory = os.open(f"/proc/{pid}/mem", os.O_RDWR)
    first_bytes = {base + address: os.pread(memory, 1, base + address) for address in names}
    for address in first_bytes:
        os.pwrite(memory, b"\xcc", address)
    thread = pid
    while True:
        ptrace(CONTINUE, thread, 0, 0)
        thread, status = os.waitpid(-1, ALL_THREADS)
        address = ptrace(PEEK_USER, thread, INSTRUCTION_POINTER, 0) - 1
        if os.WSTOPSIG(status) == signal.SIGTRAP and address in first_bytes:
            os.pwrite(memory, first_bytes[address], address)
            ptrace(POKE_USER, thread, INSTRUCTION_POINTER, address)
            yield from names[address - base]


class TracedStudio(Studio):
    def __init__(self, binary: str, root: Path, log: Path) -> None:
        server = [binary, "--root", root, "--sandbox", "strict"]
        Server.__init__(self, [sys.executable, __file__, "--trace", log, *server])


def work(studio: Studio) -> None:
    prose = samples.Prose()
    text = prose.text(8000)
    samples.project(studio, prose, "small", text)
    save = saver(studio, "small", text)
    for pause in [2, 0]:
        time.sleep(pause)
        for _ in range(100):
            studio.ok("read_project", slug="small", section="post")
        for _ in range(300):
            save()


def pattern(name: str) -> str:
    """The function's section, without the parts of its name that differ from build to build."""
    name = re.sub(r"17h[0-9a-f]{16}E.*", "17h*", name)
    return ".text." + re.sub(r"Cs\w+?_", "Cs*_", name).split(".llvm.")[0]


def main(binary: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root, log = Path(scratch, "studio"), Path(scratch, "functions")
        root.mkdir()
        with TracedStudio(binary, root, log) as studio:
            work(studio)
        patterns = sorted({pattern(name) for name in log.read_text().split()})
    lines = [HEADER, "SECTIONS { .text.hot : { *(", *patterns, ") *(.text.unlikely.*) } }"]
    SCRIPT.write_text("\n".join([*lines, "INSERT BEFORE .text;\n"]))


if sys.argv[1] == "--trace":
    with open(sys.argv[2], "w", buffering=1) as out:
        out.writelines(f"{name}\n" for name in trace(sys.argv[3:]))
else:
    main(sys.argv[1])
