"""The papers' tables for a labelled dataset and any recognizers."""

import streamlit as st

from core.evaluation.results import Results
from core.evaluation.stored import evaluate_dataset
from core.exports.charts import significance_histogram
from core.store.analyses import unanalysed
from core.store.datasets import has_labels, labelled
from core.store.importing import SPLITS
from core.store.models import dataset_recognizer

from .shell.controls import analysed, chart, choice, pick_dataset, plain, recognizer_names, remembered, table
from .shell.session import lead, store

ALL = "all"


def render() -> None:
    researcher, columns = lead(), st.columns([2, 4, 1])
    with columns[0]:
        dataset = pick_dataset()
    names = columns[1].multiselect("Recognizers", recognizer_names(), [dataset.recognizer])
    with columns[2]:
        split = None if (chosen := choice("Split", "split", [ALL, *SPLITS])) == ALL else chosen
    if not has_labels(store(), dataset, split) or not names:
        st.info("Choose a recognizer, and pairs with corpus labels. For annotators' labels, see Agreement and Errors.")
        return
    recognizers = {name: dataset_recognizer(store(), dataset, name) for name in names}
    for recognizer in recognizers.values():
        analysed(recognizer, unanalysed(store(), recognizer, dataset, labelled(split)))
    key = ("results", *dataset, split, *((name, r.model.version) for name, r in recognizers.items()))
    results: Results = remembered(key, lambda: evaluate_dataset(researcher, dataset, recognizers, split))
    if results.left_out:
        st.caption(f"{results.left_out:,} pairs that one of the recognizers was trained on are left out for all.")
    for title, frame in results.tables().items():
        st.subheader(plain(title), anchor=False)
        table(title, frame)
    for name in names:
        if len(scores := results.instance_scores(name)):
            st.subheader(plain(f"Significance of the PS and NS tuples, {name}"), anchor=False)
            chart(f"Significance {name}", significance_histogram(scores))
