"""Refits a recognizer's last steps with people's judgments added to what it was first trained on."""

from collections.abc import Sequence
from dataclasses import replace as with_fields
from typing import NamedTuple

from msgspec.structs import replace
from pandas import DataFrame

from ..analysis import Link
from ..evaluation.tuple_level import automatic_label
from ..judgments import Judgments, corrected_links, judged_significance, overlay
from ..pairs import Pair, pair_hash
from ..recognizers.base import Evidence, TupleRecognizer
from ..recognizers.model import Instance, Model
from ..recognizers.qiu import Qiu
from ..recognizers.two_phase.recognizer import ENCODER
from .classifiers import fit_logistic, fit_svm
from .papers import THRESHOLDS
from .two_phase import fit_significance

HUMAN_WEIGHT = 10.0  # a person's label against one implied by a pair's label
LEAST_GAIN = 3  # pairings that another threshold must get right, net, to replace the tuned one


class Lesson(NamedTuple):
    """What one annotated pair teaches."""

    hash: str
    evidence: Evidence
    links: dict[Link, bool]
    significance: list[Instance]


def lesson(
    recognizer: TupleRecognizer, pair: Pair, evidence: Evidence, label: bool | None, judgments: Judgments | None
) -> Lesson:
    analysis, hash = recognizer.analyse(pair, evidence), pair_hash(pair.sentence1, pair.sentence2)
    if judgments is None:  # a verdict alone teaches as a corpus label does
        implied = None if label is None else automatic_label(label, analysis.differences)
        return Lesson(
            hash,
            evidence,
            {},
            [] if implied is None else [Instance(d.features, float(implied)) for d in analysis.differences],
        )
    laid = overlay(judgments, replace(analysis, tuples=evidence.tuples))
    if (links := corrected_links(laid, analysis)) != {(p.a, p.b) for p in analysis.pairings}:
        analysis = recognizer.analyse(pair, evidence, links=links)
        laid = overlay(judgments, replace(analysis, tuples=evidence.tuples))
    answers = [(d, judged_significance(laid, n, d)) for n, d in enumerate(analysis.differences) if d.kind != "repeat"]
    return Lesson(
        hash, evidence, laid.links, [Instance(d.features, float(a), HUMAN_WEIGHT) for d, a in answers if a is not None]
    )


def refit(recognizer: TupleRecognizer, lessons: Sequence[Lesson]) -> Model:
    """`recognizer` holds the model that was trained on corpora; what it learned from stays in the mix."""
    model = recognizer.model
    instances = [instance for lesson in lessons for instance in lesson.significance]
    if isinstance(recognizer, Qiu):
        costs = {name: model.settings[name] for name in ("cost", "significant_weight")}
        significance = fit_svm(model.significance_instances + instances, **costs)
        model = replace(model, settings=model.settings | {"threshold": _threshold(recognizer, lessons)})
    else:
        significance = fit_significance(model.significance_instances, instances)
        judged = [
            Instance(candidate.features, float(correct), HUMAN_WEIGHT / 2)
            for lesson in lessons
            for candidate in lesson.evidence.candidates
            if (correct := lesson.links.get((candidate.a, candidate.b))) is not None
        ]
        model = replace(model, pairing=fit_logistic(model.pairing_instances + judged)) if judged else model
    trained_on = sorted({*model.trained_on, *(lesson.hash for lesson in lessons)})
    return replace(
        model, significance=significance, trained_on=trained_on, pairing_instances=[], significance_instances=[]
    ).stamped()


def _threshold(recognizer: Qiu, lessons: Sequence[Lesson]) -> float:
    current = recognizer.model.settings["threshold"]

    def merit(threshold: float) -> tuple[int, float]:
        trial = with_fields(
            recognizer, model=replace(recognizer.model, settings=recognizer.model.settings | {"threshold": threshold})
        )
        right = 0
        for lesson in lessons:
            made = {(p.a, p.b) for p in trial.pair(lesson.evidence)} if lesson.links else set()
            right += sum((link in made) == correct for link, correct in lesson.links.items())
        return right - LEAST_GAIN * (threshold != current), -abs(threshold - current)

    return max([current, *THRESHOLDS], key=merit)


def heaviest_features(model: Model, count: int = 20) -> DataFrame:
    """Of the significance classifier. The encoder's own score, which is no word or path, is left out."""
    weights = [(name, weight) for name, weight in model.significance.weights.items() if name != ENCODER]
    heaviest = sorted(weights, key=lambda both: -abs(both[1]))[:count]
    return DataFrame(sorted(heaviest, key=lambda both: -both[1]), columns=["path, predicate or kind", "weight"])
