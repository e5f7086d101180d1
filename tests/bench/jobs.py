"""The work that is measured. Each job makes its own files, and checks the answers that it times."""

import itertools
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import samples
from measure import Tables, Trial, command, settle
from wire import Server, Studio

OURS, RUST, PYTHON = "hermes-studio", "Rust peer", "Python peer"
MIB = 1 << 20


@dataclass
class Bench:
    binary: Path
    peers: dict[str, list[str | Path]]
    scratch: Path
    tenfold: bool
    prose: samples.Prose
    tables: Tables

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def serve(self, root: Path) -> Studio:
        return Studio(self.binary, root)


def start(bench: Bench) -> None:
    empty, large = bench.folder(), bench.folder()
    samples.projects(bench.binary, large, bench.prose, 1000)
    samples.knowledge(large, bench.prose, 5000, 5_000_000)
    settle()

    def trial(launch: Callable[[], Server]) -> float:
        with launch() as server:
            return server.started

    launches: dict[str, Callable[[], Server]] = {
        OURS: partial(bench.serve, empty),
        f"{OURS}, large studio": partial(bench.serve, large),
        **{name: partial(Server, [*argv, empty]) for name, argv in bench.peers.items()},
    }
    ms = bench.tables.race("Start", 30, {name: partial(trial, launch) for name, launch in launches.items()}, warm=1)
    bench.tables.target("Start to `tools/list`, empty studio", ms[OURS], RUST, ms[RUST], 0.9)
    bench.tables.target("The same, 1,000 projects and 5,000 entries", ms[f"{OURS}, large studio"], RUST, ms[RUST], 0.9)


def documents(bench: Bench) -> None:
    text, numbers = bench.prose.text(8000), itertools.count()

    def read(server: Server, tool: str, **arguments: str) -> float:
        assert text[-20:].split()[-1] in server.call(tool, **arguments)
        return server.took

    def write(server: Server, path: str) -> float:
        server.call("write_file", path=path, content=f"{next(numbers)} {text}")
        return server.took

    with ExitStack() as stack:
        studio = stack.enter_context(bench.serve(bench.folder()))
        samples.project(studio, bench.prose, "small", text)
        servers: dict[str, Server] = {OURS: studio}
        reads: dict[str, Trial] = {OURS: partial(read, studio, "read_project", slug="small", section="post")}
        writes: dict[str, Trial] = {OURS: saver(studio, "small", text)}
        for name, argv in bench.peers.items():
            path = bench.folder() / "post.md"
            path.write_text(text, encoding="utf-8")
            servers[name] = stack.enter_context(Server([*argv, path.parent]))
            reads[name] = partial(read, servers[name], "read_text_file", path=str(path))
            writes[name] = partial(write, servers[name], str(path))
        settle()
        read_ms = bench.tables.race("Read 8 KB", 1000, reads, warm=50)
        write_ms = bench.tables.race("Write 8 KB", 500, writes, warm=20)
        mib = {name: server.peak_mib() for name, server in servers.items()}
    bench.tables.target("`read_project`, with hash and revision", read_ms[OURS], RUST, read_ms[RUST], 0.9)
    bench.tables.target("`save_document`, durable, with history", write_ms[OURS], PYTHON, write_ms[PYTHON], 1.0)
    for name in bench.peers:
        bench.tables.target("Peak memory over those", mib[OURS], name, mib[name], 0.9, "MiB")


def saver(studio: Studio, slug: str, text: str) -> Trial:
    """Saves a new text as the post each time."""
    sha256, numbers = studio.ok("read_project", slug=slug, section="post")["sha256"], itertools.count()

    def save() -> float:
        nonlocal sha256
        saved = studio.ok("save_document", slug=slug, kind="post", text=f"{next(numbers)} {text}", expected_sha256=sha256)
        assert saved["changed"]
        sha256 = saved["sha256"]
        return studio.took

    return save


def delivery(bench: Bench) -> None:
    root, text = bench.folder(), bench.prose.text(8000)
    with bench.serve(root) as studio:
        samples.project(studio, bench.prose, "small", text)
        folder = samples.project(studio, bench.prose, "large", text)
        samples.media(folder, 299, 100 * MIB - 8000)
        settle()
        revision = samples.make_ready(studio, "large")
        reads: dict[str, Trial] = {slug: partial(studio.timed, "read_project", slug=slug, section="post") for slug in ["small", "large"]}
        ms = bench.tables.race("Read, by project", 1000, reads, warm=50)
        bench.tables.target("A read beside 300 deliverables, 100 MiB", ms["large"], "a small project", ms["small"], 10.0)

        def pack() -> float:
            packed = studio.ok("project_delivery", slug="large", action="package", expected_revision=revision)
            assert packed["changed"] and packed["bytes"] > 98 * MIB
            Path(packed["path"]).unlink()
            settle()
            return studio.took

        def zip_and_sum() -> float:
            archive = bench.scratch / "peer.zip"
            took = command("zip", "-0", "-q", "-r", archive, ".", cwd=folder) + command("sha256sum", archive)
            archive.unlink()
            settle()
            return took

        peer = "`zip -0` and `sha256sum`"
        ms = bench.tables.race("Package", 9, {OURS: pack, peer: zip_and_sum}, warm=1)
        bench.tables.target("Packaging that project", ms[OURS], peer, ms[peer], 1.0)
        bench.tables.target("Peak memory while packaging", studio.peak_mib(), "the limit", 32, 1.0, "MiB")


def uploads(bench: Bench) -> None:
    """Each file is new, and has been in the inbox long enough to count as whole."""
    root, inbox, numbers = bench.folder(), bench.folder(), itertools.count()
    with Studio(bench.binary, root, "--inbox", inbox) as studio:
        samples.project(studio, bench.prose, "p", "Text")
        for mib in [3, 32]:
            source = inbox / f"{mib}.mp4"
            source.write_bytes(bench.prose.random.randbytes(mib * MIB))
            settle()
            time.sleep(1)

            def add(source: Path = source) -> float:
                name = f"{next(numbers)}.mp4"
                upload = {"source": str(source), "role": "deliverable", "name": name}
                assert studio.ok("project_files", slug="p", action="add", **upload)["changed"]
                (root / "projects/p/deliverables" / name).unlink()
                return studio.took

            def copy(source: Path = source) -> float:
                target = bench.scratch / "copy.mp4"
                took = command("dd", f"if={source}", f"of={target}", "bs=1M", "conv=fsync", "status=none") + command("sha256sum", target)
                target.unlink()
                return took

            peer = "a synced copy and `sha256sum`"
            ms = bench.tables.race(f"Add {mib} MiB", 15, {OURS: add, peer: copy}, warm=1)
            bench.tables.target(f"Adding a file of {mib} MiB", ms[OURS], peer, ms[peer], None)
        bench.tables.target("Peak memory while adding", studio.peak_mib(), "the limit", 32, 1.0, "MiB")


def search(bench: Bench) -> None:
    # The larger size is ten times the entries at five times the bytes: the limit is 256 MiB.
    usual = search_in(bench, 5000, 50_000_000)
    if bench.tenfold:
        large, sizes = search_in(bench, 50_000, 250_000_000), "5,000 entries, 50 MB; 50,000, 250 MB"
        for work, unit, smaller, larger in zip(["Warm search", "First search", "Its peak memory"], ["ms", "ms", "MiB"], usual, large):
            bench.tables.grows(work, sizes, smaller, larger, unit)


def search_in(bench: Bench, count: int, total: int) -> tuple[float, float, float]:
    root, size, peaks = bench.folder(), f"{count:,} entries", []
    texts = samples.knowledge(root, bench.prose, count, total)
    settle()

    def words() -> list[str]:
        """Four words in a row from some entry, common ones and rare as they come."""
        return bench.prose.random.choice(texts).split()[20:24]

    def ask(studio: Studio) -> float:
        assert studio.ok("search_knowledge", query=" ".join(words()))["results"]
        return studio.took

    def first() -> float:
        with bench.serve(root) as studio:
            took = ask(studio)
            peaks.append(studio.peak_mib())
            return took

    def fill() -> float:
        with closing(sqlite3.connect(":memory:")) as database:
            begun = time.perf_counter()
            database.execute("create virtual table entries using fts5(text)")
            database.executemany("insert into entries values (?)", ((text,) for text in texts))
            database.commit()
            return time.perf_counter() - begun

    def grep() -> float:
        return command("rg", "-li", max(words(), key=len), root / "knowledge")

    def after_pause(studio: Studio) -> float:
        """A search that comes after a pause first looks for changed files."""
        time.sleep(2)
        return ask(studio)

    cold = bench.tables.race(f"First search, {size}", 5, {OURS: first, "SQLite FTS5": fill}, warm=0)
    with bench.serve(root) as studio:
        warm = bench.tables.race(f"Search, {size}", 100, {OURS: partial(ask, studio), "`rg -li`": grep})
        paused = bench.tables.race(f"Search after 2 s, {size}", 5, {OURS: partial(after_pause, studio), "`rg -li`": grep}, warm=0)
    bench.tables.target(f"Search in {size}, warm", warm[OURS], "`rg -li`", warm["`rg -li`"], 0.1)
    bench.tables.target("The same after a pause, looking for edits first", paused[OURS], "`rg -li`", paused["`rg -li`"], None)
    bench.tables.target("Its first search", cold[OURS], "filling SQLite FTS5", cold["SQLite FTS5"], 1.0)
    bench.tables.target("Its peak memory", max(peaks), "the text", total / MIB, 1.0, "MiB")
    shutil.rmtree(root)
    return warm[OURS], cold[OURS], max(peaks)


def projects(bench: Bench) -> None:
    usual = across(bench, 1000)
    if bench.tenfold:
        large = across(bench, 10_000)
        for work, unit in [("`studio_status`", "ms"), ("`prompt_context`", "ms"), ("The digest", "ms"), ("Their peak memory", "MiB")]:
            bench.tables.grows(work, "1,000 projects; 10,000", usual[work], large[work], unit)


def across(bench: Bench, count: int) -> dict[str, float]:
    root = bench.folder()
    samples.projects(bench.binary, root, bench.prose, count)
    settle()
    with bench.serve(root) as studio:
        assert studio.ok("studio_status")["project_count"] == count
        assert studio.ok("prompt_context", slug="p0", target_kind="text", focus="свет")["studio_feedback"]
        trials: dict[str, Trial] = {
            "`studio_status`": partial(studio.timed, "studio_status"),
            "`prompt_context`": partial(studio.timed, "prompt_context", slug="p0", target_kind="text", focus="свет"),
            "The digest": partial(studio.timed, "studio_status", view="digest"),
            "`find`": partial(command, "find", root / "projects", "-type", "f", "-printf", "%s\n"),
        }
        figures = bench.tables.race(f"{count:,} projects", 30, trials)
        figures["Their peak memory"] = studio.peak_mib()
    for work in ["`studio_status`", "`prompt_context`"]:
        bench.tables.target(f"{work}, {count:,} projects", figures[work], "`find`", figures["`find`"], 1.5)
    bench.tables.target(f"The digest, {count:,} projects", figures["The digest"], "`find`", figures["`find`"], None)
    shutil.rmtree(root)
    return figures


def records(bench: Bench) -> None:
    """A project's own growth: its history and its tasks."""
    text = bench.prose.text(8000)
    saves: dict[str, Trial] = {}
    adds: dict[str, Trial] = {}
    lists: dict[str, Trial] = {}

    def add_task(slug: str) -> float:
        return studio.timed("project_tasks", slug=slug, action="add", title=bench.prose.text(80))

    with bench.serve(bench.folder()) as studio:
        for slug, scale in [("usual", 1), ("tenfold", 10)]:
            samples.project(studio, bench.prose, slug, text)
            saves[slug] = saver(studio, slug, text)
            for _ in range(500 * scale):
                saves[slug]()
            items = [{"title": f"{number} {bench.prose.text(60)}", "depends_on": [f"T{number}"]} for number in range(1, 190 * scale)]
            samples.project(studio, bench.prose, f"{slug}-tasks", text)
            studio.ok("project_tasks", slug=f"{slug}-tasks", action="add", items=items)
            adds[slug] = partial(add_task, f"{slug}-tasks")
            lists[slug] = partial(studio.timed, "project_tasks", slug=f"{slug}-tasks")
        settle()
        for work, sizes, rounds, trials in [
            ("`save_document`", "500 versions; 5,000", 100, saves),
            ("Adding a task", "200 tasks; 2,000", 20, adds),
            ("Listing tasks", "200 tasks; 2,000", 100, lists),
        ]:
            ms = bench.tables.race(work, rounds, trials)
            bench.tables.grows(work, sizes, ms["usual"], ms["tenfold"])


def history(bench: Bench) -> None:
    """The log and a restore after many commits, and the room that the history of records takes."""
    usual = with_commits(bench, 1000)
    if not bench.tenfold:
        return
    for (work, smaller), larger in zip(usual.items(), with_commits(bench, 10_000).values()):
        bench.tables.grows(work, "1,000 commits; 10,000", smaller, larger)
        bench.tables.target(f"{work}, 10,000 commits", larger, "a second", 1000, 1.0)
    root = bench.folder()
    with bench.serve(root) as studio:
        samples.project(studio, bench.prose, "p", "Text")
        # The project has one task already.
        items = [{"title": f"{number} {bench.prose.text(60)}"} for number in range(1999)]
        revision = studio.ok("project_tasks", slug="p", action="add", items=items)["revision"]
        for number in range(1, 2001):
            change = {"id": f"T{number}", "status": "done", "expected_revision": revision}
            revision = studio.ok("project_tasks", slug="p", action="set", **change)["revision"]
        for number in range(5000):
            note = {"topic": "lessons", "text": f"{number} {bench.prose.text(200)}"}
            studio.ok("studio_memory", action="add", items=[note], provenance="agent_self_review")
    for work, folder in [("2,000 changes to 2,000 tasks", "p"), ("5,000 notes", "_memory")]:
        files = (root / ".hermes/versions" / folder).rglob("*")
        mib = sum(file.stat().st_blocks for file in files) * 512 / MIB
        bench.tables.target(f"Disk used by the history of {work}", mib, "the limit", 100, 1.0, "MiB")


def with_commits(bench: Bench, count: int) -> dict[str, float]:
    root, text = bench.folder(), bench.prose.text(2000)
    with bench.serve(root) as studio:
        samples.project(studio, bench.prose, "p", text)
        save = saver(studio, "p", text)
        for number in range(count):
            if number % 10:
                save()
            else:
                studio.ok("project_tasks", slug="p", action="add", title=f"{number} {text[:60]}")
        settle()
        commits = itertools.count(count // 2, 11)

        def run(*words: str) -> float:
            return command(bench.binary, *words, "--root", root)

        trials: dict[str, Trial] = {
            "`log --json`": partial(run, "log", "p", "--json"),
            "The agent's `log`": partial(studio.timed, "read_project", slug="p", section="log"),
            "`restore`": lambda: run("restore", "p", "--at", str(next(commits))),
        }
        figures = bench.tables.race(f"{count:,} commits", 9, trials, warm=1)
    shutil.rmtree(root)
    return figures


JOBS: dict[str, Callable[[Bench], None]] = {job.__name__: job for job in [start, documents, delivery, uploads, search, projects, records, history]}
