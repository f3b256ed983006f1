"""What retraining on simulated annotators' labels achieves, and how long it takes."""

import random
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from paralens.core.analysis import Span
from paralens.core.annotating.answers import prefilled, to_judgments
from paralens.core.judgments import OF_A_WHOLE_TUPLE
from paralens.core.recognizers import load_recognizer, with_model
from paralens.core.store.database import Store
from paralens.core.store.models import stored_recognizer
from paralens.core.store.users import owner
from paralens.core.training.feedback import lesson, refit
from paralens.core.training.retraining import retrain
from paralens.core.tuples.verbs import SPEECH
from tests.simulation import add_dataset, attributed, hold_that_attribution_matters, work_through

from .corpora import MSR_TEST, gold, held_out, msr_training, pairs, report, scored

SIZES = (0, 50, 100, 300, 800)


def from_marked_words(recognizer, pair, evidence, causes):
    """The simulated annotator calls a difference significant when at least half of it lies in the marked words."""
    analysis = recognizer.analyse(pair, evidence)
    answers = prefilled(analysis)

    def letters(spans):
        return {(s.side, i) for s in spans for i in range(s.start, s.end) if analysis.sentence(s.side)[i].isalnum()}

    marked = letters(Span(cause["start"], cause["end"], cause["side"]) for cause in causes)
    for n, difference in enumerate(analysis.differences):
        answer = 2 * len(letters(difference.spans) & marked) >= len(letters(difference.spans))
        if difference.kind in OF_A_WHOLE_TUPLE:
            answers.tuples[difference.tuples[0]] = answer
        else:
            answers.others[n] = answer
    return lesson(recognizer, pair, evidence, False, to_judgments(answers, analysis))


def causes():
    default, marks, rest = load_recognizer(), gold("causes.jsonl"), held_out("causes.jsonl")
    measured, test = list(default.gather_all(rest)), list(default.gather_all(pairs(MSR_TEST)))
    pool = list(default.gather_all(pair for pair in pairs("causes.jsonl") if pair not in set(rest)))
    orders = {
        "random": random.Random(0).sample(pool, len(pool)),
        "least certain": sorted(pool, key=lambda row: abs(default.analyse(*row).probability - 0.5)),
    }
    table = []
    for order, rows in orders.items():
        lessons = [from_marked_words(default, *row, marks[row[0].id]["causes"]) for row in rows]
        for size in SIZES:
            taught = with_model(refit(default, lessons[:size])) if size else default
            found = scored("causes", "causes.jsonl", (taught.analyse(*row) for row in measured))
            right = sum(taught.analyse(*row).paraphrase == row[0].label for row in test)
            table.append(
                {"order": order, "pairs": size, **found, "MSR test accuracy": round(100 * right / len(test), 1)}
            )
    report("Learning from marked causes", table)


def attribution(folder):
    table = []
    for name in ("two-phase", "qiu2006"):
        lead, shipped = owner(Store(folder / f"{name}.db")), load_recognizer(name)
        dataset = add_dataset(lead, attributed(0)[:30], split="training")._replace(recognizer=name)
        hold_that_attribution_matters(lead, dataset)
        taught = stored_recognizer(lead.store, name, version=retrain(lead, [dataset], name).version)
        unrelated = [
            (pair, evidence)
            for pair, evidence in shipped.gather_all(pairs(MSR_TEST))
            if not any(t.lemma in SPEECH | {"accord"} for parse in evidence.parses.values() for t in parse.tokens)
        ]
        row = {"recognizer": name}
        for kind, rows in (
            ("unseen attribution pairs", list(shipped.gather_all(attributed(1)))),
            ("unrelated MSR test pairs", unrelated),
        ):
            row[kind] = (
                f"{sum(shipped.analyse(*r).paraphrase != taught.analyse(*r).paraphrase for r in rows)} of {len(rows)}"
            )
        corpus = msr_training()[:1_000]
        dataset = add_dataset(lead, corpus, "large", "training")._replace(recognizer=name)
        work_through(lead, dataset, "simulated", {pair.sentence1: pair.label for pair in corpus})
        started = perf_counter()
        retrain(lead, [dataset], name)
        table.append(row | {"seconds to retrain on 1,000 annotations": round(perf_counter() - started, 1)})
    report("Verdicts changed by 30 labels on attribution", table)


if __name__ == "__main__":
    causes()
    with TemporaryDirectory() as scratch:
        attribution(Path(scratch))
