"""A recognizer's learned weights, as plain JSON."""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from ..pairs import short_hash
from ..problems import UserError

SHIPPED = Path(__file__).parent / "weights"


def sigmoid(score: float) -> float:
    return 0.5 + math.tanh(score / 2) / 2


class Linear(Struct, frozen=True):
    weights: dict[str, float] = {}
    bias: float = 0.0

    def score(self, features: Mapping[str, float]) -> float:
        return self.bias + sum(value * self.weights.get(name, 0.0) for name, value in features.items())

    def probability(self, features: Mapping[str, float]) -> float:
        return sigmoid(self.score(features))


class Instance(Struct, array_like=True, gc=False):
    features: dict[str, float]
    target: float  # 1 or 0, or a probability
    weight: float = 1.0


class Model(Struct, frozen=True, kw_only=True):
    recognizer: str
    version: str = ""
    base: str = ""  # the version trained from corpora; those refitted from it share its cached evidence
    settings: dict[str, float] = {}
    pairing: Linear = Linear()
    significance: Linear = Linear()
    verdict: Linear = Linear()
    blame: Linear = Linear()  # whether a difference is one of the causes, once its pair is rejected
    idf: dict[str, float] = {}
    # What the classifiers learned from, so that annotators' labels can be added without the corpus.
    pairing_instances: list[Instance] = []
    significance_instances: list[Instance] = []
    trained_on: list[str] = []  # see pair_hash

    def stamped(self) -> "Model":
        """With a version that follows from its content."""
        version = short_hash(msgspec.json.encode(self).decode())[:8]
        return msgspec.structs.replace(self, version=version, base=self.base or version)

    def save(self, folder: Path) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{self.recognizer}.json"
        path.write_bytes(msgspec.json.encode(self))
        load_model.cache_clear()
        return path


@cache
def load_model(name: str, folder: Path = SHIPPED) -> Model:
    try:
        return msgspec.json.decode((folder / f"{name}.json").read_bytes(), type=Model)
    except (OSError, msgspec.DecodeError) as error:
        raise UserError(
            f"{folder} holds no weights for {name}. `paralens train FILE --output FOLDER` makes them."
        ) from error
