"""Results for a dataset in the store, from its cached analyses."""

from itertools import compress
from time import perf_counter

import msgspec
from sqlalchemy import and_, select

from ..parsing import parse_all
from ..recognizers.base import Recognizer
from ..store import tables as t
from ..store.analyses import fill, lacking, made_by
from ..store.datasets import Dataset, labelled, pairs_by_id
from ..store.users import Researcher
from .results import Results, outcome, unseen
from .tuple_level import Leftover

TIMED_PAIRS = 20


def evaluate_dataset(
    lead: Researcher, dataset: Dataset, recognizers: dict[str, Recognizer], split: str | None = None
) -> Results:
    store, own = lead.store, and_(t.pairs.c.dataset_id == dataset.id, labelled(split))
    rows = store.rows(select(*t.pairs.c["id", "label", "hash"]).where(own).order_by(t.pairs.c.id))
    labels = {id: label for id, label, _ in compress(rows, unseen((hash for _, _, hash in rows), recognizers))}
    decode, outcomes = msgspec.json.Decoder(list[Leftover]).decode, {}
    columns = t.analyses.c["pair_id", "paraphrase", "probability", "leftovers"]
    for name, recognizer in recognizers.items():
        sum(fill(store, recognizer, lacking(store, recognizer, dataset, labels)))
        query = select(*columns).join(t.pairs).where(own, made_by(recognizer)).order_by(t.pairs.c.id)
        outcomes[name] = [
            outcome(labels[id], verdict, probability, decode(left))
            for id, verdict, probability, left in store.rows(query)
            if id in labels
        ]
    with store.read() as connection:
        sample = [pair.sentence1 for pair in pairs_by_id(connection, list(labels)[:TIMED_PAIRS]).values()]
    parse_all(sample[:1], dataset.parser)  # which loads the parser
    started = perf_counter()
    parse_all(sample, dataset.parser)
    in_all = (perf_counter() - started) / len(sample) * 2 * len(labels)
    seconds = {f"parsing with {dataset.parser}, scaled up from {len(sample)} sentences": in_all}
    return Results(list(labels.values()), outcomes, recognizers, len(rows) - len(labels), seconds)
