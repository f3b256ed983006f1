import csv
import io
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paralens.core.formats import tables
from paralens.core.formats.corpus import Choices, read_corpus
from paralens.core.formats.tables import OpenQuestion
from paralens.core.formats.writing import write_csv, write_jsonl
from paralens.core.problems import UserError

HEADER = ["id", "sentence1", "sentence2", "label", "topic"]
ROWS = [["007", 'He said "no", twice; then left.', "Café prices rose.", "1", "news"], ["8", "NA", "null", "0", "odd"]]


def read(content, **choices):
    pairs = read_corpus(content.encode() if isinstance(content, str) else content, Choices(**choices)).pairs
    return [
        [p.id, p.sentence1, p.sentence2, None if p.label is None else str(int(p.label)), *p.extra.values()]
        for p in pairs
    ]


def written(rows=(HEADER, *ROWS), **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def saved(method, **options):
    out = io.BytesIO()
    getattr(pd.DataFrame(ROWS, columns=HEADER), method)(out, **options)
    return out.getvalue()


VARIANTS = {
    "commas": written(),
    "semicolons": written(delimiter=";"),
    "bars": written(delimiter="|"),
    "tabs, stray quotes": "\n".join(map("\t".join, [HEADER, *ROWS])),
    "tabs, every cell quoted": written(delimiter="\t", quoting=csv.QUOTE_ALL),
    "old Mac line ends": written(lineterminator="\r"),
    "byte-order mark": written().encode("utf-8-sig"),
    "UTF-16": written(delimiter="\t").encode("utf-16"),
    "Windows": written().encode("cp1252"),
    "sep line": "sep=;\r\n" + written(delimiter=";"),
    "title and blank rows": written([["My pairs"], [], HEADER, ROWS[0], [""] * 5, ROWS[1], []]),
    "other names": written([[" ID", "Text A", "text_b ", "Is Duplicate", "topic"], *ROWS]),
    "labels as words": written([HEADER, [*ROWS[0][:3], "YES", "news"], [*ROWS[1][:3], "False", "odd"]]),
    "labels as floats": written([HEADER, [*ROWS[0][:3], "1E+00", "news"], [*ROWS[1][:3], "0,0", "odd"]]),
    "JSON": saved("to_json", orient="records"),
    "JSON by columns": saved("to_json"),
    "JSON Lines": saved("to_json", orient="records", lines=True),
    "Parquet": saved("to_parquet"),
    "Excel": saved("to_excel", index=False, startrow=2, startcol=1),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_every_way_of_saving_gives_the_same_pairs(name):
    assert read(VARIANTS[name]) == ROWS


def test_the_msr_layout_with_unbalanced_quotes():
    text = "\ufeffQuality\t#1 ID\t#2 ID\t#1 String\t#2 String\r\n"
    text += '1\t10\t11\t"Go, he said.\tHe said go.\r\n0\t12\t13\tStop."\tNo.\r\n'
    assert read(text) == [["10_11", '"Go, he said.', "He said go.", "1"], ["12_13", 'Stop."', "No.", "0"]]


def test_rte_xml_by_task():
    pair = '<pair id="{}" value="{}" task="{}"><t>Tea &amp; cake.</t><h>Cake.</h></pair>'
    text = f"<entailment-corpus>{pair.format(1, 'TRUE', 'PP')}{pair.format(2, 'FALSE', 'QA')}</entailment-corpus>"
    assert read(text, where={"task": "pp"}) == [["1", "Tea & cake.", "Cake.", "1", "PP"]]


@pytest.mark.parametrize(
    ("text", "about", "answer", "labels"),
    [
        ("left,right\na,b\n", "columns", {"columns": {"sentence1": "left", "sentence2": "right"}}, [None]),
        (
            "3\ta\tb\t1\n2\tc\td\t0\n",
            "columns",
            {"columns": {"sentence1": "2", "sentence2": "3", "label": "4"}},
            ["1", "0"],
        ),
        ("2\t3\t1\nx\ty\t0\n", "columns", {"columns": {"sentence1": "2", "sentence2": "3"}}, [None, None]),
        ("sentence1,sentence2,score\na,b,4.2\nc,d,1\n", "labels", {"positive": [">=4"]}, ["1", "0"]),
        (
            "premise,hypothesis,gold_label\na,b,entailment\nc,d,neutral\ne,f,-\n",
            "labels",
            {"positive": ["Entailment"]},
            ["1", "0", None],
        ),
    ],
)
def test_an_open_meaning_is_asked_about(text, about, answer, labels):
    with pytest.raises(OpenQuestion) as raised:
        read(text)
    assert raised.value.about == about
    assert [row[3] for row in read(text, **answer)] == labels


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no pairs"),
        ("sentence1,sentence2\na,b\nc,\n", "Row 3: sentence2 is empty"),
        ("sentence1,sentence2\na,b,c\n", "Row 2 has 3 cells"),
        ('sentence1,sentence2\n"a,b\nc,d\n', "Row 2 has a stray or unclosed"),
        (f"sentence1,sentence2\n{'a' * 2001},b\n", "Row 2.*limit is 2,000"),
        ('{"sentence1": "a", "sentence2": "b"}\n{"sentence1": ', "Line 2 is not valid JSON"),
        (b"\x1f\x8b\x08\x00\x00\x00", "not a text"),
        (b"PAR1 broken", "damaged"),
    ],
)
def test_bad_input_names_its_row_and_cause(content, message):
    with pytest.raises(UserError, match=message):
        read(content)


def test_limits(monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 5)
    with pytest.raises(UserError, match="more than 5 rows"):
        read("sentence1,sentence2\n" + "a,b\n" * 6)
    monkeypatch.setattr(tables, "MAX_BYTES", 10)
    with pytest.raises(UserError, match="limit"):
        read("sentence1,sentence2\na,b\n")


TEXT = st.text(st.sampled_from("ab é🙂\"',;\t\n=+-@|\\"), min_size=1, max_size=12).map(str.strip).filter(bool)


@given(st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=5))
def test_what_is_written_is_read_back(sentences):
    records = [{"sentence1": a, "sentence2": b} for a, b in sentences]
    as_csv, as_jsonl = io.StringIO(), io.StringIO()
    write_csv(records, as_csv, records[0])
    write_jsonl(records, as_jsonl)
    assert [json.loads(line) for line in as_jsonl.getvalue().splitlines()] == records
    assert not any(cell.startswith(tuple("=+-@")) for row in csv.reader(io.StringIO(as_csv.getvalue())) for cell in row)
    for out in (as_csv, as_jsonl):
        assert [tuple(row[1:3]) for row in read(out.getvalue())] == sentences
