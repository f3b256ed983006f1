"""Table 2 of Qiu et al.: (H)uman judgments against the (C)orpus and the (S)ystem."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from pandas import DataFrame

from ..analysis import Analysis
from ..judgments import OF_A_WHOLE_TUPLE, judged_significance, overlay
from .consensus import Consensus

COLUMNS = ("paraphrase, right", "paraphrase, wrong", "non-paraphrase, right", "non-paraphrase, wrong")
NO_REFERENCE = "no label"
ROWS = (
    PAIRS := "sentence pairs",
    AGREE := "verdicts where H and C agree",
    LINKS := "tuple pairs (S)",
    CORRECT := "correct tuple pairs (H and S)",
    MISSED := "missed tuple pairs (H)",
    *(f"significant unpaired tuples ({who})" for who in ("H", "S", "H and S")),
    OTHER_REASON := "non-paraphrases for other reasons",
    *(f"other significant differences ({who})" for who in ("H", "S", "H and S")),
    UNJUDGED := "tuple pairs not judged (S)",
    TIED := "tied verdicts (H)",
    TIED_ITEMS := "tied pairings and differences (H)",
)


@dataclass
class Table2:
    reference: str  # whose verdicts head the columns: "corpus", or "human" for a dataset without labels
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    pairs: dict[tuple[str, str], list[int]] = field(default_factory=lambda: defaultdict(list))  # behind each cell
    checked_rejections: int = 0
    true_causes: int = 0

    @property
    def columns(self) -> list[str]:
        return [*COLUMNS, *[NO_REFERENCE] * bool(self.counts[PAIRS, NO_REFERENCE])]

    def total(self, row: str) -> int:
        return sum(self.counts[row, column] for column in self.columns)

    def behind(self, row: str, column: str) -> list[int]:
        return sorted(
            id for name in (self.columns if column == "total" else [column]) for id in self.pairs.get((row, name), ())
        )

    def frame(self) -> DataFrame:
        rows = [row for row in ROWS if row != AGREE or self.reference == "corpus"]
        cells = [[row, *(self.counts[row, column] for column in self.columns), self.total(row)] for row in rows]
        return DataFrame(cells, columns=["count", *self.columns, "total"])

    def ratios(self) -> dict[str, tuple[int, int]]:
        correct = self.total(CORRECT)
        return {
            "pairing precision": (correct, self.total(LINKS) - self.total(UNJUDGED)),
            "pairing recall": (correct, correct + self.total(MISSED)),
            "rejections with a true cause": (self.true_causes, self.checked_rejections),
        }


def table2(rows: Iterable[tuple[int, bool | None, Consensus, Analysis]]) -> Table2:
    """From each pair's id, corpus label, human answer and analysis."""
    rows = list(rows)
    table = Table2("corpus" if any(label is not None for _, label, _, _ in rows) else "human")
    for id, label, human, analysis in rows:
        reference = label if table.reference == "corpus" else human.blind_label
        column = (
            NO_REFERENCE if reference is None else COLUMNS[2 * (not reference) + (analysis.paraphrase != reference)]
        )
        counts = _counts(human, analysis) | {AGREE: label is not None and human.blind_label == label}
        for row, count in counts.items():
            if count:
                table.counts[row, column] += count
                table.pairs[row, column].append(id)
        if column == "non-paraphrase, right" and human.judgments and analysis.differences:
            table.checked_rejections += 1
            table.true_causes += any(
                count for row, count in counts.items() if row.startswith(("sig", "other")) and "H and S" in row
            )
    return table


def _counts(human: Consensus, analysis: Analysis) -> dict[str, int]:
    links = [(pairing.a, pairing.b) for pairing in analysis.pairings]
    counts = defaultdict(
        int, {PAIRS: 1, LINKS: len(links), UNJUDGED: len(links), TIED: human.tied, TIED_ITEMS: human.tied_items}
    )
    laid = human.judgments and overlay(human.judgments, analysis)
    for place, difference in enumerate(analysis.differences):
        if difference.significant:
            row = (
                "significant unpaired tuples"
                if difference.kind in OF_A_WHOLE_TUPLE
                else "other significant differences"
            )
            counts[f"{row} (S)"] += 1
            counts[f"{row} (H and S)"] += bool(laid and judged_significance(laid, place, difference))
    if human.judgments and laid:
        counts[CORRECT] = sum(laid.links.get(link, False) for link in links)
        counts[UNJUDGED] = sum(link not in laid.links for link in links)
        counts[MISSED] = sum(laid.links.values()) - counts[CORRECT] + laid.lost_links
        counts[OTHER_REASON] = human.judgments.other_reason
        for judged in human.judgments.differences:
            counts["significant unpaired tuples (H)" if judged.predicate else "other significant differences (H)"] += (
                judged.significant
            )
    return counts
