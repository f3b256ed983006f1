"""Commands on a dataset in the store."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..formats.writing import TABLE_FORMATS, render_table, render_tables, terminal_text
from ..problems import UserError
from . import options as o

if TYPE_CHECKING:
    from ..errors.survey import Survey
    from ..formats.corpus import Choices

LISTED = 15  # rows of each long table in a terminal


@click.command("import")
@click.argument("file", type=o.PATH)
@o.dataset
@click.option("--split", type=click.Choice(["training", "development", "test"]), help="Put every pair in this split.")
@o.db
@o.file_choices
def import_file(file: Path, dataset: str, split: str | None, db: str, choices: "Choices") -> None:
    """Add a file of pairs, an earlier study's verdicts, or a bundle to the store."""
    from ..formats.corpus import read_file
    from ..formats.tables import is_bundle, read_bytes
    from ..store.importing import import_corpus

    if file.is_file() and is_bundle(file):
        from ..exports.bundle import import_bundle

        o.say(import_bundle(o.open_store(db, create=True), dataset, read_bytes(file)))
        return
    corpus = read_file(file, choices)
    o.say(import_corpus(o.open_store(db, create=True), dataset, corpus, split=split).summary())
    o.say("Columns: " + ", ".join(f"{field} from {column!r}" for field, column in corpus.columns.items()) + ".")


@click.command()
@o.dataset
@o.study_recognizer
@click.option("--annotator", metavar="NAME", help="Whose Table 2. [default: the consensus]")
@click.option("--table", metavar="TITLE", help="Only the table with this title, such as 'Table 2'.")
@o.formats("text", "json", *TABLE_FORMATS[1:])
@o.output
@o.db
def agreement(
    dataset: str,
    recognizer: str | None,
    annotator: str | None,
    table: str | None,
    format: str,
    output: Path | None,
    db: str,
) -> None:
    """Table 2, and agreement between annotators, the corpus and the system."""
    from ..agreement.report import agreement_report
    from ..store.analyses import fill
    from ..store.models import dataset_recognizer
    from ..store.study import load_study

    study = load_study(*o.open_dataset(db, dataset))
    chosen = dataset_recognizer(study.lead.store, study.dataset, recognizer)
    o.count_up(fill(study.lead.store, chosen, list(study.consensus)), len(study.consensus))
    report = agreement_report(study, chosen, annotator=annotator)
    if not study.consensus:
        o.say(f"Nobody has annotated {dataset} yet.")
    if format == "json":
        o.emit(o.as_json(report.record()), output)
    elif table is None:
        o.emit(render_tables(report.tables(), format), output)
    elif table in (tables := report.tables()):
        o.emit(render_table(tables[table], format), output)
    else:
        raise UserError(f"There is no table {table!r}. Choose from: {', '.join(tables)}.")


@click.command()
@o.dataset
@o.formats("jsonl", "csv", "xlsx", "bundle")
@click.option("--gold", is_flag=True, help="The finished corpus: one record a pair, with the consensus.")
@click.option("--real-names", is_flag=True, help="In a bundle, keep the annotators' names.")
@o.output
@o.db
def export(dataset: str, format: str, gold: bool, real_names: bool, output: Path | None, db: str) -> None:
    """Write a dataset's annotations, its finished corpus, a workbook or a bundle."""
    from ..exports import files

    lead, found = o.open_dataset(db, dataset)
    if format in ("xlsx", "bundle") and not output and sys.stdout.isatty():
        raise UserError(f"The format {format} is not text. Name a file with --output.")
    o.emit(files.export(lead, found, format, gold=gold, real_names=real_names), output)


@click.command()
@o.dataset
@o.study_recognizer
@click.option("--scheduler", metavar="ADDRESS", help="Send the work to this Dask cluster.")
@o.db
def analyze(dataset: str, recognizer: str | None, scheduler: str | None, db: str) -> None:
    """Analyse a dataset ahead of time. After an interruption it goes on where it stopped."""
    from ..store.analyses import fill, unanalysed
    from ..store.models import dataset_recognizer
    from ..store.worker import fill_on_cluster

    lead, found = o.open_dataset(db, dataset)
    chosen = dataset_recognizer(lead.store, found, recognizer)
    ids = unanalysed(lead.store, chosen, found)
    o.count_up(
        fill_on_cluster(lead.store, chosen, ids, scheduler) if scheduler else fill(lead.store, chosen, ids), len(ids)
    )
    o.say(f"Analysed {len(ids):,} pairs; all of {found.name} is now analysed with {chosen.name}.")


@click.command()
@o.dataset
@o.study_recognizer
@click.option(
    "--reference", type=click.Choice(["corpus", "consensus", "gold"]), help="[default: the first with labels]"
)
@click.option("--against", metavar="NAME[@VERSION]", help="Also say what was fixed and broken, coming from this one.")
@o.formats("text", "json", "csv", "html")
@o.output
@o.db
def errors(
    dataset: str,
    recognizer: str | None,
    reference: str | None,
    against: str | None,
    format: str,
    output: Path | None,
    db: str,
) -> None:
    """Wrong verdicts by stage, category and slice. As CSV: one row an error, with its tags."""
    from ..errors.findings import error_list, error_record, error_tables, headlines
    from ..errors.survey import needed, survey
    from ..store.analyses import fill
    from ..store.models import dataset_recognizer
    from ..store.study import load_study

    study = load_study(*o.open_dataset(db, dataset))

    def surveyed(name: str | None) -> "Survey":
        chosen = dataset_recognizer(study.lead.store, study.dataset, name)
        ids = needed(study, chosen, reference)
        o.count_up(fill(study.lead.store, chosen, ids), len(ids))
        return survey(study, chosen, reference)

    found, other = surveyed(recognizer), surveyed(against) if against else None
    if found.trained_on:
        o.say(f"Left out {found.trained_on:,} pairs that {found.recognizer.name} was trained on.")
    if format == "json":
        o.emit(o.as_json(error_record(found, found.frame, other)), output)
    elif format == "html":
        from ..exports.error_report import error_report

        o.emit(error_report(found, found.frame, other), output)
    elif format == "csv":
        o.emit(render_table(error_list(found.frame), "csv"), output)
    else:
        tables = error_tables(found, found.frame, other)
        findings = terminal_text("\n".join(headlines(found.frame, tables["Reliably worse slices"])))
        del tables["Errors"]
        short = {
            title: t.drop(columns=["sentence1", "sentence2"], errors="ignore").head(LISTED)
            for title, t in tables.items()
            if len(t)
        }
        o.emit(f"{findings}\n\n{render_tables(short, 'text')}", output)


@click.group()
def datasets() -> None:
    """List or delete datasets."""


@datasets.command("list")
@o.db
def list_datasets(db: str) -> None:
    """With their sizes."""
    from ..store.datasets import overview

    o.emit(render_table(overview(o.open_store(db)), "text"))


@datasets.command()
@click.argument("name")
@click.option("--confirm", default="", metavar="NAME", help="The name again, if the dataset has annotations.")
@o.db
def delete(name: str, confirm: str, db: str) -> None:
    """One with annotations leaves a bundle beside the store."""
    from ..exports.bundle import delete_dataset

    bundle = delete_dataset(*o.open_dataset(db, name), confirm)
    o.say(f"Deleted {name}." + (f" Importing {bundle} brings it back." if bundle else ""))


COMMANDS = (import_file, agreement, export, analyze, errors, datasets)
