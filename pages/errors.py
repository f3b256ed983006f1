"""Which stage failed and why: findings first, then stages, categories and slices that lead to their pairs."""

from functools import partial

import streamlit as st
from pandas import DataFrame

from core.annotating.plans import queue_first
from core.errors import findings
from core.errors.facets import TAGS
from core.errors.stages import UNANNOTATED
from core.errors.survey import Survey, needed, references, survey
from core.exports import charts
from core.exports.error_report import error_report
from core.formats.writing import render_table
from core.store.models import dataset_recognizer
from core.store.study import Study
from core.store.tags import save_filter, saved_filters, tag_pair
from core.tuples.barriers import PUBLISHED_SHARES

from .shell.controls import (
    analysed,
    announce,
    chart,
    choice,
    pick_dataset,
    plain,
    recognizer_names,
    remembered,
    study_of,
    table,
)
from .shell.downloads import Maker, links
from .shell.pair_view import show_stored_pair, step_through
from .shell.session import lead, store

FILTER = "by."  # before a filter's name in the URL
MOST_BARS = 20


def _surveyed(study: Study, name: str, reference: str) -> Survey:
    recognizer = dataset_recognizer(store(), study.dataset, name)

    def make() -> Survey:
        return survey(study, recognizer, reference)

    analysed(recognizer, needed(study, recognizer, reference))
    found: Survey = remembered(
        ("survey", study.dataset.id, recognizer.model.version, recognizer.parser, reference), make
    )
    return found


def _open(**filters: str) -> None:
    """Narrow the filters, and show the pairs."""
    st.query_params.update({FILTER + name: value for name, value in filters.items()} | {"view": "Pairs"})


def _drop(name: str) -> None:
    del st.query_params[FILTER + name]


def render() -> None:
    columns = st.columns(4)
    with columns[0]:
        study = study_of(pick_dataset())
    if not (available := references(study)):
        st.info("This dataset has no labels to count errors against. Annotate some pairs first.")
        return
    with columns[1]:
        name = choice("Recognizer", "recognizer", recognizer_names(), study.dataset.recognizer)
    with columns[2]:
        reference = choice("Against the labels of", "reference", available)
    st.session_state.search = st.query_params.get(FILTER + "text", "")
    columns[3].text_input(
        "Search the sentences",
        key="search",
        on_change=lambda: st.query_params.update({FILTER + "text": st.session_state.search}),
    )
    found = _surveyed(study, name, reference)
    filters = {
        key.removeprefix(FILTER): value for key, value in st.query_params.items() if key.startswith(FILTER) and value
    }
    _filter_bar(study, filters)
    if (rows := found.select(filters)).empty:
        st.info("No pair matches these filters.")
        return
    st.session_state.view = view if (view := st.query_params.get("view")) in VIEWS else "Overview"
    st.segmented_control(
        "View",
        list(VIEWS),
        key="view",
        required=True,
        label_visibility="collapsed",
        on_change=lambda: st.query_params.update(view=st.session_state.view),
    )
    VIEWS[st.session_state.view](found, rows)
    files: dict[str, tuple[str, Maker]] = {
        "HTML report": (".html", partial(error_report, found, rows)),
        "errors with their tags, as CSV": (".csv", lambda: render_table(findings.error_list(rows), "csv")),
    }
    links(f"{study.dataset.name} errors", files, "Export this analysis")


def _filter_bar(study: Study, filters: dict[str, str]) -> None:
    saved = saved_filters(lead(), study.dataset)
    with st.container(horizontal=True, vertical_alignment="center"):
        for name, value in filters.items():
            st.button(plain(f"{name}: {value}"), icon=":material/close:", on_click=partial(_drop, name))
        if filters:
            with st.popover("Save this filter"), st.form("filter", border=False):
                title = st.text_input("Name")
                if st.form_submit_button("Save"):
                    save_filter(
                        lead(),
                        study.dataset,
                        title,
                        {k: v for k, v in st.query_params.items() if k not in ("pair", "dataset")},
                    )
                    announce(f"Saved the filter {title}.")
        for title, query in saved.items():
            st.button(
                plain(title),
                icon=":material/bookmark:",
                type="tertiary",
                key=f"saved {title}",
                on_click=st.query_params.from_dict,
                args=(query | {"dataset": study.dataset.name},),
            )


def _overview(found: Survey, rows: DataFrame) -> None:
    st.markdown("\n".join(f"- {plain(line)}" for line in findings.headlines(rows, findings.worst_slices(found, rows))))
    if found.trained_on:
        st.caption(f"{found.trained_on:,} pairs that {found.recognizer.name} was trained on are left out.")
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.subheader("Verdicts", anchor=False)
        chart(
            "Verdicts", charts.confusion_matrix(findings.confusion(rows)), lambda point: _open(outcome=point["outcome"])
        )
        if waiting := rows.index[rows["stage"] == UNANNOTATED].tolist():
            st.caption("An error's stage is known once someone has checked the pair's reasoning.")
            if st.button(f"Queue {len(waiting):,} errors for annotation"):
                queue_first(lead(), waiting)
                announce(f"{len(waiting):,} errors now come first on Annotate.")
    with right:
        st.subheader("Errors by stage", anchor=False)
        stages = findings.by_stage(rows)
        chart("Errors by stage", charts.bars(stages, "stage", "errors"), lambda point: _open(stage=point["stage"]))
        table("Errors by stage", stages)


def _categories(found: Survey, rows: DataFrame) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("What makes a difference significant", anchor=False)
        categories = findings.by_category(found, rows)
        chart("Barrier categories", charts.category_shares(categories), lambda point: _open(category=point["category"]))
        table("Barrier categories", categories)
    with right:
        tags = findings.by_tag(found, rows)
        for source, column, title in (
            ("a person", "tag", "Errors by your tags"),
            ("suggested", "suggested tag", "Errors by suggested tag"),
        ):
            st.subheader(title, anchor=False)
            if len(own := tags[tags["source"] == source]):
                chart(
                    title,
                    charts.bars(own, "tag", "errors"),
                    partial(lambda name, point: _open(**{name: point["tag"]}), column),
                )
            else:
                st.caption("None yet. Tag errors under Pairs.")
        st.caption("A suggestion says that something is present in the pair, not that it caused the error.")


def _slices(found: Survey, rows: DataFrame) -> None:
    dimension = choice("Slice by", "slice", found.dimensions, width=300)
    slices = findings.by_slice(rows, dimension)
    largest = slices if len(slices) <= MOST_BARS else slices.nlargest(MOST_BARS, "pairs")
    chart(f"Error rate by {dimension}", charts.error_rates(largest), lambda point: _open(**{dimension: point["slice"]}))
    st.subheader("Reliably worse than the rest", anchor=False)
    st.caption("Over all ways of slicing, allowing for the number compared (5% false discoveries).")
    table("Reliably worse slices", findings.worst_slices(found, rows))


def _compare(found: Survey, rows: DataFrame) -> None:
    name = choice(
        "Coming from",
        "against",
        recognizer_names(),
        "qiu2006" if found.recognizer.name != "qiu2006" else None,
        width=300,
    )
    other = _surveyed(found.study, name, found.reference)
    changed, categories, p = findings.compare(rows, other.frame)
    verdict = "significant" if p < 0.05 else "not significant"
    st.markdown(
        f"**{len(changed['fixed']):,} fixed, {len(changed['broken']):,} broken.** The difference is {verdict} "
        f"(McNemar p = {p:.2g})."
    )
    drawing = charts.paired_bars(categories, "category", {"fixed": "fixed", "broken": "broken"})
    chart(
        "Fixed and broken",
        drawing,
        lambda point: st.query_params.update(change=point["series"], within=point["category"]),
    )
    with st.container(horizontal=True):
        change = choice("Show", "change", list(changed), width=200)
        within = choice("In the category", "within", ["any", *categories["category"]], width=200)
    if ids := [id for id, category in changed[change].items() if within in ("any", category)]:
        id = step_through(ids)
        for column, side in zip(st.columns(2), (other, found), strict=True):
            with column:
                show_stored_pair(id, side.recognizer, str(side is found))


def _doubtful(found: Survey, rows: DataFrame) -> None:
    st.caption(
        "Corpus labels that the annotators contradict, then those that the model is sure are wrong. Select one to "
        "open it."
    )
    doubtful = findings.doubtful_labels(found, rows)
    for row in table("Doubtful labels", doubtful, on_select="rerun", selection_mode="single-row").selection.rows:
        show_stored_pair(int(doubtful.index[row]), found.recognizer)


def _pairs(found: Survey, rows: DataFrame) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        wrong = rows[rows["wrong"]]
        shown = rows if wrong.empty or st.toggle("Right verdicts too") else wrong
        id = step_through(shown.sort_values("certainty", ascending=False, kind="stable").index.tolist())
    row = rows.loc[id].to_dict()
    st.text(
        f"{row['outcome'].capitalize()}"
        + (f" · stage: {row['stage']}" if row["wrong"] else "")
        + f" · suggested tags: {', '.join(row['suggested tag']) or 'none'}"
    )
    with st.form(f"tags {id}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        options = list(
            dict.fromkeys([*row["suggested tag"], *TAGS, *PUBLISHED_SHARES, *found.members["tag"].cat.categories])
        )
        names = st.multiselect("Your tags", options, list(row["tag"]), accept_new_options=True, key=f"names {id}")
        note = st.text_input("Note", row["note"], key=f"note {id}")
        saved, confirmed = (
            st.form_submit_button("Save tags", type="primary"),
            st.form_submit_button("Confirm the suggestions", disabled=not row["suggested tag"]),
        )
    if saved or confirmed:
        tag_pair(lead(), id, found.recognizer.name, [*names, *row["suggested tag"] * confirmed], note)
        st.query_params["pair"] = str(id)
        del st.session_state[f"names {id}"]
        announce("Saved the tags.")
    show_stored_pair(id, found.recognizer)


VIEWS = {
    "Overview": _overview, "Categories": _categories, "Slices": _slices, "Compare": _compare,
    "Doubtful labels": _doubtful, "Pairs": _pairs,
}  # fmt: skip
