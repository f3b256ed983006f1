"""A study's annotations, and the finished corpus, as flat records that `paralens import` reads back."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import msgspec

from ..judgments import Judgments
from ..store.study import Study

PAIR_FIELDS = ("id", "sentence1", "sentence2")
ANNOTATION_FIELDS = (
    *PAIR_FIELDS, "annotator", "label", "blind_label", "corpus_label", "blind", "prefilled", "judgments", "note",
    "flagged", "left_out", "guideline", "annotated_at", "split",
)  # fmt: skip
GOLD_FIELDS = (
    *PAIR_FIELDS, "label", "tied", "adjudicated", "votes", "votes_left_out", "pairings", "significant_spans",
    "corpus_label", "split",
)  # fmt: skip


def _number(label: bool | None) -> int | None:
    return None if label is None else int(label)


def _with_pairs(study: Study, rows: list[tuple[int, dict[str, Any]]], fields: tuple[str, ...]) -> list[dict[str, Any]]:
    """Every record has the same fields: the stated ones, then the imported file's other columns."""
    extras = {id: msgspec.json.decode(row.extra) for id, row in study.pairs.items()}
    others = [name for name in dict.fromkeys(n for extra in extras.values() for n in extra) if name not in fields]
    records = []
    for id, own in rows:
        pair = study.pairs[id]
        own |= {"id": pair.key, "sentence1": pair.sentence1, "sentence2": pair.sentence2, "split": pair.split}
        own["corpus_label"] = _number(pair.label)
        records.append({name: own[name] for name in fields} | {name: extras[id].get(name, "") for name in others})
    return records


def annotation_records(study: Study) -> list[dict[str, Any]]:
    """One for each current annotation. Those that the statistics leave out are marked."""
    marked = [(a, False) for group in study.annotations.values() for a in group] + [(a, True) for a in study.left_out]
    rows = [
        (a.pair, {
            "annotator": study.names[a.user], "label": _number(a.label), "blind_label": _number(a.blind_label),
            "blind": a.blind, "prefilled": a.prefilled, "judgments": msgspec.to_builtins(a.judgments), "note": a.note,
            "flagged": a.flagged, "left_out": left_out, "guideline": a.guideline,
            "annotated_at": datetime.fromtimestamp(a.created, UTC).isoformat(timespec="seconds"),
        })
        for a, left_out in sorted(marked, key=lambda both: (both[0].pair, both[0].user))
    ]  # fmt: skip
    return _with_pairs(study, rows, ANNOTATION_FIELDS)


def gold_records(study: Study) -> list[dict[str, Any]]:
    return _with_pairs(study, list(_gold(study)), GOLD_FIELDS)


def _gold(study: Study) -> Iterator[tuple[int, dict[str, Any]]]:
    left_out = dict.fromkeys(study.pairs, 0)
    for annotation in study.left_out:
        left_out[annotation.pair] += 1
    for id, agreed in study.consensus.items():
        labels, judgments = [a.label for a in study.annotations.get(id, ())], agreed.judgments or Judgments()
        causes = [span for d in judgments.differences if d.significant for span in d.spans]
        yield id, {
            "label": _number(agreed.label), "tied": agreed.tied, "adjudicated": agreed.adjudicated,
            "votes": {"yes": labels.count(True), "no": labels.count(False), "unsure": labels.count(None)},
            "votes_left_out": left_out[id],
            "pairings": msgspec.to_builtins([{"a": p.a, "b": p.b} for p in judgments.pairings if p.correct]),
            "significant_spans": msgspec.to_builtins(causes),
        }  # fmt: skip
