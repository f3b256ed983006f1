"""Results for a dataset in the store, from its cached analyses."""

from time import perf_counter

import msgspec
from sqlalchemy import select

from ..parsing import parse_all
from ..recognizers.base import Recognizer
from ..store import tables as t
from ..store.analyses import fill, lacking, made_by
from ..store.datasets import Dataset, pairs_by_id
from ..store.users import Researcher
from .results import Results, outcome, unseen
from .tuple_level import Leftover

TIMED_PAIRS = 20


def _labelled(lead: Researcher, dataset: Dataset, split: str | None) -> list[tuple[int, bool, str]]:
    query = (
        select(*t.pairs.c["id", "label", "hash"])
        .filter_by(dataset_id=dataset.id)
        .where(t.pairs.c.label.is_not(None))
        .order_by(t.pairs.c.id)
    )
    return list(lead.store.rows(query.filter_by(split=split) if split else query))


def labelled_ids(lead: Researcher, dataset: Dataset, split: str | None = None) -> set[int]:
    return {id for id, _, _ in _labelled(lead, dataset, split)}


def evaluate_dataset(
    lead: Researcher, dataset: Dataset, recognizers: dict[str, Recognizer], split: str | None = None
) -> Results:
    store, rows = lead.store, _labelled(lead, dataset, split)
    labels = {
        id: label
        for (id, label, _), new in zip(rows, unseen([hash for _, _, hash in rows], recognizers), strict=True)
        if new
    }
    decode, outcomes = msgspec.json.Decoder(list[Leftover]).decode, {}
    columns = t.analyses.c["pair_id", "paraphrase", "probability", "leftovers"]
    for name, recognizer in recognizers.items():
        sum(fill(store, recognizer, lacking(store, recognizer, dataset, labels)))
        query = select(*columns).join(t.pairs).where(t.pairs.c.dataset_id == dataset.id, made_by(recognizer))
        found = {id: (verdict, probability, decode(left)) for id, verdict, probability, left in store.rows(query)}
        outcomes[name] = [outcome(label, *found[id]) for id, label in labels.items()]
    with store.read() as connection:
        sample = [pair.sentence1 for pair in pairs_by_id(connection, list(labels)[:TIMED_PAIRS]).values()]
    parse_all(sample[:1], dataset.parser)  # which loads the parser
    started = perf_counter()
    parse_all(sample, dataset.parser)
    seconds = {
        f"parsing with {dataset.parser}, scaled up from {len(sample)} sentences": (perf_counter() - started)
        / len(sample)
        * 2
        * len(labels)
    }
    return Results(list(labels.values()), outcomes, recognizers, len(rows) - len(labels), seconds)
