"""The papers' tables for any labelled pairs and any recognizers."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

from msgspec import Struct
from pandas import DataFrame

from ..problems import UserError
from ..recognizers.base import Recognizer, TupleRecognizer
from .scores import calibration_error, fisher, mcnemar, verdict_scores
from .tuple_level import IMPLIED, PAIR_KINDS, Leftover, pair_kind

MEASURES = ("accuracy", "recall", "precision", "f1")
HEADINGS = {"f1": "F1", "mcnemar_p": "McNemar p", "fisher_p": "Fisher p"}


class Outcome(Struct, gc=False):
    """What the tables need of one analysis."""

    paraphrase: bool
    probability: float
    kind: str
    leftovers: list[Leftover]


def outcome(label: bool, paraphrase: bool, probability: float, leftovers: list[Leftover]) -> Outcome:
    return Outcome(paraphrase, probability, pair_kind(label, [leftover.side for leftover in leftovers]), leftovers)


def unseen(hashes: Iterable[str], recognizers: dict[str, Recognizer]) -> list[bool]:
    """Which pairs none of the recognizers was trained on."""
    trained = {hash for recognizer in recognizers.values() for hash in recognizer.model.trained_on}
    found = [hash not in trained for hash in hashes]
    if not any(found):
        raise UserError(
            "There are no labelled pairs that the recognizers were not trained on, so no score would mean anything."
        )
    return found


@dataclass
class Results:
    labels: list[bool]
    outcomes: dict[str, list[Outcome]]  # by recognizer
    recognizers: dict[str, Recognizer]
    left_out: int
    seconds: dict[str, float]

    @property
    def divider(self) -> str | None:
        """Whose unpaired tuples divide the pairs, as in Table 3: the paper's own recognizer, if it is there."""
        explaining = [name for name, recognizer in self.recognizers.items() if isinstance(recognizer, TupleRecognizer)]
        return min(explaining, key=lambda name: not name.startswith("qiu"), default=None)

    @cached_property
    def _parts(self) -> dict[str, list[int]]:
        parts = {"overall": list(range(len(self.labels)))}
        for name, has in (("no unpaired tuple", False), ("unpaired tuples", True)) if self.divider else ():
            parts[name] = [i for i, o in enumerate(self.outcomes[self.divider or ""]) if bool(o.kind) == has]
        return parts

    def _scores(self, name: str, part: list[int]) -> dict[str, Any]:
        return verdict_scores([self.labels[i] for i in part], [self.outcomes[name][i].paraphrase for i in part])

    def _instances(self, name: str) -> list[tuple[bool, Leftover]]:
        """The tuples of the PS and NS pairs, each with the label that its pair implies."""
        return [
            (IMPLIED[o.kind], leftover) for o in self.outcomes[name] if o.kind in IMPLIED for leftover in o.leftovers
        ]

    def _classifier(self, name: str) -> dict[str, Any] | None:
        count = Counter((implied, leftover.significant) for implied, leftover in self._instances(name))
        if not (n := count.total()):
            return None
        right = count[True, True] + count[False, False]
        majority = max(count[label, True] + count[label, False] for label in (True, False))
        cells = {"caught": (True, True), "missed": (True, False), "passed": (False, False), "flagged": (False, True)}
        return {
            "n": n,
            **{cell: count[key] for cell, key in cells.items()},
            "accuracy": right / n,
            "majority": majority / n,
            "fisher_p": fisher(right, majority, n),
        }

    def _tests(self) -> list[dict[str, Any]]:
        right = {
            name: [o.paraphrase == label for o, label in zip(found, self.labels, strict=True)]
            for name, found in self.outcomes.items()
        }
        if "majority" not in right:
            commonest = 2 * sum(self.labels) >= len(self.labels)
            right["the commonest label"] = [label == commonest for label in self.labels]
        tests = []
        for (one, a), (other, b) in combinations(right.items(), 2):
            only = Counter(zip(a, b, strict=True))
            tests.append({
                "recognizer": one, "against": other,
                "only it right": only[True, False], "only the other right": only[False, True],
                "mcnemar_p": mcnemar(only[True, False], only[False, True]), "fisher_p": fisher(sum(a), sum(b), len(a)),
            })  # fmt: skip
        return tests

    def record(self) -> dict[str, Any]:
        parts = self._parts
        recognizers = {
            name: {
                "model": self.recognizers[name].model.version,
                **self._scores(name, parts["overall"]),
                "calibration_error": calibration_error(self.labels, [o.probability for o in found]),
                "parts": {part: self._scores(name, ids) for part, ids in parts.items() if part != "overall"},
                "pair_kinds": {kind: sum(o.kind == kind for o in found) for kind in PAIR_KINDS}
                if any(o.kind for o in found)
                else None,
                "significance_classifier": self._classifier(name),
            }
            for name, found in self.outcomes.items()
        }
        about = {"n": len(self.labels), "left_out_as_trained_on": self.left_out, "divided_by": self.divider}
        return about | {"recognizers": recognizers, "tests": self._tests(), "seconds": self.seconds}

    def tables(self) -> dict[str, DataFrame]:
        record = self.record()
        systems = record["recognizers"].items()

        def cell(scores: dict[str, Any], measure: str) -> str:
            interval = scores[f"{measure}_interval"]
            return (
                f"{100 * scores[measure]:.1f} ({100 * interval[0]:.1f}–{100 * interval[1]:.1f})"
                if interval
                else "undefined"
            )

        table3 = [
            {
                "pairs": part,
                "n": scores["n"],
                "recognizer": name,
                **{measure: cell(scores, measure) for measure in MEASURES},
            }
            for part in self._parts
            for name, found in systems
            if (scores := found["parts"].get(part, found))["n"]
        ]
        tests = [{k: f"{v:.2g}" if k.endswith("_p") else v for k, v in test.items()} for test in record["tests"]]
        tables = {
            "Verdicts (%, 95% interval)": table3,
            "Tests of accuracy": tests,
            "Significance classifier": [
                {"recognizer": n, **f["significance_classifier"]} for n, f in systems if f["significance_classifier"]
            ],
            "Kinds of pair": [
                {"recognizer": name, **found["pair_kinds"]} for name, found in systems if found["pair_kinds"]
            ],
            "Models": [
                {"recognizer": name, "model": f["model"], "calibration error": f["calibration_error"]}
                for name, f in systems
            ],
            "Seconds": [{"step": step, "seconds": round(seconds, 2)} for step, seconds in self.seconds.items()],
        }
        return {title: DataFrame(rows).rename(columns=HEADINGS) for title, rows in tables.items() if rows}

    def instance_scores(self, name: str) -> DataFrame:
        """The data of Figure 5."""
        rows = [("significant" if implied else "insignificant", t.significance) for implied, t in self._instances(name)]
        return DataFrame(rows, columns=["true class", "significance"])
