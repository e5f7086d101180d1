"""Measures hermes-studio against its peers, and prints Markdown tables. `run` starts it."""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

from channel import channel
from jobs import JOBS, PYTHON, RUST, Bench
from knowledge_files import knowledge_files
from measure import Tables
from samples import Prose
from sizes import sizes
from takes import takes
from wire import server_of

JOBS.update(sizes=sizes, knowledge_files=knowledge_files, channel=channel, takes=takes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True, help="a release build of hermes-studio; a hermes-studio-mcp beside it is the server")
    parser.add_argument("--peers", type=Path, required=True, help="where the peers are installed")
    parser.add_argument("--only", nargs="+", choices=JOBS, default=list(JOBS), help="the jobs to run")
    parser.add_argument("--no-tenfold", action="store_true", help="skip the largest studios")
    parser.add_argument("--scratch", type=Path, help="a folder on the disk to measure; it needs 2 GB")
    options = parser.parse_args()

    peers: dict[str, list[str | Path]] = {
        RUST: [options.peers / "rust-peer/bin/rust-mcp-filesystem", "--allow-write"],
        "Node peer": [options.peers / "node-peer/node_modules/.bin/mcp-server-filesystem"],
        PYTHON: [options.peers / "python-peer/bin/python", Path(__file__).with_name("python_peer.py")],
    }
    tables = Tables()
    with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:
        bench = Bench(options.binary.resolve(), peers, Path(scratch).resolve(), not options.no_tenfold, Prose(), tables)
        for name in options.only:
            print(f"Measuring: {name}", file=sys.stderr)
            JOBS[name](bench)
    names = [line.split(":")[1].strip() for line in Path("/proc/cpuinfo").read_text().splitlines() if line.startswith("model name")]
    print(f"{os.cpu_count()} cores of {names[0] if names else platform.machine()}, Linux {platform.release()}")
    server = server_of(bench.binary)
    print(f"The server is {server.name}, of {server.stat().st_size / 1e6:.1f} MB")
    tables.print()


main()
