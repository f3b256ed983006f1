"""What the encoder sees in each epoch."""

import random
from collections.abc import Sequence

from ...pairs import Pair
from .edits import Editor, Example

EPOCHS = 3
GENERATED_PER_EPOCH = 2_500


def examples(pairs: Sequence[Pair]) -> list[Example]:
    return [Example(pair.sentence1, pair.sentence2, bool(pair.label)) for pair in pairs]


def epochs(main: Sequence[Pair], others: Sequence[Pair], editor: Editor, seed: int) -> list[list[Example]]:
    """The main corpus every time; the others whole at first, then a third as a reminder; fresh generated pairs."""
    rng = random.Random(seed)
    return [
        examples(main)
        + examples(rng.sample(others, len(others) // 3) if epoch else others)
        + editor.generate(GENERATED_PER_EPOCH)
        for epoch in range(EPOCHS)
    ]
