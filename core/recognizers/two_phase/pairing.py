"""Phase 1 of the default recognizer: what speaks for pairing two tuples, from the encoder's vectors in context."""

from bisect import bisect_right
from os.path import commonprefix

import numpy as np

from ...analysis import Side, Tuple
from ...parsing.parse import Parse
from ..base import Candidate
from .encoder import Encoded
from .words import PAUSES, Match

NOUNS_PER_VERB = 2


def candidates(parses: dict[Side, Parse], tuples: dict[Side, list[Tuple]], encoded: Encoded) -> list[Candidate]:
    """`parses` and `encoded` are in the order in which the encoder read the sentences."""
    first, second = parses
    words, count = encoded.words, len(encoded.words[0])
    if not words[0] or not words[1]:
        return []
    by_layer = np.einsum("ild,jld->lij", encoded.meanings[:count], encoded.meanings[count:])  # BLAS would spin threads
    context = by_layer[1:].mean(0)
    row_best, column_best = context.max(1).tolist(), context.max(0).tolist()
    cosines, close = by_layer.tolist(), context.tolist()
    ends = [[word.end for word in side] for side in words]
    rows, columns = (
        [min(bisect_right(side_ends, token.start), len(side_ends) - 1) for token in parses[side].tokens]
        for side, side_ends in zip(parses, ends, strict=True)
    )
    same = [[i for i, w in enumerate(side) if w.match == Match.SAME and w.text not in PAUSES] for side in words]
    in_order = set(zip(*same, strict=True))

    def describe(one: Tuple, other: Tuple) -> Candidate:
        i, j = rows[one.token], columns[other.token]
        heads = [{arg.role: index[arg.head] for arg in t.arguments} for t, index in ((one, rows), (other, columns))]
        roles = {role: close[heads[0][role]][heads[1][role]] for role in heads[0] if role in heads[1]}
        in_any_role = [max(close[a][b] for b in heads[1].values()) for a in heads[0].values() if heads[1]]
        # A copula says little itself; its predicative stands in for it.
        said = [
            own.get("ARG2", at) if t.kind == "copula" else at
            for t, own, at in zip((one, other), heads, (i, j), strict=True)
        ]
        kinds = {one.kind, other.kind}
        neighbours = [(i + step, j + step) in in_order for step in (-2, -1, 1, 2)]
        features = {
            **{f"cosine {n}": layer[i][j] for n, layer in enumerate(cosines)},
            "behind the best": max(row_best[i], column_best[j]) - close[i][j],
            "behind the nearer best": min(row_best[i], column_best[j]) - close[i][j],
            "same lemma": float(one.lemma == other.lemma),
            "same stem": float(len(commonprefix([one.lemma, other.lemma])) >= 4),
            "in order": float((i, j) in in_order),
            "matched elsewhere": 0.0
            if (i, j) in in_order
            else float((words[0][i].match == Match.SAME) + (words[1][j].match == Match.SAME)),
            "neighbours": sum(neighbours) / 4,
            "shared roles": sum(value - 0.5 for value in roles.values()),
            "predicative": close[said[0]][said[1]] - close[i][j],
            "best argument": max(in_any_role, default=0.5),
            "worst argument": min(roles.values(), default=0.5),
            "distance": abs(i / count - j / len(words[1])),
            "both main": float(
                parses[first].tokens[one.token].head < 0 and parses[second].tokens[other.token].head < 0
            ),
            "noun": float("noun" in kinds),
            "one copula": float("copula" in kinds and len(kinds) == 2),
        }
        shown = {role: round(max(value, 0.0), 3) for role, value in ({"target": close[i][j]} | roles).items()}
        a, b = sorted((one.id, other.id))
        return Candidate(a, b, shown, {name: round(value, 3) for name, value in features.items() if value})

    def closeness(link: tuple[Tuple, Tuple]) -> float:
        return float(close[rows[link[0].token]][columns[link[1].token]])

    verbs = [[t for t in tuples[side] if t.kind != "noun"] for side in parses]
    nouns = [[t for t in tuples[side] if t.kind == "noun"] for side in parses]
    links = [(one, other) for one in verbs[0] for other in verbs[1]]
    options = [[(verb, noun) for noun in nouns[1]] for verb in verbs[0] if verb.kind == "verb"]
    options += [[(noun, verb) for noun in nouns[0]] for verb in verbs[1] if verb.kind == "verb"]
    links += [link for group in options for link in sorted(group, key=closeness)[-NOUNS_PER_VERB:]]
    return [describe(*link) for link in links]
