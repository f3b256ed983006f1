"""Options and output that several commands share."""

import json
import sys
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..formats.writing import save_file, terminal_text
from ..problems import UserError
from ..store.location import store_exists, store_location

if TYPE_CHECKING:
    from ..recognizers.base import Recognizer
    from ..store.datasets import Dataset
    from ..store.users import Researcher

Command = Callable[..., None]
PATH = click.Path(path_type=Path)
NAMES = "two-phase, qiu2006, lintean, simfinder, corley-mihalcea, majority, or another in the manual."

db = click.option(
    "--db", default=store_location, metavar="PATH_OR_URL", help="The store. [default: PARALENS_DB, or annotations.db]"
)
dataset = click.option("--dataset", required=True, metavar="NAME")
parser = click.option("--parser", type=click.Choice(["spacy", "stanza"]), default="spacy", show_default=True)
output = click.option("--output", type=PATH, help="Write to this file instead of standard output.")
weights = click.option("--weights", type=PATH, metavar="FOLDER", help="Use what `paralens train FILE` wrote there.")
study_recognizer = click.option(
    "--recognizer", metavar="NAME[@VERSION]", help="[default: the dataset's own, in its active version]"
)


def formats(*names: str) -> Callable[[Command], Command]:
    return click.option("--format", type=click.Choice(names), default=names[0], show_default=True)


def file_choices(command: Command) -> Command:
    """Adds the options that say what a file means, and passes them on as `choices`."""
    columns = ("sentence1", "sentence2", "label", "id")

    @wraps(command)
    def with_choices(
        positive: tuple[str, ...], no_labels: bool, where: tuple[str, ...], sheet: str | None, **others: Any
    ) -> None:
        from ..formats.corpus import Choices

        named = {name: column for name in columns if (column := others.pop(name))}
        only = dict(condition.partition("=")[::2] for condition in where)
        command(
            choices=Choices(columns=named, positive=positive, labels=not no_labels, where=only, sheet=sheet), **others
        )

    options = [
        *(click.option(f"--{name}", metavar="COLUMN", help=f"The {name} column's name or number.") for name in columns),
        click.option("--positive", multiple=True, metavar="LABEL", help="A label that means a paraphrase, or '>=4'."),
        click.option("--no-labels", is_flag=True, help="Ignore the file's labels."),
        click.option("--where", multiple=True, metavar="COLUMN=VALUE", help="Take only such rows."),
        click.option("--sheet", help="The sheet of a workbook."),
    ]
    decorated: Command = with_choices
    for option in reversed(options):
        decorated = option(decorated)
    return decorated


def say(message: str) -> None:
    click.echo(terminal_text(message), err=True)


def emit(content: str | bytes, path: Path | None = None) -> None:
    encoded = content.encode() if isinstance(content, str) else content
    if path:
        save_file(path, encoded)
        say(f"Wrote {path}.")
    else:
        sys.stdout.buffer.write(encoded)
        sys.stdout.flush()


def as_json(record: object) -> str:
    return json.dumps(record, ensure_ascii=False, indent=2, allow_nan=False) + "\n"


def count_up(batches: Iterable[int], total: int) -> None:
    from tqdm import tqdm

    with tqdm(
        total=total, desc="Analysing", unit="pair", delay=2, mininterval=0.1 if sys.stderr.isatty() else 10
    ) as bar:
        for size in batches:
            bar.update(size)


def open_store(location: str, *, create: bool = False) -> "Researcher":
    if not create and not store_exists(location):
        raise UserError(
            f"There is no store at {location}. `paralens import` or `paralens serve` makes one; --db names another."
        )
    from ..store.database import Store
    from ..store.users import owner

    return owner(Store(location))


def open_dataset(location: str, name: str) -> tuple["Researcher", "Dataset"]:
    from ..store.datasets import find_dataset

    lead = open_store(location)
    return lead, find_dataset(lead.store, name)


def find_recognizer(location: str, name: str, parser: str, folder: Path | None) -> "Recognizer":
    """From a folder; else the version that is active in the store, if there is a store; else the shipped one."""
    from ..recognizers import check_current, load_recognizer

    if folder:
        return load_recognizer(name, parser=parser, folder=folder)
    if not store_exists(location):
        return load_recognizer(name.removesuffix("@shipped"), parser=parser)
    from ..store.database import Store
    from ..store.models import stored_recognizer

    found = check_current(stored_recognizer(Store(location), name, parser=parser))
    if found.model.version != found.model.base and "@" not in name:
        say(
            f"Using the retrained version {found.model.version} of {name}; --recognizer {name}@shipped is the original."
        )
    return found
