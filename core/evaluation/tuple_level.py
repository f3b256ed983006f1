"""The paper's way of labelling unpaired tuples from the labels of their pairs."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from ..analysis import Difference
from ..judgments import OF_A_WHOLE_TUPLE

PAIR_KINDS = ("PS", "NS", "PM", "NM")
IMPLIED = {"PS": False, "NS": True}  # whether the unpaired tuples of such a pair are significant


class Leftover(Struct, array_like=True, gc=False):
    """What the papers' tables need of an unpaired tuple."""

    side: str
    significant: bool
    significance: float


def unpaired_tuples(differences: Iterable[Difference]) -> list[Difference]:
    return [difference for difference in differences if difference.kind in OF_A_WHOLE_TUPLE]


def leftovers(differences: Iterable[Difference]) -> list[Leftover]:
    return [Leftover(d.spans[0].side, d.significant, d.significance) for d in unpaired_tuples(differences)]


def pair_kind(paraphrase: bool, sides: Sequence[str]) -> str:
    """PS: a paraphrase with unpaired tuples in a single sentence. NS: a non-paraphrase with a single one."""
    if not sides:
        return ""
    if paraphrase:
        return "PS" if len(set(sides)) == 1 else "PM"
    return "NS" if len(sides) == 1 else "NM"


def automatic_label(paraphrase: bool, unpaired: Sequence[Difference]) -> bool | None:
    return IMPLIED.get(pair_kind(paraphrase, [difference.spans[0].side for difference in unpaired]))
