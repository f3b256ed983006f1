"""The practice round: a few model-labelled pairs that belong to no study, each with its lesson."""

from functools import cache

import msgspec
from msgspec import Struct

from ..pairs import Pair
from ..recognizers import load_recognizer
from ..store.importing import RESOURCES
from .answers import prefilled
from .queue import Task


class Exercise(Struct):
    sentence1: str
    sentence2: str
    label: bool
    lesson: str

    @property
    def pair(self) -> Pair:
        return Pair(self.sentence1, self.sentence2)


def exercises() -> list[Exercise]:
    return msgspec.json.decode((RESOURCES / "practice.json").read_bytes(), type=list[Exercise])


@cache
def practice_round() -> list[tuple[Task, Exercise]]:
    found = exercises()
    analyses = load_recognizer().recognize(exercise.pair for exercise in found)
    return [(Task(0, a, prefilled(a), True), exercise) for a, exercise in zip(analyses, found, strict=True)]
