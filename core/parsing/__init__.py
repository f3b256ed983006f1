"""spaCy and Stanza, both giving one Parse."""

from collections.abc import Sequence
from threading import Lock
from time import perf_counter

from ..problems import UserError
from . import spacy_parser, stanza_parser
from .parse import Parse

PARSERS = {"spacy": spacy_parser.parse, "stanza": stanza_parser.parse}
_lock = Lock()  # pages run in threads
seconds_parsing = dict.fromkeys(PARSERS, 0.0)  # so far in this process, loading included


def parse_all(sentences: Sequence[str], parser: str = "spacy") -> list[Parse]:
    if parser not in PARSERS:
        raise UserError(f"There is no parser {parser!r}. Choose from: {', '.join(PARSERS)}.")
    distinct = list(dict.fromkeys(sentences))
    with _lock:
        started = perf_counter()
        parses = dict(zip(distinct, PARSERS[parser](distinct), strict=True))
        seconds_parsing[parser] += perf_counter() - started
    return [parses[sentence] for sentence in sentences]
