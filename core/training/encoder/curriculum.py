"""What the encoder learns from, and in what order."""

import random
from collections.abc import Sequence

from ...pairs import Pair
from ...recognizers.two_phase.encoder import encoder_folder
from .edits import Editor, Example
from .network import Weights, averaged
from .tuning import tune, tune_local_head

RUNS = 2
SHARES_OF_OTHERS = (1, 1 / 2, 1 / 4, 1 / 4)  # in each epoch: whole at first, then as a reminder
GENERATED_PER_EPOCH = 2_000


def examples(pairs: Sequence[Pair]) -> list[Example]:
    return [Example(pair.sentence1, pair.sentence2, bool(pair.label)) for pair in pairs]


def adapter(main: Sequence[Example], others: Sequence[Example], editor: Editor, seed: int) -> Weights:
    rng, folder = random.Random(seed), encoder_folder()

    def epochs(shares: Sequence[float]) -> list[list[Example]]:
        """The main corpus, a share of the others, and fresh made-up pairs."""
        return [
            [*main, *rng.sample(others, int(share * len(others))), *editor.generate(GENERATED_PER_EPOCH)]
            for share in shares
        ]

    weights = averaged([tune(folder, epochs(SHARES_OF_OTHERS), seed) for _ in range(RUNS)])
    return weights | tune_local_head(folder, weights, epochs(SHARES_OF_OTHERS[-2:]), seed)
