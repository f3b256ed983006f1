"""Commands that train recognizers and choose between their versions."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..formats.writing import render_table
from ..problems import UserError
from . import options as o

if TYPE_CHECKING:
    from ..formats.corpus import Choices


@click.command()
@click.argument("file", type=o.PATH, required=False)
@click.option("--dataset", multiple=True, metavar="NAME", help="Learn from its annotations. May be repeated.")
@click.option("--recognizer", metavar="NAME", help="[default: the dataset's own; for a FILE, qiu2006]")
@click.option("--output", type=o.PATH, metavar="FOLDER", default="weights", show_default=True, help="For a FILE.")
@click.option("--also", type=o.PATH, multiple=True, help="two-phase: a further corpus, which weighs less.")
@click.option("--exclude", type=o.PATH, multiple=True, help="two-phase: pairs whose sentences must not be trained on.")
@click.option("--links", type=o.PATH, help="two-phase: word alignments to fit the pairing step.")
@click.option("--seed", default=0, show_default=True)
@o.parser
@o.db
@o.file_choices
def train(
    file: Path | None, dataset: tuple[str, ...], recognizer: str | None, output: Path, also: tuple[Path, ...],
    exclude: tuple[Path, ...], links: Path | None, seed: int, parser: str, db: str, choices: "Choices",
) -> None:  # fmt: skip
    """Learn from a dataset's annotations in seconds, or rebuild a recognizer from a labelled FILE."""
    if bool(file) == bool(dataset):
        raise UserError("Give either --dataset NAME, to learn from annotations, or a labelled FILE.")
    if file is None:
        _from_annotations(db, dataset, recognizer)
        return
    from ..formats.corpus import read_file, read_labelled
    from ..recognizers import DEFAULT, check_name
    from ..training.papers import train_on_corpus
    from ..training.two_phase import Corpora, train_two_phase

    name, pairs = check_name(recognizer or "qiu2006"), read_labelled(file, choices)
    output.mkdir(parents=True, exist_ok=True)
    if name == DEFAULT:
        others = [pair for path in also for pair in read_labelled(path)]
        held_out = [pair for path in exclude for pair in read_file(path).pairs]
        model = train_two_phase(Corpora(pairs, others, held_out, links), output, seed=seed)
    elif also or exclude or links:
        raise UserError(f"--also, --exclude and --links are for --recognizer {DEFAULT}.")
    else:
        model = train_on_corpus(name, pairs, parser=parser)
    o.say(f"Wrote {model.save(output)}. Use it with: --recognizer {name} --weights {output}")


def _from_annotations(db: str, names: tuple[str, ...], recognizer: str | None) -> None:
    from ..store.datasets import find_dataset
    from ..training.retraining import retrain

    lead = o.open_store(db)
    datasets = [find_dataset(lead.store, name) for name in dict.fromkeys(names)]
    run = retrain(lead, datasets, recognizer or datasets[0].recognizer)
    o.emit(run.summary() + "\n")
    if run.outcome != "activated":
        o.say(f"To use it: paralens models use {run.recognizer}@{run.version}")


@click.group()
def models() -> None:
    """List retrained versions, or choose the one in use."""


@models.command("list")
@click.argument("recognizer", default="two-phase")
@o.db
def list_versions(recognizer: str, db: str) -> None:
    """The newest first."""
    from ..training.retraining import version_table

    o.emit(render_table(version_table(o.open_store(db), recognizer), "text"))


@models.command()
@click.argument("name", metavar="NAME@VERSION")
@o.db
def use(name: str, db: str) -> None:
    """NAME@shipped goes back to the original."""
    from ..store.models import activate

    recognizer, _, version = name.partition("@")
    if not version:
        raise UserError(f"Name a version, as in {recognizer}@shipped. `paralens models list` shows them.")
    activate(o.open_store(db), recognizer, version)
    o.say(f"{name} is now in use.")


COMMANDS = (train, models)
