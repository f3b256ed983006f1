"""Trains the default recognizer from corpora: the encoder's adapter, then the small models after it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ..pairs import Pair, groups, lottery, pair_hash, sentence_hash
from ..problems import UserError
from ..recognizers.model import Instance, Linear, Model, load_model, sigmoid
from ..recognizers.two_phase.recognizer import ADAPTER, ENCODER, RELATIVE, TwoPhase
from .classifiers import fit_logistic
from .links import pairing_instances, read_links
from .papers import gathered

DEVELOPMENT_SHARE = 0.08
GENERATED_FOR_DEVELOPMENT = 600
OTHER_WEIGHT = 0.15  # in the calibration, of a pair that is not from the main corpus
PAIRING_THRESHOLD = 0.5
COMPARABLE = 0.2  # a difference with this share of the top one's hazard is blamed along with it


class Part(NamedTuple):
    training: list[Pair]
    development: list[Pair]


@dataclass(frozen=True)
class Corpora:
    main: Sequence[Pair]
    others: Sequence[Pair] = ()
    held_out: Sequence[Pair] = ()
    links: Path | None = None  # word alignments, to fit the pairing step

    @cached_property
    def parts(self) -> list[Part]:
        """Of the main corpus and of the others, without the pairs that share a sentence with a held-out one."""
        banned = {sentence_hash(text) for pair in self.held_out for text in (pair.sentence1, pair.sentence2)}
        parts = [Part([], []), Part([], [])]
        for pairs, part in zip((self.main, self.others), parts, strict=True):
            kept = [p for p in pairs if banned.isdisjoint((sentence_hash(p.sentence1), sentence_hash(p.sentence2)))]
            for pair, group in zip(kept, groups(kept), strict=True):
                part[lottery(group, "development") < DEVELOPMENT_SHARE].append(pair)
        return parts


def train_two_phase(corpora: Corpora, folder: Path, *, seed: int = 0) -> Model:
    try:
        from .encoder import curriculum, edits
    except ImportError as error:
        raise UserError(
            'Tuning the encoder needs PyTorch. In the project\'s folder, run: pip install ".[train]"'
        ) from error
    from safetensors.numpy import save

    from ..nltk_data import wordnet
    from ..parsing.spacy_parser import pipeline
    from ..recognizers.two_phase.encoder import load_encoder

    (main, development), (others, _) = corpora.parts
    if len({pair.label for pair in development}) < 2 or sum(bool(pair.label) for pair in main) < 200:
        raise UserError("Tuning the encoder needs a corpus of some hundreds of paraphrases and non-paraphrases.")
    editor = edits.Editor(pipeline(entities=True), wordnet(), curriculum.examples(main), seed)
    weights = curriculum.adapter(curriculum.examples(main), curriculum.examples(others), editor, seed)
    generated = [Pair(e.sentence1, e.sentence2, label=e.label) for e in editor.generate(GENERATED_FOR_DEVELOPMENT)]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ADAPTER).write_bytes(save(weights))
    load_encoder.cache_clear()
    return fit_last_steps(corpora, generated, folder)


def fit_last_steps(corpora: Corpora, generated: Sequence[Pair], folder: Path) -> Model:
    """On pairs that the encoder has not been tuned on."""
    (main, development), (others, other_development) = corpora.parts
    model = Model(
        recognizer="two-phase",
        settings={"threshold": PAIRING_THRESHOLD},
        significance=Linear({ENCODER: 1.0}),
        blame=Linear({RELATIVE: 1.0}, -math.log(COMPARABLE)),
    )
    recognizer = TwoPhase(model, folder=folder)
    pairs = [*development, *other_development, *generated]
    evidence = gathered(recognizer, pairs)
    # Holding pairs out can skew the labels, so the development pairs are weighted back to the corpus's mix.
    whole, part = (Counter(pair.label for pair in source) for source in (corpora.main, development))
    weights = [whole[p.label] / whole.total() * part.total() / part[p.label] for p in development]
    weights += [OTHER_WEIGHT] * (len(pairs) - len(development))
    verdicts = [
        Instance(e.features, float(not p.label), w)
        for p, e, w in zip(pairs, evidence, weights, strict=True)
        if e.suspects
    ]
    links = (
        pairing_instances(recognizer, read_links(corpora.links))
        if corpora.links
        else load_model("two-phase").pairing_instances
    )
    model = replace(model, verdict=fit_logistic(verdicts), pairing=fit_logistic(links), pairing_instances=links)
    recognizer = TwoPhase(model, folder=folder)
    differences = [
        d for e in evidence for d in recognizer.find_differences(e, recognizer.pair(e)) if d.kind != "repeat"
    ]
    anchors = [Instance(d.features, round(sigmoid(d.features[ENCODER]), 5)) for d in differences]
    trained_on = sorted(
        {pair_hash(p.sentence1, p.sentence2) for p in (*main, *others, *development, *other_development)}
    )
    return replace(model, significance_instances=anchors, trained_on=trained_on).stamped()
