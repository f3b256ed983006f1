"""Refit a recognizer on the annotators' labels, and choose the version in use."""

import msgspec
import streamlit as st
from pandas import DataFrame

from core.exports.charts import learning_curve
from core.recognizers import EXPLAINING
from core.store.datasets import all_datasets
from core.store.models import SHIPPED, activate, stored_recognizer
from core.training.feedback import heaviest_features
from core.training.retraining import Run, retrain, runs, version_table

from .shell.controls import announce, chart, choice, current_dataset, plain, table, user_errors
from .shell.session import lead, store


def render() -> None:
    dataset, known = current_dataset(), {dataset.name: dataset for dataset in all_datasets(store())}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.multiselect("Learn from the annotations of", list(known), [dataset.name])
        name = choice("Recognizer", "recognizer", EXPLAINING, dataset.recognizer, width=220)
        started = st.button("Retrain", type="primary", disabled=not chosen)
    st.caption("Only training pairs teach. The new version is compared with the one in use on the development pairs.")
    if started:
        with user_errors(), st.spinner("Retraining…"):
            st.query_params["version"] = retrain(lead(), [known[n] for n in chosen], name).version
    found, in_use = runs(lead(), name), stored_recognizer(store(), name).model.version
    if not found:
        st.info(f"{name} uses its shipped weights. Check the reasoning of some pairs on Annotate, then retrain.")
    else:
        table("Versions", version_table(lead(), name))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        version = choice("Version", "version", [*found, SHIPPED], width=220) if found else SHIPPED
        model = stored_recognizer(store(), name, version=version).model
        if found and st.button("Use this version", disabled=model.version == in_use):
            activate(lead(), name, version)
            announce(f"Version {version} of {name} is now in use.")
        if in_use != model.base and st.button("Go back to the shipped weights"):
            activate(lead(), name, SHIPPED)
            announce(f"The shipped weights of {name} are now in use.")
    if run := found.get(version):
        _show_run(run)
    if len(weights := heaviest_features(model)):
        st.subheader("What weighs most", anchor=False)
        st.caption("A positive weight makes a difference more likely to matter.")
        table("Weights", weights)


def _show_run(run: Run) -> None:
    (st.success if run.outcome == "activated" else st.warning if run.outcome == "worse" else st.info)(
        plain(run.summary())
    )
    if run.curve:
        st.subheader("Accuracy on the development pairs", anchor=False)
        chart("Learning curve", learning_curve(DataFrame(run.curve, columns=["annotated pairs", "accuracy"])))
    if run.flips:
        st.subheader("Verdicts that flipped", anchor=False)
        table("Flipped verdicts", DataFrame(msgspec.to_builtins(run.flips)).rename(columns={"now": "now a paraphrase"}))
