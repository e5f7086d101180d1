"""Interleaved timing, and the tables that show it."""

import os
import random
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

Trial = Callable[[], float]


@dataclass
class Tables:
    details: list[list[str]] = field(default_factory=list)
    targets: list[list[str]] = field(default_factory=list)
    growth: list[list[str]] = field(default_factory=list)

    def race(self, work: str, rounds: int, trials: dict[str, Trial], warm: int = 3) -> dict[str, float]:
        """Runs every trial once a round, in shuffled order, and gives the medians in ms."""
        samples: dict[str, list[float]] = {name: [] for name in trials}
        order, shuffler = list(trials), random.Random(3)
        for _ in range(warm + rounds):
            shuffler.shuffle(order)
            for name in order:
                samples[name].append(trials[name]() * 1000)
        medians = {}
        for name, taken in samples.items():
            times = sorted(taken[warm:])
            medians[name], p99 = statistics.median(times), times[int(len(times) * 0.99)]
            self.details.append([work, name, str(rounds), show(medians[name]), show(p99)])
        return medians

    def target(self, work: str, ours: float, peer: str, theirs: float, limit: float | None, unit: str = "ms") -> None:
        ratio = ours / theirs
        verdict = "none" if limit is None else f"at most {limit}: {'met' if ratio <= limit else 'MISSED'}"
        self.targets.append([work, f"{show(ours)} {unit}", f"{peer}: {show(theirs)} {unit}", f"{ratio:.2f}", verdict])

    def grows(self, work: str, sizes: str, usual: float, tenfold: float, unit: str = "ms") -> None:
        self.growth.append([work, sizes, f"{show(usual)} {unit}", f"{show(tenfold)} {unit}", f"{tenfold / usual:.1f}"])

    def print(self) -> None:
        for header, rows in [
            (["Work", "Who", "Rounds", "Median, ms", "p99, ms"], self.details),
            (["Work", "hermes-studio", "Compared with", "Ratio", "Target"], self.targets),
            (["Work", "Sizes", "Smaller", "Larger", "Growth"], self.growth),
        ]:
            if rows:
                print("\n" + "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * 5, *rows]))


def show(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:#.3g}"


def command(*argv: str | Path, cwd: Path | None = None) -> float:
    """Times a program. Its output goes to a pipe: some do less work when it goes nowhere."""
    begun = time.perf_counter()
    subprocess.run(argv, cwd=cwd, stdout=subprocess.PIPE, check=True)
    return time.perf_counter() - begun


def settle() -> None:
    """Lets freshly made files reach the disk, and grow old enough for a cache to trust them."""
    os.sync()
    time.sleep(0.2)
