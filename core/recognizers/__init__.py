"""Pairs in, one Analysis out, whichever recognizer made it."""

from pathlib import Path

from ..analysis import Analysis
from ..pairs import Pair
from ..problems import UserError
from .base import Recognizer
from .baselines import CorleyMihalcea, Lintean, LinteanSimilar, Majority, SimFinder
from .model import SHIPPED, Model, load_model
from .qiu import THESAURI, Qiu
from .two_phase.recognizer import TwoPhase

DEFAULT = "two-phase"
RECOGNIZERS: dict[str, type[Recognizer]] = {
    DEFAULT: TwoPhase,
    **dict.fromkeys(THESAURI, Qiu),
    "lintean": Lintean,
    "lintean-similar": LinteanSimilar,
    "simfinder": SimFinder,
    "corley-mihalcea": CorleyMihalcea,
    "majority": Majority,
}
EXPLAINING = (DEFAULT, *THESAURI)


def check_name(name: str) -> str:
    if name not in RECOGNIZERS:
        raise UserError(f"There is no recognizer {name!r}. Choose from: {', '.join(RECOGNIZERS)}.")
    return name


def check_current(recognizer: Recognizer) -> Recognizer:
    """A retrained version only fits the shipped weights that it started from."""
    if recognizer.model.base != load_model(recognizer.name, recognizer.folder).base:
        raise UserError(
            f"Version {recognizer.model.version} of {recognizer.name} comes from another release's weights. Its "
            "analyses are kept, but it can make no new ones. Retrain to carry its labels over."
        )
    return recognizer


def with_model(model: Model, parser: str = "spacy", folder: Path = SHIPPED) -> Recognizer:
    return RECOGNIZERS[model.recognizer](model, parser, folder)


def load_recognizer(name: str = DEFAULT, *, parser: str = "spacy", folder: Path = SHIPPED) -> Recognizer:
    return with_model(load_model(check_name(name), folder), parser, folder)


def recognize(sentence1: str, sentence2: str, *, recognizer: str = DEFAULT, parser: str = "spacy") -> Analysis:
    """Say whether two sentences are paraphrases, and why not, with the shipped weights."""
    return next(load_recognizer(recognizer, parser=parser).recognize([Pair(sentence1, sentence2)]))
