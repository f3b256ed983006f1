import csv
import io
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from paralens.core.cli import main
from paralens.core.store.importing import RESOURCES
from paralens.core.store.users import signed_in
from tests.conftest import with_examples
from tests.simulation import work_through

EXAMPLES = str(RESOURCES / "examples.tsv")
COMMAND = [sys.executable, "-m", "paralens.core.cli"]


@pytest.fixture
def run(capsys, monkeypatch):
    def run(*arguments, fails=False):
        monkeypatch.setattr(sys, "argv", ["paralens", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        assert bool(ended.value.code) == fails, err
        assert not (fails and out)
        return err if fails else out

    return run


def test_recognize_writes_offsets_in_code_points_and_makes_no_store(run):
    record = json.loads(
        run("recognize", "🙂 The mill hired 40 weavers.", "🙂 The mill hired 400 weavers.", "--format", "jsonl")
    )
    spans = {s["side"]: (s["start"], s["end"]) for s in record["differences"][0]["spans"]}
    assert (record["id"], record["paraphrase"], spans) == ("1", False, {"a": (17, 19), "b": (17, 20)})
    assert not list(Path().iterdir())


def test_recognize_a_file_in_each_format(run):
    lines = run("recognize", EXAMPLES, "--format", "jsonl", "--recognizer", "qiu2006").splitlines()
    rows = list(csv.DictReader(io.StringIO(run("recognize", EXAMPLES, "--format", "csv", "--recognizer", "qiu2006"))))
    assert [json.loads(line)["id"] for line in lines] == [row["id"] for row in rows] == [str(n) for n in range(1, 61)]
    text = run("recognize", "It \x1b[2J rose.", "It fell.")
    assert "Not a paraphrase" in text and "\x1b" not in text


def test_evaluate(run):
    record = json.loads(
        run(
            "evaluate",
            EXAMPLES,
            "--recognizer",
            "two-phase",
            "--recognizer",
            "majority",
            "--format",
            "json",
            "--histogram",
            "h.svg",
        )
    )
    assert record["recognizers"]["majority"]["accuracy"] == pytest.approx(24 / 60)
    assert record["recognizers"]["two-phase"]["accuracy"] > 0.85 and record["tests"][0]["mcnemar_p"] < 0.001
    assert Path("h.svg").read_text().startswith("<svg")


def test_weights_trained_from_a_file_are_used(run):
    run("train", EXAMPLES, "--recognizer", "majority", "--output", "mine")
    assert "Not a paraphrase" in run("recognize", "Go.", "Go.", "--recognizer", "majority", "--weights", "mine")


def test_a_whole_study(run, lead, monkeypatch):
    monkeypatch.setenv("PARALENS_DB", lead.store.location)
    dataset, truth = with_examples(lead)
    link = run("users", "add", "simulated one", "--base-url", "https://lab.example/")
    assert link.startswith("https://lab.example/signin?token=") and signed_in(lead.store, link.strip().split("=")[1])
    for name in ("simulated one", "simulated two"):
        work_through(lead, dataset, name, truth, pairs=12)
    named = ("--dataset", "examples")
    run("analyze", *named)
    alpha = json.loads(run("agreement", *named, "--format", "json"))["verdict"]["krippendorff_alpha"]
    assert alpha["n"] == 12 and alpha["low"] <= alpha["value"] <= alpha["high"]
    for format, sign in {
        "text": "sentence pairs",
        "csv": "table,row",
        "latex": r"\toprule",
        "markdown": "| count",
    }.items():
        assert sign in run("agreement", *named, "--format", format)
    assert len(run("export", *named).splitlines()) == 24 and len(run("export", *named, "--gold").splitlines()) == 12
    errors = json.loads(run("errors", *named, "--recognizer", "qiu2006", "--against", "two-phase", "--format", "json"))
    assert errors["total"] == sum(errors["stages"].values()) > 0
    assert len(run("errors", *named, "--recognizer", "qiu2006", "--format", "csv").splitlines()) == errors["total"] + 1
    assert "By stage" in run("errors", *named)
    version = run("train", *named).split()[1]
    run("models", "use", f"two-phase@{version}")
    assert json.loads(run("recognize", "Go.", "Go.", "--format", "jsonl"))["model"] == version
    run("export", *named, "--format", "bundle", "--output", "b.zip")
    run("import", "b.zip", "--dataset", "copy", "--db", "other.db")
    assert version in run("agreement", "--dataset", "copy", "--db", "other.db")
    run("backup", "backup.db")
    run("datasets", "delete", "examples", "--confirm", "examples")
    run("restore", "backup.db", "--db", "restored.db")
    assert "examples" in run("datasets", "list", "--db", "restored.db")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["recognize", "missing.csv"], "Cannot read missing.csv"),
        (["recognize", "a", " "], "sentence2 is empty"),
        (["recognize", "a", "b", "c"], "two sentences"),
        (["recognize", "a", "b", "--recognizer", "oracle"], "Choose from: two-phase"),
        (["agreement", "--dataset", "x"], "no store"),
        (["import", EXAMPLES, "--dataset", " "], "name needs"),
        (["import", EXAMPLES, "--dataset", "x", "--db", "no/such/folder.db"], "folder is missing"),
        (["import", EXAMPLES, "--dataset", "x", "--db", "mysql://x/y"], "SQLite file or a PostgreSQL"),
        (["train", EXAMPLES, "--recognizer", "two-phase", "--also", EXAMPLES], "some hundreds"),
        (["train"], "--dataset NAME"),
    ],
)
def test_bad_input_gives_one_plain_message(run, arguments, message):
    (line,) = run(*arguments, fails=True).splitlines()
    assert message in line


def test_a_port_in_use_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in run("serve", "--port", str(taken.getsockname()[1]), fails=True)


def test_help_imports_no_heavy_library():
    imported = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    ).stderr
    assert "click" in imported
    assert not any(f" {name}\n" in imported for name in ("numpy", "sqlalchemy", "spacy", "streamlit"))


def test_once_the_models_are_there_nothing_touches_the_network(two_phase):
    guard = (
        "import os, sys\nsys.addaudithook(lambda e, _: e in ('socket.connect', 'socket.getaddrinfo') and os._exit(3))"
    )
    script = f"{guard}\nfrom paralens.core.cli import main\nmain()"
    assert subprocess.run([sys.executable, "-c", script, "fetch"], env=os.environ).returncode == 0


def test_a_missing_parser_model_is_named(tmp_path):
    environment = os.environ | {"PARALENS_SPACY_MODEL": str(tmp_path)}
    done = subprocess.run(
        [*COMMAND, "recognize", "a", "b", "--recognizer", "lintean"], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 1 and "PARALENS_SPACY_MODEL" in done.stderr and "Traceback" not in done.stderr
