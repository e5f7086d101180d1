"""Seeded text and studios to measure on. The words are made up, with Russian endings."""

import itertools
import random
import shutil
import struct
import zlib
from pathlib import Path

from wire import Studio

CHECKS = ["brief_alignment", "facts_and_sources", "rights_and_privacy", "craft", "delivery"]
COLLECTIONS = ["tools", "economy", "posts", "guides"]
ENDINGS = ["", "а", "ы", "у", "ом", "ами", "ах", "ый", "ого", "ить", "ил", "ение"]


class Prose:
    """Text whose 240,000 word forms follow Zipf's law, as those of a language do."""

    def __init__(self) -> None:
        self.random = random.Random(1)
        syllables = [c + v for c in "бвгдзклмнпрстфхчш" for v in "аеиоуя"]
        stems = [
            "".join(self.random.choices(syllables, k=1 + min(rank // 60, self.random.randint(1, 2))))
            + self.random.choice("вклнрст")
            for rank in range(20_000)
        ]
        self.words = [stem + ending for stem in stems for ending in ENDINGS]
        ranks = range(1, len(self.words) + 1)
        self.weights = list(itertools.accumulate(1 / rank for rank in ranks))

    def draw(self, count: int) -> list[str]:
        return self.random.choices(self.words, cum_weights=self.weights, k=count)

    def text(self, size: int) -> str:
        """Paragraphs of `size` bytes of UTF-8 in all, to within a letter."""
        words = self.draw(size // 8 + 8)
        sentences = [" ".join(words[at : at + 11]).capitalize() + "." for at in range(0, len(words), 11)]
        paragraphs = [" ".join(sentences[at : at + 5]) for at in range(0, len(sentences), 5)]
        return "\n\n".join(paragraphs).encode()[:size].decode(errors="ignore")


def project(studio: Studio, prose: Prose, slug: str, post: str) -> Path:
    """Makes a project with a brief, a canon, a post and a task. Gives its deliverables folder."""
    made = studio.ok("create_project", slug=slug, title=prose.text(40), brief=prose.text(1500))
    studio.ok("save_document", slug=slug, kind="canon", text=prose.text(4000))
    studio.ok("save_document", slug=slug, kind="post", text=post)
    studio.ok("project_tasks", slug=slug, action="add", title=prose.text(60), status="done")
    return Path(made["deliverables_path"])


def make_ready(studio: Studio, slug: str) -> str:
    """Records a user's verdict and a passing QA, sets `ready`, and gives the revision."""
    revision = studio.ok("read_project", slug=slug)["revision"]
    verdict = {"target": "post", "decision": "keep", "reason": "Тёплый свет и короткие фразы"}
    checks = {name: {"status": "pass", "evidence": f"Looked at {name} in full"} for name in CHECKS}
    steps = [
        ("review_project", {"action": "feedback", "items": [verdict], "provenance": "user", "source_ref": "chat"}),
        ("review_project", {"action": "qa", "checks": checks}),
        ("set_project_stage", {"stage": "ready"}),
    ]
    for tool, arguments in steps:
        revision = studio.ok(tool, slug=slug, expected_revision=revision, **arguments)["revision"]
    return str(revision)


def png(noise: random.Random, size: int) -> bytes:
    """A picture of noise with a generator's workflow, of just under `size` bytes."""
    workflow = b'workflow\0{"last_node_id": 9' + b', "node": {"seed": 1}' * 400 + b"}"
    rows = [b"\0" + noise.randbytes(512) for _ in range((size - len(workflow) - 200) // 513)]
    header = struct.pack(">II5B", 512, len(rows), 8, 0, 0, 0, 0)
    chunks = [b"IHDR" + header, b"tEXt" + workflow, b"IDAT" + zlib.compress(b"".join(rows), 0), b"IEND"]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def jpeg(noise: random.Random, size: int) -> bytes:
    """A picture of noise with a camera's name, of just under `size` bytes."""
    segments = [
        (0xE1, b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x0f\0\x02\0\0\0\x04Cam\0\0\0\0\0"),
        (0xDB, b"\0" + b"\1" * 64),
        (0xC0, struct.pack(">BHH4B", 8, (size - 200) // 1024 * 8, 128, 1, 1, 0x11, 0)),
        # One code in each table: the bit 0 announces a number of 7 bits.
        *((0xC4, bytes([table, 1, *[0] * 15, 7])) for table in [0x00, 0x10]),
        (0xDA, b"\1\1\0\0\x3f\0"),
    ]
    header = b"".join(struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body for marker, body in segments)
    blocks = noise.randbytes((size - 200) // 1024 * 1024).translate(bytes(range(128)) * 2)
    return b"\xff\xd8" + header + blocks + b"\xff\xd9"


def media(folder: Path, count: int, total: int) -> None:
    """Fills `folder` with pictures of nearly `total` bytes in all, each with something to clean."""
    noise = random.Random(2)
    for number in range(count):
        name, picture = [("png", png), ("jpg", jpeg)][number % 2]
        (folder / f"frame-{number:03}.{name}").write_bytes(picture(noise, total // count))


def projects(binary: Path, root: Path, prose: Prose, count: int) -> None:
    """Makes `count` finished projects, `p0` and on: twenty by the server, and copies of those."""
    with Studio(binary, root) as studio:
        for number in range(20):
            project(studio, prose, f"p{number}", prose.text(2000))
            make_ready(studio, f"p{number}")
    for number in range(20, count):
        shutil.copytree(root / f"projects/p{number % 20}", root / f"projects/p{number}")


def knowledge(root: Path, prose: Prose, count: int, total: int) -> list[str]:
    """Writes `count` entries of `total` bytes in all, and gives their texts."""
    texts = [f"# {prose.text(40)}\n\n{prose.text(total // count - 44)}" for _ in range(count)]
    for number, text in enumerate(texts):
        folder = root / "knowledge" / COLLECTIONS[number % 4]
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"note-{number}.md").write_text(text, encoding="utf-8")
    return texts
