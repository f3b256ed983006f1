"""A dataset's plan: which pairs are annotated, by how many people, in what order."""

from collections.abc import Collection
from typing import Literal

import msgspec
from msgspec import Struct
from sqlalchemy import bindparam, case, delete, exists, func, insert, select, update

from ..pairs import lottery
from ..problems import UserError
from ..store import tables as t
from ..store.analyses import fill, made_by
from ..store.database import Store, chunks
from ..store.datasets import Dataset
from ..store.models import dataset_recognizer
from ..store.users import Researcher, display_names

COMMON_PAIRS = 10  # overlapping pairs that go to everyone, so that any two annotators can be compared


class Plan(Struct, frozen=True, kw_only=True):
    sample: int | None = None  # null for every pair
    seed: int = 0
    annotators: int = 2  # on a pair that overlaps; the rest get one
    overlap: float = 1.0
    order: Literal["random", "uncertain"] = "random"
    unaided: float = 0.2  # the share whose answers start empty

    def __post_init__(self) -> None:
        if (
            (self.sample is not None and self.sample < 1)
            or self.annotators < 1
            or not (0 <= self.overlap <= 1 and 0 <= self.unaided <= 1)
        ):
            raise UserError("A plan needs at least one pair and one annotator, and shares between 0 and 1.")


def current_plan(dataset: Dataset) -> Plan | None:
    return msgspec.json.decode(dataset.plan, type=Plan) if dataset.plan else None


def apply_plan(lead: Researcher, dataset: Dataset, plan: Plan) -> None:
    """Work that was done or started stays, and those pairs remember how they were first chosen and shown."""
    store = lead.store
    keys = dict(tuple(row) for row in store.rows(select(t.pairs.c.id, t.pairs.c.key).filter_by(dataset_id=dataset.id)))

    def shuffled(ids: Collection[int], purpose: str) -> list[int]:
        return sorted(ids, key=lambda id: lottery(keys[id], f"{purpose} {plan.seed}"))

    sample = shuffled(keys, "sample")[: plan.sample]
    overlapping = shuffled(sample, "overlap")[: round(plan.overlap * len(sample))] if plan.annotators > 1 else []
    wanted = dict.fromkeys(sample, 1) | dict.fromkeys(overlapping, plan.annotators)
    unaided = set(shuffled(sample, "unaided")[: round(plan.unaided * len(sample))])
    if plan.order == "uncertain":
        sample = _least_certain_first(store, dataset, sample)
    common = set([id for id in sample if wanted[id] > 1][:COMMON_PAIRS])
    rows = [
        {
            "pair": id,
            "new_rank": n / len(sample),
            "new_wanted": None if id in common else wanted[id],
            "new_unaided": id in unaided,
        }
        for n, id in enumerate(sample)
    ]
    begun = exists().where(
        t.assignments.c.pair_id == t.pairs.c.id, t.assignments.c.status != "open", t.assignments.c.status != "lapsed"
    )
    shown = exists().where(t.assignments.c.pair_id == t.pairs.c.id, t.assignments.c.status != "lapsed")
    change = (
        update(t.pairs)
        .where(t.pairs.c.id == bindparam("pair"))
        .values(
            rank=bindparam("new_rank"),
            wanted=bindparam("new_wanted"),
            chosen=case((begun, t.pairs.c.chosen), else_=plan.order),
            unaided=case((shown, t.pairs.c.unaided), else_=bindparam("new_unaided", type_=t.pairs.c.unaided.type)),
        )
    )
    own_pairs = select(t.pairs.c.id).filter_by(dataset_id=dataset.id)
    with store.write() as connection:
        connection.execute(update(t.datasets).filter_by(id=dataset.id).values(plan=msgspec.json.encode(plan).decode()))
        connection.execute(update(t.pairs).filter_by(dataset_id=dataset.id).values(wanted=0, tier=1, rank=2.0))
        for part in chunks(rows):
            connection.execute(change, part)
        connection.execute(
            update(t.assignments)
            .where(t.assignments.c.pair_id.in_(own_pairs), t.assignments.c.status == "open")
            .values(status="lapsed")
        )


def _least_certain_first(store: Store, dataset: Dataset, ids: list[int]) -> list[int]:
    recognizer = dataset_recognizer(store, dataset)
    sum(fill(store, recognizer, ids))
    query = select(t.pairs.c.id, t.analyses.c.probability).join(t.analyses, t.analyses.c.pair_id == t.pairs.c.id)
    probability = dict(
        tuple(row) for row in store.rows(query.where(t.pairs.c.dataset_id == dataset.id, made_by(recognizer)))
    )
    return sorted(ids, key=lambda id: abs(probability[id] - 0.5))


def queue_first(lead: Researcher, ids: list[int]) -> None:
    """Put errors first in the queue. They keep their rank, which says whether chance would have drawn them too."""
    at_least_one = case((t.pairs.c.wanted == 0, 1), else_=t.pairs.c.wanted)
    change = update(t.pairs).values(tier=0, wanted=at_least_one, chosen="error")
    lead.store.execute(*(change.where(t.pairs.c.id.in_(part)) for part in chunks(ids)))


def current_guidelines(store: Store, dataset: Dataset) -> tuple[int, str]:
    query = (
        select(*t.guidelines.c["version", "text"])
        .filter_by(dataset_id=dataset.id)
        .order_by(t.guidelines.c.version.desc())
    )
    version, text = store.rows(query.limit(1))[0]
    return version, text


def revise_guidelines(lead: Researcher, dataset: Dataset, text: str) -> None:
    if text.strip() != current_guidelines(lead.store, dataset)[1].strip():
        following = select(func.max(t.guidelines.c.version) + 1).filter_by(dataset_id=dataset.id).scalar_subquery()
        lead.store.execute(insert(t.guidelines).values(dataset_id=dataset.id, version=following, text=text))


def countable(lead: Researcher, dataset: Dataset) -> tuple[dict[int, tuple[str, bool]], dict[int, bool]]:
    """The annotators by id, with their names, and the guideline versions; each with whether it is left out."""
    store, names = lead.store, display_names(lead.store)
    left = {row.user_id for row in store.rows(select(t.exclusions).filter_by(dataset_id=dataset.id))}
    worked = select(t.annotations.c.user_id).join(t.pairs).where(t.pairs.c.dataset_id == dataset.id).distinct()
    people = {id: (names[id], id in left) for id in sorted(left.union(row.user_id for row in store.rows(worked)))}
    versions = store.rows(select(t.guidelines).filter_by(dataset_id=dataset.id).order_by(t.guidelines.c.version))
    return people, {row.version: row.excluded for row in versions}


def leave_out(lead: Researcher, dataset: Dataset, *, user_ids: Collection[int], guidelines: Collection[int]) -> None:
    """Keep these people's work, and work under these guideline versions, out of statistics, gold and training."""
    lead.store.execute(
        delete(t.exclusions).filter_by(dataset_id=dataset.id),
        *(insert(t.exclusions).values(dataset_id=dataset.id, user_id=id) for id in user_ids),
        update(t.guidelines).filter_by(dataset_id=dataset.id).values(excluded=t.guidelines.c.version.in_(guidelines)),
    )
