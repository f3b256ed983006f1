"""The recognizer of Qiu, Kan and Chua (2006), with nothing added."""

from collections.abc import Mapping, Sequence
from os.path import commonprefix

from ..analysis import SIDES, Difference, Pairing, Side, Span, Tuple
from ..pairs import Pair
from ..parsing.parse import Parse, Token
from ..tuples.extraction import all_tuples
from ..tuples.paths import path_ngrams
from .base import Candidate, Evidence, TupleRecognizer, locate, pair_greedily, paired_ids
from .reasons import difference_reason
from .thesauri import WordSimilarity, lin_similarity, vector_similarity, wordnet_similarity

TARGET_WEIGHT = 1.7
THESAURI = {"qiu2006": lin_similarity, "qiu2006-vectors": vector_similarity, "qiu2006-wordnet": wordnet_similarity}


def tuple_similarity(roles: Mapping[str, float], target_weight: float = TARGET_WEIGHT) -> float:
    arguments = [similarity for role, similarity in roles.items() if role != "target"]
    return (target_weight * roles["target"] + sum(arguments)) / (target_weight + len(arguments))


def _same_root(one: str, other: str) -> bool:
    """A verb and the noun made from it: attack and attack, add and addition, decide and decision."""
    shared = len(commonprefix([one, other]))
    return shared >= max(3, min(len(one), len(other)) - 2 * (shared > 3))


def _complements(parse: Parse, item: Tuple) -> list[Token]:
    """The heads of the phrases that follow a predicate."""
    following = [
        t for t in parse.children(parse.tokens[item.token]) if t.i > item.token and t.is_word and t.dep != "cc"
    ]
    inner = [t for word in following for t in parse.children(word, "npadvmod", "pobj")]
    return [t for t in following + inner if t.dep != "prep"]


def _role_similarities(a: Tuple, b: Tuple, parses: dict[Side, Parse], similar: WordSimilarity) -> dict[str, float]:
    """Headword against headword: the targets, then each numbered role that both tuples have."""
    tokens = {side: parse.tokens for side, parse in parses.items()}
    heads = [{arg.role: tokens[t.side][arg.head] for arg in t.arguments if "-" not in arg.role} for t in (a, b)]
    roles = {"target": similar(tokens["a"][a.token], tokens["b"][b.token])}
    roles |= {role: similar(heads[0][role], heads[1][role]) for role in heads[0] if role in heads[1]}
    verb, other = (a, b) if a.kind == "verb" else (b, a)
    if other.kind == "noun":  # only nouns with the verb's root are candidates
        roles["target"] = 1.0
    elif other.kind == "copula":  # the predicative stands in for the target: "rose 50 cents", "was up 50 cents"
        said, predicative = (_complements(parses[t.side], t) for t in (verb, other))
        said.append(tokens[verb.side][verb.token])
        roles.pop("ARG2", None)
        roles["target"] = max((similar(one, word) for one in said for word in predicative), default=0.0)
    return roles


class Qiu(TupleRecognizer):
    hidden_unless_paired = ("noun", "copula")

    def gather(self, pairs: Sequence[Pair]) -> list[Evidence]:
        return [self._evidence(parses) for parses in self.parse(pairs)]

    def _evidence(self, parses: dict[Side, Parse]) -> Evidence:
        first, second = (all_tuples(parses[side], side) for side in SIDES)
        candidates = [
            Candidate(a.id, b.id, _role_similarities(a, b, parses, THESAURI[self.name]))
            for a in first
            for b in second
            if "verb" in (a.kind, b.kind) and ("noun" not in (a.kind, b.kind) or _same_root(a.lemma, b.lemma))
        ]
        used = {id for candidate in candidates for id in (candidate.a, candidate.b)}
        return Evidence(parses, [t for t in first + second if t.kind != "noun" or t.id in used], candidates)

    def similarity(self, candidate: Candidate) -> float:
        return tuple_similarity(candidate.roles, self.model.settings["target_weight"])

    def pair(self, evidence: Evidence) -> list[Pairing]:
        threshold, options = self.model.settings["threshold"], self.pairings_of(evidence.candidates)
        verbal = [p for p in options if evidence.by_id[p.a].kind == evidence.by_id[p.b].kind]
        pairings = pair_greedily(verbal, threshold)
        return pairings + pair_greedily(options, threshold, taken=paired_ids(pairings))  # copulas and noun phrases

    def find_differences(self, evidence: Evidence, pairings: list[Pairing]) -> list[Difference]:
        paired, differences = paired_ids(pairings), []
        for item in evidence.tuples:
            if item.kind == "verb" and item.id not in paired:
                token = evidence.parses[item.side].tokens[item.token]
                difference = Difference("unpaired", [item.id], _own_words(item, evidence, paired))
                locate(difference, token, evidence, paired)
                difference.features = dict.fromkeys([*path_ngrams(difference.path), f"predicate {token.lemma}"], 1.0)
                difference.reason = difference_reason(difference, {s: p.text for s, p in evidence.parses.items()})
                differences.append(difference)
        return differences

    def judge(self, differences: list[Difference]) -> float:
        for difference in differences:
            difference.significant = difference.significance > 0.5
        # The paper gives no probability; this one follows the SVM's margin and agrees with the verdict.
        return 1 - max([1 - self.model.settings["all_paired"], *(d.significance for d in differences)])


def _own_words(item: Tuple, evidence: Evidence, paired: set[str]) -> list[Span]:
    """The predicate and its arguments, less those that hold a paired tuple."""
    shared = [t.predicate for t in evidence.tuples if t.side == item.side and t.id in paired]
    own = [item.predicate, *(arg for arg in item.arguments if not any(map(arg.overlaps, shared)))]
    text, spans = evidence.parses[item.side].text, list[Span]()
    for part in sorted(own, key=lambda part: part.start):
        start = spans.pop().start if spans and not text[spans[-1].end : part.start].strip() else part.start
        spans.append(Span(start, part.end, item.side))
    return spans
