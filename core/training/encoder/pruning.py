"""Variants of real pairs with a phrase or two cut out. They have no labels; a larger encoder gives them those."""

import random
from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc

from .edits import Example

OPTIONAL = frozenset("prep advcl relcl acl appos conj npadvmod advmod amod parataxis agent".split())


def _optional_phrases(doc: Doc) -> list[range]:
    phrases = []
    for token in doc:
        if token.dep_ in OPTIONAL:
            start, end = token.left_edge.i, token.right_edge.i + 1
            while start and (doc[start - 1].dep_ == "cc" or doc[start - 1].text == ","):
                start -= 1
            end += end < len(doc) and doc[end].text == "," and (not start or doc[start].text == ",")
            phrases.append(range(start, end))
    return phrases


def _pruned(doc: Doc, other: Doc, rng: random.Random) -> str:
    """Cutting what only this sentence says moves the pair towards a paraphrase; cutting anything else, away."""
    phrases, shared = _optional_phrases(doc), {token.lower for token in other}
    if not phrases:
        return doc.text
    own = [sum(doc[i].lower not in shared for i in phrase) / len(phrase) for phrase in phrases]
    weights = [len(phrase) ** 0.5 * (0.3 + share**2) for phrase, share in zip(phrases, own, strict=True)]
    cut = {i for phrase in rng.choices(phrases, weights, k=rng.choice([1, 1, 2])) for i in phrase}
    text = " ".join("".join(" " if token.i in cut else token.text_with_ws for token in doc).split())
    return text[0].upper() + text[1:] if text.count(" ") > 3 else doc.text


def variants(nlp: Any, corpus: Sequence[Example], count: int, seed: int) -> list[Example]:
    rng = random.Random(seed)
    docs = list(zip(nlp.pipe(e.sentence1 for e in corpus), nlp.pipe(e.sentence2 for e in corpus), strict=True))
    made = []
    for n in range(count):
        one, other = rng.sample(docs[n % len(docs)], 2)
        made.append(
            Example(_pruned(one, other, rng), _pruned(other, one, rng) if rng.random() < 0.4 else other.text, 0.5)
        )
    return made
