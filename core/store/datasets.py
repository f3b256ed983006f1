"""Datasets and their pairs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, and_, delete, func, select, true, update

from ..pairs import Pair, pair_hash
from ..problems import UserError
from .database import Store, chunks
from .tables import annotations, datasets, pairs, sightings
from .users import Researcher, User

if TYPE_CHECKING:
    from pandas import DataFrame


class Dataset(NamedTuple):
    id: int
    name: str
    recognizer: str
    parser: str
    plan: str | None
    created: float


def all_datasets(store: Store) -> list[Dataset]:
    return [Dataset(*row) for row in store.rows(select(datasets).order_by(datasets.c.id))]


def find_dataset(store: Store, name: str) -> Dataset:
    known = {dataset.name: dataset for dataset in all_datasets(store)}
    if (found := known.get(" ".join(name.split()))) is None:
        listed = (
            f"The store has: {', '.join(known)}."
            if known
            else f"{store.name} has none yet; `paralens import` adds one."
        )
        raise UserError(f"There is no dataset {name!r}. {listed}")
    return found


def as_pair(row: Any) -> Pair:
    return Pair(row.sentence1, row.sentence2, row.key, row.label, msgspec.json.decode(row.extra))


def pairs_by_id(connection: Connection, ids: Sequence[int]) -> dict[int, Pair]:
    found = {
        row.id: as_pair(row)
        for part in chunks(ids)
        for row in connection.execute(select(pairs).where(pairs.c.id.in_(part)))
    }
    return {id: found[id] for id in ids if id in found}


def dataset_pairs(lead: Researcher, dataset: Dataset, *, split: str | None = None) -> dict[int, Pair]:
    query = select(pairs).filter_by(dataset_id=dataset.id).order_by(pairs.c.id)
    return {row.id: as_pair(row) for row in lead.store.rows(query.filter_by(split=split) if split else query)}


def labelled(split: str | None = None) -> ColumnElement[bool]:
    """Holds for the pairs with a corpus label."""
    return and_(pairs.c.label.is_not(None), pairs.c.split == split if split else true())


def has_labels(store: Store, dataset: Dataset, split: str | None = None) -> bool:
    return bool(store.rows(select(pairs.c.id).where(pairs.c.dataset_id == dataset.id, labelled(split)).limit(1)))


def search_pairs(lead: Researcher, dataset: Dataset, text: str, limit: int) -> dict[int, Pair]:
    columns = (pairs.c.sentence1, pairs.c.sentence2, pairs.c.key)
    found = (
        columns[0].icontains(text, autoescape=True) | columns[1].icontains(text, autoescape=True) | (columns[2] == text)
    )
    query = select(pairs).filter_by(dataset_id=dataset.id).where(found).order_by(pairs.c.id).limit(limit)
    return {row.id: as_pair(row) for row in lead.store.rows(query)}


def sizes(lead: Researcher, dataset: Dataset) -> dict[str, int]:
    counts = [func.count().filter(pairs.c.split == split) for split in ("training", "development", "test")]
    query = select(func.count(), func.count(pairs.c.label), *counts).where(pairs.c.dataset_id == dataset.id)
    annotated = (
        select(func.count(annotations.c.pair_id.distinct()))
        .join(pairs)
        .where(pairs.c.dataset_id == dataset.id, annotations.c.state.in_(("confirmed", "gold")))
    )
    names = ("pairs", "with a corpus label", "training", "development", "test", "annotated")
    return dict(zip(names, (*lead.store.rows(query)[0], *lead.store.rows(annotated)[0]), strict=True))


def overview(lead: Researcher) -> "DataFrame":
    from pandas import DataFrame

    return DataFrame([{"dataset": dataset.name, **sizes(lead, dataset)} for dataset in all_datasets(lead.store)])


def choose_recognizer(lead: Researcher, dataset: Dataset, recognizer: str, parser: str) -> Dataset:
    """For pairs that have not been handed out yet. It is tried first, so that no annotator meets a missing model."""
    from ..recognizers import recognize

    recognize("The model loads.", "The model runs.", recognizer=recognizer, parser=parser)
    lead.store.execute(update(datasets).filter_by(id=dataset.id).values(recognizer=recognizer, parser=parser))
    return dataset._replace(recognizer=recognizer, parser=parser)


def note_sighting(store: Store, user: User, sentence1: str, sentence2: str) -> None:
    """Someone who has seen a pair analysed can no longer give a blind verdict on it."""
    store.execute(store.insert_new(sightings).values(user_id=user.id, hash=pair_hash(sentence1, sentence2)))


def drop_dataset(connection: Connection, dataset: Dataset) -> None:
    connection.execute(
        delete(annotations).where(annotations.c.pair_id.in_(select(pairs.c.id).filter_by(dataset_id=dataset.id)))
    )
    connection.execute(delete(datasets).filter_by(id=dataset.id))
