"""Parsing with Stanza, which has a constituency parser of its own."""

import os
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from ..problems import UserError
from .parse import Parse, Phrase, Token, Tree
from .universal import from_universal

PROCESSORS = "tokenize,mwt,pos,lemma,depparse,constituency"


@cache
def pipeline(folder: str | None) -> Any:
    try:
        import stanza
    except ImportError as error:
        raise UserError('Stanza is not installed. In the project\'s folder, run: pip install ".[stanza]"') from error
    options = {"dir": folder} if folder else {}
    try:
        return stanza.Pipeline("en", processors=PROCESSORS, download_method=None, logging_level="ERROR", **options)
    except FileNotFoundError as error:
        raise UserError(
            "Stanza's English models are missing. Run: python -c \"import stanza; stanza.download('en')\", "
            "or set STANZA_RESOURCES_DIR to a folder that holds them."
        ) from error


def parse(sentences: Sequence[str]) -> list[Parse]:
    nlp = pipeline(os.environ.get("STANZA_RESOURCES_DIR"))
    documents = nlp.bulk_process([re.sub(r"\s", " ", text) for text in sentences])
    return [from_document(text, document) for text, document in zip(sentences, documents, strict=True)]


def from_document(text: str, document: Any) -> Parse:
    """All the sentences that Stanza found in a text, under one root."""
    tokens: list[Token] = []
    trees: list[Phrase | int] = []
    for sentence in document.sentences:
        first = len(tokens)
        for token in sentence.tokens:
            start = token.start_char
            for word in token.words:
                # The words of a contraction have offsets of their own only when they spell it out.
                spelled = text.startswith(word.text, start)
                span = (start, start + len(word.text)) if spelled else (token.start_char, token.end_char)
                start = span[1] if spelled else start
                head = first + word.head - 1 if word.head else -1
                lemma = (word.lemma or word.text).lower()
                tokens.append(Token(len(tokens), word.text, *span, lemma, word.xpos or "XX", word.deprel, head))
        numbers = iter(range(first, len(tokens)))
        trees += [_phrase(child, numbers) for child in sentence.constituency.children]
    return Parse(text, from_universal(tokens), Tree.of(Phrase("ROOT", trees), tokens))


def _phrase(node: Any, numbers: Any) -> Phrase | int:
    if node.is_preterminal():
        return int(next(numbers))
    return Phrase(node.label, [_phrase(child, numbers) for child in node.children])
