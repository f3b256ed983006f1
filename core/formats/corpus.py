"""Reads a file of sentence pairs: finds the columns, checks each row, and never guesses at an open meaning."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec

from ..judgments import Judgments
from ..pairs import Pair
from ..problems import UserError
from .tables import OpenQuestion, Row, Table, read_bytes, read_table

# Names are compared in lower case, without spaces or punctuation. The earlier name wins.
STEMS = ("sentence", "sent", "text", "question", "string", "s", "q")
SENTENCE_NAMES = [
    *((stem + one, stem + two) for stem in STEMS for one, two in ("12", "ab")),
    ("1string", "2string"), ("premise", "hypothesis"), ("firstsentence", "secondsentence"), ("t", "h"),
]  # fmt: skip
OTHER_NAMES = {
    "id": ("id", "pairid", "idx", "index", "uid", "guid"),
    "label": (
        "label", "labels", "goldlabel", "quality", "isduplicate", "isparaphrase", "paraphrase", "verdict", "gold",
        "entailmentjudgment", "value", "entailment", "score", "similarityscore", "similarity", "relatednessscore",
    ),
    "annotator": ("annotator", "annotatorid", "annotatorname", "rater", "coder"),
    "blind_label": ("blindlabel",), "corpus_label": ("corpuslabel",), "split": ("split",),
    "judgments": ("judgments",), "note": ("note",), "blind": ("blind",), "prefilled": ("prefilled",),
    "flagged": ("flagged",), "left_out": ("leftout",), "guideline": ("guideline",), "annotated_at": ("annotatedat",),
    "1id": ("1id",), "2id": ("2id",),
}  # fmt: skip
LABELS = {
    **dict.fromkeys("1 true yes y t +pp paraphrase equivalent duplicate".split(), True),
    **dict.fromkeys("0 false no n f -pp notparaphrase nonparaphrase notequivalent notduplicate".split(), False),
    **dict.fromkeys(("", "unsure", "na", "n/a", "null", "nan", "?"), None),
}  # fmt: skip
YES_OR_NO = ("blind_label", "corpus_label", "blind", "prefilled", "flagged", "left_out")
OF_AN_ANNOTATION = (*YES_OR_NO, "judgments", "note", "guideline", "annotated_at")


@dataclass(frozen=True, kw_only=True)
class Choices:
    """The user's answers where a file leaves something open."""

    columns: Mapping[str, str] = field(default_factory=dict)  # field: a column's name, or its number from 1
    positive: Sequence[str] = ()  # the labels that mean a paraphrase, or one bound such as ">=4"
    labels: bool = True
    where: Mapping[str, str] = field(default_factory=dict)
    sheet: str | None = None


class Verdict(NamedTuple):
    """A row of an earlier study."""

    pair: int  # its place in Corpus.pairs
    annotator: str
    label: bool | None
    blind_label: bool | None
    judgments: Judgments | None
    note: str
    blind: bool
    prefilled: bool
    flagged: bool
    left_out: bool


class Corpus(NamedTuple):
    pairs: list[Pair]
    verdicts: list[Verdict]
    columns: dict[str, str]  # which column each field came from


def read_file(path: Path, choices: Choices | None = None) -> Corpus:
    content = read_bytes(path)
    try:
        return read_corpus(content, choices or Choices())
    except UserError as error:
        raise UserError(f"{path.name}: {error}") from error


def read_labelled(path: Path, choices: Choices | None = None) -> list[Pair]:
    pairs = read_file(path, choices).pairs
    if missing := [pair.id or str(n) for n, pair in enumerate(pairs, 1) if pair.label is None]:
        raise UserError(
            f"{path.name}: {len(missing):,} of {len(pairs):,} pairs have no label, such as pair {missing[0]}."
        )
    return pairs


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def _sentence_columns(header: Sequence[str], chosen: Mapping[str, str]) -> list[str] | None:
    keys = {_key(name) for name in header}
    named = [_key(chosen[name]) for name in ("sentence1", "sentence2") if not chosen.get(name, "0").isdecimal()]
    if len(named) == 2 and keys >= set(named):
        return named
    return next((list(names) for names in SENTENCE_NAMES if keys >= set(names)), None)


def _locate(table: Table, choices: Choices) -> tuple[list[str], dict[str, int]]:
    """The columns' names, and the place of each field among them."""
    header = table.header or [str(n + 1) for n in range(max(len(row.cells) for row in table.rows))]
    keys = [_key(name) for name in header]
    wanted = dict(zip(("sentence1", "sentence2"), _sentence_columns(header, choices.columns) or (), strict=False))
    wanted |= {f: found for f, names in OTHER_NAMES.items() if (found := next((n for n in names if n in keys), None))}
    places = {name: keys.index(key) for name, key in wanted.items()}
    for name, column in choices.columns.items():
        if _key(column) in keys:
            places[name] = keys.index(_key(column))
        elif column.isdecimal() and 0 < int(column) <= len(header):
            places[name] = int(column) - 1
        else:
            shown = table.header or table.rows[0].cells
            raise UserError(f"There is no column {column!r}. The first row has: {_listed(shown)}.")
    if not {"sentence1", "sentence2"} <= places.keys():
        first = table.header or table.rows[0].cells
        numbered = _listed([f"{n}: {cell}" for n, cell in enumerate(first, 1)])
        raise OpenQuestion(
            f"Which columns hold the two sentences? The first row has: {numbered}.",
            "Head them sentence1 and sentence2, or give --sentence1 and --sentence2 a column's name "
            "(its number if there is no header).",
            first,
            "columns",
        )
    if places["sentence1"] == places["sentence2"]:
        raise UserError("The two sentences cannot come from the same column.")
    if twice := [header[n] for name, n in places.items() if keys.count(keys[n]) > 1 and name not in choices.columns]:
        raise UserError(f"Two columns are called {twice[0]!r}. Rename one.")
    if not choices.labels:
        places = {name: n for name, n in places.items() if name not in ("label", "annotator")}
    if "annotator" not in places:
        places = {name: n for name, n in places.items() if name not in OF_AN_ANNOTATION}
    elif "label" not in places:
        raise UserError("The file has an annotator column but no label column. Name it with --label.")
    return header, places


def _listed(values: Sequence[str]) -> str:
    shown = [repr(value if len(value) <= 30 else value[:29] + "…") for value in values[:12]]
    return ", ".join(shown) + (", …" if len(values) > 12 else "")


def _label_key(value: str) -> str:
    try:
        return f"{float(value.replace(',', '.')):g}"
    except ValueError:
        return re.sub(r"[\s_]+|(?<=non)-", "", value.casefold())


def _meanings(rows: list[Row], column: int, name: str, positive: Sequence[str]) -> dict[str, bool | None]:
    """What each value of a label column means."""
    first_row = {row.cells[column]: row.number for row in reversed(rows)}
    keys = {value: _label_key(value) for value in first_row}
    blank = {value for value, key in keys.items() if LABELS.get(key, False) is None or (positive and key == "-")}
    decide: Callable[[str], bool | None]
    if len(positive) == 1 and (bound := re.fullmatch(r"\s*>(=?)\s*(-?\d+(?:\.\d+)?)\s*", positive[0])):
        if bad := [v for v in keys.keys() - blank if not re.fullmatch(r"-?\d+([.,]\d+)?", v.strip())]:
            raise UserError(f"Row {first_row[bad[0]]}: {bad[0]!r} in the column {name!r} is not a number.")

        def decide(value: str) -> bool:
            number = float(value.replace(",", "."))
            return number > float(bound[2]) or (bool(bound[1]) and number == float(bound[2]))
    elif positive:
        if absent := [value for value in positive if _label_key(value) not in keys.values()]:
            raise UserError(f"No row has the label {absent[0]!r}. The column {name!r} holds {_listed(sorted(keys))}.")

        def decide(value: str) -> bool:
            return keys[value] in map(_label_key, positive)
    elif unknown := sorted((value for value in keys if keys[value] not in LABELS), key=first_row.__getitem__):
        raise OpenQuestion(
            f"Row {first_row[unknown[0]]}: the label {unknown[0]!r} is not yes or no; "
            f"the column {name!r} holds {_listed(sorted(keys))}.",
            "Say which labels mean a paraphrase with --positive VALUE or --positive '>=4', "
            "or leave them out with --no-labels.",
            sorted(keys.keys() - blank),
            "labels",
        )
    else:

        def decide(value: str) -> bool | None:
            return LABELS[keys[value]]

    return {value: None if value in blank else decide(value) for value in keys}


def _checked_rows(table: Table, header: list[str], places: dict[str, int], where: Mapping[str, str]) -> list[Row]:
    width = len(header)
    for row in table.rows:
        if len(row.cells) == width:
            continue
        if any(row.cells[width:]):
            raise UserError(
                f"Row {row.number} has {len(row.cells)} cells, but the header has {width}. "
                "If a sentence holds the separator, put it in quotation marks."
            )
        row.cells[:] = (row.cells + [""] * width)[:width]
    rows, keys = table.rows, [_key(name) for name in header]
    for column, value in where.items():
        if _key(column) not in keys:
            raise UserError(f"There is no column {column!r}. The file has: {_listed(header)}.")
        place = keys.index(_key(column))
        if not (rows := [row for row in rows if row.cells[place].casefold() == value.casefold()]):
            raise UserError(f"No row has {value!r} in the column {column!r}.")
    return rows


def read_corpus(content: bytes, choices: Choices) -> Corpus:
    table = read_table(content, lambda cells: _sentence_columns(cells, choices.columns) is not None, choices.sheet)
    if not table.rows:
        raise UserError("The file holds no pairs.")
    header, places = _locate(table, choices)
    rows = _checked_rows(table, header, places, choices.where)
    meanings = {
        name: _meanings(rows, places[name], header[places[name]], choices.positive if name == "label" else ())
        for name in ("label", *YES_OR_NO)
        if name in places
    }
    if "1id" in places and "2id" in places and "id" not in choices.columns:
        places.pop("id", None)
    used = {n for name, n in places.items() if name != "split"}
    extras = [(name, n) for n, name in enumerate(header) if n not in used and name]
    corpus = Corpus([], [], {name: header[n] for name, n in places.items()})
    seen: dict[tuple[str, str, str], int] = {}
    for number, cells in rows:
        cell = {name: cells[n] for name, n in places.items()}
        label = {name: meanings[name][cell[name]] for name in meanings}
        id = cell.get("id") or (f"{cell['1id']}_{cell['2id']}" if "1id" in cell and "2id" in cell else "")
        extra = {("split" if n == places.get("split") else name): cells[n] for name, n in extras if cells[n]}
        try:
            own_label = label.get("corpus_label" if "annotator" in cell else "label")
            pair = Pair(cell["sentence1"], cell["sentence2"], id.strip(), own_label, extra)
            if "annotator" not in cell:
                corpus.pairs.append(pair)
                continue
            if (place := seen.setdefault((pair.id, pair.sentence1, pair.sentence2), len(corpus.pairs))) == len(
                corpus.pairs
            ):
                corpus.pairs.append(pair)
            corpus.verdicts.append(_verdict(place, cell, label))
        except UserError as error:
            raise UserError(f"Row {number}: {error}") from error
    return corpus


def _verdict(pair: int, cell: dict[str, str], label: dict[str, bool | None]) -> Verdict:
    if not cell["annotator"].strip():
        raise UserError("the annotator is missing.")
    try:
        judgments = msgspec.json.decode(cell["judgments"], type=Judgments) if cell.get("judgments") else None
    except msgspec.DecodeError as error:
        raise UserError(f"the judgments are not as `paralens export` writes them ({error}).") from error
    blind = label.get("blind_label", label["label"])
    how = (label.get("blind") is not False, *(bool(label.get(name)) for name in ("prefilled", "flagged", "left_out")))
    return Verdict(pair, cell["annotator"].strip(), label["label"], blind, judgments, cell.get("note", ""), *how)
