"""Tunes the network on labelled pairs.

The word heads need no word labels. A pair is a paraphrase when no word breaks it (a noisy-OR), so pair labels
train them; this extends the PS and NS instances of Qiu et al. to every pair.
"""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from ...recognizers.two_phase.encoder import load_tokenizer
from ...recognizers.two_phase.graph import LOCAL_LAYER
from ...recognizers.two_phase.words import Match, compare_words, read_words
from .edits import Example
from .network import Network, Weights, tuned_weights, with_weights, word_head

BATCH = 16
RATE, HEAD_RATE = 4.5e-4, 1e-3
AVERAGING = 0.995  # of the running mean of the weights, which is what is kept
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
Epochs = Sequence[Sequence[Example]]


def tune(folder: Path, epochs: Epochs, seed: int) -> Weights:
    """Train on each list of examples in turn."""
    torch.manual_seed(seed)
    network = Network(folder).to(DEVICE)

    def loss(ids: Tensor, match: Tensor, suspect: Tensor, harmless: Tensor, broken: Tensor) -> Tensor:
        with _half_precision():
            words, pairs = network(ids, match)
        verdicts = functional.binary_cross_entropy_with_logits(pairs.float(), broken[:, 0])
        return _noisy_or(words.float(), suspect, harmless, broken[:, 0]) + verdicts

    return _descend(network, loss, RATE, folder, epochs, seed)


def tune_local_head(folder: Path, weights: Weights, epochs: Epochs, seed: int) -> Weights:
    """A second word head, half-way up the finished network. By the top, every word knows the pair's verdict."""
    torch.manual_seed(seed)
    network, head = with_weights(folder, weights).to(DEVICE), word_head().to(DEVICE)

    def loss(ids: Tensor, match: Tensor, suspect: Tensor, harmless: Tensor, broken: Tensor) -> Tensor:
        with torch.no_grad(), _half_precision():
            states = network.states(ids, match, LOCAL_LAYER)
        return _noisy_or(head(states.float())[..., 0], suspect, harmless, broken[:, 0])

    return {f"local_head.{name}": w for name, w in _descend(head, loss, HEAD_RATE, folder, epochs, seed).items()}


def _half_precision() -> torch.autocast:
    quick = torch.cuda.is_bf16_supported() if DEVICE == "cuda" else torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.autocast(DEVICE, torch.bfloat16, enabled=bool(quick))


def _noisy_or(logits: Tensor, suspect: Tensor, harmless: Tensor, broken: Tensor) -> Tensor:
    hazard = functional.softplus(logits)
    of_suspects = (hazard * suspect).sum(1)
    some_word_breaks = (suspect.sum(1) > 0) * torch.log(1e-6 - torch.expm1(-of_suspects))
    return ((hazard * harmless).sum(1) + (1 - broken) * of_suspects - broken * some_word_breaks).mean()


def encode(tokenizer: Tokenizer, example: Example, swap: bool) -> tuple[Tensor, ...]:
    sentences = (example.sentence1, example.sentence2)
    first, second = compare_words(*(sentences[::-1] if swap else sentences))
    reading = read_words(tokenizer, first, second)
    # A word's subwords share one vote.
    share = (reading.match != Match.SAME) / np.bincount(reading.word + 1)[reading.word + 1]
    suspect = np.array([example.cause is None or w.form in example.cause for w in first + second] + [False])
    suspect = suspect[reading.word]
    columns = (reading.ids, reading.match, (share * suspect).astype("f"), (share * ~suspect).astype("f"))
    return (*map(torch.from_numpy, columns), torch.tensor([1.0 - example.label]))


def _batches(tokenizer: Tokenizer, examples: Sequence[Example], rng: random.Random) -> list[list[tuple[Tensor, ...]]]:
    rows = [encode(tokenizer, example, rng.random() < 0.5) for example in examples]
    rows.sort(key=lambda row: len(row[0]) + 3 * rng.random())
    batches = [rows[i : i + BATCH] for i in range(0, len(rows), BATCH)]
    rng.shuffle(batches)
    return batches


def _descend(
    module: nn.Module, loss: Callable[..., Tensor], rate: float, folder: Path, epochs: Epochs, seed: int
) -> Weights:
    rng, tokenizer = random.Random(seed), load_tokenizer(folder)
    trained = {name: weight for name, weight in module.train().named_parameters() if weight.requires_grad}
    mean = {name: weight.detach().clone() for name, weight in trained.items()}
    batches = [batch for examples in epochs for batch in _batches(tokenizer, examples, rng)]
    optimizer = torch.optim.AdamW(trained.values(), lr=rate, weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (0.04 * len(batches)), 1.05 - step / len(batches), 1)
    )
    recent = 1.0
    for step, batch in enumerate(progress := tqdm(batches, desc="Tuning the encoder", mininterval=5)):
        value = loss(*(pad_sequence(list(c), batch_first=True).to(DEVICE) for c in zip(*batch, strict=True)))
        value.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        for name, weight in trained.items():
            mean[name].lerp_(weight.detach(), max(1 - AVERAGING, 10 / (step + 10)))
        recent += (value.item() - recent) / 50
        progress.set_postfix(loss=f"{recent:.3f}", refresh=False)
    module.load_state_dict(mean, strict=False)
    return tuned_weights(module)
