"""Commands that run recognizers on sentences and files."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..formats.writing import TABLE_FORMATS, render_tables, write_csv, write_jsonl
from ..problems import UserError
from . import options as o

if TYPE_CHECKING:
    from ..analysis import Analysis
    from ..formats.corpus import Choices
    from ..pairs import Pair
    from ..recognizers.base import Recognizer

CSV_FIELDS = (
    "id", "sentence1", "sentence2", "paraphrase", "probability", "reason", "recognizer", "model", "parser", "notice",
    "tuples", "pairings", "differences",
)  # fmt: skip


def _analyses(recognizer: "Recognizer", pairs: "list[Pair]", *, quiet: bool = False) -> "Iterable[Analysis]":
    from tqdm import tqdm

    hidden = quiet or not sys.stderr.isatty()
    return tqdm(
        recognizer.recognize(pairs), recognizer.name, len(pairs), leave=False, unit="pair", delay=2, disable=hidden
    )


@click.command()
@click.argument("inputs", nargs=-1, metavar="(SENTENCE1 SENTENCE2 | FILE)")
@click.option("--recognizer", default="two-phase", show_default=True, metavar="NAME", help=o.NAMES)
@o.parser
@o.formats("text", "jsonl", "csv")
@o.weights
@o.db
@o.file_choices
def recognize(
    inputs: tuple[str, ...],
    recognizer: str,
    parser: str,
    format: str,
    weights: Path | None,
    db: str,
    choices: "Choices",
) -> None:
    """Judge two sentences, or every pair in a file, and say why."""
    from ..formats.corpus import read_file
    from ..pairs import Pair
    from .terminal import describe

    if len(inputs) not in (1, 2):
        raise UserError("Give two sentences, each in quotation marks, or one file of pairs.")
    given = (
        read_file(Path(inputs[0]), replace(choices, labels=False)).pairs
        if len(inputs) == 1
        else [Pair(inputs[0], inputs[1])]
    )
    pairs = [pair if pair.id else replace(pair, id=str(n)) for n, pair in enumerate(given, 1)]
    analyses = _analyses(o.find_recognizer(db, recognizer, parser, weights), pairs, quiet=sys.stdout.isatty())
    records: Iterator[dict[str, object]] = (analysis.record() for analysis in analyses)
    if format == "jsonl":
        write_jsonl(records, sys.stdout)
    elif format == "csv":
        write_csv(records, sys.stdout, CSV_FIELDS)
    else:
        for analysis in analyses:
            click.echo(describe(analysis, with_id=len(inputs) == 1))
    sys.stdout.flush()


@click.command()
@click.argument("file", type=o.PATH)
@click.option("--recognizer", multiple=True, default=["two-phase"], metavar="NAME", help=f"May be repeated: {o.NAMES}")
@o.parser
@o.formats("text", "json", *TABLE_FORMATS[1:])
@click.option("--histogram", type=o.PATH, help="Draw the first recognizer's significance scores to this .svg or .png.")
@o.weights
@o.db
@o.file_choices
def evaluate(
    file: Path,
    recognizer: tuple[str, ...],
    parser: str,
    format: str,
    histogram: Path | None,
    weights: Path | None,
    db: str,
    choices: "Choices",
) -> None:
    """Score recognizers on a labelled file, in the layout of the papers' tables."""
    from ..evaluation import running
    from ..formats.corpus import read_labelled

    pairs = read_labelled(file, choices)
    results = running.evaluate(
        pairs, {name: o.find_recognizer(db, name, parser, weights) for name in recognizer}, _analyses
    )
    if results.left_out:
        o.say(f"Left out {results.left_out:,} of {len(pairs):,} pairs, which a recognizer was trained on.")
    o.emit(o.as_json(results.record()) if format == "json" else render_tables(results.tables(), format))
    if histogram:
        from ..exports.charts import chart_file, significance_histogram

        chart = significance_histogram(results.instance_scores(recognizer[0]))
        o.emit(chart_file(chart, "png" if histogram.suffix.lower() == ".png" else "svg"), histogram)


@click.command()
@click.option("--recognizer", multiple=True, default=["two-phase"], metavar="NAME", help="May be repeated.")
def fetch(recognizer: tuple[str, ...]) -> None:
    """Download the models that recognizers need, so that later runs need no network."""
    from ..recognizers import recognize

    for name in recognizer:
        recognize("The models arrived.", "The models came.", recognizer=name)
        o.say(f"{name} is ready.")


COMMANDS = (recognize, evaluate, fetch)
