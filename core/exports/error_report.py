"""An error analysis as one HTML file that needs nothing else."""

from base64 import b64encode

import jinja2
from pandas import DataFrame

from ..analysis import SIDES
from ..errors.findings import by_slice, confusion, error_tables, headlines
from ..errors.survey import Survey
from ..formats.writing import frame_records, shown
from ..store.analyses import analyses_of
from ..store.importing import RESOURCES
from . import charts

MOST_LISTED = 500


def error_report(survey: Survey, rows: DataFrame, against: Survey | None = None) -> str:
    tables = error_tables(survey, rows, against)
    errors = tables.pop("Errors")
    listed = errors.loc[rows.loc[errors.index, "certainty"].nlargest(MOST_LISTED).index]
    analyses = analyses_of(survey.study.lead.store, survey.recognizer, listed.index.tolist())
    figures = {
        "Verdicts": charts.confusion_matrix(confusion(rows)),
        "Errors by stage": charts.bars(tables["By stage"], "stage", "errors"),
        "Barrier categories": charts.category_shares(tables["By category"]),
        "Error rate by word overlap": charts.error_rates(by_slice(rows, "word overlap")),
    }
    template = jinja2.Environment(autoescape=True).from_string((RESOURCES / "error_report.html").read_text("utf-8"))
    return template.render(
        survey=survey,
        findings=headlines(rows, tables["Reliably worse slices"]),
        figures={title: b64encode(charts.chart_file(chart, "svg")).decode() for title, chart in figures.items()},
        tables={title: frame_records(table.head(MOST_LISTED)) for title, table in tables.items() if len(table)},
        errors=[
            (record, analyses[id].reason, [analyses[id].blamed_runs(side) for side in SIDES])
            for id, record in zip(listed.index, frame_records(listed), strict=True)
        ],
        total=len(errors),
        shown=shown,
    )
