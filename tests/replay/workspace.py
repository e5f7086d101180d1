"""The folder and the clock that every run shares.

Each run has the same path and sees the same times, so the same writes give the same bytes.
"""

import hashlib
import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

# In the future, so that a file's time shows whether it has been set yet.
START = 4_102_444_800
START_DATE = "2100-01-01"


class Workspace:
    """A studio in a temporary folder, with a clock that moves by a minute at each step."""

    def __init__(self, folder: Path) -> None:
        self.root = folder / "work" / "studio"
        self._clock = folder / "clock"
        self._clock.touch()
        self._now = START
        library = folder / "clock.so"
        source = Path(__file__).with_name("clock.c")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
        self.environment = {"LD_PRELOAD": str(library), "REPLAY_CLOCK": str(self._clock)}

    def reset(self) -> None:
        """Empties the studio and turns the clock back."""
        if self.root.parent.exists():
            shutil.rmtree(self.root.parent)
        self.root.mkdir(parents=True)
        self._now = START
        self.tick()

    def tick(self) -> None:
        """Gives the present time to whatever was just written, then moves the clock on."""
        for path in [self.root, *self.root.rglob("*")]:
            if path.lstat().st_mtime < START:
                os.utime(path, (self._now, self._now), follow_symlinks=False)
        self._now += 60
        with self._clock.open("r+b") as clock:
            clock.write(struct.pack("q", self._now))


def hash_files(root: Path) -> dict[str, str]:
    """The hash of each regular file. Receipts are left out: the mixed run tests those."""
    return {
        without_commit(str(path.relative_to(root))): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in sorted(root.rglob("*"))
        if path.is_file() and not path.is_relative_to(root / ".hermes/journal")
    }


def without_commit(path: str) -> str:
    """A version's path without its number and its time. A hand edit now has a number of its own."""
    return re.sub(r"/\d{8}\.\d-[\dT-]+Z-", "/", path)
