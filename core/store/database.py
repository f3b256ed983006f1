"""Opens a store in SQLite or PostgreSQL, keeps its schema current, and turns database faults into plain messages."""

import os
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from threading import RLock
from typing import Any

from sqlalchemy import URL, Connection, Table, create_engine, event, inspect, make_url, select, text
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError

from ..problems import UserError
from . import tables
from .location import store_location

MIGRATIONS = Path(__file__).parent / "migrations"
REVISIONS = sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
WAIT = 120  # seconds that a writer waits for another
ADVICE = {
    "readonly": "It is read-only: check the permissions of the file and its folder.",
    "unable to open": "Its folder is missing or read-only. Even to be read, a store must lie in a writable folder.",
    "full": "The disk is full. Free some space and try again; what was saved before is safe.",
    "disk I/O": "The disk may be full or failing. What was saved before is safe.",
    "not a database": "It is damaged or no store, and was left as it is; `paralens restore` brings back a backup.",
    "malformed": "The file is damaged. It was left as it is; `paralens restore` brings back a backup.",
}


class StoreError(UserError):
    """The database failed; the same request may work later."""


def _url(location: str) -> URL:
    if "://" not in location:
        return URL.create("sqlite", database=str(Path(location).expanduser().absolute()))
    try:
        url = make_url(location.replace("postgres://", "postgresql://", 1))
    except (ArgumentError, ValueError) as error:
        raise UserError(
            "The store's URL is not valid. Use a file's path, or postgresql://USER@HOST/DATABASE."
        ) from error
    if url.get_backend_name() == "sqlite" and url.database:
        return _url(url.database)
    if url.get_backend_name() != "postgresql":
        raise UserError("A store is an SQLite file or a PostgreSQL database.")
    return url.set(drivername="postgresql+psycopg")


class Store:
    def __init__(self, location: str | Path | None = None, *, migrate: bool = True) -> None:
        url = _url(str(location or store_location()))
        self.path = Path(url.database or "") if url.drivername == "sqlite" else None
        self.location = str(self.path) if self.path else url.render_as_string(hide_password=False)
        self.name = str(self.path or url.set(query={}).render_as_string())
        try:
            options: dict[str, Any] = {"connect_args": {"timeout": WAIT}} if self.path else {"pool_pre_ping": True}
            self.engine = create_engine(url, pool_size=5, max_overflow=40, **options)
        except ImportError as error:
            raise UserError(
                'PostgreSQL needs a driver. In the project\'s folder, run: pip install ".[postgresql]"'
            ) from error
        self._turn = RLock()  # threads queue here, since SQLite's own waiting polls and can starve one
        if self.path:
            event.listen(self.engine, "connect", _configure_sqlite)
        if migrate:
            self._migrate()
        else:
            self._revision()

    @contextmanager
    def _transaction(self, *opening: str) -> Iterator[Connection]:
        try:
            with self.engine.begin() as connection:
                for statement in opening:
                    connection.exec_driver_sql(statement)
                yield connection
        except IntegrityError:
            raise
        except DBAPIError as error:
            cause = str(error.orig).splitlines()[0]
            advice = next((advice for sign, advice in ADVICE.items() if sign in cause), "")
            raise StoreError(f"The store {self.name} cannot be used ({cause}). {advice}".strip()) from error

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A consistent view, which holds up nobody."""
        with self._transaction(
            "BEGIN" if self.path else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
        ) as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """All or nothing, and one writer at a time across every process."""
        with (
            self._turn,
            self._transaction("BEGIN IMMEDIATE" if self.path else "SELECT pg_advisory_xact_lock(2006)") as connection,
        ):
            yield connection

    def rows(self, query: Any) -> Sequence[Any]:
        with self.read() as connection:
            return connection.execute(query).all()

    def execute(self, *statements: Any) -> None:
        with self.write() as connection:
            for statement in statements:
                connection.execute(statement)

    def insert_new(self, table: Table) -> Any:
        """An INSERT that passes over rows that are already there."""
        from sqlalchemy.dialects import postgresql, sqlite

        return (sqlite.insert(table) if self.path else postgresql.insert(table)).on_conflict_do_nothing()

    @cached_property
    def id(self) -> str:
        """Tells this store's cookies and waiting work from another's on the same host."""
        return str(self.rows(select(tables.settings.c.value).filter_by(name="id"))[0].value)

    def _revision(self) -> str | None:
        with self.read() as connection:
            names = inspect(connection).get_table_names()
            if names and not {"alembic_version", "settings", "annotations"} <= set(names):
                raise UserError(f"{self.name} is not a paralens store, and was left as it is.")
            revision = connection.scalar(text("SELECT version_num FROM alembic_version")) if names else None
        if names and revision not in REVISIONS:
            raise UserError(
                f"{self.name} was written by a newer paralens, and was left as it is. Upgrade paralens to open it."
            )
        return revision

    def _migrate(self) -> None:
        if self.path and not self.path.exists() and os.access(self.path.parent, os.W_OK):
            self.path.touch(mode=0o600)
        if (revision := self._revision()) == REVISIONS[-1]:
            return
        from alembic import command, config

        from .backup import back_up

        if revision:
            back_up(self, Path(f"{self.path or 'paralens.db'}.before-{REVISIONS[-1]}-{time.time_ns()}"))
        elif self.path:
            with self._transaction("PRAGMA journal_mode = WAL"):
                pass
        with self.write() as connection:
            options = config.Config(attributes={"connection": connection})
            options.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(options, "head")
            connection.execute(self.insert_new(tables.settings).values(name="id", value=secrets.token_hex(6)))


def _configure_sqlite(connection: Any, _: Any) -> None:
    connection.isolation_level = None  # transactions are begun by Store, not guessed at by the driver
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")


def chunks(items: Sequence[Any], size: int = 5_000) -> Iterator[Sequence[Any]]:
    """Few enough at a time for one statement's parameters."""
    return (items[start : start + size] for start in range(0, len(items), size))
