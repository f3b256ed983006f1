"""The paper's way of labelling unpaired tuples from the labels of their pairs."""

from collections.abc import Sequence

from ..analysis import Analysis, Difference
from ..judgments import OF_A_WHOLE_TUPLE

PAIR_KINDS = ("PS", "NS", "PM", "NM")


def unpaired_tuples(analysis: Analysis) -> list[Difference]:
    return [difference for difference in analysis.differences if difference.kind in OF_A_WHOLE_TUPLE]


def pair_kind(paraphrase: bool, unpaired: Sequence[Difference]) -> str | None:
    """PS: a paraphrase with unpaired tuples in a single sentence. NS: a non-paraphrase with a single one."""
    if not unpaired:
        return None
    if paraphrase:
        return "PS" if len({difference.spans[0].side for difference in unpaired}) == 1 else "PM"
    return "NS" if len(unpaired) == 1 else "NM"


def automatic_label(paraphrase: bool, unpaired: Sequence[Difference]) -> bool | None:
    """Whether these unpaired tuples are significant, if the pair's label implies it."""
    return {"PS": False, "NS": True}.get(pair_kind(paraphrase, unpaired) or "")
