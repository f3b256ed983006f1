"""Retrains the papers' systems from the MSR corpus, and sets their tables beside the published figures."""

import sys
from pathlib import Path

from paralens.core.evaluation.running import evaluate
from paralens.core.exports.charts import chart_file, significance_histogram
from paralens.core.formats.corpus import Choices, read_labelled
from paralens.core.formats.writing import frame_records
from paralens.core.recognizers import DEFAULT, RECOGNIZERS, load_recognizer
from paralens.core.training.papers import train_on_corpus

from .corpora import DATA, MSR_TEST, RESULTS, msr_training, pairs, report

# Accuracy / recall / precision / F1, by table, pairs and recognizer.
PUBLISHED = {
    ("3", "overall", "majority"): "66.5 / 100 / 66.5 / 79.9",
    ("3", "overall", "simfinder"): "72.9 / 88.5 / 75.1 / 81.3",
    ("3", "overall", "corley-mihalcea"): "71.5 / 92.5 / 72.3 / 81.2",
    ("3", "overall", "qiu2006"): "72.0 / 93.4 / 72.5 / 81.6",
    ("3", "overall", "lintean"): "69.3 / 90.8 / – / –",
    ("3", "no unpaired tuple", "majority"): "79.5 / 100 / 79.5",
    ("3", "no unpaired tuple", "simfinder"): "82.2 / 92.2 / 86.4",
    ("3", "no unpaired tuple", "qiu2006"): "79.5 / 100 / 79.5",
    ("3", "unpaired tuples", "majority"): "57.4 / 100 / 57.4",
    ("3", "unpaired tuples", "simfinder"): "66.3 / 84.9 / 66.1",
    ("3", "unpaired tuples", "qiu2006"): "66.7 / 87.0 / 66.0",
    ("4", "overall", "majority"): "50 / 100 / 50 / 67",
    ("4", "overall", "simfinder"): "52 / 52 / 52 / 52",
    ("4", "overall", "qiu2006"): "54 / 80 / 53 / 64",
}


def main(folder: Path) -> None:
    """Weights that are in the folder already are used as they are."""
    names = [name for name in RECOGNIZERS if name != DEFAULT]
    for name in names:
        if not (folder / f"{name}.json").exists():
            train_on_corpus(name, msr_training()).save(folder)
    recognizers = {name: load_recognizer(name, folder=folder) for name in names} | {DEFAULT: load_recognizer()}
    report("Settings", [{"recognizer": name, **r.model.settings} for name, r in recognizers.items()])
    rte = read_labelled(DATA / "rte1/rte1_test.xml", Choices(where={"task": "PP"}))
    for number, labelled in (("4", rte), ("3", pairs(MSR_TEST))):
        results = evaluate(labelled, recognizers)
        for title, table in results.tables().items():
            rows = frame_records(table)
            if title.startswith("Verdicts"):
                rows = [row | {"published": PUBLISHED.get((number, row["pairs"], row["recognizer"]))} for row in rows]
            report(f"Table {number}: {title}", rows)
    (RESULTS / "figure-5.svg").write_bytes(
        chart_file(significance_histogram(results.instance_scores("qiu2006")), "svg")
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else RESULTS / "weights")
