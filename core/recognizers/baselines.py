"""Recognizers that score a whole pair's similarity and explain nothing."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise

from ..analysis import Analysis
from ..pairs import Pair
from ..parsing.parse import Parse, Token
from .base import Evidence, Recognizer
from .thesauri import vector_similarity, word_class, wordnet_similarity

OPEN_CLASS = ("NN", "VB", "JJ", "RB", "CD")
Triple = tuple[str, Token, Token]


def dice(one: Collection[object], other: Collection[object]) -> float:
    """What two sets share, over their mean size. Two empty sets are the same."""
    return 2 * len(set(one) & set(other)) / (len(set(one)) + len(set(other))) if one or other else 1.0


def content_words(parse: Parse) -> list[Token]:
    return [t for t in parse.tokens if t.tag.startswith(OPEN_CLASS) and t.dep not in ("aux", "auxpass")]


class Majority(Recognizer):
    def gather(self, pairs: Sequence[Pair]) -> list[Evidence]:
        return [Evidence({}) for _ in pairs]

    def analyse(self, pair: Pair, evidence: Evidence) -> Analysis:
        probability = self.model.verdict.probability({})
        return self._analysis(
            pair, probability >= 0.5, probability, "This is the commonest label in the training data."
        )


class Similarity(Recognizer):
    @abstractmethod
    def features(self, a: Parse, b: Parse) -> dict[str, float]: ...

    def gather(self, pairs: Sequence[Pair]) -> list[Evidence]:
        return [Evidence(parses, features=self.features(parses["a"], parses["b"])) for parses in self.parse(pairs)]

    def analyse(self, pair: Pair, evidence: Evidence) -> Analysis:
        probability = self.model.verdict.probability(evidence.features)
        reason = f"The sentences overlap {'enough' if probability >= 0.5 else 'too little'}."
        if "threshold" in self.model.settings:
            score, needed = evidence.features["score"], self.model.settings["threshold"]
            reason += f" Their similarity is {score:.2f}; it takes {needed:.2f}."
        return self._analysis(pair, probability >= 0.5, probability, reason)

    def idf(self, token: Token) -> float:
        return self.model.idf.get(token.lemma) or self.model.settings["unseen_idf"]


def triples(parse: Parse) -> dict[str, Triple]:
    found = [(t.dep, parse.tokens[t.head], t) for t in parse.tokens if t.head >= 0 and t.is_word]
    return {f"{dep}({head.lemma}, {modifier.lemma})": (dep, head, modifier) for dep, head, modifier in found}


class Lintean(Similarity):
    """Lintean, Rus and Graesser: the overlap of (relation, head, modifier) triples."""

    def features(self, a: Parse, b: Parse) -> dict[str, float]:
        first, second = triples(a), triples(b)
        if not first and not second:  # single words have no triples
            return {"score": dice([t.lemma for t in a.tokens if t.is_word], [t.lemma for t in b.tokens if t.is_word])}
        return {"score": 2 * len(self.shared(first, second)) / (len(first) + len(second))}

    def shared(self, first: dict[str, Triple], second: dict[str, Triple]) -> dict[str, str]:
        return {name: name for name in first if name in second}

    def analyse(self, pair: Pair, evidence: Evidence) -> Analysis:
        analysis = super().analyse(pair, evidence)
        first, second = triples(evidence.parses["a"]), triples(evidence.parses["b"])
        shared = self.shared(first, second)
        analysis.triples = {
            "shared": [one if one == other else f"{one} ≈ {other}" for one, other in shared.items()],
            "a": [name for name in first if name not in shared],
            "b": [name for name in second if name not in shared.values()],
        }
        return analysis


class LinteanSimilar(Lintean):
    """The extension that the paper proposes: triples also match when their words are similar."""

    def shared(self, first: dict[str, Triple], second: dict[str, Triple]) -> dict[str, str]:
        matched, least = super().shared(first, second), self.model.settings["word_similarity"]
        for name, (dep, *words) in first.items():
            for other, (other_dep, *other_words) in second.items():
                free = name not in matched and dep == other_dep and other not in matched.values()
                if free and min(map(vector_similarity, words, other_words)) >= least:
                    matched[name] = other
        return matched


class CorleyMihalcea(Similarity):
    """Each word's best match of its class in the other sentence, weighted by idf, averaged over both directions."""

    def features(self, a: Parse, b: Parse) -> dict[str, float]:
        first, second = content_words(a), content_words(b)
        return {"score": (self._directed(first, second) + self._directed(second, first)) / 2}

    def _directed(self, words: list[Token], others: list[Token]) -> float:
        def similarity(word: Token, other: Token) -> float:
            if word_class(word) != word_class(other):
                return 0.0
            in_wordnet = word_class(word) in "nv" and word.tag != "CD"
            return wordnet_similarity(word, other) if in_wordnet else float(word.lemma == other.lemma)

        matched = sum(self.idf(w) * max((similarity(w, other) for other in others), default=0.0) for w in words)
        return matched / sum(map(self.idf, words)) if words else float(not others)


class SimFinder(Similarity):
    """A re-creation, since the program is not available: learned weights on overlaps of the kinds it describes."""

    def features(self, a: Parse, b: Parse) -> dict[str, float]:
        views: dict[str, Callable[[Parse], Collection[object]]] = {
            "words": lambda p: [t.lower for t in p.tokens if t.is_word],
            "lemmas": lambda p: [t.lemma for t in content_words(p)],
            "names": lambda p: [t.lower for t in p.tokens if t.tag.startswith("NNP")],
            "numbers": lambda p: [t.lower for t in p.tokens if t.tag == "CD"],
            "verbs": lambda p: [t.lemma for t in content_words(p) if t.is_verb],
            "noun heads": lambda p: [t.lemma for t in p.tokens if t.dep in ("nsubj", "nsubjpass", "dobj", "pobj")],
            "word pairs": lambda p: list(pairwise(t.lemma for t in content_words(p))),
            "triples": triples,
        }
        first, second = content_words(a), content_words(b)
        synonyms = [
            sum(any(wordnet_similarity(w, o) == 1 for o in others) * self.idf(w) for w in words)
            / (sum(map(self.idf, words)) or 1)
            for words, others in ((first, second), (second, first))
        ]
        overlaps = {name: dice(view(a), view(b)) for name, view in views.items()}
        return overlaps | {"synonyms, lower": min(synonyms), "synonyms, higher": max(synonyms)}
