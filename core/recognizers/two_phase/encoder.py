"""Runs the tuned encoder on a pair: how much each differing word, and the whole, speaks against a paraphrase."""

import hashlib
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load
from tokenizers import Tokenizer

from ...downloads import cache_folder, cache_lock, scratch_folder
from ...problems import UserError
from .words import Match, Word, compare_words, read_words

FILES = ("config.json", "tokenizer.json", "model.safetensors")
EMBEDDINGS = "deberta.embeddings.word_embeddings.weight"
WIDTH = 768
MAX_THREADS = 8
GRAPH_VERSION = 1  # raise it when graph.py changes, to rebuild cached graphs


class Encoded(NamedTuple):
    """The arrays have a row for each word of the first sentence, then of the second."""

    words: tuple[list[Word], list[Word]]
    hazards: NDArray[np.float64]  # -log of the chance that the word does no harm
    meanings: NDArray[np.float32]  # unit vectors, by layer
    pair_logit: float


class Checkpoint(NamedTuple):
    repository: str
    revision: str
    variable: str  # names a folder to use instead
    megabytes: int


BASE = Checkpoint(
    "cross-encoder/nli-deberta-v3-small", "fa2804872c3b4bd748f38c0185cc85775361e735", "PARALENS_ENCODER", 570
)


def encoder_folder(checkpoint: Checkpoint = BASE) -> Path:
    repository, revision, variable, megabytes = checkpoint
    if named := os.environ.get(variable):
        if missing := [name for name in FILES if not (Path(named) / name).is_file()]:
            raise UserError(f"{variable} is {named}, but that folder lacks {', '.join(missing)}.")
        return Path(named)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        paths = [
            cached if isinstance(cached := try_to_load_from_cache(repository, name, revision=revision), str)
            else hf_hub_download(repository, name, revision=revision)
            for name in FILES
        ]  # fmt: skip
    except Exception as error:  # the hub's client raises its own errors and those of its HTTP library
        raise UserError(
            f"The encoder {repository} ({megabytes} MB) is missing and could not be downloaded from huggingface.co. "
            f"Set {variable} to a folder that holds its {', '.join(FILES)}."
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
        "distances": np.broadcast_to(rows - low, (12, length, length)),
        "low": np.array([low]),
        "high": np.array([high]),
    }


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
        """Returns what awaits the result. Only the network runs in the pool: Python there would queue for the GIL."""
        words = compare_words(first, second)
        ids, match, owner = read_words(self.tokenizer, *words)
        differing = np.flatnonzero(match != Match.SAME)
        inputs = {
            "embeddings": np.concatenate([self.embeddings[i : i + 1] for i in ids.tolist()]),
            "match": match,
            "scored": np.concatenate([[0], differing]),
        }
        running = self.pool.submit(self.session.run, None, inputs | _distances(len(ids)))

        def result() -> Encoded:
            word_logits, pair_logit, states = running.result()
            members = np.arange(len(words[0]) + len(words[1]))[:, None] == owner
            hazards = np.bincount(owner[differing], np.logaddexp(0, word_logits[1:, 0]), len(members))
            meanings = states[members.argmax(1)].reshape(len(members), states.shape[1] // WIDTH, WIDTH)
            meanings /= np.linalg.norm(meanings, axis=2, keepdims=True)
            return Encoded(words, hazards / np.maximum(members.sum(1), 1), meanings, float(pair_logit[0, 0]))

        return result


@cache
def load_encoder(adapter: Path) -> Encoder:
    return Encoder(adapter.read_bytes())
