"""One pair in the alignment picture, with what-if controls, and a way to step through many."""

from collections.abc import Sequence

import streamlit as st

from core.analysis import SIDES, Analysis
from core.errors.what_if import what_if
from core.pairs import Pair, short_hash
from core.recognizers import check_current
from core.recognizers.base import Evidence, Recognizer, TupleRecognizer
from core.store.analyses import evidence_of
from core.store.datasets import note_sighting

from ..widgets import show_analysis
from .session import store, user


def seen(pair: Pair) -> None:
    if st.session_state.get("sighted") != pair:
        note_sighting(store(), user(), pair.sentence1, pair.sentence2)
        st.session_state.sighted = pair


@st.cache_resource(max_entries=64, show_spinner="Analysing… A model's first use downloads it, which can take minutes.")
def _gathered(sentences: tuple[str, str], base: str, parser: str, _recognizer: Recognizer) -> Evidence:
    return check_current(_recognizer).gather([Pair(*sentences)])[0]


def show_pair(pair: Pair, recognizer: Recognizer, evidence: Evidence | None = None, place: str = "") -> None:
    """A pair with cached `evidence` comes from a dataset, and its sentences can be edited here.

    `place` tells apart two pictures on one page.
    """
    seen(pair)
    key = short_hash(repr((pair, recognizer.model.version, recognizer.parser, place)))
    controls = st.expander("What if…")
    if evidence:
        with controls:
            texts = zip(st.columns(2), "AB", (pair.sentence1, pair.sentence2), strict=True)
            first, second = (
                column.text_area(f"Edit sentence {side}", text, key=key + side) for column, side, text in texts
            )
        if (first, second) != (pair.sentence1, pair.sentence2):
            pair, evidence, key = Pair(first, second), None, key + short_hash(first + second)
    evidence = evidence or _gathered(
        (pair.sentence1, pair.sentence2), recognizer.model.base, recognizer.parser, recognizer
    )
    analysis = recognizer.analyse(pair, evidence)
    if isinstance(recognizer, TupleRecognizer):
        with controls:
            analysis = _overruled(recognizer, pair, evidence, analysis, key)
    show_analysis(analysis, f"analysis {recognizer.parser}{place}")


def _overruled(recognizer: TupleRecognizer, pair: Pair, evidence: Evidence, analysis: Analysis, key: str) -> Analysis:
    names = {
        item.id: f"{side.upper()}{n} {analysis.sentence(side)[item.predicate.start : item.predicate.end]}"
        for side in SIDES
        for n, item in enumerate((t for t in analysis.tuples if t.side == side), 1)
    }
    made = [(p.a, p.b) for p in analysis.pairings]
    possible = [(a, b) for a in names for b in names if (a[0], b[0]) == SIDES and (a, b) not in made]
    columns = st.columns(3)
    broken, forced = (
        column.multiselect(
            label, links, format_func=lambda link: " ↔ ".join(map(names.__getitem__, link)), key=key + label
        )
        for column, label, links in ((columns[0], "Break a pairing", made), (columns[1], "Force a pairing", possible))
    )
    reasons = [d.reason for d in what_if(recognizer, pair, evidence, forced=forced, broken=broken).differences]
    dropped = columns[2].multiselect("Drop a difference", reasons, key=key + "drop")
    return what_if(recognizer, pair, evidence, forced=forced, broken=broken, dropped=dropped)


def step_through(ids: Sequence[int]) -> int:
    """Previous and next. The pair on show is kept in the URL."""
    wanted = st.query_params.get("pair", "")
    place = ids.index(int(wanted)) if wanted.isdecimal() and int(wanted) in ids else 0

    def go(step: int) -> None:
        st.query_params["pair"] = str(ids[(place + step) % len(ids)])

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Previous", on_click=go, args=(-1,), disabled=len(ids) < 2)
        st.button("Next", on_click=go, args=(1,), disabled=len(ids) < 2)
        st.text(f"Pair {place + 1:,} of {len(ids):,}")
    return ids[place]


def show_stored_pair(id: int, recognizer: Recognizer, place: str = "") -> None:
    pair, evidence = evidence_of(store(), recognizer, [id])[id]
    label = {True: "paraphrase", False: "not a paraphrase", None: "none"}[pair.label]
    st.text(f"Id {pair.id} · corpus label: {label}")
    show_pair(pair, recognizer, evidence, place)
