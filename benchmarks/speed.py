"""The whole `paralens recognize` command beside sentence-transformers' CrossEncoder on the same encoder, in one run."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from paralens.core import recognize
from paralens.core.formats.writing import write_jsonl
from paralens.core.recognizers.two_phase.encoder import encoder_folder

from .corpora import MSR_TEST, msr_training, pairs, report

COMMAND = [sys.executable, "-m", "paralens.core.cli"]


def seconds(*arguments):
    started = perf_counter()
    subprocess.run([*COMMAND, *arguments], stdout=subprocess.DEVNULL, check=True)
    return perf_counter() - started


def peers(texts, folder):
    """The encoder alone, once loaded, on batches sorted by length: each peer's best case."""
    import onnxruntime
    import torch
    from sentence_transformers import CrossEncoder

    texts = sorted(texts, key=lambda both: len(both[0]) + len(both[1]))
    torch.set_num_threads(os.cpu_count())
    for name, dtype in (("CrossEncoder, bfloat16", torch.bfloat16), ("CrossEncoder, float32", torch.float32)):
        model = CrossEncoder(str(encoder_folder()), device="cpu", model_kwargs={"dtype": dtype})
        model.predict(texts[:32])
        started = perf_counter()
        model.predict(texts, batch_size=32)
        yield name, perf_counter() - started

    # CrossEncoder's ONNX backend needs optimum, which does not install beside transformers 5; this is what it does.
    def encoded(batch, kind):
        return model.tokenizer(*map(list, zip(*batch, strict=True)), padding=True, return_tensors=kind)

    names, sample = ["input_ids", "attention_mask"], encoded(texts[:2], "pt")
    axes = {name: {0: "batch", 1: "length"} for name in names}
    torch.onnx.export(
        model.model,
        tuple(sample[n] for n in names),
        folder / "peer.onnx",
        input_names=names,
        dynamic_axes=axes,
        dynamo=False,
    )
    session = onnxruntime.InferenceSession(folder / "peer.onnx")
    started = perf_counter()
    for start in range(0, len(texts), 32):
        batch = encoded(texts[start : start + 32], "np")
        session.run(None, {name: batch[name] for name in names})
    yield "the same model exported to ONNX, float32", perf_counter() - started


def main(folder):
    texts = [(pair.sentence1, pair.sentence2) for pair in (pairs(MSR_TEST) + msr_training()[::-1])[:3_000]]
    with (file := folder / "pairs.jsonl").open("w", encoding="utf-8") as out:
        write_jsonl(({"sentence1": a, "sentence2": b} for a, b in texts), out)
    seconds("fetch")
    warm = []
    for both in texts[:201]:
        started = perf_counter()
        recognize(*both)
        warm.append(1_000 * (perf_counter() - started))
    latencies = {
        "paralens --help, s": median(seconds("--help") for _ in range(5)),
        "first verdict of a command, s": median(seconds("recognize", *texts[0]) for _ in range(3)),
        "one pair from Python, warm, median ms": median(warm[1:]),
        "the same, 95th percentile ms": sorted(warm[1:])[189],
    }
    report("Latency", [{"what": what, "time": round(time, 2)} for what, time in latencies.items()])
    ours = seconds("recognize", str(file), "--format", "jsonl")
    times = [("paralens recognize, the whole command", ours), *peers(texts, folder)]
    rows = [
        {"system": n, "pairs a second": round(len(texts) / s), "paralens is faster by": round(s / ours, 2)}
        for n, s in times
    ]
    report("Throughput on 3,000 pairs", rows)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
