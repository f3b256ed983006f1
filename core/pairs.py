"""Sentence pairs, their limits, and the groups that keep training and test data apart."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from .problems import UserError

MAX_SENTENCE_LENGTH = 2_000  # characters; the longest in the MSR corpus has about 220
NOT_A_WORD = re.compile(r"[\W_]+")
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Pair:
    sentence1: str
    sentence2: str
    id: str = ""
    label: bool | None = None
    extra: dict[str, str] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        for name, text in (("sentence1", self.sentence1), ("sentence2", self.sentence2)):
            if not text.strip():
                raise UserError(f"{name} is empty. A pair needs two sentences.")
            if len(text) > MAX_SENTENCE_LENGTH:
                raise UserError(f"{name} has {len(text):,} characters; the limit is {MAX_SENTENCE_LENGTH:,}.")
            if UNSTORABLE.search(text):
                raise UserError(f"{name} holds bytes that are not text. Save it as UTF-8.")


def short_hash(text: str) -> str:
    return hashlib.blake2s(text.encode(), digest_size=6).hexdigest()


@lru_cache(maxsize=16)
def sentence_hash(sentence: str) -> str:
    """The same whatever the case, spacing and punctuation, since copies of a corpus differ in those."""
    return short_hash(NOT_A_WORD.sub("", sentence.casefold()) or sentence)


def pair_hash(sentence1: str, sentence2: str) -> str:
    return short_hash("".join(sorted((sentence_hash(sentence1), sentence_hash(sentence2)))))


def groups(pairs: Sequence[Pair]) -> list[str]:
    """For each pair, a hash that it shares with every pair joined to it by a common sentence."""
    return roots([(sentence_hash(pair.sentence1), sentence_hash(pair.sentence2)) for pair in pairs])


def roots(hashes: Sequence[Sequence[str]]) -> list[str]:
    """For each two hashes, the lowest that any chain of such twos joins them to."""
    parent: dict[str, str] = {}

    def root(key: str) -> str:
        while (above := parent.setdefault(key, key)) != key:
            parent[key] = key = parent[above]
        return key

    for first, second in hashes:
        low, high = sorted((root(first), root(second)))
        parent[high] = low
    return [root(first) for first, _ in hashes]


def lottery(group: str, purpose: str) -> float:
    """A fixed number in [0, 1) for a group; different purposes draw independently."""
    return int(short_hash(f"{purpose}:{group}"), 16) / 16**12
