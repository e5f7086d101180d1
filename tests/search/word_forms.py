"""Measures how well a Russian word finds its other forms, through the real server.

The words are the commonest nouns, adjectives and verbs of `wordfreq`, and `pymorphy3` inflects
them. Each word gets one knowledge file, which holds one of its forms and nothing else. A word is
found if a search for another of its forms has that file among five results.
"""

import argparse
import random
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pymorphy3
import wordfreq
from evaluate import reciprocal_ranks

WORDS = 2000
SEED = 1
RESULTS = 5
PARTS_OF_SPEECH = {"NOUN": "noun", "ADJF": "adjective", "INFN": "verb"}
# Names, abbreviations and pronouns are not drawn as words.
NOT_WORDS = {"Name", "Surn", "Patr", "Geox", "Orgn", "Trad", "Abbr", "Apro", "Fixd"}
# Participles, gerunds and degrees of comparison are not drawn as forms, and nor are the spellings
# that the dictionary marks as archaic, colloquial, mistaken or abbreviated.
NOT_FORMS = {"PRTF", "PRTS", "GRND", "COMP", "Supr", "Arch", "Infr", "Slng", "Erro", "Dist", "Abbr"}


@dataclass
class Word:
    lemma: str
    part_of_speech: str
    # Its other forms, but for those that `wordfreq` has never seen.
    forms: list[str]


@dataclass
class Trial:
    part_of_speech: str
    query: str
    text: str


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the hermes-studio to run")
    parser.add_argument("--misses", action="store_true", help="list the words that are not first")
    arguments = parser.parse_args()
    words = list(islice(common_words(), 3 * WORDS))
    common, held_out = words[:WORDS], words[2 * WORDS :]
    nouns = [word for word in words[: 2 * WORDS] if word.part_of_speech == "noun"][:WORDS]
    passed = True
    for name, trials, least_found, least_first in [
        ("words 1 to 2,000", from_lemma(common), 0.99, 0.95),
        ("words 1 to 2,000, any form as the query", from_any_form(common), 0.99, 0.95),
        ("nouns 1 to 2,000", from_lemma(nouns), 0.99, 0.95),
        ("words 4,001 to 6,000, held out", from_lemma(held_out), 0.99, 0.95),
    ]:
        entries = [{"text": trial.text, "questions": [trial.query]} for trial in trials]
        scores = reciprocal_ranks(arguments.binary, entries, [entries])
        found, first = shares(scores)
        reached = found >= least_found and first >= least_first
        verdict = "" if reached else f"  UNDER THE TARGET OF {least_found} AND {least_first}"
        print(f"{name}: found {found:.2%}, first {first:.2%}{verdict}")
        print_details(list(zip(trials, scores, strict=True)), arguments.misses)
        passed &= reached
    return 0 if passed else 1


def common_words() -> Iterator[Word]:
    """The words in the order of their commonest form."""
    analyzer = pymorphy3.MorphAnalyzer()
    frequencies = wordfreq.get_frequency_dict("ru")
    seen = set()
    for spelling in wordfreq.iter_wordlist("ru"):
        if not re.fullmatch("[а-яё]+", spelling):
            continue
        word = analyzer.parse(spelling)[0].normalized
        lemma = word.word.replace("ё", "е")
        if lemma in seen or not word.is_known or word.tag.POS not in PARTS_OF_SPEECH:
            continue
        seen.add(lemma)
        forms = {form.word for form in word.lexeme if not NOT_FORMS & form.tag.grammemes}
        forms = {form for form in forms if {form, form.replace("ё", "е")} & frequencies.keys()}
        others = sorted(form for form in forms if form.replace("ё", "е") != lemma)
        if others and not NOT_WORDS & word.tag.grammemes:
            yield Word(word.word, PARTS_OF_SPEECH[word.tag.POS], others)


def from_lemma(words: list[Word]) -> list[Trial]:
    """The query is the dictionary form. Each other form is as likely to be the text."""
    draw = random.Random(SEED)
    return [Trial(word.part_of_speech, word.lemma, draw.choice(word.forms)) for word in words]


def from_any_form(words: list[Word]) -> list[Trial]:
    draw = random.Random(SEED)
    return [Trial(w.part_of_speech, *draw.sample([w.lemma, *w.forms], 2)) for w in words]


def shares(scores: list[float]) -> tuple[float, float]:
    """The share of the words that are found, and of those that come first."""
    found = sum(score >= 1 / RESULTS for score in scores)
    return found / len(scores), scores.count(1) / len(scores)


def print_details(results: list[tuple[Trial, float]], with_misses: bool) -> None:
    for part in sorted({trial.part_of_speech for trial, _ in results}):
        own = [(trial, score) for trial, score in results if trial.part_of_speech == part]
        found, first = shares([score for _, score in own])
        print(f"  {len(own)} {part}s: found {found:.1%}, first {first:.1%}")
        for trial, score in own:
            if with_misses and score < 1:
                print(f"    {trial.query}; {trial.text}: {round(1 / score) if score else 'none'}")


if __name__ == "__main__":
    sys.exit(main())
