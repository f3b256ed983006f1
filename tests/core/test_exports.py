import io
import shutil
import subprocess
from zipfile import ZipFile

import openpyxl
import pandas as pd
import pyarrow.json
import pytest

from paralens.core.agreement.report import agreement_report
from paralens.core.analysis import Span
from paralens.core.annotating.adjudication import adjudicate
from paralens.core.annotating.plans import leave_out
from paralens.core.annotating.queue import next_tasks
from paralens.core.exports.annotations import annotation_records, gold_records
from paralens.core.exports.bundle import delete_dataset, import_bundle
from paralens.core.exports.charts import chart_file, kappa_heat_map
from paralens.core.exports.files import export
from paralens.core.formats.corpus import Choices, read_corpus
from paralens.core.formats.writing import render_table
from paralens.core.pairs import Pair
from paralens.core.problems import UserError
from paralens.core.store.database import Store
from paralens.core.store.datasets import all_datasets, find_dataset
from paralens.core.store.importing import import_corpus
from paralens.core.store.study import load_study
from paralens.core.store.users import invite, owner
from tests.simulation import add_dataset, annotator, confirm, numbered, work_through

AWKWARD = Pair("=SUM(A1) rose 5% & fell_", "@home, it 🙂 climbed", "-1", True, {"topic": "+x"})


def populate(lead):
    pairs = [AWKWARD, *numbered(7)]
    dataset, truth = add_dataset(lead, pairs), {pair.sentence1: pair.label for pair in pairs}
    careless = [work_through(lead, dataset, f"simulated {name}", truth) for name in ("one", "two", "three")][-1]
    for task in next_tasks(lead.store, user := annotator(lead, "=simulated four"), dataset, 8):
        task.answers.selected, task.answers.links = [Span(1, 4, "b")], dict.fromkeys(task.answers.links, False)
        confirm(lead.store, user, task, None, note='=1+1, "so"\nsecond line', flagged=True)
    leave_out(lead, dataset, user_ids=[careless.id], guidelines=[])
    adjudicate(load_study(lead, dataset), 1, True, {})
    return dataset


def study(lead, name="study"):
    return load_study(lead, find_dataset(lead.store, name))


def numbers(lead, name="study"):
    tables = agreement_report(study(lead, name)).tables()
    return [table.select_dtypes("number").to_csv() for table in tables.values()]


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_export_then_import_loses_no_link_span_or_note(local, format):
    content = export(local, populate(local), format)
    other = owner(Store("other.db"))
    for added in (32, 0):
        assert import_corpus(other, "study", read_corpus(content, Choices())).annotations == added
    before, after = (
        [r | {"annotated_at": 0, "guideline": 0} for r in annotation_records(study(x))] for x in (local, other)
    )
    assert after == before
    assert sum(record["left_out"] for record in after) == 8


def test_pandas_loads_the_annotations_and_the_gold(local):
    dataset = populate(local)
    annotations, gold = (
        pd.read_json(io.BytesIO(export(local, dataset, "jsonl", gold=g)), lines=True, dtype=False)
        for g in (False, True)
    )
    assert (len(annotations), annotations["label"].isna().sum(), len(gold)) == (32, 8, 8)
    assert pyarrow.json.read_json(io.BytesIO(export(local, dataset, "jsonl"))).num_rows == 32  # as `datasets` loads it
    first = gold.iloc[0]
    assert (first["id"], first["label"], first["adjudicated"], first["votes_left_out"], first["topic"]) == (
        "-1",
        1,
        True,
        1,
        "+x",
    )
    assert sum(first["votes"].values()) == 3 and first["pairings"]


def test_a_workbook_holds_no_formula(local):
    book = openpyxl.load_workbook(io.BytesIO(export(local, populate(local), "xlsx")))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {"Annotations", "Gold", "Table 2"} <= set(book.sheetnames)
    assert AWKWARD.sentence1 in [cell.value for cell in cells]
    assert not [cell for cell in cells if cell.data_type == "f"]


def test_a_bundle_gives_the_same_numbers_without_names_or_credentials(lead, new_location):
    dataset, token = populate(lead), invite(lead, "simulated one")
    content = export(lead, dataset, "bundle")
    unpacked = b"".join(map((bundle := ZipFile(io.BytesIO(content))).read, bundle.namelist()))
    assert not any(secret.encode() in unpacked for secret in ("simulated one", "simulated four", token))
    other = owner(Store(new_location()))
    import_bundle(other, "study", content)
    assert numbers(other) == numbers(lead)
    assert gold_records(study(other)) == gold_records(study(lead))
    with pytest.raises(UserError, match="already"):
        import_bundle(other, "study", content)
    with pytest.raises(UserError, match="damaged"):
        import_bundle(other, "broken", content[:400] + bytes(200) + content[600:])
    assert len(all_datasets(other.store)) == 1


def test_deleting_needs_the_name_and_leaves_a_bundle(lead):
    dataset = populate(lead)
    before = annotation_records(study(lead))
    with pytest.raises(UserError, match="type its name"):
        delete_dataset(lead, dataset, "stud")
    bundle = delete_dataset(lead, dataset, "study")
    assert not all_datasets(lead.store)
    import_bundle(lead, "study", bundle.read_bytes())
    assert [
        r | {"annotator": r["annotator"].removesuffix(" (imported)")} for r in annotation_records(study(lead))
    ] == before


TABLE = pd.DataFrame({"who_%": ["[a] \\input{x} & $ # ^ ~ <b> | *é* ↑ 🙂", "![x](y)"], "n": [1.5, None]})


def test_markdown_keeps_text_as_text():
    assert r"\!\[x\](y)" in (table := render_table(TABLE, "markdown"))
    assert r"\<b\> \| \*é\*" in table


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(local, tmp_path):
    populate(local)
    tables = "\n\n".join(render_table(t, "latex") for t in (TABLE, *agreement_report(study(local)).tables().values()))
    (tmp_path / "t.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{tables}\end{{document}}"
    )
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "t.tex"], capture_output=True)
    assert done.returncode == 0, done.stdout.decode(errors="replace")


def test_a_chart_becomes_svg_or_png(local):
    populate(local)
    chart = kappa_heat_map(agreement_report(study(local)).tables()["Cohen's kappa"].query("items == 'verdict, blind'"))
    assert b"simulated two" in chart_file(chart, "svg")
    assert chart_file(chart, "png").startswith(b"\x89PNG")
