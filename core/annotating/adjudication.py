"""Disagreements, and the gold decisions that settle them without changing anyone's labels."""

import secrets
from collections.abc import Mapping, Sequence

import msgspec
from sqlalchemy import insert, select

from ..agreement.consensus import Annotation, Item, all_items, majority_judgments
from ..analysis import Analysis
from ..judgments import PairingJudgment
from ..pairs import Pair
from ..store import tables as t
from ..store.analyses import analyses_of, decode
from ..store.models import dataset_recognizer
from ..store.study import Study
from .plans import current_guidelines


def disputed_items(annotations: Sequence[Annotation]) -> list[Item]:
    return [item for item in all_items(annotations) if len(set(item.votes.values())) > 1]


def disputes(study: Study) -> dict[int, str]:
    """The pairs to look at and why: split verdicts first, then flagged pairs, then the reasoning."""
    found: dict[str, list[int]] = {"verdicts differ": [], "flagged": [], "unsure": [], "reasoning differs": []}
    for id, group in sorted(study.annotations.items()):
        labels = {annotation.label for annotation in group}
        if len(labels) > 1:
            found["verdicts differ"].append(id)
        elif any(annotation.flagged for annotation in group):
            found["flagged"].append(id)
        elif labels == {None}:
            found["unsure"].append(id)
        elif any(annotation.judgments != group[0].judgments for annotation in group) and disputed_items(group):
            found["reasoning differs"].append(id)
    return {id: why for why, ids in found.items() for id in ids}


def question(item: Item, pair: Pair) -> str:
    judgment, text = item.judgment, {"a": pair.sentence1, "b": pair.sentence2}
    if isinstance(judgment, PairingJudgment):
        a, b = text["a"][judgment.a.start : judgment.a.end], text["b"][judgment.b.start : judgment.b.end]
        return f"Do “{a}” and “{b}” belong together?"
    words = " / ".join(f"“{text[span.side][span.start : span.end]}”" for span in judgment.spans)
    return f"Does this matter: {words}?"


def adjudicate(study: Study, pair: int, label: bool, decisions: Mapping[object, bool], note: str = "") -> None:
    """`decisions` are by Item.key; on the other items the majority stands."""
    judgments, _ = majority_judgments(study.annotations.get(pair, []), decisions)
    store = study.lead.store
    row = {
        "pair_id": pair, "user_id": study.lead.user.id, "state": "gold", "label": label, "blind": False,
        "prefilled": False, "judgments": judgments and msgspec.json.encode(judgments).decode(), "note": note,
        "analysis_id": study.pairs[pair].pinned, "guideline": current_guidelines(store, study.dataset)[0],
        "client": f"gold-{secrets.token_hex(6)}", "sequence": 0,
    }  # fmt: skip
    store.execute(insert(t.annotations).values(row))


def shown_analysis(study: Study, pair: int) -> Analysis:
    """The one that its annotators saw. Imported verdicts had none, so they get the current one."""
    store = study.lead.store
    if pinned := store.rows(select(t.analyses.c.content).filter_by(id=study.pairs[pair].pinned)):
        return decode(pinned[0].content)
    return analyses_of(store, dataset_recognizer(store, study.dataset), [pair])[pair]
