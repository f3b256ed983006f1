"""Three ways to say how similar two words are, from 0 to 1."""

import mmap
import re
from collections.abc import Callable
from functools import cache, lru_cache
from threading import Lock
from typing import Any

from ..nltk_data import corpus_folder, wordnet
from ..parsing import spacy_parser
from ..parsing.parse import Token

WordSimilarity = Callable[[Token, Token], float]
LIN_ENTRY = re.compile(rb'\n\("?([^\n]+?)"? \(desc ')
LIN_NEIGHBOUR = re.compile(r'^"?(.+?)"?\t([\d.e-]+)$', re.MULTILINE)
SENSES = 3  # a word's rarer senses make nearly everything similar
_wordnet_lock = Lock()


def word_class(token: Token) -> str:
    """WordNet's letter for the part of speech, with anything unusual counted as a noun."""
    return {"VB": "v", "JJ": "a", "RB": "r"}.get(token.tag[:2], "n")


@cache
def _lin_file(letter: str) -> tuple[mmap.mmap, dict[str, int]]:
    """The file and where each entry starts. NLTK's own reader takes a minute and gigabytes to load it whole."""
    with (corpus_folder("lin_thesaurus") / f"sim{letter}.lsp").open("rb") as file:
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    starts = {entry[1].decode("latin-1"): entry.end() for entry in LIN_ENTRY.finditer(content)}
    starts[content[1 : content.find(b" (desc ")].decode("latin-1").strip('"')] = 0
    return content, starts


@lru_cache(maxsize=8192)
def _lin_neighbours(word: str, letter: str) -> dict[str, float]:
    """Scaled so that the nearest scores 1: Lin's scores, about 0.2 for synonyms, are too far from identity's 1."""
    content, starts = _lin_file(letter)
    if word not in starts:
        return {}
    entry = content[starts[word] : content.find(b"\n))", starts[word])].decode("latin-1")
    scores = {neighbour: float(score) for neighbour, score in LIN_NEIGHBOUR.findall(entry)}
    nearest = max(scores.values(), default=1.0)
    return {neighbour: score / nearest for neighbour, score in scores.items()}


def lin_similarity(one: Token, other: Token) -> float:
    if one.lemma == other.lemma:
        return 1.0
    if word_class(one) != word_class(other) or "NNP" in (one.tag[:3], other.tag[:3]):
        return 0.0  # to the thesaurus, all surnames are alike
    letter = {"v": "V", "n": "N"}.get(word_class(one), "A")
    a, b = one.lemma, other.lemma
    return max(_lin_neighbours(a, letter).get(b, 0.0), _lin_neighbours(b, letter).get(a, 0.0))


@lru_cache(maxsize=16384)
def _vector(word: str) -> Any:
    vectors = spacy_parser.pipeline().vocab.vectors
    row = vectors.key2row.get(vectors.strings[word])
    return None if row is None else vectors.data[row] / (vectors.data[row] @ vectors.data[row]) ** 0.5


def vector_similarity(one: Token, other: Token) -> float:
    if one.lemma == other.lemma:
        return 1.0
    a, b = _vector(one.lemma), _vector(other.lemma)
    return 0.0 if a is None or b is None else min(max(float(a @ b), 0.0), 1.0)


@lru_cache(maxsize=16384)
def _hypernyms(word: str, letter: str) -> dict[Any, int]:
    """How many links lie between a word and each concept at or above its common senses."""
    links: dict[Any, int] = {}
    with _wordnet_lock:  # NLTK's reader shares its open files
        for sense in wordnet().synsets(word, letter)[:SENSES]:
            for concept, distance in sense.hypernym_distances():
                links[concept] = min(distance, links.get(concept, distance))
    return links


def wordnet_similarity(one: Token, other: Token) -> float:
    """The path measure: 1 / (1 + links between the closest senses)."""
    if one.lemma == other.lemma:
        return 1.0
    a, b = _hypernyms(one.lemma, word_class(one)), _hypernyms(other.lemma, word_class(other))
    return max((1 / (1 + a[concept] + b[concept]) for concept in a.keys() & b.keys()), default=0.0)
