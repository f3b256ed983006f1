"""The cache of evidence and analyses, and the one resumable function that fills it."""

from collections.abc import Container, Iterator, Sequence
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, and_, exists, select

from ..analysis import Analysis, Side
from ..errors.facets import facets
from ..pairs import Pair
from ..parsing.parse import Tree
from ..recognizers import check_current
from ..recognizers.base import Evidence, Recognizer
from .database import Store, chunks
from .datasets import Dataset, pairs_by_id
from .tables import analyses, evidence, pairs

BATCH = 64
_analysis = msgspec.json.Decoder(Analysis)
_evidence = msgspec.msgpack.Decoder(Evidence)


def made_by(recognizer: Recognizer) -> ColumnElement[bool]:
    return and_(
        analyses.c.recognizer == recognizer.name,
        analyses.c.model == recognizer.model.version,
        analyses.c.parser == recognizer.parser,
    )


def _gathered_by(recognizer: Recognizer) -> ColumnElement[bool]:
    return and_(evidence.c.base == recognizer.model.base, evidence.c.parser == recognizer.parser)


def unanalysed(
    store: Store, recognizer: Recognizer, dataset: Dataset, *only: ColumnElement[bool], limit: int | None = None
) -> list[int]:
    """With a limit, those that annotators will get first."""
    missing = ~exists().where(analyses.c.pair_id == pairs.c.id, made_by(recognizer))
    query = select(pairs.c.id).where(pairs.c.dataset_id == dataset.id, missing, *only)
    order = pairs.c["tier", "rank"] if limit else [pairs.c.id]
    return [row.id for row in store.rows(query.order_by(*order).limit(limit))]


def lacking(store: Store, recognizer: Recognizer, dataset: Dataset, among: Container[int]) -> list[int]:
    return [id for id in unanalysed(store, recognizer, dataset) if id in among]


def evidence_of(
    store: Store, recognizer: Recognizer, ids: Sequence[int], fresh: dict[int, Evidence] | None = None
) -> dict[int, tuple[Pair, Evidence]]:
    """From the cache, or from `fresh`, or else gathered now. What was not in the cache is added to it."""
    with store.read() as connection:
        texts = pairs_by_id(connection, ids)
        query = select(evidence.c.pair_id, evidence.c.content).where(_gathered_by(recognizer))
        found = {
            id: _evidence.decode(content)
            for part in chunks(ids)
            for id, content in connection.execute(query.where(evidence.c.pair_id.in_(part)))
        }
    for part in chunks([id for id in texts if id not in found], BATCH):
        gathered = [fresh[id] for id in part] if fresh else check_current(recognizer).gather([texts[id] for id in part])
        found.update(zip(part, gathered, strict=True))
        keys = {"base": recognizer.model.base, "parser": recognizer.parser}
        _insert(store, evidence, [{"pair_id": id, "content": msgspec.msgpack.encode(found[id]), **keys} for id in part])
    return {id: (pair, found[id]) for id, pair in texts.items()}


def _insert(store: Store, table: Any, rows: list[dict[str, Any]]) -> None:
    with store.write() as connection:
        remaining = set(connection.scalars(select(pairs.c.id).where(pairs.c.id.in_([row["pair_id"] for row in rows]))))
        if rows := [
            row for row in rows if row["pair_id"] in remaining
        ]:  # their dataset may have been deleted meanwhile
            connection.execute(store.insert_new(table), rows)


def analysis_row(pair_id: int, analysis: Analysis) -> dict[str, Any]:
    return {
        "pair_id": pair_id, "recognizer": analysis.recognizer, "model": analysis.model, "parser": analysis.parser,
        "paraphrase": analysis.paraphrase, "probability": analysis.probability, **facets(analysis),
        "content": msgspec.json.encode(msgspec.structs.replace(analysis, trees={})).decode(),
        "trees": msgspec.json.encode(analysis.trees).decode(),
    }  # fmt: skip


def fill(
    store: Store, recognizer: Recognizer, ids: Sequence[int], fresh: dict[int, Evidence] | None = None
) -> Iterator[int]:
    """Analyse those of the pairs that need it. Each batch is saved before its size is yielded."""
    for part in chunks(ids, BATCH):
        done = analysis_ids(store, recognizer, part)
        if missing := [id for id in part if id not in done]:
            found = evidence_of(store, recognizer, missing, fresh)
            _insert(store, analyses, [analysis_row(id, recognizer.analyse(*both)) for id, both in found.items()])
        yield len(part)


def analysis_ids(store: Store, recognizer: Recognizer, ids: Sequence[int]) -> dict[int, int]:
    query = select(analyses.c.pair_id, analyses.c.id).where(made_by(recognizer))
    return {pair: id for part in chunks(ids) for pair, id in store.rows(query.where(analyses.c.pair_id.in_(part)))}


def analyses_of(
    store: Store, recognizer: Recognizer, ids: Sequence[int], *, trees: bool = False
) -> dict[int, Analysis]:
    """By pair id. Those that are missing are made."""
    query = select(analyses.c.pair_id, analyses.c.content, *[analyses.c.trees] * trees).where(made_by(recognizer))

    def cached(wanted: Sequence[int]) -> dict[int, Analysis]:
        return {
            row[0]: decode(*row[1:])
            for part in chunks(wanted)
            for row in store.rows(query.where(analyses.c.pair_id.in_(part)))
        }

    found = cached(ids)
    missing = [id for id in ids if id not in found]
    return found | cached(missing) if sum(fill(store, recognizer, missing)) else found


def decode(content: str, trees: str | None = None) -> Analysis:
    analysis = _analysis.decode(content)
    if trees:
        analysis.trees = msgspec.json.decode(trees, type=dict[Side, Tree])
    return analysis
