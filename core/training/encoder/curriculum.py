"""What the encoder learns from, and in what order: first a larger teacher is tuned, then the one that ships."""

import random
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...pairs import Pair
from ...parsing.spacy_parser import pipeline
from ...recognizers.two_phase.encoder import Checkpoint, encoder_folder, load_tokenizer
from . import network
from .edits import Editor, Example
from .pruning import variants

TEACHER = Checkpoint(
    "cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7", "PARALENS_TEACHER", 740
)
EPOCHS = 3
GENERATED_PER_EPOCH = 2_500
TEACHER_RATE, RATE = 4e-4, 6e-4


def examples(pairs: Sequence[Pair]) -> list[Example]:
    return [Example(pair.sentence1, pair.sentence2, bool(pair.label)) for pair in pairs]


def taught(main: Sequence[Example], seed: int) -> list[Example]:
    """As many pruned pairs as the main corpus has, for each epoch, labelled by the teacher."""
    folder = encoder_folder(TEACHER)
    tokenizer = load_tokenizer(folder)
    teacher = network.tune(folder, tokenizer, [main] * EPOCHS, seed, TEACHER_RATE)
    return network.relabelled(teacher, tokenizer, variants(pipeline(), main, EPOCHS * len(main), seed))


def tuned_weights(
    main: Sequence[Example], others: Sequence[Example], editor: Editor, seed: int
) -> dict[str, NDArray[np.float16]]:
    """The main corpus every epoch; the others whole at first, then a third as a reminder; fresh made-up pairs."""
    rng, pruned = random.Random(seed), taught(main, seed)
    rng.shuffle(pruned)
    epochs = [
        [
            *main,
            *pruned[epoch::EPOCHS],
            *(rng.sample(others, len(others) // 3) if epoch else others),
            *editor.generate(GENERATED_PER_EPOCH),
        ]
        for epoch in range(EPOCHS)
    ]
    return network.changed_weights(network.tune(encoder_folder(), load_tokenizer(encoder_folder()), epochs, seed, RATE))
