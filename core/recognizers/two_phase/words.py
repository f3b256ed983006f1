"""The words of two sentences, which of them differ, and how the encoder reads them.

Nothing here depends on a parser, or on how a corpus spaced its punctuation.
"""

import re
import unicodedata
from difflib import SequenceMatcher
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

PIECE = re.compile(
    r"""n['’]t\b | ['’](?:s|re|ve|ll|d|m)\b | \w+?(?=n['’]t\b)
      | (?:(?<![\w-])[-−](?=\d))?\d+(?:[.,:/]\d+)*\w* | (?:[^\W\d]\.){2,} | [\w\u0300-\u036f]+ | \S""",
    re.VERBOSE | re.IGNORECASE,
)
UNSPOKEN = frozenset("\"'`“”‘’«»-–—_*…[]{}/\\|\ufeff\u200b")
PAUSES = frozenset(",.;:!()")
CLINGS_LEFT = re.compile(r"[,.;:!?%)']|n't")


class Match(IntEnum):
    SAME = 0  # in both sentences, in the same order; also punctuation
    MOVED = 1
    NEW = 2
    REPEATED = 3  # the other sentence has it, but fewer times


class Word(NamedTuple):
    text: str
    start: int
    end: int
    match: Match

    @property
    def form(self) -> str:
        return comparable(self.text)


class Reading(NamedTuple):
    """One entry a subword. `word` indexes both sentences' words in a row; it is -1 for separators."""

    ids: NDArray[np.int64]
    match: NDArray[np.int64]
    word: NDArray[np.int64]


def comparable(text: str) -> str:
    return text.casefold() if text[0].isdigit() else text.casefold().replace(".", "")


def compare_words(sentence1: str, sentence2: str) -> tuple[list[Word], list[Word]]:
    pieces = [
        [
            Word(unicodedata.normalize("NFC", m[0]).replace("’", "'"), *m.span(), Match.SAME)
            for m in PIECE.finditer(sentence)
            if m[0] not in UNSPOKEN
        ]
        for sentence in (sentence1, sentence2)
    ]
    spoken = [[i for i, word in enumerate(side) if word.text not in PAUSES] for side in pieces]
    forms = [[side[i].form for i in indices] for side, indices in zip(pieces, spoken, strict=True)]
    left = [set(range(len(side))) for side in forms]
    for a, b, size in SequenceMatcher(None, forms[0], forms[1], autojunk=False).get_matching_blocks():
        left[0] -= set(range(a, a + size))
        left[1] -= set(range(b, b + size))
    for side, other in ((0, 1), (1, 0)):
        spare, anywhere = {forms[other][i] for i in left[other]}, set(forms[other])
        for i in left[side]:
            form = forms[side][i]
            match = Match.MOVED if form in spare else Match.REPEATED if form in anywhere else Match.NEW
            pieces[side][spoken[side][i]] = pieces[side][spoken[side][i]]._replace(match=match)
    return pieces[0], pieces[1]


def read_words(tokenizer: Tokenizer, first: list[Word], second: list[Word]) -> Reading:
    texts, owners = ["", ""], list[list[int]](([], []))
    for side, words in enumerate((first, second)):
        for i, word in enumerate(words, start=side * len(first)):
            clings = CLINGS_LEFT.match(word.text) or texts[side][-1:] in ("", "(", "$")
            piece = word.text if clings else " " + word.text
            texts[side] += piece
            owners[side] += [i] * len(piece)
    encoding = tokenizer.encode(texts[0], texts[1])
    owner = np.array(
        [
            -1 if side is None else owners[side][end - 1]
            for side, (_, end) in zip(encoding.sequence_ids, encoding.offsets, strict=True)
        ]
    )
    matches = np.array([word.match for word in first + second] + [Match.SAME])
    return Reading(np.array(encoding.ids), matches[owner], owner)
