"""The encoder in PyTorch: a LoRA adapter, a head that scores each differing word, and one that scores the pair."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModelForSequenceClassification

from ...recognizers.two_phase.encoder import WIDTH
from ...recognizers.two_phase.graph import LAYERS
from ...recognizers.two_phase.words import Match

RANK = 16
Weights = dict[str, NDArray[np.float16]]


def word_head() -> nn.Sequential:
    head = nn.Sequential(nn.Dropout(0.1), nn.Linear(WIDTH, 64), nn.GELU(), nn.Linear(64, 1))
    nn.init.constant_(head[-1].bias, -3.0)  # type: ignore[arg-type]
    return head


class Network(nn.Module):
    def __init__(self, folder: Path, rank: int = RANK) -> None:
        super().__init__()
        model = AutoModelForSequenceClassification.from_pretrained(
            folder, attention_probs_dropout_prob=0.0, hidden_dropout_prob=0.0
        )
        adapter = LoraConfig(r=rank, lora_alpha=rank, target_modules=r"encoder\.layer\..*(_proj|dense)")
        self.deberta: Any = inject_adapter_in_model(adapter, model.deberta)
        self.match = nn.Embedding(len(Match), WIDTH)
        nn.init.zeros_(self.match.weight)
        self.word_head = word_head()
        # The pair head starts as "not entailed", so that what the encoder knows is kept.
        self.pooler = model.pooler.dense.requires_grad_(False)
        self.pair_head = nn.Linear(WIDTH, 1)
        contradiction, entailment, neutral = model.classifier.weight.data
        self.pair_head.weight.data[0] = ((contradiction + neutral) / 2 - entailment) / 3

    def states(self, ids: Tensor, match: Tensor, last: int = LAYERS - 1) -> Tensor:
        """The output of that layer."""
        encoder, mask = self.deberta.encoder, (ids != 0).long()
        states = self.deberta.embeddings(input_ids=ids, mask=mask) + self.match(match)
        positions, attention = encoder.get_rel_pos(states), encoder.get_attention_mask(mask)
        table = encoder.get_rel_embedding()
        middle = len(table) // 2
        reach = min(ids.shape[1], middle)  # projecting only the distances that occur saves a quarter of the time
        for layer in encoder.layer[: last + 1]:
            layer.attention.self.pos_ebd_size = reach
            states = layer(
                states, attention, relative_pos=positions, rel_embeddings=table[middle - reach : middle + reach]
            )[0]
        return states  # type: ignore[no-any-return]

    def forward(self, ids: Tensor, match: Tensor) -> tuple[Tensor, Tensor]:
        """Logits that each subword, and that the whole pair, is no paraphrase."""
        states = self.states(ids, match)
        pooled = functional.gelu(self.pooler(states[:, 0]))
        return self.word_head(states)[..., 0], self.pair_head(pooled)[:, 0]


def tuned_weights(module: nn.Module) -> Weights:
    trained = ((name, weight) for name, weight in module.named_parameters() if weight.requires_grad)
    return {name.replace(".default", ""): weight.detach().cpu().numpy().astype(np.float16) for name, weight in trained}


def with_weights(folder: Path, weights: Weights) -> Network:
    network = Network(folder, next(len(weight) for name, weight in weights.items() if "lora_A" in name))
    for name, weight in network.named_parameters():
        if weight.requires_grad:
            weight.data = torch.tensor(weights[name.replace(".default", "")]).float()
    return network.eval()


def averaged(runs: Sequence[Weights]) -> Weights:
    """The mean of networks tuned from one start (Wortsman et al. 2022). Adapters are products, so their ranks add."""

    def mean(name: str) -> NDArray[Any]:
        parts = [run[name].astype(np.float32) for run in runs]
        if "lora_A" in name:
            return np.concatenate(parts)
        return (np.concatenate(parts, axis=1) if "lora_B" in name else np.sum(parts, axis=0)) / len(runs)

    return {name: mean(name).astype(np.float16) for name in runs[0]}
