"""People and their links, and for each dataset: progress, the plan, the guidelines and who counts."""

from urllib.parse import urljoin

import streamlit as st
from pandas import DataFrame

from core.annotating import plans
from core.annotating.queue import send_back
from core.annotating.team import team_progress
from core.parsing import PARSERS
from core.recognizers import EXPLAINING
from core.store.datasets import Dataset, choose_recognizer
from core.store.users import accounts, invite, revoke, sign_in_link

from .shell.controls import announce, pick_dataset, study_of, table, user_errors
from .shell.session import lead, store

ORDERS = {"random": "random", "uncertain": "least certain first"}


def render() -> None:
    left, right = st.columns([2, 3], gap="large")
    with left, user_errors():
        _people()
    with right:
        dataset = pick_dataset()
        parts = {"Progress": _progress, "Plan": _plan, "Guidelines": _guidelines, "Leave out": _leave_out}
        for tab, draw in zip(st.tabs(list(parts)), parts.values(), strict=True):
            with tab, user_errors():
                draw(dataset)


def _people() -> None:
    st.subheader("People", anchor=False)
    with st.form("invite", clear_on_submit=True):
        name, researcher = st.text_input("Name"), st.checkbox("A researcher, who may see and change everything")
        invited = st.form_submit_button("Make a personal link", type="primary")
    if invited:
        link = sign_in_link(urljoin(st.context.url or "", "/"), invite(lead(), name, researcher=researcher))
        st.text(f"Send this to {name}. It is shown only now.")
        st.code(link, None, wrap_lines=True)
    people = accounts(lead())
    st.dataframe(
        DataFrame([(u.name, u.role, n) for u, n in people], columns=["name", "role", "links"]), hide_index=True
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox("End someone's links; their labels stay", [u.name for u, n in people if n], None)
        if st.button("Revoke", disabled=not chosen) and chosen:
            revoke(lead(), chosen)
            announce(f"{chosen} can no longer sign in.")


def _progress(dataset: Dataset) -> None:
    if not len(progress := team_progress(lead(), dataset)):
        st.info("Nobody has started yet. Give an annotator their link, or open Annotate yourself.")
        return
    table("Progress", progress)
    with st.form("send back", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        key = st.text_input("Send a finished pair back to its annotators, by its id")
        if st.form_submit_button("Send back"):
            study = study_of(dataset)
            if (id := next((id for id in study.annotations if study.pairs[id].key == key.strip()), None)) is None:
                st.error("Nobody has finished a pair with that id.")
            else:
                send_back(lead(), id, study.annotators)
                announce(f"{key} will come up first for its annotators.")


def _plan(dataset: Dataset) -> None:
    if not (plan := plans.current_plan(dataset)):
        st.caption("Without a plan, every annotator gets every pair, with the answers pre-filled.")
    plan = plan or plans.Plan()
    with st.form(f"plan {dataset.id}", border=False):
        a, b = st.columns(2)
        sample = a.number_input("Random sample", 1, value=plan.sample, placeholder="every pair")
        seed = b.number_input("Seed", 0, value=plan.seed)
        annotators = a.number_input("Annotators on a pair that overlaps", 1, value=plan.annotators)
        overlap = b.number_input("Pairs that overlap, %", 0, 100, round(100 * plan.overlap))
        order = a.selectbox(
            "Order",
            list(ORDERS),
            list(ORDERS).index(plan.order),
            ORDERS.__getitem__,
            help="Only a random order, or a sample finished whole, estimates accuracy.",
        )
        unaided = b.number_input("Pairs whose answers start empty, %", 0, 100, round(100 * plan.unaided))
        name = a.selectbox("Whose reasoning is checked", EXPLAINING, EXPLAINING.index(dataset.recognizer))
        parser = b.selectbox("Parser", list(PARSERS), list(PARSERS).index(dataset.parser))
        submitted = st.form_submit_button("Apply the plan", type="primary")
    if submitted:
        with st.spinner("Applying…"):
            dataset = choose_recognizer(lead(), dataset, name, parser)
            chosen = plans.Plan(
                sample=sample,
                seed=seed,
                annotators=annotators,
                overlap=overlap / 100,
                order="uncertain" if order == "uncertain" else "random",
                unaided=unaided / 100,
            )
            plans.apply_plan(lead(), dataset, chosen)
        announce("The plan applies from each annotator's next visit.")


def _guidelines(dataset: Dataset) -> None:
    version, text = plans.current_guidelines(store(), dataset)
    with st.form(f"guidelines {dataset.id}", border=False):
        edited = st.text_area(f"Version {version}, shown to annotators as typed", text, height=380)
        if st.form_submit_button("Save as a new version"):
            plans.revise_guidelines(lead(), dataset, edited)
            announce("Annotators get the new guidelines on their next visit.")


def _leave_out(dataset: Dataset) -> None:
    st.caption("Their work stays in the store and is marked in exports, but counts in no statistic, gold or training.")
    people, versions = plans.countable(lead(), dataset)
    with st.form(f"leave out {dataset.id}", border=False):
        left = st.multiselect(
            "Annotators", list(people), [id for id in people if people[id][1]], lambda id: people[id][0]
        )
        pilots = st.multiselect(
            "Guideline versions, such as a pilot's", list(versions), [v for v in versions if versions[v]]
        )
        if st.form_submit_button("Leave these out"):
            plans.leave_out(lead(), dataset, user_ids=left, guidelines=pilots)
            announce("The statistics now count only the rest.")
