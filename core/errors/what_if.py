"""A pair's analysis with some of the reasoning overruled."""

from collections.abc import Collection

from ..analysis import Analysis, Link
from ..pairs import Pair
from ..recognizers.base import Evidence, TupleRecognizer


def what_if(
    recognizer: TupleRecognizer,
    pair: Pair,
    evidence: Evidence,
    *,
    forced: Collection[Link] = (),
    broken: Collection[Link] = (),
    dropped: Collection[str] = (),
) -> Analysis:
    """A forced pairing displaces any that shares a tuple with it. `dropped` holds differences' reasons."""
    taken = {id for link in forced for id in link}
    kept = [(p.a, p.b) for p in recognizer.pair(evidence) if (p.a, p.b) not in broken and taken.isdisjoint((p.a, p.b))]
    return recognizer.analyse(
        pair, evidence, links=[*kept, *forced], significance=lambda d: False if d.reason in dropped else None
    )
