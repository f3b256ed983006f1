"""Importing, migrating, backing up, and what happens when things go wrong."""

import shutil
import signal
import sqlite3
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from threading import Thread

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event, func, select, text

from paralens.core.agreement.report import agreement_report
from paralens.core.exports.annotations import annotation_records, gold_records
from paralens.core.pairs import Pair
from paralens.core.problems import UserError
from paralens.core.store import database
from paralens.core.store import tables as t
from paralens.core.store.analyses import analyses_of, fill, unanalysed
from paralens.core.store.backup import back_up, restore
from paralens.core.store.database import Store
from paralens.core.store.datasets import all_datasets, dataset_pairs, find_dataset, sizes
from paralens.core.store.study import load_study
from paralens.core.store.users import owner
from paralens.core.store.worker import fill_on_cluster
from tests.simulation import add_dataset, numbered, work_through

FIXTURES = Path(__file__).parents[1] / "fixtures"
TRUTH = {pair.sentence1: pair.label for pair in numbered(50)}


def counts(store):
    return {
        name: store.rows(select(func.count()).select_from(table))[0][0] for name, table in t.metadata.tables.items()
    }


def annotated(lead, size=4):
    dataset = add_dataset(lead, numbered(size))
    work_through(lead, dataset, "simulated", TRUTH)
    return dataset


def records(location):
    lead = owner(Store(location))
    return annotation_records(load_study(lead, find_dataset(lead.store, "study")))


def test_the_migrations_give_the_declared_schema(lead):
    with lead.store.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), t.metadata) == []


def test_importing_twice_adds_nothing_and_a_clash_adds_nothing_at_all(lead):
    dataset = add_dataset(lead, [*numbered(3), Pair("No id.", "None.")])
    add_dataset(lead, [*numbered(3), Pair("No id.", "None.")])
    with pytest.raises(UserError, match="'p2' stands for two different pairs"):
        add_dataset(lead, [numbered(9)[8], replace(numbered(2)[1], sentence1="Other words.")])
    assert sizes(lead, dataset)["pairs"] == 4


def test_pairs_that_share_a_sentence_share_a_split(lead):
    add_dataset(lead, [Pair(f"Sentence {n}.", f"Other {n}.") for n in range(100)])
    add_dataset(lead, [Pair(f"other {n}", f"Third {n}.") for n in range(100)], "second")
    splits = [row.split for row in lead.store.rows(select(t.pairs.c.split).order_by(t.pairs.c.id))]
    assert splits[:100] == splits[100:]
    assert set(splits) == {"training", "development", "test"}


def test_analysing_resumes_where_it_stopped(lead, qiu):
    dataset = add_dataset(lead, numbered(100))
    done = next(fill(lead.store, qiu, unanalysed(lead.store, qiu, dataset)))
    assert len(rest := unanalysed(lead.store, qiu, dataset)) == 100 - done > 0
    assert sum(fill(lead.store, qiu, rest)) == len(rest) and not unanalysed(lead.store, qiu, dataset)


def test_a_dask_cluster_gives_the_same_analyses(local, two_phase):
    from distributed import LocalCluster

    pairs = dataset_pairs(local, dataset := add_dataset(local, numbered(70)))
    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert sum(fill_on_cluster(local.store, two_phase, list(pairs), cluster.scheduler_address)) == 70
    assert not unanalysed(local.store, two_phase, dataset)
    found = analyses_of(local.store, two_phase, list(pairs), trees=True)
    assert [found[id] for id in pairs] == list(two_phase.recognize(pairs.values()))


def test_a_backup_made_during_work_restores_on_either_database(lead, new_location, tmp_path):
    dataset, before = annotated(lead), records(lead.store.location)
    working = Thread(target=work_through, args=(lead, dataset, "another", TRUTH))
    working.start()
    back_up(lead.store, copy := tmp_path / "backup.db")
    working.join()
    restore(copy, restored := Store(new_location()))
    assert [r for r in records(restored.location) if r["annotator"] == "simulated"] == before
    work_through(owner(restored), dataset, "a third", TRUTH)
    assert len(records(restored.location)) >= 8
    with pytest.raises(UserError, match="in use"):
        restore(copy, lead.store)
    with pytest.raises(UserError, match="exists"):
        back_up(lead.store, copy)


def test_the_first_releases_store_opens_whole(tmp_path):
    with sqlite3.connect(path := tmp_path / "old.db") as connection:
        connection.executescript((FIXTURES / "store-0001.sql").read_text("utf-8"))
    lead = owner(Store(path))
    study = load_study(lead, find_dataset(lead.store, "study"))
    found = annotation_records(study)
    assert [(r["id"], r["annotator"], r["blind_label"], r["label"], r["note"]) for r in found] == [
        ("p1", "simulated one", 1, 1, "a note 🙂"), ("p1", "simulated two", 0, 0, ""),
    ]  # fmt: skip
    assert found[1]["judgments"]["pairings"] == [
        {"a": {"start": 11, "end": 18}, "b": {"start": 14, "end": 21}, "correct": False, "added": False}
    ]
    assert gold_records(study)[0]["adjudicated"]
    assert agreement_report(study).table2.ratios()["pairing precision"] == (1, 1)


def test_an_earlier_backup_is_restored_and_left_as_it_is(new_location, tmp_path):
    with sqlite3.connect(path := tmp_path / "old.db") as connection:
        connection.executescript((FIXTURES / "store-0001.sql").read_text("utf-8"))
    before = path.read_bytes()
    restore(path, restored := Store(new_location()))
    assert [record["note"] for record in records(restored.location)] == ["a note 🙂", ""]
    assert path.read_bytes() == before and not list(tmp_path.glob("*.before-*"))


def test_a_newer_a_damaged_and_a_foreign_store_are_refused_untouched(local, tmp_path):
    annotated(local)
    for name in ("newer", "damaged"):
        back_up(local.store, tmp_path / name)
    for name, statement in (
        ("newer", "UPDATE alembic_version SET version_num = '9999'"),
        ("foreign", "CREATE TABLE recipes (name)"),
    ):
        with sqlite3.connect(tmp_path / name) as connection:
            connection.execute(statement)
        connection.close()
    with (tmp_path / "damaged").open("r+b") as file:
        file.write(b"rubbish" * 100)
    for name, message in (("newer", "newer paralens"), ("damaged", "damaged"), ("foreign", "not a paralens store")):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(UserError, match=message):
            Store(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize(
    ("fault", "message"), [("max_page_count = 1", "disk is full"), ("query_only = ON", "read-only")]
)
def test_a_full_or_read_only_store_says_so_and_keeps_its_labels(local, fault, message):
    annotated(local)
    before = records(local.store.location)
    local.store.engine.dispose()
    event.listen(local.store.engine, "connect", lambda connection, _: connection.execute(f"PRAGMA {fault}"))
    with pytest.raises(UserError, match=message):
        add_dataset(local, numbered(3_000), "large")
    assert records(local.store.location) == before and len(all_datasets(local.store)) == 1


DOOMED = """
import os, sys
from sqlalchemy import Engine, event
from tests.simulation import *
from paralens.core.store.database import Store
from paralens.core.store.users import owner
from paralens.core.training.retraining import retrain

@event.listens_for(Engine, "after_cursor_execute")
def die(connection, cursor, statement, *_):
    if statement.strip().startswith(sys.argv[2]):
        os.kill(os.getpid(), 9)

lead = owner(Store(sys.argv[1]))
dataset = find_dataset(lead.store, "study")
exec(sys.argv[3])
"""


def killed(location, statement, action=""):
    done = subprocess.run([sys.executable, "-c", DOOMED, location, statement, action], cwd=FIXTURES.parents[1])
    return done.returncode == -signal.SIGKILL


@pytest.mark.parametrize(
    ("statement", "action"),
    [
        ("INSERT INTO pairs", "add_dataset(lead, numbered(50), 'more')"),
        (
            "UPDATE assignments",
            "save(lead.store, signed_in(lead.store, invite(lead, 'simulated')), [Message('x', 1, 1, 'confirmed')])",
        ),
        ("INSERT INTO models", "retrain(lead, [dataset], 'two-phase')"),
    ],
    ids=["import", "save", "training"],
)
def test_a_killed_process_leaves_everything_as_it_was(lead, statement, action):
    annotated(lead)
    before, labels = counts(lead.store), records(lead.store.location)
    assert killed(lead.store.location, statement, action)
    assert counts(lead.store) | {"links": 0} == before | {"links": 0}
    assert records(lead.store.location) == labels


def test_a_store_killed_while_it_is_made_opens_afterwards(new_location):
    assert killed(location := new_location(), "CREATE TABLE pairs")
    assert counts(Store(location))["pairs"] == 0


def test_a_migration_backs_up_first_and_is_all_or_nothing(lead, tmp_path, monkeypatch):
    annotated(lead)
    before = records(lead.store.location)
    folder = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
    following = f"{int(database.REVISIONS[-1]) + 1:04}"
    (folder / "versions" / f"{following}_trial.py").write_text(
        f"import os\nfrom alembic import op\nrevision, down_revision = {following!r}, {database.REVISIONS[-1]!r}\n"
        "def upgrade():\n    op.execute('ALTER TABLE annotations ADD COLUMN mood TEXT')\n"
        "    if os.environ.get('DIE'): os.kill(os.getpid(), 9)\n"
    )
    patch = (
        f"from pathlib import Path\nfrom paralens.core.store import database as d\nd.MIGRATIONS = Path({str(folder)!r})"
    )
    script = f"{patch}\nd.REVISIONS.append({following!r})\nd.Store({lead.store.location!r})"
    monkeypatch.setenv("DIE", "1")
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    assert records(lead.store.location) == before == records(next(tmp_path.glob("*.before-*")))
    monkeypatch.delenv("DIE")
    subprocess.run([sys.executable, "-c", script], check=True)
    assert len(lead.store.rows(text("SELECT mood FROM annotations WHERE state = 'confirmed'"))) == len(before)
