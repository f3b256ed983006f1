"""What all recognizers share, and the three steps of the two-phase ones: pair, find differences, judge.

Gathering evidence (parsing, encoding) is slow and can be cached. Everything after it is quick and pure, so new
weights, or a person's answer in place of a step's, cost almost nothing.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from msgspec import Struct

from ..analysis import SIDES, Analysis, Difference, Link, Pairing, Side, Span, Tuple
from ..pairs import Pair
from ..parsing import parse_all
from ..parsing.language import language_notice
from ..parsing.parse import Parse, Token
from ..tuples.barriers import barrier_category, conflicts
from ..tuples.paths import tree_path
from .model import SHIPPED, Model
from .reasons import verdict_reason

CHUNK = 128


class Candidate(Struct, array_like=True, gc=False):
    """Two tuples that might be paired."""

    a: str
    b: str
    roles: dict[str, float]
    features: dict[str, float] = {}


class Suspect(Struct, array_like=True, gc=False):
    """A word that differs between the sentences, as the encoder scored it."""

    span: Span
    hazard: float
    new: bool  # or else the other sentence has it elsewhere


class Evidence(Struct, dict=True):
    parses: dict[Side, Parse]  # in the order in which the recognizer reads them
    tuples: list[Tuple] = []
    candidates: list[Candidate] = []
    suspects: list[Suspect] = []
    features: dict[str, float] = {}

    @cached_property
    def by_id(self) -> dict[str, Tuple]:
        return {item.id: item for item in self.tuples}


@dataclass(frozen=True)
class Recognizer(ABC):
    model: Model
    parser: str = "spacy"
    folder: Path = SHIPPED

    @property
    def name(self) -> str:
        return self.model.recognizer

    @abstractmethod
    def gather(self, pairs: Sequence[Pair]) -> list[Evidence]: ...

    @abstractmethod
    def analyse(self, pair: Pair, evidence: Evidence) -> Analysis: ...

    def recognize(self, pairs: Iterable[Pair]) -> Iterator[Analysis]:
        for pair, evidence in self.gather_all(pairs):
            yield self.analyse(pair, evidence)

    def gather_all(self, pairs: Iterable[Pair]) -> Iterator[tuple[Pair, Evidence]]:
        remaining = iter(pairs)
        while chunk := list(islice(remaining, CHUNK)):
            yield from zip(chunk, self.gather(chunk), strict=True)

    def parse(self, pairs: Sequence[Pair]) -> list[dict[Side, Parse]]:
        parses = parse_all([text for pair in pairs for text in (pair.sentence1, pair.sentence2)], self.parser)
        return [{"a": a, "b": b} for a, b in zip(parses[::2], parses[1::2], strict=True)]

    def _analysis(self, pair: Pair, paraphrase: bool, probability: float, reason: str) -> Analysis:
        return Analysis(
            pair.id, pair.sentence1, pair.sentence2, paraphrase, probability, reason,
            self.name, self.model.version, self.parser, notice=language_notice(pair),
        )  # fmt: skip


class TupleRecognizer(Recognizer):
    hidden_unless_paired: Collection[str] = ("noun",)

    @abstractmethod
    def similarity(self, candidate: Candidate) -> float: ...

    @abstractmethod
    def pair(self, evidence: Evidence) -> list[Pairing]: ...

    @abstractmethod
    def find_differences(self, evidence: Evidence, pairings: list[Pairing]) -> list[Difference]: ...

    @abstractmethod
    def judge(self, differences: list[Difference]) -> float:
        """Mark which differences are significant, and return the probability of a paraphrase."""

    def analyse(
        self,
        pair: Pair,
        evidence: Evidence,
        *,
        links: Collection[Link] | None = None,
        significance: Callable[[Difference], bool | None] = lambda _: None,
    ) -> Analysis:
        """`links` replaces the pairing step; `significance` overrules the classifier wherever it has an answer."""
        pairings = self.pair(evidence) if links is None else self.given(evidence, links)
        differences = self.find_differences(evidence, pairings)
        probability = self.weigh(differences, significance)
        analysis = self._analysis(pair, not any(d.significant for d in differences), probability, "")
        paired = paired_ids(pairings)
        shown = (t for t in evidence.tuples if t.kind not in self.hidden_unless_paired or t.id in paired)
        analysis.tuples = sorted(shown, key=lambda item: (item.side, item.token))
        analysis.pairings = sorted(pairings, key=lambda pairing: evidence.by_id[pairing.a].token)
        analysis.differences = sorted(differences, key=lambda difference: -difference.significance)
        analysis.trees = {side: evidence.parses[side].tree for side in SIDES}
        analysis.reason = verdict_reason(analysis)
        return analysis

    def weigh(self, differences: list[Difference], overrule: Callable[[Difference], bool | None]) -> float:
        """Phase 2: score the differences, then judge them."""
        for difference in differences:
            answer = overrule(difference)
            difference.significance = self.significance(difference) if answer is None else float(answer)
        return self.judge(differences)

    def significance(self, difference: Difference) -> float:
        return self.model.significance.probability(difference.features)

    def pairings_of(self, candidates: Iterable[Candidate]) -> list[Pairing]:
        return [Pairing(c.a, c.b, self.similarity(c), c.roles) for c in candidates]

    def given(self, evidence: Evidence, links: Collection[Link]) -> list[Pairing]:
        scored = {(p.a, p.b): p for p in self.pairings_of(evidence.candidates)}
        return [scored.get(link) or Pairing(*link, 0.0) for link in sorted(links)]


def paired_ids(pairings: Iterable[Pairing]) -> set[str]:
    return {id for pairing in pairings for id in (pairing.a, pairing.b)}


def pair_greedily(options: Iterable[Pairing], threshold: float, taken: Iterable[str] = ()) -> list[Pairing]:
    """The most similar two tuples first, one to one, until the best left is under the threshold."""
    pairings, used = [], set(taken)
    for option in sorted(options, key=lambda option: -option.score):
        if option.score >= threshold and option.a not in used and option.b not in used:
            pairings.append(option)
            used |= {option.a, option.b}
    return pairings


def locate(difference: Difference, token: Token, evidence: Evidence, paired: Collection[str]) -> Difference:
    """Fill in where a difference sits: its word, its path to the nearest paired predicate, its barrier category."""
    side = difference.spans[0].side
    parse = evidence.parses[side]
    targets = [item.token for item in evidence.tuples if item.side == side and item.id in paired]
    steps, difference.path_nodes = tree_path(parse.tree, token.i, targets)
    difference.path, difference.predicate = " ".join(steps), token.lemma
    conflicting = any(span.side != side for span in difference.spans) or difference.kind in ("negation", "modality")
    if difference.kind == "unpaired":
        rivals = (t for t in evidence.tuples if t.side != side and t.kind == "verb" and t.id not in paired)
        conflicting = any(conflicts(evidence.by_id[difference.tuples[0]], rival, evidence.parses) for rival in rivals)
    difference.category = "conflicting fact" if conflicting else barrier_category(parse, token)
    return difference
