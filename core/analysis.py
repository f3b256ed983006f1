"""What every recognizer returns. Offsets count code points in the sentences as given."""

from itertools import groupby
from typing import Any, Literal

import msgspec
from msgspec import Struct

from .parsing.parse import Tree

Side = Literal["a", "b"]
SIDES: tuple[Side, Side] = ("a", "b")
OTHER: dict[Side, Side] = {"a": "b", "b": "a"}
Link = tuple[str, str]  # the ids of a tuple of each sentence


class Range(Struct, frozen=True, gc=False):
    start: int
    end: int

    def overlaps(self, other: "Range") -> bool:
        return self.start < other.end and other.start < self.end


class Span(Range, frozen=True, gc=False):
    side: Side


class Argument(Range, frozen=True, gc=False):
    role: str
    head: int  # the headword's token number


class Tuple(Struct, frozen=True, gc=False):
    id: str
    side: Side
    predicate: Range
    arguments: list[Argument]
    lemma: str
    token: int
    kind: Literal["verb", "copula", "noun"] = "verb"


class Pairing(Struct, gc=False):
    a: str
    b: str
    score: float
    roles: dict[str, float] = {}  # the similarity of the predicates ("target") and of each shared role


class Difference(Struct, gc=False):
    kind: str
    tuples: list[str]
    spans: list[Span]
    significance: float = 0.0
    significant: bool = False
    path: str = ""
    reason: str = ""
    category: str = ""  # which of the paper's six barriers it would be
    predicate: str = ""
    path_nodes: list[int] = []  # in the tree of the first span's sentence
    features: dict[str, float] = {}  # what the significance classifier saw


class Analysis(Struct, gc=False):
    id: str
    sentence1: str
    sentence2: str
    paraphrase: bool
    probability: float
    reason: str
    recognizer: str
    model: str
    parser: str
    tuples: list[Tuple] = []
    pairings: list[Pairing] = []
    differences: list[Difference] = []
    notice: str | None = None
    trees: dict[Side, Tree] = {}
    triples: dict[str, list[str]] = {}  # for `lintean`: the shared ones, and those of "a" and "b" alone

    def sentence(self, side: Side) -> str:
        return self.sentence1 if side == "a" else self.sentence2

    def text(self, span: Span) -> str:
        return self.sentence(span.side)[span.start : span.end]

    def blamed_runs(self, side: Side) -> list[tuple[str, bool]]:
        """A sentence in pieces, each with whether it is part of a significant difference."""
        spans = [span for d in self.differences if d.significant for span in d.spans if span.side == side]
        runs = groupby(enumerate(self.sentence(side)), key=lambda both: any(s.start <= both[0] < s.end for s in spans))
        return [("".join(character for _, character in run), blamed) for blamed, run in runs]

    def record(self) -> dict[str, Any]:
        """As `recognize --format jsonl` writes it: without what only the pages and the training need."""
        record: dict[str, Any] = msgspec.to_builtins(self)
        del record["trees"], record["triples"]
        for difference in record["differences"]:
            del difference["features"], difference["path_nodes"]
        for item in record["tuples"]:
            del item["token"]
            for argument in item["arguments"]:
                del argument["head"]
        return record
