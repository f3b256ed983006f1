"""Table 2, agreement between annotators, and the exports."""

from functools import partial

import streamlit as st

from core.agreement.report import Report, agreement_report
from core.exports.charts import kappa_heat_map
from core.exports.files import export
from core.recognizers.base import Recognizer
from core.store.analyses import lacking
from core.store.models import dataset_recognizer
from core.store.study import Study

from .shell.controls import analysed, chart, choice, pick_dataset, plain, recognizer_names, remembered, study_of, table
from .shell.downloads import links
from .shell.pair_view import show_stored_pair, step_through
from .shell.session import store

EVERYONE = "the consensus"


def render() -> None:
    columns = st.columns(3)
    with columns[0]:
        study = study_of(dataset := pick_dataset())
    if not study.consensus:
        st.info("No annotations count in this dataset yet. Label some pairs on Annotate, or invite people on Team.")
        return
    with columns[1]:
        recognizer = dataset_recognizer(
            store(), dataset, choice("System", "recognizer", recognizer_names(), dataset.recognizer)
        )
    with columns[2]:
        who = choice("Table 2 of", "annotator", [EVERYONE, *(study.names[user] for user in study.annotators)])
    analysed(recognizer, lacking(store(), recognizer, dataset, study.consensus))
    make = partial(agreement_report, study, recognizer, annotator=None if who == EVERYONE else who)
    report: Report = remembered(("agreement", dataset.id, recognizer.model.version, recognizer.parser, who), make)
    _headlines(report)
    views = {
        "Table 2": partial(_table2, report, recognizer),
        "Between annotators": partial(_between, report),
        "Against corpus and system": partial(_against, report),
        "Export": partial(_exports, study),
    }
    for tab, draw in zip(st.tabs(list(views), on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab:
                draw()


def _headlines(report: Report) -> None:
    alpha = report.verdicts.overall["krippendorff_alpha"]
    value = "undefined" if alpha["value"] is None else f"{alpha['value']:.2f}"
    figures = [
        ("annotated pairs", f"{report.about['annotated_pairs']:,}", f"{report.about['annotations']:,} annotations"),
        ("Krippendorff's alpha, verdicts", value, alpha["reason"] or f"n = {alpha['n']:,}"),
        *(
            (name, f"{hits / n:.0%}" if n else "undefined", f"{hits:,} of {n:,}")
            for name, (hits, n) in report.table2.ratios().items()
        ),
    ]
    for column, (name, figure, basis) in zip(st.columns(len(figures)), figures, strict=True):
        with column.container(gap=None):
            st.metric(name, figure)
            st.caption(basis)


def _table2(report: Report, recognizer: Recognizer) -> None:
    st.caption(
        f"Columns: the {report.table2.reference} label, and whether the system's verdict is right. "
        "H is human, S system, C corpus. Click a cell to see its pairs."
    )
    frame = report.table2.frame()
    event = table("Table 2", frame, on_select="rerun", selection_mode="single-cell", row_height=28)
    for row, column in event.selection.cells:
        name, column = frame["count"].iloc[row], "total" if column == "count" else column
        st.subheader(plain(f"{name}: {column}"), anchor=False)
        if ids := report.table2.behind(name, column):
            show_stored_pair(step_through(ids), recognizer)
        else:
            st.caption("No pair counts in this cell.")


def _between(report: Report) -> None:
    st.caption(
        "Verdicts are the blind ones, with unsure as missing. Pre-filled and unaided answers are kept apart, since "
        "people who accept the same pre-filled answers agree by construction. Low and high bound a 95% interval."
    )
    tables = report.tables()
    between, kappas = tables["Between annotators"], tables["Cohen's kappa"]
    items = choice("Items", "items", list(between["items"].unique()), width=300)
    table(f"Agreement on {items}", between[between["items"] == items])
    if (chosen := kappas[kappas["items"] == items])["value"].notna().any():
        st.subheader("Cohen's kappa", anchor=False)
        chart("Cohen's kappa", kappa_heat_map(chosen))
    if len(chosen):
        table("Cohen's kappa", chosen)


def _against(report: Report) -> None:
    st.caption(
        "The system is scored only on pairs that were drawn at random or labelled exhaustively, "
        "less those it trained on. The ceiling is one annotator against the majority of the others."
    )
    tables = report.tables()
    for title in ("Against corpus and system", "What was counted"):
        table(title, tables[title])


def _exports(study: Study) -> None:
    made, name = partial(export, study.lead, study.dataset), study.dataset.name
    for title, gold in (("Annotations", False), ("The finished corpus", True)):
        files = {
            label: (f".{f}", partial(made, f, gold=gold)) for label, f in (("JSON Lines", "jsonl"), ("CSV", "csv"))
        }
        links(f"{name} {'gold' if gold else 'annotations'}", files, title)
    links(name, {"Excel workbook": (".xlsx", partial(made, "xlsx"))}, "Both, with every table")
    bundles = {
        "pseudonymised": (".zip", partial(made, "bundle")),
        "with real names": ("-named.zip", partial(made, "bundle", real_names=True)),
    }
    links(f"{name} bundle", bundles, "A bundle for a paper's supplement")
