"""The baseline for the workbench: a plain Streamlit form that does the same job on the same store."""

import secrets

import streamlit as st

from paralens.core.annotating.answers import Message
from paralens.core.annotating.queue import next_tasks
from paralens.core.annotating.saving import save
from paralens.core.store.database import Store
from paralens.core.store.datasets import find_dataset
from paralens.core.store.users import owner

lead = st.cache_resource(lambda: owner(Store()))()
(task,) = next_tasks(lead.store, lead.user, find_dataset(lead.store, "study"), 1)


def confirm():
    label = st.session_state[f"verdict {task.pair}"]
    save(lead.store, lead.user, [Message(secrets.token_hex(4), 0, task.pair, "confirmed", 1, label, task.answers)])


with st.form("pair"):
    st.text(task.analysis.sentence1)
    st.text(task.analysis.sentence2)
    st.checkbox("Paraphrase", key=f"verdict {task.pair}")
    for link in task.answers.links:
        st.checkbox(link, True, key=f"{task.pair} {link}")
    for n, difference in enumerate(task.analysis.differences):
        st.checkbox(difference.reason, difference.significant, key=f"{task.pair} {n}")
    st.form_submit_button("Confirm", on_click=confirm, shortcut="Enter")
