"""Lines up several people's annotations of a pair item by item, and finds what most of them say."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ..analysis import Range, Span
from ..judgments import SELECTED, DifferenceJudgment, Judgments, PairingJudgment, touch


class Annotation(Struct, frozen=True, gc=False):
    judgments: Judgments | None
    pair: int
    user: int
    label: bool | None
    blind_label: bool | None
    blind: bool
    prefilled: bool
    note: str
    flagged: bool
    guideline: int
    created: float


class Consensus(NamedTuple):
    label: bool | None
    blind_label: bool | None
    judgments: Judgments | None
    tied: bool = False
    tied_items: int = 0
    adjudicated: bool = False


class Item(NamedTuple):
    """Something that was judged, and each annotator's answer."""

    judgment: PairingJudgment | DifferenceJudgment
    votes: dict[int, bool]
    key: Hashable

    def answer_in(self, judgments: Judgments | None) -> bool | None:
        if judgments is None:
            return None
        for answer in (True, False):
            if isinstance(self.judgment, PairingJudgment):
                if replace(self.judgment, correct=answer) in judgments.pairings:
                    return answer
            elif replace(self.judgment, significant=answer) in judgments.differences:
                return answer
        return None


def majority(votes: Iterable[bool | None]) -> bool | None:
    """None for a tie, or for no votes."""
    balance = 0
    for vote in votes:
        balance += 0 if vote is None else 1 if vote else -1
    return balance > 0 if balance else None


def pairing_items(annotations: Sequence[Annotation]) -> list[Item]:
    """The system's links and everyone's added ones. To check the reasoning and not add a link is to reject it."""
    items: dict[tuple[Range, Range], Item] = {}
    checked = [(a.user, a.judgments) for a in annotations if a.judgments]
    for user, judgments in checked:
        for pairing in judgments.pairings:
            if (key := (pairing.a, pairing.b)) not in items:
                items[key] = Item(pairing, {other: False for other, _ in checked} if pairing.added else {}, key)
            items[key].votes[user] = pairing.correct
    return list(items.values())


def significance_items(annotations: Sequence[Annotation]) -> list[Item]:
    """A tuple has the votes of those who left it unpaired."""
    items: dict[Hashable, Item] = {}
    for annotation in annotations:
        for difference in annotation.judgments.differences if annotation.judgments else ():
            if difference.kind != SELECTED:
                if (key := difference.predicate or (difference.kind, *difference.spans)) not in items:
                    items[key] = Item(difference, {}, key)
                items[key].votes[annotation.user] = difference.significant
    return list(items.values())


def _marks(marks: dict[int, list[Span]]) -> dict[Span, dict[int, bool]]:
    """Each marked place, and who marked words there."""
    found: dict[Span, dict[int, bool]] = {}
    for span in (span for own in marks.values() for span in own):
        if not touch([span], list(found)):
            found[span] = {user: touch([span], own) for user, own in marks.items()}
    return found


def all_items(annotations: Sequence[Annotation]) -> list[Item]:
    """The pairings, the differences, then the words that people selected themselves."""
    selected = {
        a.user: [span for d in a.judgments.differences if d.kind == SELECTED for span in d.spans]
        for a in annotations
        if a.judgments
    }
    words = [
        Item(DifferenceJudgment(SELECTED, [s], True), votes, (SELECTED, s)) for s, votes in _marks(selected).items()
    ]
    return [*pairing_items(annotations), *significance_items(annotations), *words]


def consensus(annotations: Sequence[Annotation], gold: Annotation | None = None) -> Consensus:
    """The adjudication if there is one, else the majority. A tied item is left out and counted."""
    judgments, tied_items = majority_judgments(annotations)
    if gold:
        return Consensus(
            gold.label, gold.label, gold.judgments or judgments, False, 0 if gold.judgments else tied_items, True
        )
    label = majority([a.label for a in annotations])
    tied = label is None and any(a.label is not None for a in annotations)
    return Consensus(label, majority([a.blind_label for a in annotations]), judgments, tied, tied_items)


def majority_judgments(
    annotations: Sequence[Annotation], decisions: Mapping[object, bool] | None = None
) -> tuple[Judgments | None, int]:
    """With the number of tied items. `decisions`, by Item.key, overrule the votes."""
    checked = [a.judgments for a in annotations if a.judgments]
    if all(judgments == checked[0] for judgments in checked[1:]):
        return checked[0] if checked else None, 0
    pairings, differences, ties = list[PairingJudgment](), list[DifferenceJudgment](), 0
    paired = set[Span]()
    for judgment, votes, key in all_items(annotations):
        if isinstance(judgment, DifferenceJudgment) and judgment.predicate in paired:
            continue
        if (answer := (decisions or {}).get(key, majority(votes.values()))) is None:
            ties += 1
        elif isinstance(judgment, DifferenceJudgment):
            differences += [replace(judgment, significant=answer)] * (answer or judgment.kind != SELECTED)
        else:
            pairings.append(replace(judgment, correct=answer))
            if answer:
                paired |= {Span(judgment.a.start, judgment.a.end, "a"), Span(judgment.b.start, judgment.b.end, "b")}
    flags = _marks({a.user: a.judgments.bad_tuples for a in annotations if a.judgments})
    bad = [span for span, votes in flags.items() if majority(votes.values())]
    return Judgments(pairings, differences, bad, bool(majority(j.other_reason for j in checked))), ties
