"""Runs the tuned encoder on a pair: how much each differing word, and the whole, speaks against a paraphrase."""

import hashlib
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load
from tokenizers import Tokenizer

from ...downloads import cache_folder, cache_lock, scratch_folder
from ...problems import UserError
from .words import Match, Reading, Word, compare_words, read_words

REPOSITORY, REVISION = "cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
EMBEDDINGS = "deberta.embeddings.word_embeddings.weight"
HEADS, WIDTH = 12, 768
MAX_THREADS = 8
UNSURE = 4.0  # a pair whose logit is nearer to zero is read in the other order too, and the scores are averaged
GRAPH_VERSION = 3  # raise it when graph.py changes, to rebuild cached graphs


class Encoded(NamedTuple):
    """The arrays have a row for each word of the first sentence, then of the second."""

    words: tuple[list[Word], list[Word]]
    hazards: NDArray[np.float64]  # -log of the chance that the word does no harm
    meanings: NDArray[np.float32]  # unit vectors, by layer
    pair_logit: float


def encoder_folder() -> Path:
    if named := os.environ.get("PARALENS_ENCODER"):
        if missing := [name for name in FILES if not (Path(named) / name).is_file()]:
            raise UserError(f"PARALENS_ENCODER is {named}, but that folder lacks {', '.join(missing)}.")
        return Path(named)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        paths = [
            cached if isinstance(cached := try_to_load_from_cache(REPOSITORY, name, revision=REVISION), str)
            else hf_hub_download(REPOSITORY, name, revision=REVISION)
            for name in FILES
        ]  # fmt: skip
    except Exception as error:  # the hub's client raises its own errors and those of its HTTP library
        raise UserError(
            f"The encoder {REPOSITORY} (740 MB) is missing and could not be downloaded from huggingface.co. "
            f"Set PARALENS_ENCODER to a folder that holds its {', '.join(FILES)}."
        ) from error
    return Path(paths[0]).parent


def load_tokenizer(folder: Path) -> Tokenizer:
    return Tokenizer.from_file(str(folder / "tokenizer.json"))


def _graph_file(folder: Path, adapter: bytes, quantize: bool) -> Path:
    path = (
        cache_folder()
        / f"encoder-{hashlib.sha256(adapter).hexdigest()[:12]}-{GRAPH_VERSION}-{8 if quantize else 32}.onnx"
    )
    with cache_lock("encoder"):
        if not path.exists():
            from .graph import build_graph

            print("Preparing the encoder; this happens once.", file=sys.stderr)
            with safe_open(folder / "model.safetensors", "numpy") as file, scratch_folder() as scratch:
                base = {name: file.get_tensor(name) for name in file.keys() if name != EMBEDDINGS}  # noqa: SIM118
                graph = build_graph(base, load(adapter), quantize=quantize)
                (scratch / path.name).write_bytes(graph.SerializeToString())
                (scratch / path.name).rename(path)
    return path


@lru_cache(maxsize=128)
def _distances(length: int) -> dict[str, NDArray[np.int64]]:
    """DeBERTa's relative positions: exact up to 128 apart, then in logarithmic buckets."""
    apart = np.subtract.outer(np.arange(length), np.arange(length))
    far = np.ceil(np.log(np.maximum(abs(apart), 128) / 128) / np.log(511 / 128) * 127) + 128
    rows = np.clip(np.where(abs(apart) <= 128, apart, np.sign(apart) * far) + 256, 0, 511).astype(np.int64)
    low, high = rows.min(), rows.max() + 1
    return {
        "distances": np.broadcast_to(rows - low, (HEADS, length, length)),
        "low": np.array([low]),
        "high": np.array([high]),
    }


class Pass(NamedTuple):
    reading: Reading
    word_logits: NDArray[np.float32]
    pair_logit: NDArray[np.float32]
    states: NDArray[np.float32]

    def hazards(self, count: int) -> NDArray[np.float64]:
        """Of each word, in the order read: the mean over its subwords."""
        _, match, owner = self.reading
        sums = np.bincount(owner[match != Match.SAME], np.logaddexp(0, self.word_logits[1:, 0]), count)
        return sums / np.maximum(np.bincount(owner[owner >= 0], minlength=count), 1)


def _encoded(words: tuple[list[Word], list[Word]], passes: list[Pass]) -> Encoded:
    first, count = passes[0], len(words[0]) + len(words[1])
    hazards = [first.hazards(count), *(np.roll(turned.hazards(count), len(words[0])) for turned in passes[1:])]
    starts = (np.arange(count)[:, None] == first.reading.word).argmax(1)
    meanings = first.states[starts].reshape(count, first.states.shape[1] // WIDTH, WIDTH)
    meanings /= np.linalg.norm(meanings, axis=2, keepdims=True)
    return Encoded(words, np.mean(hazards, axis=0), meanings, fmean(one.pair_logit.item() for one in passes))


class Encoder:
    """One pair a call on one core, so a result cannot depend on its batch."""

    def __init__(self, adapter: bytes, *, quantize: bool = True) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        folder = encoder_folder()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every length
        graph = _graph_file(folder, adapter, quantize)
        self.session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self.tokenizer = load_tokenizer(folder)
        weights: Any = safe_open(folder / "model.safetensors", "numpy")
        self.embeddings = weights.get_slice(EMBEDDINGS)
        self.pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS))

    def start(self, first: str, second: str) -> Callable[[], Encoded]:
        """Returns what awaits the result. Little but the network runs in the pool, or it would queue for the GIL."""
        words = compare_words(first, second)
        reading = read_words(self.tokenizer, *words)
        inputs = self._inputs(reading)

        def run() -> list[Pass]:
            passes = [Pass(reading, *self.session.run(None, inputs))]
            if abs(passes[0].pair_logit.item()) < UNSURE:
                turned = read_words(self.tokenizer, *words[::-1])
                passes.append(Pass(turned, *self.session.run(None, self._inputs(turned))))
            return passes

        running = self.pool.submit(run)
        return lambda: _encoded(words, running.result())

    def _inputs(self, reading: Reading) -> dict[str, NDArray[Any]]:
        return _distances(len(reading.ids)) | {
            "embeddings": np.concatenate([self.embeddings[i : i + 1] for i in reading.ids.tolist()]),
            "match": reading.match,
            "scored": np.concatenate([[0], np.flatnonzero(reading.match != Match.SAME)]),
        }


@cache
def load_encoder(adapter: Path) -> Encoder:
    return Encoder(adapter.read_bytes())
