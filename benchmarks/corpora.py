"""The public corpora, and which of their pairs are held out. docs/results.md says what the data folder holds."""

import os
from pathlib import Path

from paralens.core.formats.corpus import read_file
from paralens.core.pairs import Pair, groups, lottery

DATA = Path(os.environ.get("PARALENS_DATA", "../shared/data"))
RESULTS = Path("results")
HELD_OUT = {"causes.jsonl": 300, "paws.jsonl": 1_000}


def pairs(name: str) -> list[Pair]:
    return read_file(DATA / name).pairs


def held_out(name: str) -> list[Pair]:
    """Whole groups that share a sentence, drawn by their hashes."""
    found = pairs(name)
    draws = [lottery(group, "measure") for group in groups(found)]
    last = sorted(draws)[HELD_OUT[name] - 1]
    return [pair for pair, draw in zip(found, draws, strict=True) if draw <= last]


def lines(name: str, half: int) -> str:
    """Every other line of a file: half 0 tunes, half 1 reports."""
    return "".join((DATA / name).read_text("utf-8").splitlines(keepends=True)[half::2])
