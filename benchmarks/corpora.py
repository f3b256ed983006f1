"""The public corpora, and which of their pairs are held out. docs/results.md says what the data folder holds."""

import json
import os
import runpy
from collections.abc import Iterable
from pathlib import Path

from pandas import DataFrame

from paralens.core.analysis import Analysis
from paralens.core.formats.corpus import read_file
from paralens.core.formats.writing import render_tables
from paralens.core.names import file_name
from paralens.core.pairs import Pair, groups, lottery, pair_hash

DATA = Path(os.environ.get("PARALENS_DATA", "../shared/data"))
RESULTS = Path("results")
MSR_TEST = "msrp/msr_paraphrase_test.txt"
HELD_OUT = {"causes.jsonl": 300, "paws.jsonl": 1_000}


def pairs(name: str) -> list[Pair]:
    return read_file(DATA / name).pairs


def msr_training() -> list[Pair]:
    """Without the few pairs that the test set repeats."""
    test = {pair_hash(pair.sentence1, pair.sentence2) for pair in pairs(MSR_TEST)}
    return [p for p in pairs("msrp/msr_paraphrase_train.txt") if pair_hash(p.sentence1, p.sentence2) not in test]


def held_out(name: str) -> list[Pair]:
    """Whole groups that share a sentence, drawn by their hashes."""
    found = pairs(name)
    draws = [lottery(group, "measure") for group in groups(found)]
    last = sorted(draws)[HELD_OUT[name] - 1]
    return [pair for pair, draw in zip(found, draws, strict=True) if draw <= last]


def gold(name: str) -> dict[str, dict]:
    return {str(record["id"]): record for record in map(json.loads, (DATA / name).read_text("utf-8").splitlines())}


def scored(measure: str, name: str, analyses: Iterable[Analysis]) -> dict[str, float]:
    """By score.py, which lies beside the data folder and defines the measures."""
    records = gold(name)
    return runpy.run_path(str(DATA.parent / "score.py"))[measure]([(records[a.id], a.record()) for a in analyses])


def lines(name: str, half: int) -> str:
    """Every other line of a file: half 0 tunes, half 1 reports."""
    return "".join((DATA / name).read_text("utf-8").splitlines(keepends=True)[half::2])


def report(title: str, rows: list[dict[str, object]]) -> None:
    """Print a table, and keep it under results/."""
    RESULTS.mkdir(exist_ok=True)
    text = render_tables({title: DataFrame(rows)}, "markdown")
    (RESULTS / f"{file_name(title)}.md").write_text(text, "utf-8")
    print(text, flush=True)
