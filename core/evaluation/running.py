"""Runs recognizers over labelled pairs and collects their results."""

from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from time import perf_counter

from ..analysis import Analysis
from ..pairs import Pair, pair_hash
from ..parsing import seconds_parsing
from ..problems import UserError
from ..recognizers.base import Recognizer
from .results import Results, outcome, unseen
from .tuple_level import leftovers


def evaluate(
    pairs: Sequence[Pair],
    recognizers: dict[str, Recognizer],
    analyse: Callable[[Recognizer, list[Pair]], Iterable[Analysis]] = Recognizer.recognize,
) -> Results:
    """Pairs that any of the recognizers was trained on are left out for all of them."""
    if any(pair.label is None for pair in pairs):
        raise UserError("Every pair needs a label to be evaluated.")
    kept = list(compress(pairs, unseen((pair_hash(p.sentence1, p.sentence2) for p in pairs), recognizers)))
    outcomes, seconds = {}, {}
    for name, recognizer in recognizers.items():
        started, parsing = perf_counter(), sum(seconds_parsing.values())
        outcomes[name] = [
            outcome(bool(pair.label), found.paraphrase, found.probability, leftovers(found.differences))
            for pair, found in zip(kept, analyse(recognizer, kept), strict=True)
        ]
        seconds[f"{name}, in all"] = perf_counter() - started
        if parsing := sum(seconds_parsing.values()) - parsing:
            seconds[f"{name}, parsing with {recognizer.parser}"] = parsing
    return Results([bool(pair.label) for pair in kept], outcomes, recognizers, len(pairs) - len(kept), seconds)
