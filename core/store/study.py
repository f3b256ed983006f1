"""A dataset's current annotations, loaded once for agreement, training, errors and export."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec
from sqlalchemy import func, select

from ..agreement.consensus import Annotation, Consensus, consensus
from ..judgments import Judgments
from . import tables as t
from .datasets import Dataset
from .users import Researcher, display_names

_judgments = msgspec.json.Decoder(Judgments)


@dataclass(frozen=True)
class Study:
    lead: Researcher
    dataset: Dataset
    size: int
    pairs: dict[int, Any]  # the rows of those with an annotation
    annotations: dict[int, list[Annotation]]  # by pair, without those left out
    left_out: list[Annotation]
    gold: dict[int, Annotation]
    names: dict[int, str]

    @cached_property
    def consensus(self) -> dict[int, Consensus]:
        ids = (id for id in self.pairs if id in self.annotations or id in self.gold)
        return {id: consensus(self.annotations.get(id, []), self.gold.get(id)) for id in ids}

    @cached_property
    def annotators(self) -> list[int]:
        return sorted({annotation.user for group in self.annotations.values() for annotation in group})

    @cached_property
    def representative(self) -> set[int]:
        """The annotated pairs from which accuracy can be estimated: all of a dataset, or a random sample of it."""
        if len(self.consensus) == self.size:
            return set(self.consensus)
        rows = [self.pairs[id] for id in self.consensus]
        drawn = {row.id: row.rank for row in rows if row.chosen == "random" and row.pinned}
        # Pairs taken out of turn count once the random order has passed them, or the sample would lack its errors.
        reached = max((rank for rank in drawn.values() if rank < 1), default=-1)
        in_random_order = "uncertain" not in (self.dataset.plan or "")
        return drawn.keys() | {
            r.id for r in rows if r.chosen in ("error", "picked") and in_random_order and r.rank <= reached
        }


def last_change(lead: Researcher) -> tuple[Any, ...]:
    """Differs whenever a study may have changed, which makes it a key for caches."""
    marks = [select(func.max(table.c.id)).scalar_subquery() for table in (t.annotations, t.pairs, t.tags, t.users)]
    excluded = (select(t.exclusions.c.id), select(t.guidelines.c.id).filter_by(excluded=True))
    labelled = select(func.count(t.pairs.c.label)).scalar_subquery()
    return (
        *lead.store.rows(select(*marks, labelled))[0],
        *(tuple(row.id for row in lead.store.rows(query)) for query in excluded),
    )


def load_study(lead: Researcher, dataset: Dataset) -> Study:
    a = t.annotations.c
    own = (t.pairs.c.dataset_id == dataset.id, a.state.in_(("confirmed", "gold")))
    latest = select(func.max(a.id)).join(t.pairs).where(*own).group_by(a.pair_id, a.user_id, a.state)
    columns = a[
        "pair_id", "user_id", "label", "blind_label", "blind", "prefilled", "note", "flagged", "guideline", "created"
    ]
    with lead.store.read() as connection:
        rows = connection.execute(select(a.state, a.judgments, *columns).where(a.id.in_(latest)).order_by(a.id)).all()
        annotated = select(a.pair_id).join(t.pairs).where(*own)
        pairs = {
            row.id: row
            for row in connection.execute(select(t.pairs).where(t.pairs.c.id.in_(annotated)).order_by(t.pairs.c.id))
        }
        size = connection.scalar(select(func.count()).where(t.pairs.c.dataset_id == dataset.id)) or 0
        people = set(connection.scalars(select(t.exclusions.c.user_id).filter_by(dataset_id=dataset.id)))
        pilots = set(connection.scalars(select(t.guidelines.c.version).filter_by(dataset_id=dataset.id, excluded=True)))
    annotations, left_out, gold = defaultdict(list), [], dict[int, Annotation]()
    for state, judgments, *values in rows:
        annotation = Annotation(judgments and _judgments.decode(judgments), *values)
        if state == "gold":
            gold |= {} if annotation.guideline in pilots else {annotation.pair: annotation}
        elif annotation.user in people or annotation.guideline in pilots:
            left_out.append(annotation)
        else:
            annotations[annotation.pair].append(annotation)
    return Study(lead, dataset, size, pairs, dict(annotations), left_out, gold, display_names(lead.store))
