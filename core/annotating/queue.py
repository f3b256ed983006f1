"""Hands pairs to annotators. A task holds nothing that they must not see: no corpus label, no one else's answer."""

import time
from collections.abc import Collection
from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, or_, select, update

from ..analysis import Analysis
from ..judgments import Judgments
from ..store import tables as t
from ..store.analyses import analysis_ids, decode, fill
from ..store.database import Store
from ..store.datasets import Dataset
from ..store.models import dataset_recognizer
from ..store.users import Forbidden, Researcher, User
from .answers import Answers, prefilled, to_answers
from .saving import blind_verdict, revisions

LEASE = 3_600  # seconds after which a pair that was handed out but not finished returns to the queue
UNFINISHED = ("open", "started", "returned")


class Task(Struct):
    pair: int
    analysis: Analysis
    answers: Answers
    prefilled: bool
    status: str = "open"
    revealed: bool = False  # whether the blind verdict has been given
    label: bool | None = None
    note: str = ""
    flagged: bool = False


def _mine(user: User, dataset: Dataset) -> Any:
    return (
        select(t.assignments.c.pair_id)
        .join(t.pairs)
        .where(t.assignments.c.user_id == user.id, t.pairs.c.dataset_id == dataset.id)
    )


def _available_to(user: User, dataset: Dataset) -> list[ColumnElement[bool]]:
    on_pair, status = t.assignments.c.pair_id == t.pairs.c.id, t.assignments.c.status
    held = or_(
        status.in_(("done", "returned")), status.in_(UNFINISHED) & (t.assignments.c.touched > time.time() - LEASE)
    )
    left_out = select(t.exclusions.c.user_id).filter_by(dataset_id=dataset.id)
    holders = select(func.count()).where(on_pair, held, t.assignments.c.user_id.not_in(left_out)).scalar_subquery()
    return [
        t.pairs.c.dataset_id == dataset.id,
        or_(t.pairs.c.wanted.is_(None), (t.pairs.c.wanted > 0) & (t.pairs.c.wanted > holders)),
        ~exists().where(on_pair, t.assignments.c.user_id == user.id, status != "lapsed"),
    ]


def _assign(connection: Connection, user: User, ids: Collection[int]) -> None:
    connection.execute(
        delete(t.assignments).where(t.assignments.c.user_id == user.id, t.assignments.c.pair_id.in_(ids))
    )
    for id in ids:
        connection.execute(insert(t.assignments).values(pair_id=id, user_id=user.id, status="open"))


def next_tasks(store: Store, user: User, dataset: Dataset, count: int, have: Collection[int] = ()) -> list[Task]:
    """Their unfinished pairs first, then new ones. `have` are those that the browser already holds."""
    status = t.assignments.c.status
    with store.write() as connection:
        own = update(t.assignments).where(t.assignments.c.user_id == user.id, status == "open")
        connection.execute(own.where(t.assignments.c.touched < time.time() - LEASE).values(status="lapsed"))
        unfinished = _mine(user, dataset).where(status.in_(UNFINISHED), t.pairs.c.id.not_in(have))
        ids = list(
            connection.scalars(unfinished.order_by(status == "open", t.pairs.c.tier, t.pairs.c.rank).limit(count))
        )
        free = select(t.pairs.c.id).where(*_available_to(user, dataset), t.pairs.c.id.not_in(have))
        new = list(connection.scalars(free.order_by(t.pairs.c.tier, t.pairs.c.rank).limit(count - len(ids))))
        _assign(connection, user, new)
    return _tasks(store, user, dataset, ids + new)


def reopen(store: Store, user: User, dataset: Dataset, pair: int) -> Task:
    """A pair from their own history. A researcher may open any, which then counts as picked, not as random."""
    with store.write() as connection:
        if not connection.scalar(_mine(user, dataset).where(t.pairs.c.id == pair)):
            if not user.is_researcher or not connection.scalar(
                select(t.pairs.c.id).filter_by(id=pair, dataset_id=dataset.id)
            ):
                raise Forbidden("This pair was not handed to you.")
            connection.execute(update(t.pairs).filter_by(id=pair, pinned=None).values(chosen="picked"))
            _assign(connection, user, [pair])
    return _tasks(store, user, dataset, [pair])[0]


def pin(store: Store, dataset: Dataset, ids: list[int]) -> None:
    """Fix the analysis that everyone will see of these pairs, if none is fixed yet."""
    if loose := [
        row.id for row in store.rows(select(t.pairs.c.id).where(t.pairs.c.id.in_(ids), t.pairs.c.pinned.is_(None)))
    ]:
        recognizer = dataset_recognizer(store, dataset)
        sum(fill(store, recognizer, loose))
        made = analysis_ids(store, recognizer, loose)
        store.execute(
            *(update(t.pairs).filter_by(id=id, pinned=None).values(pinned=analysis) for id, analysis in made.items())
        )


def _tasks(store: Store, user: User, dataset: Dataset, ids: list[int]) -> list[Task]:
    pin(store, dataset, ids)
    query = (
        select(t.pairs.c.id, t.pairs.c.unaided, t.analyses.c.content, t.assignments.c.status)
        .join(t.analyses, t.analyses.c.id == t.pairs.c.pinned)
        .join(t.assignments, (t.assignments.c.pair_id == t.pairs.c.id) & (t.assignments.c.user_id == user.id))
        .where(t.pairs.c.id.in_(ids))
    )
    with store.read() as connection:
        rows = {row.id: row for row in connection.execute(query)}
        return [_task(rows[id], revisions(connection, user, id)) for id in ids]


def _task(row: Any, history: list[Any]) -> Task:
    analysis = decode(row.content)
    task = Task(row.id, analysis, Answers() if row.unaided else prefilled(analysis), not row.unaided, row.status)
    if first := blind_verdict(history):
        task.revealed, task.label = True, first.label
    if last := next((revision for revision in reversed(history) if revision.state == "confirmed"), None):
        task.label, task.note, task.flagged = last.label, last.note, last.flagged
        if last.judgments:
            task.answers = to_answers(msgspec.json.decode(last.judgments, type=Judgments), analysis)
    analysis.id = ""  # a corpus's ids can give its labels away
    for difference in analysis.differences:
        difference.features = {}
    if row.unaided:
        _withhold_opinions(task)
    return task


def _withhold_opinions(task: Task) -> None:
    """The order of the differences stays, since answers refer to it; the screen lists them in reading order."""
    task.analysis.paraphrase, task.analysis.probability, task.analysis.reason = False, 0.0, ""
    for difference in task.analysis.differences:
        difference.significance, difference.significant = 0.0, False
    for pairing in task.analysis.pairings:
        pairing.score, pairing.roles = 0.0, {}


def progress(store: Store, user: User, dataset: Dataset) -> dict[str, int]:
    mine = _mine(user, dataset).with_only_columns(t.assignments.c.status, func.count()).group_by(t.assignments.c.status)
    available = select(func.count()).select_from(t.pairs).where(*_available_to(user, dataset))
    with store.read() as connection:  # one view, or a pair handed out meanwhile would be in neither count
        count: dict[str, int] = dict(tuple(row) for row in connection.execute(mine))
        free = connection.scalar(available) or 0
    return {
        "done": count.get("done", 0),
        "skipped": count.get("skipped", 0),
        "left": free + sum(count.get(s, 0) for s in UNFINISHED),
    }


def history(store: Store, user: User, dataset: Dataset, limit: int = 500) -> list[dict[str, Any]]:
    """Their finished and skipped pairs, the latest first."""
    query = (
        _mine(user, dataset)
        .add_columns(t.assignments.c.status, t.pairs.c.sentence1)
        .where(t.assignments.c.status.in_(("done", "skipped")))
    )
    return [row._asdict() for row in store.rows(query.order_by(t.assignments.c.touched.desc()).limit(limit))]


def send_back(lead: Researcher, pair: int, user_ids: Collection[int]) -> None:
    """The pair comes up first for these annotators. Their label stands until they confirm again."""
    finished = t.assignments.c.status.in_(("done", "skipped"))
    lead.store.execute(
        update(t.assignments)
        .where(t.assignments.c.pair_id == pair, t.assignments.c.user_id.in_(user_ids), finished)
        .values(status="returned")
    )
