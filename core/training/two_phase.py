"""Trains the default recognizer from corpora: the encoder's adapter, then the small models after it."""

import json
import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ..analysis import Range
from ..pairs import Pair, groups, lottery, pair_hash, sentence_hash
from ..problems import UserError
from ..recognizers.base import Candidate, Evidence
from ..recognizers.model import Instance, Linear, Model, load_model, sigmoid
from ..recognizers.two_phase.recognizer import ADAPTER, ENCODER, RELATIVE, TwoPhase
from .classifiers import fit_logistic
from .papers import gathered

DEVELOPMENT_SHARE = 0.08
GENERATED_FOR_DEVELOPMENT = 600
OTHER_WEIGHT = 0.15  # in the calibration, of a pair that is not from the main corpus
PAIRING_THRESHOLD = 0.5
COMPARABLE = 0.2  # a difference with this share of the top one's hazard is blamed along with it


@dataclass(frozen=True)
class Corpora:
    main: Sequence[Pair]
    others: Sequence[Pair] = ()
    held_out: Sequence[Pair] = ()
    links: Path | None = None  # word alignments, to fit the pairing step

    def split(self, pairs: Sequence[Pair]) -> tuple[list[Pair], list[Pair]]:
        """Training and development pairs, without those that share a sentence with a held-out one."""
        banned = {sentence_hash(text) for pair in self.held_out for text in (pair.sentence1, pair.sentence2)}
        kept = [p for p in pairs if banned.isdisjoint((sentence_hash(p.sentence1), sentence_hash(p.sentence2)))]
        parts: tuple[list[Pair], list[Pair]] = ([], [])
        for pair, group in zip(kept, groups(kept), strict=True):
            parts[lottery(group, "development") < DEVELOPMENT_SHARE].append(pair)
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

    (main, development), (others, _) = corpora.split(corpora.main), corpora.split(corpora.others)
    if len({pair.label for pair in development}) < 2 or sum(bool(pair.label) for pair in main) < 200:
        raise UserError("Tuning the encoder needs a corpus of some hundreds of paraphrases and non-paraphrases.")
    editor = edits.Editor(pipeline(entities=True), wordnet(), curriculum.examples(main), seed)
    weights = curriculum.tuned_weights(curriculum.examples(main), curriculum.examples(others), editor, seed)
    generated = [
        Pair(e.sentence1, e.sentence2, label=bool(e.label)) for e in editor.generate(GENERATED_FOR_DEVELOPMENT)
    ]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ADAPTER).write_bytes(save(weights))
    load_encoder.cache_clear()
    return fit_last_steps(corpora, generated, folder)


def fit_last_steps(corpora: Corpora, generated: Sequence[Pair], folder: Path) -> Model:
    """On pairs that the encoder has not been tuned on."""
    (main, development), (others, other_development) = corpora.split(corpora.main), corpora.split(corpora.others)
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


def read_links(path: Path) -> list[dict[str, Any]]:
    """JSON Lines with sentence1, sentence2, and "sure" and "possible" lists of [[start, end], [start, end]]."""
    try:
        records = [json.loads(line) for line in path.read_text("utf-8-sig").splitlines() if line.strip()]
        return [{name: record[name] for name in ("sentence1", "sentence2", "sure", "possible")} for record in records]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(
            f"{path} is not a file of word links with sentence1, sentence2, sure and possible ({error!r})."
        ) from error


def link_instances(recognizer: TwoPhase, records: Sequence[dict[str, Any]]) -> list[Instance]:
    def linked(candidate: Candidate, evidence: Evidence, record: dict[str, Any]) -> bool:
        a, b = evidence.by_id[candidate.a].predicate, evidence.by_id[candidate.b].predicate
        return any(
            a.overlaps(Range(*one)) and b.overlaps(Range(*other)) for one, other in record["sure"] + record["possible"]
        )

    evidence = gathered(recognizer, [Pair(record["sentence1"], record["sentence2"]) for record in records])
    return [
        Instance(c.features, float(linked(c, e, record)))
        for e, record in zip(evidence, records, strict=True)
        for c in e.candidates
    ]


def pairing_instances(recognizer: TwoPhase, records: Sequence[dict[str, Any]]) -> list[Instance]:
    """Linked corpora hold only paraphrases, where whatever stands in the same place belongs together. So some pairs
    also get two unrelated continuations, whose tuples do not."""
    rng, pairs, starts = random.Random(0), [], []
    for record in records[::2]:
        heads = [record[name].rstrip(" .") + ", and " for name in ("sentence1", "sentence2")]
        tails = [other["sentence1"] for other in rng.sample(records, 2)]
        pairs.append(Pair(heads[0] + tails[0], heads[1] + tails[1]))
        starts.append({"a": len(heads[0]), "b": len(heads[1])})
    unrelated = [
        Instance(c.features, 0.0)
        for e, start in zip(gathered(recognizer, pairs), starts, strict=True)
        for c in e.candidates
        if all(e.by_id[id].predicate.start >= start[id[0]] for id in (c.a, c.b)) and "same lemma" not in c.features
    ]
    return link_instances(recognizer, records) + unrelated
