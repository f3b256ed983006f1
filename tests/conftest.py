import os
import secrets

import pytest
from hypothesis import settings
from sqlalchemy import create_engine, make_url

from paralens.core.recognizers import load_recognizer
from paralens.core.store.database import Store
from paralens.core.store.datasets import dataset_pairs, find_dataset
from paralens.core.store.importing import add_examples
from paralens.core.store.users import owner

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PARALENS_DB", raising=False)


@pytest.fixture
def postgresql():
    """Makes empty databases on the server that PARALENS_TEST_POSTGRESQL names."""
    if not (server := os.environ.get("PARALENS_TEST_POSTGRESQL")):
        pytest.skip("PARALENS_TEST_POSTGRESQL names no server")
    url, made = make_url(server), []
    engine = create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:

        def make():
            made.append(f"paralens_test_{secrets.token_hex(4)}")
            connection.exec_driver_sql(f"CREATE DATABASE {made[-1]}")
            return url.set(database=made[-1]).render_as_string(hide_password=False)

        yield make
        for name in made:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture(params=["sqlite", "postgresql"])
def new_location(request, tmp_path):
    if request.param == "postgresql":
        return request.getfixturevalue("postgresql")
    return lambda: str(tmp_path / f"{secrets.token_hex(4)}.db")


@pytest.fixture
def lead(new_location):
    """The researcher of an empty store, on each kind of database."""
    store = Store(new_location())
    yield owner(store)
    store.engine.dispose()


@pytest.fixture
def local(tmp_path):
    """The same on SQLite alone, for tests that are not about the store."""
    return owner(Store(tmp_path / "annotations.db"))


def with_examples(lead):
    """The example dataset, and its labels by first sentence."""
    add_examples(lead)
    dataset = find_dataset(lead.store, "examples")
    return dataset, {pair.sentence1: pair.label for pair in dataset_pairs(lead, dataset).values()}


@pytest.fixture(scope="session")
def two_phase():
    return load_recognizer()


@pytest.fixture(scope="session")
def qiu():
    return load_recognizer("qiu2006")
