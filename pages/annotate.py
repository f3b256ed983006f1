"""The workbench. It talks to the server itself, so no key waits for a rerun."""

import streamlit as st

from core.annotating.plans import current_guidelines
from core.store.datasets import all_datasets
from core.store.importing import EXAMPLES

from .shell.controls import current_dataset, plain
from .shell.session import owner_key, store, user
from .widgets import workbench


def render() -> None:
    datasets = all_datasets(store())
    if not user().is_researcher:  # the examples are for trying things out, unless someone has planned work on them
        datasets = [dataset for dataset in datasets if dataset.name != EXAMPLES or dataset.plan] or datasets
    if len(datasets) == 1:
        st.query_params.setdefault("dataset", datasets[0].name)
    elif datasets and "dataset" not in st.query_params:
        st.subheader("Which dataset?", anchor=False)
        for offered in reversed(datasets):
            st.button(
                plain(offered.name),
                key=str(offered.id),
                on_click=st.query_params.update,
                kwargs={"dataset": offered.name},
            )
        return
    dataset, pair = current_dataset(), st.query_params.get("pair", "")
    version, text = current_guidelines(store(), dataset)
    opened = int(pair) if pair.isdecimal() else None
    workbench(owner=owner_key(user()), dataset=dataset.name, guideline=version, guidelines=text, pair=opened)
