"""Writes tables and records so that users' text stays text in a spreadsheet, in Markdown and in LaTeX."""

import csv
import io
import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, TYPE_CHECKING, Any

from ..problems import UserError

if TYPE_CHECKING:
    from pandas import DataFrame

FORMULA = re.compile(r"'*[=+\-@\t\r]")
LATEX = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", "↑": r"$\uparrow$",
    "↓": r"$\downarrow$", "≈": r"$\approx$", "\n": " ", "\r": " ", **{c: "\\" + c for c in "&%$#_{}"},
}  # fmt: skip
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
TABLE_FORMATS = ("text", "csv", "markdown", "latex")


def save_file(path: Path, content: bytes) -> None:
    """The file appears, or replaces an earlier one, only once it is complete."""
    try:
        with TemporaryDirectory(dir=path.parent, prefix="partial-") as folder:
            with (partial := Path(folder) / "file").open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error


def terminal_text(text: str) -> str:
    """Without the control characters that a terminal would obey. Offsets stay as they are."""
    return CONTROL.sub("\ufffd", text)


def spreadsheet_text(value: Any) -> Any:
    """A leading apostrophe keeps a cell from being run as a formula; the reader takes it off again."""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return "'" + value if isinstance(value, str) and FORMULA.match(value) else value


def markdown_text(text: str) -> str:
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))


def latex_text(text: str) -> str:
    """What plain pdfLaTeX has no glyph for becomes its code point."""

    def written(character: str) -> str:
        plain = (
            " " <= character <= "~" or character in "–—‘’“”…" or ("À" <= character <= "ÿ" and character not in "ÐðÞþ")
        )
        return LATEX.get(character) or (character if plain else f"{{[}}U+{ord(character):04X}{{]}}")

    return "".join(map(written, text))


def write_jsonl(records: Iterable[Mapping[str, Any]], out: IO[str]) -> None:
    for record in records:  # these three count as line ends to some readers
        line = json.dumps(record, ensure_ascii=False, allow_nan=False)
        out.write(re.sub("[\x85\u2028\u2029]", lambda m: f"\\u{ord(m[0]):04x}", line) + "\n")


def write_csv(records: Iterable[Mapping[str, Any]], out: IO[str], columns: Iterable[str]) -> None:
    writer, names = csv.writer(out, lineterminator="\r\n"), list(columns)
    writer.writerow(map(spreadsheet_text, names))
    writer.writerows([spreadsheet_text(record.get(name)) for name in names] for record in records)


def frame_records(frame: "DataFrame") -> list[dict[str, Any]]:
    """With None for what is missing."""
    return [
        {str(k): v for k, v in row.items()}
        for row in frame.astype(object).where(frame.notna(), None).to_dict("records")
    ]


def shown(value: Any) -> str:
    return "" if value is None else f"{value:.3f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)


def render_table(frame: "DataFrame", format: str) -> str:
    from tabulate import tabulate

    records, names = frame_records(frame), list(map(str, frame.columns))
    if format == "csv":
        out = io.StringIO()
        write_csv(records, out, names)
        return out.getvalue()
    escape = {
        "text": terminal_text,
        "markdown": lambda t: re.sub(r"\\([.,()%'/:=+-])", r"\1", markdown_text(t)),
        "latex": latex_text,
    }[format]
    rows = [[escape(shown(value)) for value in record.values()] for record in records]
    align = ["right" if frame[name].dtype.kind in "if" else "left" for name in frame.columns]
    if format == "latex":
        lines = [" & ".join(row) + r" \\" for row in (list(map(escape, names)), *rows)]
        body = [r"\toprule", lines[0], r"\midrule", *lines[1:], r"\bottomrule"]
        return "\n".join([rf"\begin{{tabular}}{{{''.join(a[0] for a in align)}}}", *body, r"\end{tabular}"]) + "\n"
    style = "pipe" if format == "markdown" else "simple"
    return (
        tabulate(rows, list(map(escape, names)), style, disable_numparse=True, colalign=align if rows else None) + "\n"
    )


def render_tables(tables: Mapping[str, "DataFrame"], format: str) -> str:
    """Each under its title. As CSV they are one long table, with a row for each cell."""
    if format == "csv":
        cells = [
            {"table": title, "row": number, "item": next(iter(record.values())), "column": column, "value": value}
            for title, frame in tables.items()
            for number, record in enumerate(frame_records(frame), 1)
            for column, value in list(record.items())[1:]
        ]
        out = io.StringIO()
        write_csv(cells, out, ("table", "row", "item", "column", "value"))
        return out.getvalue()
    titles = {
        "text": lambda t: terminal_text(t),
        "markdown": lambda t: f"### {markdown_text(t)}\n",
        "latex": lambda t: f"% {latex_text(t)}",
    }
    return "\n".join(f"{titles[format](title)}\n{render_table(frame, format)}" for title, frame in tables.items())


def workbook(tables: Mapping[str, "DataFrame"]) -> bytes:
    import xlsxwriter

    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}) as book:
        for title, frame in tables.items():
            sheet = book.add_worksheet(re.sub(r"[\[\]:*?/\\']", "", title)[:31])
            sheet.add_write_handler(str, lambda to, *cell: to.write_string(*cell))  # or {=...} would be a formula
            sheet.write_row(0, 0, list(map(str, frame.columns)), book.add_format({"bold": True}))
            for n, record in enumerate(frame_records(frame), 1):
                sheet.write_row(
                    n, 0, [spreadsheet_text(v) if isinstance(v, list | dict) else v for v in record.values()]
                )
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(frame.columns), 18)
    return out.getvalue()
