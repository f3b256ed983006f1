"""What researchers note during error analysis: tags on pairs, and filters saved by name."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import delete, insert, select

from ..names import checked_name
from .datasets import Dataset
from .tables import filters, pairs, tags
from .users import Researcher


class Tagging(NamedTuple):
    names: tuple[str, ...]
    note: str


def tag_pair(lead: Researcher, pair: int, recognizer: str, names: Iterable[str], note: str) -> None:
    """Replaces the pair's tags for this recognizer; the earlier ones stay on record."""
    checked = json.dumps(list(dict.fromkeys(checked_name(name, "tag") for name in names)))
    lead.store.execute(
        insert(tags).values(pair_id=pair, user_id=lead.user.id, recognizer=recognizer, names=checked, note=note)
    )


def current_tags(lead: Researcher, dataset: Dataset, recognizer: str) -> dict[int, Tagging]:
    query = select(tags).join(pairs).where(pairs.c.dataset_id == dataset.id, tags.c.recognizer == recognizer)
    return {
        row.pair_id: Tagging(tuple(json.loads(row.names)), row.note)
        for row in lead.store.rows(query.order_by(tags.c.id))
    }


def save_filter(lead: Researcher, dataset: Dataset, name: str, query: dict[str, str]) -> None:
    key = {"dataset_id": dataset.id, "name": checked_name(name, "filter")}
    lead.store.execute(delete(filters).filter_by(**key), insert(filters).values(query=json.dumps(query), **key))


def saved_filters(lead: Researcher, dataset: Dataset) -> dict[str, dict[str, str]]:
    rows = lead.store.rows(select(filters).filter_by(dataset_id=dataset.id).order_by(filters.c.name))
    return {row.name: json.loads(row.query) for row in rows}
