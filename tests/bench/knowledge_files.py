"""Large knowledge files: a channel's export from Telegram, a very wide table, a PDF and a sheet."""

import io
import json
import shutil
import zipfile
import zlib
from functools import partial
from pathlib import Path

from jobs import MIB, Bench
from measure import Trial, settle
from wire import Studio


def knowledge_files(bench: Bench) -> None:
    small, large = with_export(bench, 3000), with_export(bench, 30_000)
    for work in small:
        unit = "MiB" if "memory" in work else "ms"
        bench.tables.grows(
            f"Telegram export: {work}",
            "3,000 messages, 5 MiB; 30,000, 50 MiB",
            small[work],
            large[work],
            unit,
        )
        if unit == "MiB":
            bench.tables.target(
                f"A 50 MiB export: {work}", large[work], "the limit", 200, 1.0, unit
            )
    trials: dict[str, Trial] = {
        f"{cells:,} cells": partial(first_search, bench, wide_table(bench, cells))
        for cells in [5000, 50_000]
    }
    ms = bench.tables.race("A wide table", 3, trials, warm=0)
    bench.tables.grows("First search in a wide table", "5,000 cells; 50,000", *ms.values())
    for name, make, count, unit in [("a.pdf", pdf, 200, "pages"), ("a.xlsx", xlsx, 50_000, "rows")]:
        usual = with_document(bench, name, make(count), is_read=True)
        # Ten times the rows are more than a search holds, so that is the cost of the refusal.
        tenfold = with_document(bench, name, make(10 * count), is_read=make is pdf)
        sizes = f"{count:,} {unit}; {10 * count:,}"
        for at, (work, scale) in enumerate([("first search", "ms"), ("peak memory", "MiB")]):
            bench.tables.grows(f"`{name}`: {work}", sizes, usual[at], tenfold[at], scale)
        bench.tables.target(
            f"{count:,} {unit}: peak memory", usual[1], "the limit", 200, 1.0, "MiB"
        )


def export(bench: Bench, count: int) -> bytes:
    """A channel's `result.json`, of about 1,750 bytes a message."""
    messages = []
    for number in range(count):
        plain, bold = bench.prose.text(640), {"type": "bold", "text": f" post{number}"}
        head = {"id": number, "type": "message", "date": "2026-03-01T09:30:00", "from": "Channel"}
        messages.append(
            {
                **head,
                "text": [plain, bold],
                "text_entities": [{"type": "plain", "text": plain}, bold],
            }
        )
    chat = {"name": "Channel", "type": "public_channel", "id": 1, "messages": messages}
    return json.dumps(chat, ensure_ascii=False, indent=1).encode().ljust(count * 50 * MIB // 30_000)


def with_export(bench: Bench, count: int) -> dict[str, float]:
    root, inbox, content = bench.folder(), bench.folder(), export(bench, count)
    (root / "knowledge/posts").mkdir(parents=True)
    for folder in [root / "knowledge/posts", inbox]:
        (folder / "result.json").write_bytes(content)
    settle()
    figures: dict[str, float] = {}

    def find(studio: Studio) -> float:
        assert studio.ok("search_knowledge", query="post2999")["results"][0]["id"].endswith("#3000")
        return studio.took

    with bench.serve(root) as studio:
        assert studio.ok("studio_status")["knowledge"]["posts"] == count
        figures["first `studio_status`"] = studio.took * 1000
        figures["first search"] = find(studio) * 1000
        read = partial(studio.timed, "search_knowledge", id="posts/result.json#3000")
        figures |= bench.tables.race(
            f"{count:,} messages",
            30,
            {"a later search": partial(find, studio), "reading an entry": read},
        )
        figures["peak memory"] = studio.peak_mib()
    shutil.rmtree(root / "knowledge")
    with Studio(bench.binary, root, "--inbox", inbox) as studio:
        added = studio.ok(
            "project_files", action="add", role="knowledge", source=str(inbox / "result.json")
        )
        assert added["entries"] == count
        figures["an upload"] = studio.took * 1000
        find(studio)
        figures["peak memory, with an upload"] = studio.peak_mib()
    return figures


def wide_table(bench: Bench, cells: int) -> Path:
    root = bench.folder()
    (root / "knowledge/economy").mkdir(parents=True)
    rows = [";".join(f"{word}{number}" for number in range(cells)) for word in ["колонка", ""]]
    (root / "knowledge/economy/wide.csv").write_text("\n".join(rows), encoding="utf-8")
    return root


def first_search(bench: Bench, root: Path) -> float:
    with bench.serve(root) as studio:
        assert studio.ok("search_knowledge", query="колонка4999")["results"]
        return studio.took


def pdf(pages: int) -> bytes:
    """Pages of 50 lines, each of 80 letters."""
    kids = " ".join(f"{4 + 2 * page} 0 R" for page in range(pages))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {pages}/Resources<</Font<</F 3 0 R>>>>>>".encode(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>",
    ]
    for page in range(pages):
        lines = f"[(item{page} )" + "(light)2(house )" * 7 + "] TJ T* "
        packed = zlib.compress(f"BT /F 9 Tf 12 TL 40 800 Td {lines * 50} ET".encode())
        objects += [
            b"<</Type/Page/Parent 2 0 R/Contents %d 0 R>>" % (5 + 2 * page),
            b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(packed), packed),
        ]
    body, table = b"%PDF-1.4\n", b"xref\n1 %d\n" % len(objects)
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    end = b"trailer\n<</Root 1 0 R/Size %d>>\nstartxref\n%d\n%%%%EOF"
    return body + table + end % (len(objects) + 1, len(body))


def xlsx(rows: int) -> bytes:
    """A header, and rows of a name and five numbers."""

    def row(name: str, rest: str) -> str:
        return f'<row><c t="inlineStr"><is><t>{name}</t></is></c>{rest * 5}</row>'

    cells = row("name", '<c t="str"><v>price</v></c>') + "".join(
        row(f"item{number}", f"<c><v>{number}.5</v></c>") for number in range(rows)
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", '<sheet name="Prices" id="a"/>')
        archive.writestr("xl/_rels/workbook.xml.rels", '<Relationship Id="a" Target="a.xml"/>')
        archive.writestr("xl/a.xml", f"<sheetData>{cells}</sheetData>")
    return packed.getvalue()


def with_document(bench: Bench, name: str, content: bytes, *, is_read: bool) -> tuple[float, float]:
    root = bench.folder()
    (root / "knowledge/guides").mkdir(parents=True)
    (root / "knowledge/guides" / name).write_bytes(content)
    with bench.serve(root) as studio:
        assert bool(studio.ok("search_knowledge", query="item199")["results"]) == is_read
        return studio.took * 1000, studio.peak_mib()
