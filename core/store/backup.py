"""Copies a whole store to an SQLite file while people work, and back."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL, Column, Connection, MetaData, Table, create_engine, delete, func, select
from sqlalchemy.exc import DBAPIError

from ..problems import UserError
from . import tables
from .database import Store
from .users import Researcher


def back_up(store: Store, target: Path) -> None:
    """The file appears only once it is complete."""
    if target.exists():
        raise UserError(f"{target} exists already. A backup never replaces a file.")
    try:
        with TemporaryDirectory(dir=target.parent, prefix="partial-") as folder:
            copy = Path(folder) / "store.db"
            copy.touch(mode=0o600)
            if store.path:
                with store.engine.connect() as connection:
                    connection.exec_driver_sql("VACUUM INTO ?", (str(copy),))
            else:
                _from_server(store, copy)
            with copy.open("rb+") as file:
                os.fsync(file.fileno())
            copy.rename(target)
    except (OSError, DBAPIError) as error:
        cause = error.strerror if isinstance(error, OSError) else error.orig
        raise UserError(f"The backup {target} could not be written ({cause}).") from error


def backup_bytes(lead: Researcher) -> bytes:
    with TemporaryDirectory() as folder:
        back_up(lead.store, path := Path(folder) / "backup.db")
        return path.read_bytes()


def _from_server(store: Store, path: Path) -> None:
    """The tables as they are there, which before a migration is not as this release declares them."""
    engine, found = create_engine(URL.create("sqlite", database=str(path))), MetaData()
    with store.read() as source, engine.begin() as target:
        found.reflect(source)
        for table in found.sorted_tables:
            column: Column[object]
            for column in table.columns:
                column.type, column.server_default = column.type.as_generic(), None
            table.dialect_options["sqlite"]["autoincrement"] = "id" in table.c
        found.create_all(target)
        for table in found.sorted_tables:
            _copy(table, source, target)
    engine.dispose()


def _copy(table: Table, source: Connection, target: Connection) -> None:
    for rows in source.execute(select(table).execution_options(yield_per=2_000)).mappings().partitions():
        target.execute(table.insert(), [dict(row) for row in rows])


def restore(backup: Path, store: Store) -> None:
    if not backup.is_file() or not backup.stat().st_size:
        raise UserError(f"There is no backup at {backup}.")
    with TemporaryDirectory() as folder:  # a backup from an earlier release is migrated here, and stays as it is
        back_up(Store(backup, migrate=False), copy := Path(folder) / "backup.db")
        _fill(store, current := Store(copy))
        current.engine.dispose()


def _fill(store: Store, backup: Store) -> None:
    with backup.read() as source, store.write() as target:
        if any(target.scalar(select(func.count()).select_from(t)) for t in (tables.datasets, tables.users)):
            raise UserError(f"{store.name} is in use. Restore into a new store, named with --db.")
        target.execute(delete(tables.settings))
        for table in tables.metadata.sorted_tables:
            _copy(table, source, target)
            if not store.path and "id" in table.c:
                target.execute(select(func.setval(func.pg_get_serial_sequence(table.name, "id"), func.max(table.c.id))))
        # A new identity: ids given out after the backup will be used again, so waiting work must not be replayed.
        target.execute(tables.settings.update().filter_by(name="id").values(value=os.urandom(6).hex()))
