"""What an annotator says about a pair's reasoning, and how that lies over any analysis of the pair.

Judgments point at characters, not at tuple numbers, so they outlive a change of parser or model.
"""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from .analysis import Analysis, Difference, Link, Range, Side, Span, Tuple

OF_A_WHOLE_TUPLE = ("unpaired", "repeat")
SELECTED = "selected"  # the kind of words that the annotator picked because the system had nothing there


class PairingJudgment(Struct, frozen=True, gc=False):
    a: Range
    b: Range
    correct: bool
    added: bool = False


class DifferenceJudgment(Struct, frozen=True, gc=False):
    kind: str
    spans: list[Span]
    significant: bool
    predicate: Span | None = None  # of the tuple, if the difference is a whole one


class Judgments(Struct, frozen=True, gc=False):
    pairings: list[PairingJudgment] = []
    differences: list[DifferenceJudgment] = []
    bad_tuples: list[Span] = []
    other_reason: bool = False


class Overlay(NamedTuple):
    """Judgments in the terms of one analysis. What nobody judged is absent, neither right nor wrong."""

    links: dict[Link, bool]  # the system's and the added ones
    tuples: dict[str, bool]  # whether each tuple that the annotator left unpaired is significant
    others: dict[int, bool]  # the same for other differences, by their place in the analysis
    lost_links: int  # correct pairings of predicates for which this analysis has no tuple
    lost_causes: int  # significant words for which it has no tuple or difference


def predicate_span(item: Tuple) -> Span:
    return Span(item.predicate.start, item.predicate.end, item.side)


def touch(these: Iterable[Span], those: list[Span]) -> bool:
    return any(one.side == other.side and one.overlaps(other) for one in these for other in those)


def overlay(judgments: Judgments, analysis: Analysis) -> Overlay:
    def tuple_at(side: Side, place: Range) -> str | None:
        for item in analysis.tuples:
            if item.side == side and item.predicate.start < place.end and place.start < item.predicate.end:
                return item.id
        return None

    links, tuples, others = dict[Link, bool](), dict[str, bool](), dict[int, bool]()
    lost_links = lost_causes = 0
    for pairing in judgments.pairings:
        a, b = tuple_at("a", pairing.a), tuple_at("b", pairing.b)
        if a and b:
            links[a, b] = pairing.correct
        else:
            lost_links += pairing.correct
    for judged in judgments.differences:
        if judged.predicate:
            if found := tuple_at(judged.predicate.side, judged.predicate):
                tuples[found] = judged.significant
        else:
            same = [
                n for n, d in enumerate(analysis.differences) if d.kind == judged.kind and touch(d.spans, judged.spans)
            ]
            exact = [n for n in same if analysis.differences[n].spans == judged.spans]
            others |= dict.fromkeys(exact or same, judged.significant)
        lost_causes += judged.significant and not (found if judged.predicate else same)
    return Overlay(links, tuples, others, lost_links, lost_causes)


def judged_significance(laid: Overlay, place: int, difference: Difference) -> bool | None:
    return laid.tuples.get(difference.tuples[0]) if difference.kind in OF_A_WHOLE_TUPLE else laid.others.get(place)


def corrected_links(laid: Overlay, analysis: Analysis) -> set[Link]:
    """The system's pairings as the annotator would have them."""
    links = {link for link, correct in laid.links.items() if correct}
    placed = {id for link in links for id in link} | laid.tuples.keys()
    unjudged = ((p.a, p.b) for p in analysis.pairings if (p.a, p.b) not in laid.links)
    return links | {link for link in unjudged if not placed.intersection(link)}
