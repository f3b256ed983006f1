"""The default recognizer as users run it, on data that it was neither trained nor tuned on, and an ablation."""

from pathlib import Path
from unittest.mock import patch

from paralens.core.evaluation.scores import calibration_error, verdict_scores
from paralens.core.formats.corpus import read_file
from paralens.core.recognizers import load_recognizer
from paralens.core.recognizers.two_phase.encoder import Encoder
from paralens.core.store.importing import example_corpus
from paralens.core.training.classifiers import fit_svm
from paralens.core.training.papers import automatic_instances

from .corpora import MSR_TEST, held_out, msr_training, pairs, report, scored


def percent(rows, verdicts, measure="accuracy"):
    return round(100 * verdict_scores([pair.label for pair, _ in rows], verdicts)[measure], 1)


def verdict_table(default, sets):
    table = []
    for name, rows in sets.items():
        analyses = [default.analyse(*row) for row in rows]
        verdicts = [a.paraphrase for a in analyses]
        table.append({
            "pairs": name, "n": len(rows), "accuracy": percent(rows, verdicts), "F1": percent(rows, verdicts, "f1"),
            "calibration error": calibration_error([pair.label for pair, _ in rows], [a.probability for a in analyses]),
            "unexplained": sum(a.paraphrase == any(d.significant for d in a.differences) for a in analyses),
        })  # fmt: skip
    report("Verdicts", table)


def explanation_table(default, qiu):
    table = []
    for recognizer in (default, qiu):
        links = scored("pairings", "links.jsonl", recognizer.recognize(pairs("links.jsonl")[1::2]))
        causes = scored("causes", "causes.jsonl", recognizer.recognize(held_out("causes.jsonl")))
        examples = [pair for pair in example_corpus().pairs if not pair.label]
        tops = [
            (p.extra["barrier"], a.differences[:1])
            for p, a in zip(examples, recognizer.recognize(examples), strict=True)
        ]
        barriers = f"{sum(top[0].category == wanted for wanted, top in tops if top)} of {len(tops)}"
        table.append({"recognizer": recognizer.name, **links, **causes, "barrier categories right": barriers})
    report("Explanations", table)
    roles = pairs("roles.jsonl")
    halves = {"tuned on": roles[::2], "held out": roles[1::2], "all": roles}
    report(
        "Roles",
        [{"sentences": n, **scored("roles", "roles.jsonl", default.recognize(half))} for n, half in halves.items()],
    )


def ablation(default, qiu, sets):
    def leftovers(evidence):
        return qiu.find_differences(evidence, default.pair(evidence))

    instances = automatic_instances(
        (pair, leftovers(evidence)) for pair, evidence in default.gather_all(msr_training())
    )
    svm = fit_svm(instances, **{name: qiu.model.settings[name] for name in ("cost", "significant_weight")})

    def unpaired_only(pair, evidence):
        return default.judge([d for d in default.analyse(pair, evidence).differences if d.kind == "unpaired"]) >= 0.5

    def exact(rows):
        with patch("paralens.core.recognizers.two_phase.recognizer.load_encoder", return_value=in_float32):
            return [a.paraphrase for a in default.recognize(pair for pair, _ in rows)]

    in_float32 = Encoder((default.folder / "two-phase.safetensors").read_bytes(), quantize=False)
    steps = {
        "the paper's method": lambda rows: [a.paraphrase for a in qiu.recognize(pair for pair, _ in rows)],
        "+ pairing by the encoder": lambda rows: [
            all(svm.score(d.features) <= 0 for d in leftovers(e)) for _, e in rows
        ],
        "+ significance by the encoder": lambda rows: [unpaired_only(*row) for row in rows],
        "+ differences inside pairings: the default": lambda rows: [default.analyse(*row).paraphrase for row in rows],
        "the default in 32-bit floats": exact,
    }
    report(
        "Ablation",
        [{"system": step} | {n: percent(rows, run(rows)) for n, rows in sets.items()} for step, run in steps.items()],
    )


if __name__ == "__main__":
    default, qiu = load_recognizer(), load_recognizer("qiu2006")
    labelled = {
        "MSR test": pairs(MSR_TEST),
        "PAWS": held_out("paws.jsonl"),
        "minimal pairs": read_file(Path(__file__).with_name("minimal_pairs.tsv")).pairs,
    }
    sets = {name: list(default.gather_all(found)) for name, found in labelled.items()}
    verdict_table(default, sets)
    explanation_table(default, qiu)
    ablation(default, qiu, sets)
