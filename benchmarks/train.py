"""Trains recognizers as the shipped ones were: python -m benchmarks.train FOLDER [RECOGNIZER]..."""

import sys
from pathlib import Path

from paralens.core.recognizers import DEFAULT, RECOGNIZERS
from paralens.core.training.papers import train_on_corpus
from paralens.core.training.two_phase import Corpora, train_two_phase

from .corpora import HELD_OUT, RESULTS, held_out, lines, msr_training, pairs


def corpora() -> Corpora:
    RESULTS.mkdir(exist_ok=True)
    (links := RESULTS / "links-for-tuning.jsonl").write_text(lines("links.jsonl", 0), "utf-8")
    return Corpora(msr_training(), pairs("paws.jsonl"), [pair for name in HELD_OUT for pair in held_out(name)], links)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for name in sys.argv[2:] or RECOGNIZERS:
        model = train_two_phase(corpora(), folder) if name == DEFAULT else train_on_corpus(name, msr_training())
        print(model.save(folder), model.settings)
