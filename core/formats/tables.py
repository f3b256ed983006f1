"""Turns a file of any supported format into rows of text."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from bs4.dammit import UnicodeDammit

from ..problems import UserError

MAX_BYTES = 500_000_000
MAX_ROWS = 1_000_000
TITLE_ROWS = 30  # how far down a header is looked for
MANIFEST = "paralens-bundle.json"
SEPARATORS = "\t,;|"
WELL_QUOTED_TSV = re.compile(r'(?:(?:"(?:[^"]++|"")*+"|[^"\t\r\n]*+)(?:[\t\r\n]|\Z))*+')
QUOTED_CELL = re.compile(r'(?<![^\t\r\n])"((?:[^"]++|"")*+)"')
GUARDED = re.compile(r"'+[=+\-@\t\r]")  # see spreadsheet_text

IsHeader = Callable[[Sequence[str]], bool]


class Row(NamedTuple):
    number: int
    cells: list[str]


class Table(NamedTuple):
    header: list[str] | None
    rows: list[Row]


class OpenQuestion(UserError):
    """The file is sound, but only the user can say what it means. `how` tells them the way to, in a command."""

    def __init__(self, question: str, how: str, options: list[str], about: str) -> None:
        super().__init__(f"{question} {how}")
        self.question, self.options, self.about = question, options, about


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            check_size(path.stat().st_size)
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error


def is_bundle(file: Path | IO[bytes]) -> bool:
    try:
        with ZipFile(file) as archive:
            return MANIFEST in archive.namelist()
    except (BadZipFile, OSError):  # reading it says why
        return False


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(f"The file has {size / 1e6:,.0f} MB; the limit is {MAX_BYTES / 1e6:.0f} MB. Split it.")


def read_table(content: bytes, is_header: IsHeader, sheet: str | None = None) -> Table:
    """The format is told from the content, since names mislead: the STS benchmark's .csv files hold tabs."""
    check_size(len(content))
    if content.startswith(b"PAR1"):
        return _parquet(content)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook(content, is_header, sheet)
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\x00" in text:
        raise UserError(
            "This is not a text, Excel or Parquet file. If it is compressed, unpack it; if it is text, save it as "
            "UTF-8."
        )
    start = text.lstrip()[:200]
    if re.match(r'\{\s*"|\[\s*[\[{\]]', start):
        return _json(text)
    if re.match(r"<(\?xml|!DOCTYPE|entailment-corpus)", start):
        return _rte(text)
    return _delimited(text, is_header)


def _limited(rows: Iterable[Row]) -> list[Row]:
    kept = list(islice((row for row in rows if any(row.cells)), MAX_ROWS + TITLE_ROWS))
    if len(kept) > MAX_ROWS + 1:
        raise UserError(f"The file has more than {MAX_ROWS:,} rows, which is the limit. Split it.")
    return kept


def _under_header(rows: list[Row], is_header: IsHeader) -> Table:
    for n, row in enumerate(rows[:TITLE_ROWS]):
        if is_header(row.cells):
            return Table(row.cells, [below for below in rows[n + 1 :] if below.cells != row.cells])
    return Table(None, rows)


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict) else str(value)


def _records(records: Iterable[tuple[int, Any]]) -> Table:
    names: dict[str, None] = {}

    def rows() -> Iterator[Row]:
        for number, record in records:
            if not isinstance(record, dict):
                raise UserError(f"Row {number} is not an object with named fields, such as sentence1 and sentence2.")
            names.update(dict.fromkeys(record))
            yield Row(number, [_cell(record.get(name)) for name in names])

    found = _limited(rows())
    for row in found:
        row.cells.extend([""] * (len(names) - len(row.cells)))
    return Table(list(names), found)


def _json(text: str) -> Table:
    decoder, position, line, values = json.JSONDecoder(), 0, 1, []
    try:
        while start := re.compile(r"[^\s\ufeff]").search(text, position):
            line += text.count("\n", position, start.start())
            value, position = decoder.raw_decode(text, start.start())
            values.append((line, value))
            line += text.count("\n", start.start(), position)
    except json.JSONDecodeError as error:
        raise UserError(f"Line {error.lineno} is not valid JSON: {error.msg}.") from error
    except (RecursionError, ValueError) as error:
        raise UserError(f"Line {line} is nested too deeply, or holds too long a number.") from error
    whole = values[0][1] if len(values) == 1 else None
    if isinstance(whole, dict):
        lists = [v for v in whole.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        if len(lists) == 1 and sum(isinstance(v, str) for v in whole.values()) < 2:  # {"data": [...]}
            whole = lists[0]
        elif all(isinstance(v, list | dict) for v in whole.values()):  # by columns, as pandas writes it
            columns = [list(v.values()) if isinstance(v, dict) else v for v in whole.values()]
            if len(set(map(len, columns))) > 1:
                raise UserError("The columns of this JSON file differ in length.")
            whole = [dict(zip(whole, cells, strict=True)) for cells in zip(*columns, strict=True)]
    return _records(enumerate(whole, 1) if isinstance(whole, list) else values)


def _rte(text: str) -> Table:
    from defusedxml import DefusedXmlException, ElementTree

    try:
        pairs = ElementTree.fromstring(text.lstrip()).iter("pair")
    except (ElementTree.ParseError, DefusedXmlException) as error:
        raise UserError(f"This XML file cannot be read: {error}.") from error
    return _records(enumerate(({**p.attrib, **{c.tag: "".join(c.itertext()).strip() for c in p}} for p in pairs), 1))


def _parquet(content: bytes) -> Table:
    import pyarrow.parquet

    try:
        batches = pyarrow.parquet.ParquetFile(io.BytesIO(content)).iter_batches()
        return _records(enumerate((record for batch in batches for record in batch.to_pylist()), 1))
    except (pyarrow.ArrowException, OSError) as error:
        raise UserError(f"This Parquet file is damaged: {error}") from error


def _workbook(content: bytes, is_header: IsHeader, sheet: str | None) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if sheet is not None and sheet not in book.sheet_names:
            raise UserError(f"There is no sheet {sheet!r}. The workbook has: {', '.join(book.sheet_names)}.")
        tables = {}
        for name in [sheet] if sheet else book.sheet_names:
            cells = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            rows = _limited(Row(n, [_cell(value).strip() for value in row]) for n, row in enumerate(cells, 1))
            tables[name] = _under_header(rows, is_header)
    except CalamineError as error:
        raise UserError(f"This file is not a readable workbook ({error}). If it is a zip file, unpack it.") from error
    usable = [name for name in tables if tables[name].header] or [name for name in tables if tables[name].rows]
    if len(usable) > 1:
        raise OpenQuestion(
            f"Several sheets could hold the pairs: {', '.join(usable)}.", "Name one with --sheet.", usable, "sheet"
        )
    return tables[usable[0]] if usable else Table(None, [])


def _delimited(text: str, is_header: IsHeader) -> Table:
    csv.field_size_limit(MAX_BYTES)
    declared = re.match(r'"?sep=(.)"?[ \t,;]*(\r\n?|\n)', text, re.IGNORECASE)
    text = "\n" + text[declared.end() :] if declared else text
    top = list(islice(filter(str.strip, io.StringIO(text[:200_000], newline="")), TITLE_ROWS))

    def merit(separator: str) -> tuple[bool, bool, int]:
        rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in top]
        usual = sorted(map(len, rows))[len(rows) // 2] if rows else 0
        return any(map(is_header, rows)), separator == "\t" and usual > 1, usual

    separator = declared[1] if declared else max(SEPARATORS, key=merit)
    quoting: Any = csv.QUOTE_MINIMAL if separator != "\t" or _tabs_are_quoted(text) else csv.QUOTE_NONE
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
    )

    def rows() -> Iterator[Row]:
        line = 1
        try:
            for cells in reader:
                yield Row(
                    line, [(cell[1:] if cell[:1] == "'" and GUARDED.match(cell) else cell).strip() for cell in cells]
                )
                line = reader.line_num + 1
        except csv.Error as error:
            raise UserError(
                f"Row {line} has a stray or unclosed quotation mark. Put the cell in quotation marks and double "
                "those inside it."
            ) from error

    return _under_header(_limited(rows()), is_header)


def _tabs_are_quoted(text: str) -> bool:
    """In the published corpora a quotation mark is text; in a spreadsheet's export it encloses a cell."""
    if '"' not in text or not WELL_QUOTED_TSV.fullmatch(text):
        return False
    cells = QUOTED_CELL.findall(text)
    lines = [line for line in re.split(r"[\r\n]+", text) if "\t" in line]
    if any("\t" in cell and "\n" in cell for cell in cells) and len({line.count("\t") for line in lines}) == 1:
        return False  # stray marks in two whole rows, which only look like the ends of one cell
    needed = [bool(re.search(r'["\t\r\n]', cell)) for cell in cells]
    return any(needed) or '"' in "".join(lines[:1]) or all("," in cell for cell in cells)
