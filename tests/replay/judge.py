"""Decides what in the outcome of a step breaks the release's promise."""

from collections.abc import Iterator

from compare import Difference, differences
from cuts import with_moved_cuts
from excused import is_excused, reworded
from leeway import leeway_of
from program import Json
from recorder import Step
from stored import Files, file_differences
from tokens import Tokens


def breaks(step: Step, reply: Json, written: Files, tokens: Tokens | None) -> list[Difference]:
    """Without tokens, every revision, hash and stored byte must be the release's own."""
    found = all_differences(step, reply, written, tokens)
    return [(path, what) for path, what in found if not is_excused(step.label, path)]


def all_differences(
    step: Step, reply: Json, written: Files, tokens: Tokens | None
) -> Iterator[Difference]:
    yield from file_differences(step.written, written, tokens)
    expected = step.reply
    if tokens:
        yield from tokens.pair_revisions(expected, reply)
        expected = reworded(tokens.translate(expected))
    if step.label.startswith("prompt_context "):
        expected = with_moved_cuts(expected, reply)
    yield from differences(expected, reply, leeway_of(step.label, step.reply, step.is_catalogue))
