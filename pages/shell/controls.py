"""Controls that several pages share. Users' text goes only where Streamlit reads no Markdown, or is escaped."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import streamlit as st
from pandas import DataFrame

from core.exports.charts import PICK
from core.formats.writing import markdown_text
from core.problems import UserError
from core.recognizers import EXPLAINING, RECOGNIZERS
from core.recognizers.base import Recognizer
from core.store.analyses import fill
from core.store.datasets import Dataset, all_datasets
from core.store.models import SHIPPED, versions
from core.store.study import Study, last_change, load_study

from .downloads import chart_links, table_links
from .session import lead, store

ANALYSED_UNASKED = 2_000  # pairs; more would keep a page waiting for over a minute
MOST_ROWS = 1_000


def plain(text: object) -> str:
    """For the elements that read Markdown. A word joiner keeps an address from becoming a link, and :x: an emoji."""
    return markdown_text(re.sub(r"(:|@|www)(?=\S)", "\\1\u2060", str(text)))


@contextmanager
def user_errors() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        st.error(plain(error))


def announce(message: str) -> None:
    """Draw the page again, with this at its top."""
    st.session_state.announcement = message
    st.rerun()


def choice(label: str, name: str, options: Sequence[str], default: str | None = None, **look: Any) -> str:
    """A select box whose value lives in the URL."""
    wanted = next((value for value in (st.query_params.get(name), default) if value and value in options), options[0])
    st.session_state[key := f"choice {name}"] = wanted
    st.selectbox(
        label, options, key=key, on_change=lambda: st.query_params.update({name: st.session_state[key]}), **look
    )
    return wanted


def current_dataset() -> Dataset:
    """The one in the URL, else the one last used, else the newest."""
    known = {dataset.name: dataset for dataset in all_datasets(store())}
    if not known:
        raise UserError("There are no datasets yet. A researcher adds one on the Datasets page.")
    name = st.query_params.get("dataset") or st.session_state.get("dataset")
    if name not in known and "dataset" in st.query_params:
        st.warning(plain(f"There is no dataset {name!r}."))
    st.session_state.dataset = st.query_params["dataset"] = name = name if name in known else list(known)[-1]
    return known[name]


def pick_dataset() -> Dataset:
    """Changing it clears the rest of the URL, which belonged to the other dataset."""
    dataset, names = current_dataset(), [dataset.name for dataset in all_datasets(store())]
    st.session_state[key := "choice dataset"] = dataset.name
    st.selectbox(
        "Dataset", names, key=key, on_change=lambda: st.query_params.from_dict({"dataset": st.session_state[key]})
    )
    return dataset


def recognizer_names() -> list[str]:
    """A bare name is the version in use."""
    retrained = {name: [row.version for row in versions(lead(), name)] for name in EXPLAINING}
    return [*RECOGNIZERS, *(f"{name}@{v}" for name, found in retrained.items() if found for v in (SHIPPED, *found))]


@st.cache_resource(max_entries=4, ttl=1_800, show_spinner=False)
def _remembered(key: tuple[Any, ...], _make: Callable[[], Any]) -> Any:
    return _make()


def remembered(key: tuple[Any, ...], make: Callable[[], Any]) -> Any:
    """Until anything in the store that a study depends on has changed."""
    return _remembered((*key, *last_change(lead())), make)


def study_of(dataset: Dataset) -> Study:
    researcher = lead()
    found: Study = remembered(("study", researcher.user.id, *dataset), lambda: load_study(researcher, dataset))
    return found


def analysed(recognizer: Recognizer, ids: list[int]) -> None:
    """Analyse these pairs behind a progress bar. If that would take long, ask first, and stop the page."""
    if len(ids) > ANALYSED_UNASKED:
        waiting = st.empty()
        with waiting.container():
            st.info(
                f"{len(ids):,} pairs are not analysed with {recognizer.name} yet. The server works through each "
                "dataset with its own recognizer in the background, and `paralens analyze` does so for any."
            )
            if not st.button("Analyse them now", key=f"analyse {recognizer.model.version}"):
                st.stop()
        waiting.empty()
    if ids:
        bar, done = st.progress(0.0, "Analysing…"), 0
        for size in fill(store(), recognizer, ids):
            bar.progress(
                (done := done + size) / len(ids), f"Analysing with {recognizer.name}: {done:,} of {len(ids):,}"
            )
        bar.empty()


def table(title: str, frame: DataFrame, **options: Any) -> Any:
    rounded = frame.head(MOST_ROWS).round(3)
    height: Any = "content" if len(frame) <= 20 else "auto"
    event = st.dataframe(rounded, hide_index=True, height=height, placeholder="", **options)
    if len(frame) > MOST_ROWS:
        st.caption(f"The first {MOST_ROWS:,} of {len(frame):,} rows; a download has them all.")
    table_links(title, frame)
    return event


def chart(title: str, drawing: Any, on_pick: Callable[[dict[str, Any]], None] | None = None) -> None:
    if on_pick is None:
        st.altair_chart(drawing)
    else:
        key = f"chart {title} {st.session_state.get('picks', 0)}"

        def picked() -> None:
            st.session_state.picks = st.session_state.get("picks", 0) + 1  # a fresh chart, with nothing selected
            for point in st.session_state[key].selection.get(PICK) or ():
                on_pick(point)

        st.altair_chart(drawing, on_select=picked, key=key)
    chart_links(title, drawing)
