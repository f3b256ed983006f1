"""Tunes the encoder: a LoRA adapter, a head that scores each differing word, and one that scores the pair.

The word head needs no word labels. A pair is a paraphrase when no word breaks it (a noisy-OR), so pair labels
train it; this extends the PS and NS instances of Qiu et al. to every pair.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from peft import LoraConfig, inject_adapter_in_model
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm
from transformers import AutoModelForSequenceClassification

from ...recognizers.two_phase.words import Match, compare_words, read_words
from .edits import Example

RANK = 16
BATCH = 16
TEMPERATURE = 1.5
AVERAGING = 0.995  # of the running mean of the weights, which is what ships


class Network(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        model = AutoModelForSequenceClassification.from_pretrained(
            folder, attention_probs_dropout_prob=0.0, hidden_dropout_prob=0.0
        )
        adapter = LoraConfig(r=RANK, lora_alpha=RANK, target_modules=r"encoder\.layer\..*(_proj|dense)")
        self.deberta: Any = inject_adapter_in_model(adapter, model.deberta)
        width = model.config.hidden_size
        self.match = nn.Embedding(len(Match), width)
        nn.init.zeros_(self.match.weight)
        self.word_head = nn.Sequential(nn.Dropout(0.1), nn.Linear(width, 64), nn.GELU(), nn.Linear(64, 1))
        nn.init.constant_(self.word_head[-1].bias, -3.0)  # type: ignore[arg-type]
        # The pair head starts as "not entailed", so that what the encoder knows is kept.
        self.pooler = model.pooler.dense.requires_grad_(False)
        self.pair_head = nn.Linear(width, 1)
        contradiction, entailment, neutral = model.classifier.weight.data
        self.pair_head.weight.data[0] = ((contradiction + neutral) / 2 - entailment) / 3

    def forward(self, ids: Tensor, match: Tensor) -> tuple[Tensor, Tensor]:
        """Logits that each subword, and that the whole pair, is no paraphrase."""
        encoder, mask = self.deberta.encoder, (ids != 0).long()
        states = self.deberta.embeddings(input_ids=ids, mask=mask) + self.match(match)
        positions, attention = encoder.get_rel_pos(states), encoder.get_attention_mask(mask)
        table = encoder.get_rel_embedding()
        middle = len(table) // 2
        reach = min(ids.shape[1], middle)  # projecting only the distances that occur saves a quarter of the time
        for layer in encoder.layer:
            layer.attention.self.pos_ebd_size = reach
            states = layer(
                states, attention, relative_pos=positions, rel_embeddings=table[middle - reach : middle + reach]
            )[0]
        pooled = functional.gelu(self.pooler(states[:, 0]))
        return self.word_head(states)[..., 0], self.pair_head(pooled)[:, 0]


def _encode(tokenizer: Tokenizer, example: Example, swap: bool) -> tuple[Tensor, ...]:
    sentences = (example.sentence1, example.sentence2)
    first, second = compare_words(*(sentences[::-1] if swap else sentences))
    reading = read_words(tokenizer, first, second)
    # A word's subwords share one vote.
    share = (reading.match != Match.SAME) / np.bincount(reading.word + 1)[reading.word + 1]
    suspect = np.array([example.cause is None or w.form in example.cause for w in first + second] + [False])
    suspect = suspect[reading.word]
    columns = (reading.ids, reading.match, (share * suspect).astype("f"), (share * ~suspect).astype("f"))
    return (*map(torch.from_numpy, columns), torch.tensor([1.0 - example.label]))


def _run(network: Network, batch: list[tuple[Tensor, ...]]) -> tuple[Tensor, ...]:
    """The logits of the words and of the pairs, then the batch's targets."""
    device = network.match.weight.device.type
    ids, match, *targets = (pad_sequence(list(c), batch_first=True).to(device) for c in zip(*batch, strict=True))
    quick = torch.cuda.is_bf16_supported() if device == "cuda" else torch.cpu.get_capabilities().get("avx512_bf16")
    with torch.autocast(device, torch.bfloat16, enabled=bool(quick)):
        return (*(logits.float() for logits in network(ids, match)), *targets)


def _loss(network: Network, batch: list[tuple[Tensor, ...]]) -> Tensor:
    word_logits, pair_logits, suspect, harmless, broken = _run(network, batch)
    hazard, broken = functional.softplus(word_logits), broken[:, 0]
    of_suspects = (hazard * suspect).sum(1)
    some_word_breaks = (suspect.sum(1) > 0) * torch.log(1e-6 - torch.expm1(-of_suspects))
    words = (hazard * harmless).sum(1) + (1 - broken) * of_suspects - broken * some_word_breaks
    return words.mean() + functional.binary_cross_entropy_with_logits(pair_logits, broken)


def _batches(tokenizer: Tokenizer, examples: Sequence[Example], rng: random.Random) -> list[list[tuple[Tensor, ...]]]:
    rows = [_encode(tokenizer, example, rng.random() < 0.5) for example in examples]
    rows.sort(key=lambda row: len(row[0]) + 3 * rng.random())
    batches = [rows[i : i + BATCH] for i in range(0, len(rows), BATCH)]
    rng.shuffle(batches)
    return batches


def tune(folder: Path, tokenizer: Tokenizer, epochs: Sequence[Sequence[Example]], seed: int, rate: float) -> Network:
    """Train on each list of examples in turn."""
    torch.manual_seed(seed)
    rng, device = random.Random(seed), "cuda" if torch.cuda.is_available() else "cpu"
    network = Network(folder).to(device).train()
    trained = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
    mean = {name: weight.detach().clone() for name, weight in trained.items()}
    batches = [batch for examples in epochs for batch in _batches(tokenizer, examples, rng)]
    optimizer = torch.optim.AdamW(trained.values(), lr=rate, weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (0.04 * len(batches)), 1.05 - step / len(batches), 1)
    )
    recent = 1.0
    for step, batch in enumerate(progress := tqdm(batches, desc="Tuning the encoder", mininterval=5)):
        loss = _loss(network, batch)
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        for name, weight in trained.items():
            mean[name].lerp_(weight.detach(), max(1 - AVERAGING, 10 / (step + 10)))
        recent += (loss.item() - recent) / 50
        progress.set_postfix(loss=f"{recent:.3f}", refresh=False)
    network.load_state_dict(mean, strict=False)
    return network.eval()


def changed_weights(network: Network) -> dict[str, NDArray[np.float16]]:
    trained = ((name, weight) for name, weight in network.named_parameters() if weight.requires_grad)
    return {name.replace(".default", ""): weight.detach().cpu().numpy().astype(np.float16) for name, weight in trained}


@torch.inference_mode()
def relabelled(network: Network, tokenizer: Tokenizer, examples: Sequence[Example]) -> list[Example]:
    """With the network's probabilities as their labels, softened, since it is too sure of pairs like its own."""
    examples = sorted(examples, key=lambda example: len(example.sentence1) + len(example.sentence2))
    labels: list[float] = []
    for start in tqdm(range(0, len(examples), 2 * BATCH), desc="Labelling", mininterval=5):
        batch = [_encode(tokenizer, example, False) for example in examples[start : start + 2 * BATCH]]
        labels += torch.sigmoid(-_run(network, batch)[1] / TEMPERATURE).tolist()
    return [replace(example, label=label) for example, label in zip(examples, labels, strict=True)]
