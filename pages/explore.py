"""Type or pick a pair, and see why it is or is not a paraphrase."""

import streamlit as st

from core.annotating.practice import exercises
from core.pairs import Pair
from core.parsing import PARSERS
from core.recognizers import RECOGNIZERS
from core.store.datasets import all_datasets, search_pairs
from core.store.models import stored_recognizer

from .shell.controls import choice, user_errors
from .shell.pair_view import show_pair
from .shell.session import lead, store, user

BOTH = "both, side by side"
LISTED = 200


def _offered() -> list[Pair]:
    """Annotators get only pairs that belong to no study."""
    datasets = {f"dataset: {d.name}": d for d in all_datasets(store())} if user().is_researcher else {}
    source = st.selectbox("Pick from", ["practice pairs", *datasets], width=200) if datasets else ""
    if source not in datasets:
        return [exercise.pair for exercise in exercises()]
    return list(search_pairs(lead(), datasets[source], st.text_input("Search", width=160), LISTED).values())


def render() -> None:
    state = st.session_state
    first = exercises()[0]
    state.setdefault("typed", (first.sentence1, first.sentence2))

    def picked() -> None:
        if pair := state.picked:
            state.typed, state.picked = (pair.sentence1, pair.sentence2), None

    def typed() -> None:
        state.typed = (state.sentence1, state.sentence2)

    with st.container(horizontal=True):
        pairs = _offered()
        st.selectbox(
            "Pair", pairs, None, lambda pair: f"{pair.sentence1[:90]} | {pair.sentence2[:60]}",
            key="picked", on_change=picked, placeholder="Choose one, or type your own below",
        )  # fmt: skip
        name = choice("Recognizer", "recognizer", list(RECOGNIZERS), width=170)
        parser = choice("Parser", "parser", [*PARSERS, BOTH], width=170)
    state.sentence1, state.sentence2 = state.typed
    with st.form("sentences", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_area("Sentence A", key="sentence1", height=88)
        st.text_area("Sentence B", key="sentence2", height=88)
        st.form_submit_button("Analyse", type="primary", on_click=typed)
    pair, parsers = Pair(*state.typed), list(PARSERS) if parser == BOTH else [parser]
    for column, chosen in zip(st.columns(len(parsers)), parsers, strict=True):
        with column, user_errors():
            show_pair(pair, stored_recognizer(store(), name, parser=chosen))
