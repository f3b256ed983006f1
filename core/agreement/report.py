"""Everything that the Agreement page, the command and the exports say about a study."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from pandas import DataFrame

from ..formats.writing import frame_records
from ..problems import UserError
from ..recognizers.base import Recognizer
from ..store.analyses import analyses_of
from ..store.models import dataset_recognizer
from ..store.study import Study
from .coefficients import MISSING, RESAMPLES, SEED, Statistic, coefficients, cohen_kappa, proportion
from .consensus import Annotation, Consensus, Item, majority, pairing_items, significance_items
from .table2 import Table2, table2

TITLES = {
    "raw_agreement": "raw agreement", "fleiss_kappa": "Fleiss' kappa", "krippendorff_alpha": "Krippendorff's alpha",
    "gwet_ac1": "Gwet's AC1",
}  # fmt: skip
Votes = Iterable[tuple[int, dict[int, bool]]]  # for each item, its pair and each annotator's answer


@dataclass
class Section:
    """Agreement between annotators on one kind of item."""

    overall: dict[str, Statistic]
    pairwise: dict[tuple[str, str], Statistic]

    def record(self) -> dict[str, Any]:
        return {**self.overall, "cohen_kappa": [{"annotators": list(two), **s} for two, s in self.pairwise.items()]}


@dataclass
class Report:
    """The parts that only some views show are worked out when they are first asked for."""

    about: dict[str, Any]
    table2: Table2
    study: Study
    blind: dict[int, dict[int, bool]]  # the verdicts, by pair and annotator
    system: dict[int, bool]  # on the pairs that may score it

    @cached_property
    def verdicts(self) -> Section:
        return _section(self.study, self.blind.items())

    @cached_property
    def sections(self) -> dict[tuple[str, str], Section]:
        """By item and by how it was answered."""
        return {("verdict", "blind"): self.verdicts} | {
            (name, how): _section(self.study, _item_votes(self.study, items, how == "prefilled"))
            for name, items in (("pairing", pairing_items), ("significance", significance_items))
            for how in ("prefilled", "unaided")
        }

    @cached_property
    def comparisons(self) -> dict[tuple[str, str, str], Statistic]:
        """By who, against whom, and measure."""
        return _comparisons(self.study, self.blind, self.system)

    def record(self) -> dict[str, Any]:
        items: dict[str, Any] = {"verdict": self.verdicts.record()}
        for item in ("pairing", "significance"):
            items[item] = {how: self.sections[item, how].record() for how in ("prefilled", "unaided")}
        ratios = {
            name.replace(" ", "_"): {"value": hits / n if n else None, "hits": hits, "n": n}
            for name, (hits, n) in self.table2.ratios().items()
        }
        table = {"reference": self.table2.reference, "rows": frame_records(self.table2.frame()), **ratios}
        comparisons = [
            {"who": who, "against": against, "measure": measure, **s}
            for (who, against, measure), s in self.comparisons.items()
        ]
        return {**self.about, **items, "table2": table, "comparisons": comparisons}

    def tables(self) -> dict[str, DataFrame]:
        def frame(names: Sequence[str], rows: Iterable[tuple[Sequence[str], Statistic]]) -> DataFrame:
            fields = ("value", "low", "high", "n", "reason")
            made = DataFrame([[*keys, *(dict(s)[f] for f in fields)] for keys, s in rows], columns=[*names, *fields])
            return made.astype(dict.fromkeys(fields[:3], float))

        ratios = [(name, hits / n if n else np.nan, hits, n) for name, (hits, n) in self.table2.ratios().items()]
        sections = {f"{item}, {how}": section for (item, how), section in self.sections.items()}
        about = [
            (name.replace("_", " "), ", ".join(map(str, v)) if isinstance(v, list) else str(v))
            for name, v in self.about.items()
        ]
        return {
            "Table 2": self.table2.frame(),
            "Pairing and causes": DataFrame(ratios, columns=["measure", "value", "hits", "n"]),
            "Between annotators": frame(
                ("items", "measure"), (((n, TITLES[m]), s) for n, x in sections.items() for m, s in x.overall.items())
            ),
            "Cohen's kappa": frame(
                ("items", "annotator", "other"),
                (((n, *two), s) for n, x in sections.items() for two, s in x.pairwise.items()),
            ),
            "Against corpus and system": frame(("who", "against", "measure"), self.comparisons.items()),
            "What was counted": DataFrame(about, columns=["item", "value"]),
        }


def _section(study: Study, votes: Votes) -> Section:
    items, people = list(votes), study.annotators
    ratings = np.array([[answers.get(user, MISSING) for user in people] for _, answers in items], dtype=int).reshape(
        len(items), len(people)
    )
    clusters = np.array([pair for pair, _ in items], dtype=int)
    pairwise = {
        (study.names[people[i]], study.names[people[j]]): cohen_kappa(ratings[:, i], ratings[:, j], clusters)
        for i, j in combinations(range(len(people)), 2)
    }
    return Section(coefficients(ratings, clusters), pairwise)


def _item_votes(study: Study, items: Callable[[Sequence[Annotation]], list[Item]], prefilled: bool) -> Votes:
    for pair in study.pairs:
        if group := [a for a in study.annotations.get(pair, ()) if a.judgments and a.prefilled == prefilled]:
            yield from ((pair, item.votes) for item in items(group))


def _comparisons(
    study: Study, blind: dict[int, dict[int, bool]], system: dict[int, bool]
) -> dict[tuple[str, str, str], Statistic]:
    corpus = {id: row.label for id, row in study.pairs.items() if row.label is not None and id in study.consensus}
    people = {
        study.names[user]: {id: votes[user] for id, votes in blind.items() if user in votes}
        for user in study.annotators
    }
    agreed = {
        id: c.label if c.adjudicated else majority(blind.get(id, {}).values()) for id, c in study.consensus.items()
    }
    everyone = [*people.items(), ("the consensus", {id: label for id, label in agreed.items() if label is not None})]
    found = {}
    for who, labels in [*everyone, ("the system", system)]:
        for against, reference in (("corpus", corpus), ("system", system)):
            if (ids := [id for id in labels if id in reference]) and labels is not reference:
                one, other = (np.array([source[id] for id in ids], dtype=int) for source in (labels, reference))
                found[who, against, "raw agreement"] = proportion((one == other).tolist(), ids)
                found[who, against, "Cohen's kappa"] = cohen_kappa(one, other, np.array(ids))
    held_out = [
        (id, vote == rest, system[id] == rest)
        for id, votes in blind.items()
        for user, vote in votes.items()
        if id in system and (rest := majority([v for other, v in votes.items() if other != user])) is not None
    ]
    ids = [row[0] for row in held_out]
    found["one annotator (the ceiling)", "the other annotators", "raw agreement"] = proportion(
        [row[1] for row in held_out], ids
    )
    found["the system", "the other annotators", "raw agreement"] = proportion([row[2] for row in held_out], ids)
    return found


def _answers(study: Study, annotator: str | None) -> dict[int, Consensus]:
    if annotator is None:
        return study.consensus
    if annotator not in (names := [study.names[user] for user in study.annotators]):
        raise UserError(
            f"{annotator!r} has no annotations that count in this dataset. These do: {', '.join(names) or 'nobody'}."
        )
    own = (a for group in study.annotations.values() for a in group if study.names[a.user] == annotator)
    return {a.pair: Consensus(a.label, a.blind_label, a.judgments) for a in own}


def agreement_report(study: Study, recognizer: Recognizer | None = None, *, annotator: str | None = None) -> Report:
    """Table 2 is for one annotator, or else for the consensus. The recognizer is by default the dataset's."""
    recognizer = recognizer or dataset_recognizer(study.lead.store, study.dataset)
    answers, analyses = _answers(study, annotator), analyses_of(study.lead.store, recognizer, list(study.consensus))
    groups = {id: study.annotations[id] for id in study.pairs if id in study.annotations}
    blind = {
        id: {a.user: a.blind_label for a in group if a.blind and a.blind_label is not None}
        for id, group in groups.items()
    }
    trained = set(recognizer.model.trained_on)
    system = {
        id: analyses[id].paraphrase
        for id in study.consensus
        if id in study.representative and study.pairs[id].hash not in trained
    }
    every = [a for group in groups.values() for a in group]
    about = {
        "dataset": study.dataset.name, "recognizer": recognizer.name, "model": recognizer.model.version,
        "table_2_of": annotator or "the consensus", "annotators": [study.names[user] for user in study.annotators],
        "annotated_pairs": len(study.consensus), "annotations": len(every), "adjudicated": len(study.gold),
        "unsure": sum(a.blind_label is None for a in every), "not_blind": sum(not a.blind for a in every),
        "annotations_left_out": len(study.left_out), "pairs_that_score_the_system": len(system),
        "left_out_as_not_random": len(study.consensus) - len(study.representative),
        "left_out_as_trained_on": len(study.representative) - len(system), "resamples": RESAMPLES, "seed": SEED,
    }  # fmt: skip
    table = table2((id, study.pairs[id].label, human, analyses[id]) for id, human in answers.items())
    return Report(about, table, study, blind, system)
