"""Settle disagreements, item by item."""

from collections.abc import Mapping

import streamlit as st

from core.annotating.adjudication import adjudicate, disputed_items, disputes, question, shown_analysis
from core.annotating.queue import send_back
from core.store.datasets import as_pair
from core.store.study import Study

from .shell.controls import announce, choice, pick_dataset, plain, study_of
from .shell.pair_view import seen, step_through
from .widgets import show_analysis

ANSWERS = {True: "yes", False: "no", None: "unsure"}


def render() -> None:
    columns = st.columns([2, 2, 3], vertical_alignment="bottom")
    with columns[0]:
        study = study_of(pick_dataset())
    with columns[1]:
        decided = choice("Show", "show", ["open", "decided"]) == "decided"
    found = disputes(study)
    if not (ids := list(study.gold) if decided else [id for id in found if id not in study.gold]):
        st.info("Nothing to show. A pair comes here when annotators disagree on it, are unsure, or flag it.")
        return
    with columns[2]:
        id = step_through(ids)
    seen(as_pair(study.pairs[id]))
    show_analysis(shown_analysis(study, id), "analysis", brief=True)
    _decide(study, id, found.get(id, "decided"))


def _ask(study: Study, text: str, votes: Mapping[int, bool | None], default: bool | None, key: str) -> bool | None:
    asked, voted, answer = st.columns([3, 3, 1], vertical_alignment="center")
    asked.text(text)
    camps = {name: [study.names[user] for user in votes if votes[user] is vote] for vote, name in ANSWERS.items()}
    voted.text("  ·  ".join(f"{name}: {', '.join(people)}" for name, people in camps.items() if people))
    index = None if default is None else int(not default)
    return answer.radio(
        plain(text), [True, False], index, ANSWERS.__getitem__, key, horizontal=True, label_visibility="collapsed"
    )


def _decide(study: Study, id: int, why: str) -> None:
    group, pair = study.annotations.get(id, []), as_pair(study.pairs[id])
    for annotation in [*group, *filter(None, [study.gold.get(id)])]:
        if annotation.note or annotation.flagged:
            st.text(f"{study.names[annotation.user]}{' flagged this pair' * annotation.flagged}: {annotation.note}")
    with st.form(f"gold {id}"):
        st.caption(why.capitalize() + ". Where you give no answer, the majority stands.")
        default = study.consensus[id].label if id in study.consensus else None
        label = _ask(study, "Is it a paraphrase?", {a.user: a.label for a in group}, default, f"verdict {id}")
        earlier = study.gold[id].judgments if id in study.gold else None
        answers = {
            item.key: _ask(study, question(item, pair), item.votes, item.answer_in(earlier), f"item {id} {n}")
            for n, item in enumerate(disputed_items(group))
        }
        note = st.text_input("Note", key=f"note {id}")
        with st.container(horizontal=True):
            recorded, returned = (
                st.form_submit_button("Record as gold", type="primary"),
                st.form_submit_button("Send back to its annotators"),
            )
    if recorded and label is None:
        st.error("Say whether it is a paraphrase.")
    elif recorded and label is not None:
        adjudicate(study, id, label, {key: answer for key, answer in answers.items() if answer is not None}, note)
        announce(f"Recorded the gold decision on {pair.id}.")
    elif returned:
        send_back(study.lead, id, [annotation.user for annotation in group])
        announce(f"{pair.id} will come up first for its annotators.")
