"""Appends annotators' work to the store."""

import time
from collections.abc import Sequence
from typing import Any

import msgspec
from sqlalchemy import Connection, insert, select, update

from ..problems import UserError
from ..store import tables as t
from ..store.analyses import decode
from ..store.database import Store
from ..store.users import Forbidden, User
from .answers import Message, to_judgments

STATUS = {"blind": "started", "retracted": "started", "skipped": "skipped", "confirmed": "done"}


def revisions(connection: Connection, user: User, pair: int) -> list[Any]:
    query = select(t.annotations).filter_by(pair_id=pair, user_id=user.id).where(t.annotations.c.state != "gold")
    return list(connection.execute(query.order_by(t.annotations.c.id)))


def blind_verdict(history: Sequence[Any]) -> Any:
    """The revision that gave the first verdict. A retraction voids it, unless the pair was confirmed before."""
    first = None
    for revision in history:
        if revision.state == "confirmed":
            return first or revision
        if revision.state == "retracted":
            first = None
        elif revision.state == "blind":
            first = first or revision
    return first


def save(store: Store, user: User, messages: Sequence[Message]) -> list[str | None]:
    """Commit messages in order. For each: None once it is stored, now or earlier, or else why it never can be."""
    outcomes: list[str | None] = []
    with store.write() as connection:
        for message in messages:
            try:
                _append(connection, user, message)
                outcomes.append(None)
            except UserError as refusal:
                outcomes.append(str(refusal))
    return outcomes


def _append(connection: Connection, user: User, message: Message) -> None:
    sent = {"user_id": user.id, "client": message.client, "sequence": message.sequence}
    if connection.scalar(select(t.annotations.c.id).filter_by(**sent)):
        return
    work = {"pair_id": message.pair, "user_id": user.id}
    pair = connection.execute(
        select(*t.pairs.c["hash", "unaided", "pinned"], t.analyses.c.content)
        .join(t.analyses, t.analyses.c.id == t.pairs.c.pinned)
        .join(t.assignments, t.assignments.c.pair_id == t.pairs.c.id)
        .where(t.pairs.c.id == message.pair, t.assignments.c.user_id == user.id)
    ).first()
    if pair is None:
        raise Forbidden("This pair was not handed to you, or its dataset has been deleted.")
    history = revisions(connection, user, message.pair)
    first = blind_verdict(history)
    seen = connection.scalar(select(t.sightings.c.id).filter_by(user_id=user.id, hash=pair.hash))
    judgments = message.answers and msgspec.json.encode(to_judgments(message.answers, decode(pair.content))).decode()
    row = {
        "state": message.state, "label": message.label, "blind_label": first.label if first else message.label,
        "blind": first.blind if first else not seen, "prefilled": not pair.unaided, "judgments": judgments,
        "note": message.note.replace("\0", ""), "flagged": message.flagged, "analysis_id": pair.pinned,
        "guideline": message.guideline, "seconds": message.seconds,
    }  # fmt: skip
    connection.execute(insert(t.annotations).values(row | work | sent))
    if message.state == "confirmed" or not any(revision.state == "confirmed" for revision in history):
        connection.execute(
            update(t.assignments).filter_by(**work).values(status=STATUS[message.state], touched=time.time())
        )
    elif message.state == "skipped":  # one that was sent back, and that they leave as it is
        connection.execute(update(t.assignments).filter_by(**work).values(status="done"))
