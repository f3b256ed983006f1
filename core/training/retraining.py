"""A training run on a store's annotations: refit, compare with the active model, and keep the version."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Struct
from pandas import DataFrame
from sqlalchemy import select

from ..evaluation.scores import mcnemar
from ..pairs import Pair
from ..problems import UserError
from ..recognizers import EXPLAINING, with_model
from ..recognizers.base import Evidence, Recognizer, TupleRecognizer
from ..store import tables as t
from ..store.analyses import evidence_of
from ..store.datasets import Dataset
from ..store.models import SHIPPED, activate, add_version, stored_recognizer, versions
from ..store.study import Study, load_study
from ..store.users import Researcher
from .feedback import Lesson, lesson, refit

ENOUGH_TO_TELL = 50  # development pairs
MOST_COMPARED = 1_000
Labelled = tuple[Pair, Evidence, bool]


class Flip(Struct):
    id: str
    sentence1: str
    sentence2: str
    now: bool
    right: bool


class Run(Struct, kw_only=True):
    recognizer: str
    version: str
    compared_with: str
    datasets: list[str]
    learned_from: dict[str, int]
    held_back: int  # annotated development and test pairs
    judgments_matched: tuple[int, int]  # of the significance labels, by the active model and by this one
    development_pairs: int
    right: tuple[int, int]  # verdicts on those, likewise
    p: float
    flips: list[Flip]
    curve: list[tuple[int, float]]  # accuracy on them by the number of annotated pairs learned from
    outcome: Literal["activated", "worse", "undecided"]

    def summary(self) -> str:
        count, before, after = self.development_pairs, *self.right
        learned = ", ".join(f"{n:,} {name.removesuffix('s' * (n == 1))}" for name, n in self.learned_from.items())
        comparison = (
            f"On {count:,} development pairs it gets {after:,} right against {before:,} (McNemar p = {self.p:.2g})."
        )
        ending = {
            "activated": f"{comparison} It is now in use.",
            "worse": f"{comparison} That is significantly worse, so it was not activated.",
            "undecided": f"With {count} labelled development pairs, too few to tell if it is better, you decide.",
        }[self.outcome]
        then, now = self.judgments_matched
        matched = f"It agrees with {now:,} of those significance labels; the model before, with {then:,}."
        return f"Version {self.version} of {self.recognizer} learned from {learned}. {matched} {ending}"


def _lessons(study: Study, base: TupleRecognizer, protected: set[str]) -> list[Lesson]:
    ids = [id for id in study.consensus if protected.isdisjoint(study.pairs[id].sentence_hashes.split())]
    found = evidence_of(study.lead.store, base, sorted(ids, key=lambda id: study.pairs[id].rank))
    lessons = (
        lesson(base, *both, study.consensus[id].label, study.consensus[id].judgments) for id, both in found.items()
    )
    return [taught for taught in lessons if taught.links or taught.labelled]


def _development(study: Study, base: Recognizer, active: Recognizer) -> list[Labelled]:
    """Labelled by the annotators where they have decided, else by the corpus."""
    query = select(*t.pairs.c["id", "label", "hash"]).filter_by(dataset_id=study.dataset.id, split="development")
    trained, labels = set(active.model.trained_on), {}
    for id, label, hash in study.lead.store.rows(query.order_by(t.pairs.c.hash)):
        human = study.consensus[id].label if id in study.consensus else None
        if hash not in trained and (human, label) != (None, None):
            labels[id] = label if human is None else human
    ids = sorted(labels, key=lambda id: id not in study.consensus)[:MOST_COMPARED]
    return [(*both, labels[id]) for id, both in evidence_of(study.lead.store, base, ids).items()]


def retrain(lead: Researcher, datasets: Sequence[Dataset], name: str) -> Run:
    """Always from the shipped model, so that a label counts once however often this runs."""
    if name not in EXPLAINING:
        raise UserError(f"{name} has no pairings or differences to learn about. Choose from: {', '.join(EXPLAINING)}.")
    base = stored_recognizer(lead.store, name, parser=datasets[0].parser, version=SHIPPED)
    active = stored_recognizer(lead.store, name, parser=base.parser)
    assert isinstance(base, TupleRecognizer) and isinstance(active, TupleRecognizer)
    studies = [load_study(lead, dataset) for dataset in datasets]
    held = lead.store.rows(select(t.pairs.c.sentence_hashes).where(t.pairs.c.split != "training"))
    protected = {hash for row in held for hash in row.sentence_hashes.split()}
    lessons = [taught for study in studies for taught in _lessons(study, base, protected)]
    annotated = [study.pairs[id] for study in studies for id in study.consensus]
    held_back = sum(not protected.isdisjoint(row.sentence_hashes.split()) for row in annotated)
    if not lessons:
        raise UserError(
            f"There is nothing to learn from yet: {len(annotated)} pairs are annotated, and {held_back} of them are "
            "development "
            "or test pairs, which never train. Check the reasoning of some more pairs."
        )
    model, development = refit(base, lessons), [row for study in studies for row in _development(study, base, active)]

    def right(recognizer: Recognizer) -> list[bool]:
        return [recognizer.analyse(pair, evidence).paraphrase == label for pair, evidence, label in development]

    trained = with_model(model, base.parser)
    assert isinstance(trained, TupleRecognizer)
    before, after = right(active), right(trained)
    flips = [
        Flip(pair.id, pair.sentence1, pair.sentence2, label == now, now)
        for (pair, _, label), then, now in zip(development, before, after, strict=True)
        if then != now
    ]
    fixed = sum(flip.right for flip in flips)
    p = mcnemar(fixed, len(flips) - fixed)
    curve = {len(lessons): sum(after)}
    for size in {0, len(lessons) // 4, len(lessons) // 2} if development else ():
        curve[size] = sum(right(with_model(refit(base, lessons[:size]), base.parser) if size else base))
    matched = [
        sum(d.significant == answer for taught in lessons for d, answer in taught.judged_by(recognizer).labelled)
        for recognizer in (active, trained)
    ]
    worse = p < 0.05 and sum(after) < sum(before)
    run = Run(
        recognizer=name, version=model.version, compared_with=active.model.version, datasets=[d.name for d in datasets],
        learned_from={"pairs": len(lessons), "significance labels": sum(len(x.labelled) for x in lessons),
                      "pairing labels": sum(len(x.links) for x in lessons)},
        held_back=held_back, judgments_matched=(matched[0], matched[1]), development_pairs=len(development),
        right=(sum(before), sum(after)), p=p, flips=flips,
        curve=[(size, count / len(development)) for size, count in sorted(curve.items()) if development],
        outcome="worse" if worse else "activated" if len(development) >= ENOUGH_TO_TELL else "undecided",
    )  # fmt: skip
    add_version(lead, model, run)
    if run.outcome == "activated":
        activate(lead, name, model.version)
    return run


def runs(lead: Researcher, name: str) -> dict[str, Run | None]:
    """By version, the newest first. A version that came in a bundle has no record of its run."""
    return {row.version: msgspec.json.decode(row.report, type=Run | None) for row in versions(lead, name)}


def version_table(lead: Researcher, name: str) -> DataFrame:
    active, reports = stored_recognizer(lead.store, name).model, runs(lead, name)
    rows = [
        (row.version, row.version == active.version, f"{datetime.fromtimestamp(row.created):%Y-%m-%d %H:%M}",
         ", ".join(run.datasets) if (run := reports[row.version]) else "a bundle", run and run.learned_from["pairs"])
        for row in versions(lead, name)
    ]  # fmt: skip
    rows.append((SHIPPED, active.version == active.base, "", "corpora", None))
    return DataFrame(rows, columns=["version", "in use", "trained", "on", "annotated pairs"])
