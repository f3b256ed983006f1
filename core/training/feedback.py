"""Refits a recognizer's last steps with people's judgments added to what it was first trained on."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace as with_fields
from typing import NamedTuple

from msgspec.structs import replace
from pandas import DataFrame

from ..analysis import Difference, Link
from ..evaluation.tuple_level import automatic_label
from ..judgments import Judgments, corrected_links, judged_significance, overlay
from ..pairs import Pair, pair_hash
from ..recognizers.base import Evidence, TupleRecognizer
from ..recognizers.model import Instance, Linear, Model
from ..recognizers.qiu import Qiu
from ..recognizers.two_phase.recognizer import ENCODER, RELATIVE, blame_features
from .classifiers import fit_logistic, fit_svm
from .papers import THRESHOLDS

HUMAN_WEIGHT = 10.0  # a person's label against one implied by a pair's label
SHIPPED_BLAME_WEIGHT = 4.0
OWN, OWN_SCALE = "judged predicate ", 2.0
LEAST_GAIN = 3  # pairings that another threshold must get right, net, to replace the tuned one


class Lesson(NamedTuple):
    """What one annotated pair teaches."""

    hash: str
    evidence: Evidence
    links: dict[Link, bool]
    differences: list[Difference]
    answers: list[bool | None]  # whether each is significant
    checked: bool  # or else the answers only follow from the verdict

    @property
    def weight(self) -> float:
        return HUMAN_WEIGHT if self.checked else 1.0

    @property
    def labelled(self) -> list[tuple[Difference, bool]]:
        both = zip(self.differences, self.answers, strict=True)
        return [(d, answer) for d, answer in both if answer is not None and d.kind != "repeat"]

    def judged_by(self, recognizer: TupleRecognizer) -> "Lesson":
        recognizer.weigh(differences := [replace(difference) for difference in self.differences], lambda _: None)
        return self._replace(differences=differences)


def lesson(
    recognizer: TupleRecognizer, pair: Pair, evidence: Evidence, label: bool | None, judgments: Judgments | None
) -> Lesson:
    analysis, hash = recognizer.analyse(pair, evidence), pair_hash(pair.sentence1, pair.sentence2)
    if judgments is None:  # a verdict alone teaches as a corpus label does
        implied = None if label is None else automatic_label(label, analysis.differences)
        return Lesson(hash, evidence, {}, analysis.differences, [implied] * len(analysis.differences), False)
    laid = overlay(judgments, replace(analysis, tuples=evidence.tuples))
    if (links := corrected_links(laid, analysis)) != {(p.a, p.b) for p in analysis.pairings}:
        analysis = recognizer.analyse(pair, evidence, links=links)
        laid = overlay(judgments, replace(analysis, tuples=evidence.tuples))
    answers = [judged_significance(laid, n, difference) for n, difference in enumerate(analysis.differences)]
    return Lesson(hash, evidence, laid.links, analysis.differences, answers, True)


def refit(recognizer: TupleRecognizer, lessons: Sequence[Lesson]) -> Model:
    """`recognizer` holds the model that was trained on corpora; what it learned from stays in the mix."""
    model = recognizer.model
    if isinstance(recognizer, Qiu):
        settings = model.settings | {"threshold": _threshold(recognizer, lessons)}
        model = replace(model, settings=settings, significance=_svm(model, lessons))
    else:
        model = replace(model, pairing=_pairing(model, lessons), significance=_noisy_or(model, lessons))
        model = replace(model, blame=_blame(with_fields(recognizer, model=model), lessons))
    trained_on = sorted({*model.trained_on, *(lesson.hash for lesson in lessons)})
    return replace(model, trained_on=trained_on, pairing_instances=[], significance_instances=[]).stamped()


def _pairing(model: Model, lessons: Sequence[Lesson]) -> Linear:
    judged = [
        Instance(candidate.features, float(correct), HUMAN_WEIGHT / 2)
        for lesson in lessons
        for candidate in lesson.evidence.candidates
        if (correct := lesson.links.get((candidate.a, candidate.b))) is not None
    ]
    return fit_logistic(model.pairing_instances + judged) if judged else model.pairing


def _noisy_or(model: Model, lessons: Sequence[Lesson]) -> Linear:
    """A pair's causes share one rejection, by an expectation step. Counted once each, they would teach the model to
    reject too much. The model's own instances, labelled with the encoder's probabilities, hold it steady."""
    instances = list(model.significance_instances)
    for lesson in lessons:
        explained = 1 - math.prod(1 - max(d.significance, 1e-9) for d, answer in lesson.labelled if answer)
        for difference, answer in lesson.labelled:
            share = min(max(difference.significance, 1e-9) / explained, 1.0) if answer else 0.0
            instances.append(Instance(difference.features, share, lesson.weight))
    return fit_logistic(instances, cost=1.0)


def _blame(recognizer: TupleRecognizer, lessons: Sequence[Lesson]) -> Linear:
    """Which differences people mark in the pairs that they reject. A few labels leave the shipped rule as it is."""
    model, marked = recognizer.model, list[Instance]()
    for lesson in (lesson.judged_by(recognizer) for lesson in lessons if lesson.checked and any(lesson.answers)):
        top = max(lesson.differences, key=lambda difference: difference.significance)
        marked += [Instance(blame_features(difference, top), float(answer)) for difference, answer in lesson.labelled]
    points = [{RELATIVE: -n / 2} for n in range(10)]
    shipped = [Instance(point, model.blame.probability(point), SHIPPED_BLAME_WEIGHT) for point in points]
    return fit_logistic(shipped + marked, cost=0.2) if marked else model.blame


def _svm(model: Model, lessons: Sequence[Lesson]) -> Linear:
    """People's labels get a second copy of the predicate feature, which the automatic ones cannot contradict
    (Daumé 2007). Without it, a lesson about one verb is learned by its paths, and spreads to other verbs."""
    instances = [
        Instance(d.features | {OWN + d.predicate: OWN_SCALE * lesson.checked}, float(answer), lesson.weight)
        for lesson in lessons
        for d, answer in lesson.labelled
    ]
    costs = {name: model.settings[name] for name in ("cost", "significant_weight")}
    fitted, weights = fit_svm(model.significance_instances + instances, **costs), defaultdict[str, float](float)
    for name, weight in fitted.weights.items():
        weights[name.replace(OWN, "predicate ")] += weight * (OWN_SCALE if name.startswith(OWN) else 1)
    return Linear(dict(weights), fitted.bias)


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
