"""A whole study in one zip file, for a paper's supplement: its rows as JSON Lines, and its tables. No credentials."""

import io
import secrets
import time
import zlib
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec
from sqlalchemy import Connection, Table, insert, select
from sqlalchemy.exc import StatementError

from ..agreement.report import agreement_report
from ..formats.tables import MANIFEST
from ..formats.writing import render_table, save_file
from ..names import checked_name, file_name
from ..problems import UserError
from ..store import tables as t
from ..store.analyses import fill
from ..store.database import chunks
from ..store.datasets import Dataset, drop_dataset
from ..store.models import dataset_recognizer
from ..store.study import load_study
from ..store.users import Researcher, display_names, find_or_add

FORMAT = 1
MAX_UNPACKED = 4_000_000_000
# In the order in which they can be added. Each names the columns that hold another table's ids.
PARTS: dict[Table, dict[str, str]] = {
    t.guidelines: {},
    t.exclusions: {"user_id": "users"},
    t.filters: {},
    t.pairs: {},
    t.analyses: {"pair_id": "pairs"},
    t.annotations: {"pair_id": "pairs", "user_id": "users", "analysis_id": "analyses"},
    t.tags: {"pair_id": "pairs", "user_id": "users"},
}


def _rows(connection: Connection, table: Table, dataset: Dataset) -> list[dict[str, Any]]:
    own_pairs = select(t.pairs.c.id).filter_by(dataset_id=dataset.id)
    query = select(table).order_by(table.c.id)
    query = (
        query.filter_by(dataset_id=dataset.id)
        if "dataset_id" in table.c
        else query.where(table.c.pair_id.in_(own_pairs))
    )
    if table is t.analyses:  # the rest is only a cache
        query = query.where(
            table.c.pair_id.in_(own_pairs.join(t.annotations)) | table.c.id.in_(select(t.pairs.c.pinned))
        )
    return [{str(name): value for name, value in row.items()} for row in connection.execute(query).mappings()]


def write_bundle(lead: Researcher, dataset: Dataset, *, real_names: bool = False, with_tables: bool = True) -> bytes:
    study = load_study(lead, dataset) if with_tables else None
    if study:  # so that the analyses behind the tables are there to be packed
        sum(fill(lead.store, dataset_recognizer(lead.store, dataset), list(study.consensus)))
    with lead.store.read() as connection:
        parts = {table.name: _rows(connection, table, dataset) for table in PARTS}
        used = t.models.c.version.in_({row["model"] for row in parts["analyses"]})
        parts["models"] = [row._asdict() for row in connection.execute(select(t.models).where(used))]
    for row in parts["models"]:
        row["report"] = "null"  # it quotes development pairs, which may be another dataset's
    people = sorted({row["user_id"] for rows in parts.values() for row in rows if "user_id" in row})
    known = display_names(lead.store)
    names = {id: known[id] if real_names else f"annotator {n}" for n, id in enumerate(people, 1)}
    parts["users"] = [{"id": id, "name": name} for id, name in names.items()]
    out = io.BytesIO()
    with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=3) as bundle:
        about = {"format": FORMAT, "pseudonymised": not real_names, "dataset": dataset._asdict()}
        bundle.writestr(MANIFEST, msgspec.json.encode(about))
        for name, rows in parts.items():
            bundle.writestr(f"{name}.jsonl", msgspec.json.Encoder().encode_lines(rows))
        for title, table in agreement_report(replace(study, names=names)).tables().items() if study else ():
            bundle.writestr(f"tables/{file_name(title)}.csv", render_table(table, "csv"))
    return out.getvalue()


def import_bundle(lead: Researcher, name: str, content: bytes) -> str:
    """As a new dataset, all or nothing. Its people become imported names, not accounts. Says what it took."""
    try:
        with ZipFile(io.BytesIO(content)) as bundle:
            if sum(member.file_size for member in bundle.infolist()) > MAX_UNPACKED:
                raise UserError(f"The bundle unpacks to more than {MAX_UNPACKED / 1e9:.0f} GB, which is the limit.")
            about = msgspec.json.decode(bundle.read(MANIFEST))
            if about["format"] > FORMAT:
                raise UserError("This bundle was written by a newer paralens. Upgrade paralens to import it.")
            wanted = ("users", "models", *(table.name for table in PARTS))
            parts = {part: msgspec.json.Decoder(dict).decode_lines(bundle.read(f"{part}.jsonl")) for part in wanted}
        with lead.store.write() as connection:
            _add(lead, connection, checked_name(name, "dataset"), about["dataset"], parts)
    except (BadZipFile, zlib.error, KeyError, TypeError, msgspec.DecodeError, StatementError) as error:
        raise UserError(f"The bundle is damaged ({type(error).__name__}). Nothing was imported.") from error
    return f"Added {len(parts['pairs']):,} pairs and {len(parts['annotations']):,} revisions of annotations."


def _add(
    lead: Researcher, connection: Connection, name: str, about: dict[str, Any], parts: dict[str, list[Any]]
) -> None:
    if connection.scalar(select(t.datasets.c.id).filter_by(name=name)):
        raise UserError(f"There is a dataset {name!r} already. A bundle needs a new name. Nothing was imported.")
    in_use = connection.scalar(select(t.annotations.c.id).limit(1)) or connection.scalar(select(t.models.c.id).limit(1))
    settings = {field: about[field] for field in ("recognizer", "parser", "plan")}
    dataset = connection.scalar(insert(t.datasets).values(name=name, **settings).returning(t.datasets.c.id))
    for row in parts["models"]:
        del row["id"]
        connection.execute(lead.store.insert_new(t.models).values(row | {"active": row["active"] and not in_use}))
    ids: dict[str, dict[int | None, int | None]] = defaultdict(lambda: {None: None})
    ids["users"] |= {
        row["id"]: find_or_add(connection, checked_name(row["name"], "person"), "imported").id for row in parts["users"]
    }
    pinned, client = {row["id"]: row["pinned"] for row in parts["pairs"]}, f"import-{secrets.token_hex(6)}"
    for table, references in PARTS.items():
        for rows in chunks(parts[table.name]):
            old = [row.pop("id") for row in rows]
            for id, row in zip(old, rows, strict=True):
                own = {"dataset_id": dataset, "pinned": None, "client": client, "sequence": id}
                row.update({column: value for column, value in own.items() if column in table.c})
                row.update({column: ids[other][row[column]] for column, other in references.items()})
            added = connection.scalars(insert(table).returning(table.c.id, sort_by_parameter_order=True), rows)
            ids[table.name].update(zip(old, added, strict=True))
    for pair, analysis in pinned.items():
        if analysis:
            connection.execute(
                t.pairs.update().filter_by(id=ids["pairs"][pair]).values(pinned=ids["analyses"][analysis])
            )


def delete_dataset(lead: Researcher, dataset: Dataset, typed_name: str = "") -> Path | None:
    """One with people's work in it needs its name typed, and leaves a bundle beside the store; returns its path."""
    store, path = lead.store, None
    with store.write() as connection:  # held throughout, so that no label arrives after the bundle is made
        work = (select(table.c.id).join(t.pairs).filter_by(dataset_id=dataset.id) for table in (t.annotations, t.tags))
        if any(connection.scalar(query.limit(1)) for query in work):
            if typed_name.strip() != dataset.name:
                raise UserError(f"{dataset.name} has annotations. To delete it, type its name.")
            folder = store.path.parent if store.path else Path.cwd()
            path = folder / f"{file_name(dataset.name)}-deleted-{time.strftime('%Y%m%d-%H%M%S')}-{dataset.id}.zip"
            save_file(path, write_bundle(lead, dataset, real_names=True, with_tables=False))
        drop_dataset(connection, dataset)
    return path
