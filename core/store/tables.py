"""The schema. It changes only through a migration in migrations/versions. Text columns named as JSON hold JSON."""

import time
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)
from sqlalchemy import UniqueConstraint as Unique

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(column_0_label)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
    }
)


def _table(name: str, *columns: Any) -> Table:
    """Ids are never used again, so that work still waiting in a browser cannot land on another pair."""
    return Table(name, metadata, Column("id", Integer, primary_key=True), *columns, sqlite_autoincrement=True)


def _required(name: str, type: Any, default: Any = None) -> Column[Any]:
    return Column(name, type, nullable=False, default=default)


def _part_of(name: str, table: str) -> Column[int]:
    return Column(name, Integer, ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=False)


def _created() -> Column[float]:
    return _required("created", Double, time.time)


settings = Table("settings", metadata, Column("name", Text, primary_key=True), _required("value", Text))

# The role is "researcher", "annotator", or "imported" for a name from a file, which cannot sign in.
users = _table("users", _required("name", Text), _required("role", Text), Unique("name", "role"))

links = _table("links", _part_of("user_id", "users"), _required("hash", Text), _created(), Unique("hash"))

datasets = _table(
    "datasets",
    _required("name", Text),
    _required("recognizer", Text),  # whose analyses the annotators check
    _required("parser", Text),
    Column("plan", Text),  # JSON
    _created(),
    Unique("name"),
)

guidelines = _table(
    "guidelines",
    _part_of("dataset_id", "datasets"),
    _required("version", Integer),
    _required("text", Text),
    _required("excluded", Boolean, False),
    _created(),
    Unique("dataset_id", "version"),
)

exclusions = _table("exclusions", _part_of("dataset_id", "datasets"), _part_of("user_id", "users"))

pairs = _table(
    "pairs",
    _part_of("dataset_id", "datasets"),
    _required("key", Text),  # the id that users see
    _required("sentence1", Text),
    _required("sentence2", Text),
    Column("label", Boolean),
    _required("extra", Text),  # JSON
    _required("split", Text),
    _required("hash", Text),
    _required("sentence_hashes", Text),
    _required("tier", Integer, 1),  # pairs are handed out by tier, then by rank; errors to look at are in tier 0
    _required("rank", Double),
    Column("wanted", Integer),  # how many annotators; null for all of them
    _required("chosen", Text),  # "random", "uncertain", "error" or "picked"
    _required("unaided", Boolean),
    Column("pinned", Integer),  # the analysis that all its annotators see
    Unique("dataset_id", "key"),
    Index("ix_pairs_rank", "dataset_id", "tier", "rank"),
    Index("ix_pairs_dataset", "dataset_id", "id"),
    Index("ix_pairs_hash", "hash"),
)

evidence = _table(
    "evidence",
    _part_of("pair_id", "pairs"),
    _required("base", Text),
    _required("parser", Text),
    _required("content", LargeBinary),  # MessagePack; only a cache
    Unique("pair_id", "base", "parser"),
)

analyses = _table(
    "analyses",
    _part_of("pair_id", "pairs"),
    _required("recognizer", Text),
    _required("model", Text),
    _required("parser", Text),
    # These repeat what slicing needs, and come before the long columns so that it need not read those.
    _required("paraphrase", Boolean),
    _required("probability", Double),
    _required("overlap", Double),
    _required("unpaired", Integer),
    _required("path", Text),
    _required("predicate", Text),
    _required("categories", Text),
    _required("suggestions", Text),
    _required("leftovers", Text),  # JSON
    _required("content", Text),  # JSON
    _required("trees", Text),  # JSON
    Unique("pair_id", "recognizer", "model", "parser"),
)

# Rows are only ever added. The state is "blind", "retracted", "skipped", "confirmed", or "gold" for an adjudication.
annotations = _table(
    "annotations",
    _part_of("pair_id", "pairs"),
    _part_of("user_id", "users"),
    _required("state", Text),
    Column("label", Boolean),  # null for unsure
    Column("blind_label", Boolean),  # the first verdict
    _required("blind", Boolean),  # false if they had seen the pair analysed before giving it
    _required("prefilled", Boolean),
    Column("judgments", Text),  # JSON; null if the reasoning was not looked at
    _required("note", Text, ""),
    _required("flagged", Boolean, False),
    Column("analysis_id", Integer, ForeignKey("analyses.id"), index=True),
    _required("guideline", Integer),
    _required("client", Text),
    _required("sequence", BigInteger),
    _required("seconds", Double, 0.0),
    _created(),
    Unique("user_id", "client", "sequence"),
    Index("ix_annotations_work", "pair_id", "user_id"),
)

# The status is "open", "started", "lapsed", "skipped", "done" or "returned".
assignments = _table(
    "assignments",
    _part_of("pair_id", "pairs"),
    _part_of("user_id", "users"),
    _required("status", Text),
    _required("touched", Double, time.time),
    Unique("pair_id", "user_id"),
    Index("ix_assignments_status", "user_id", "status"),
)

sightings = _table("sightings", _part_of("user_id", "users"), _required("hash", Text), Unique("user_id", "hash"))

models = _table(
    "models",
    _required("recognizer", Text),
    _required("version", Text),
    _required("active", Boolean),
    _required("report", Text),  # JSON
    _created(),
    _required("content", Text),  # JSON
    Unique("version"),
)

tags = _table(
    "tags",
    _part_of("pair_id", "pairs"),
    _part_of("user_id", "users"),
    _required("recognizer", Text),
    _required("names", Text),  # JSON
    _required("note", Text),
    _created(),
    Index("ix_tags_pair", "pair_id"),
)

filters = _table(
    "filters",
    _part_of("dataset_id", "datasets"),
    _required("name", Text),
    _required("query", Text),
    Unique("dataset_id", "name"),
)
