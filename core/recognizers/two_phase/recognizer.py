"""The default recognizer: the paper's two phases, on a tuned encoder."""

import math
from collections.abc import Sequence

from ...analysis import SIDES, Difference, Pairing, Side, Span
from ...pairs import Pair
from ...parsing.parse import Parse
from ...tuples.extraction import all_tuples
from ...tuples.paths import path_ngrams
from ...tuples.verbs import SPEECH
from ..base import Candidate, Evidence, Suspect, TupleRecognizer, pair_greedily
from ..reasons import difference_reason
from .differences import find_differences
from .encoder import Encoded, load_encoder
from .pairing import candidates
from .words import Match

ADAPTER = "two-phase.safetensors"
ENCODER = "encoder"  # the feature that holds the encoder's own logit for a difference
RELATIVE = "relative"  # the feature that holds the log of its hazard's share of the top difference's


def reading_order(pair: Pair) -> tuple[Side, Side]:
    """The same whichever sentence comes first, so that swapping them mirrors the analysis."""
    return SIDES if pair.sentence1 <= pair.sentence2 else ("b", "a")


def hazard_logit(hazard: float) -> float:
    """The logit of 1 - exp(-hazard), kept finite."""
    return math.log(math.expm1(min(max(hazard, 1e-5), 30)))


class TwoPhase(TupleRecognizer):
    def gather(self, pairs: Sequence[Pair]) -> list[Evidence]:
        encoder = load_encoder(self.folder / ADAPTER)
        waiting = [encoder.start(*sorted((pair.sentence1, pair.sentence2))) for pair in pairs]  # runs during parsing
        return [
            _evidence(pair, parses, result())
            for pair, parses, result in zip(pairs, self.parse(pairs), waiting, strict=True)
        ]

    def similarity(self, candidate: Candidate) -> float:
        return self.model.pairing.probability(candidate.features)

    def pair(self, evidence: Evidence) -> list[Pairing]:
        return pair_greedily(self.pairings_of(evidence.candidates), self.model.settings["threshold"])

    def find_differences(self, evidence: Evidence, pairings: list[Pairing]) -> list[Difference]:
        """The encoder's calibrated hazard for the pair is shared out by the hazards of each difference's words."""
        found = find_differences(evidence, pairings)
        total = math.log1p(math.exp(self.model.verdict.score(evidence.features))) if evidence.suspects else 0.0
        shares = [0.0 if difference.kind == "repeat" else hazard for difference, hazard in found]
        sentences = {str(side): parse.text for side, parse in evidence.parses.items()}
        for (difference, _), share in zip(found, shares, strict=True):
            difference.reason = difference_reason(difference, sentences)
            difference.features = _features(difference, total * share / sum(shares) if share else 0.0)
        return [difference for difference, _ in found]

    def significance(self, difference: Difference) -> float:
        return 0.0 if difference.kind == "repeat" else super().significance(difference)

    def judge(self, differences: list[Difference]) -> float:
        """A paraphrase survives every difference. If it does not, the largest ones, enough to sink it, are to blame,
        and those that the model of blame adds."""
        ranked = sorted(differences, key=lambda difference: -difference.significance)
        probability, remaining = math.prod(1 - d.significance for d in ranked), 1.0
        for difference in ranked:
            own = difference.significance
            difference.significant = (probability < 0.5 and own > 0) and (
                remaining >= 0.5 or own > 0.5 or self.model.blame.score(blame_features(difference, ranked[0])) >= 0
            )
            remaining *= 1 - own
        return float(probability)


def blame_features(difference: Difference, top: Difference) -> dict[str, float]:
    own, largest = (-math.log1p(-min(max(d.significance, 1e-9), 1 - 1e-9)) for d in (difference, top))
    return {name: value for name, value in difference.features.items() if name != ENCODER} | {
        RELATIVE: math.log(own / largest)
    }


def _features(difference: Difference, hazard: float) -> dict[str, float]:
    names = [
        f"kind {difference.kind}",
        f"{difference.kind} {difference.category}",
        f"{difference.kind} word {difference.predicate}",
    ]
    if difference.kind == "unpaired":
        names += path_ngrams(difference.path)[2:4]
    if difference.kind in ("unpaired", "detail") and difference.predicate in SPEECH | {"accord"}:
        names.append("attribution")
    return {ENCODER: round(hazard_logit(hazard), 4), **dict.fromkeys(names, 1.0)}


def _evidence(pair: Pair, parses: dict[Side, Parse], encoded: Encoded) -> Evidence:
    parses = {side: parses[side] for side in reading_order(pair)}
    tuples = {side: all_tuples(parse, side) for side, parse in parses.items()}
    options = candidates(parses, tuples, encoded)
    used = {id for option in options for id in (option.a, option.b)}
    words = [(side, word) for side, side_words in zip(parses, encoded.words, strict=True) for word in side_words]
    suspects = [
        Suspect(Span(word.start, word.end, side), hazard, word.match == Match.NEW)
        for (side, word), hazard in zip(words, encoded.hazards.tolist(), strict=True)
        if word.match != Match.SAME
    ]
    total = sum(suspect.hazard for suspect in suspects)
    moved = sum(suspect.hazard for suspect in suspects if not suspect.new) / total if total else 0.0
    features = {"pair": encoded.pair_logit, "words": hazard_logit(total), "share of moved words": moved}
    kept = [item for side in parses for item in tuples[side] if item.kind != "noun" or item.id in used]
    return Evidence(parses, kept, options, suspects, features)
