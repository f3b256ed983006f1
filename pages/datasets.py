"""Import a file, back the store up, or delete a dataset."""

from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path

import streamlit as st
from pandas import DataFrame

from core.exports.bundle import delete_dataset, import_bundle
from core.formats.corpus import Choices, Corpus, read_corpus
from core.formats.tables import OpenQuestion, is_bundle
from core.store.backup import backup_bytes
from core.store.datasets import all_datasets, overview
from core.store.importing import SPLITS, import_corpus

from .shell.controls import announce, plain, table, user_errors
from .shell.downloads import links
from .shell.session import lead, store

PREVIEWED = 8
BY_CHANCE = "70% training, 15% development, 15% test"


def render() -> None:
    researcher = lead()
    if len(known := overview(researcher)):
        table("Datasets", known)
    st.subheader("Import", anchor=False)
    label = "A file of pairs: CSV, TSV, JSON, JSON Lines, Parquet, Excel, RTE's XML, or a bundle"
    if file := st.file_uploader(label, key=f"upload {st.session_state.get('imports', 0)}"):
        with user_errors():
            _import(file.getvalue(), file.file_id, Path(file.name).stem)
    links("paralens backup", {"the whole store": (".db", partial(backup_bytes, researcher))}, "Download a backup")
    if datasets := {dataset.name: dataset for dataset in all_datasets(store())}:
        with st.expander("Delete a dataset"), st.form("delete", border=False), user_errors():
            name = st.selectbox("Dataset to delete", list(datasets), None)
            typed = st.text_input("If it has annotations, type its name; a bundle of it stays beside the store")
            if st.form_submit_button("Delete") and name:
                bundle = delete_dataset(researcher, datasets[name], typed)
                st.query_params.clear()
                announce(f"Deleted {name}." + (f" Importing {bundle} brings it back." if bundle else ""))


@st.cache_resource(max_entries=3, ttl=600, show_spinner="Reading…")
def _read(file: str, answers: str, _content: bytes, _choices: Choices) -> Corpus | OpenQuestion:
    try:
        return read_corpus(_content, _choices)
    except OpenQuestion as question:
        return question


def _answered(content: bytes, file: str) -> Corpus | None:
    """Asks what the file leaves open, one question after another."""
    choices, asked = Choices(), set()
    while isinstance(question := _read(file, repr(choices), content, choices), OpenQuestion):
        if question.about in asked:
            raise question
        asked.add(question.about)
        st.warning(plain(question.question))
        if not (answered := _ask(question, choices, file)):
            return None
        choices = answered
    return question


def _ask(question: OpenQuestion, choices: Choices, key: str) -> Choices | None:
    options = question.options
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if question.about == "sheet":
            sheet = st.selectbox("Sheet", options, None, key=key + "sheet")
            return replace(choices, sheet=sheet) if sheet else None
        if question.about == "labels":
            positive = st.multiselect("Labels that mean a paraphrase", options, key=key + "positive")
            least = st.number_input("Or the lowest score that does", value=None, key=key + "least")
            if st.checkbox("Import without labels", key=key + "none"):
                return replace(choices, labels=False)
            return replace(choices, positive=positive or [f">={least:f}"]) if positive or least is not None else None
        places = {
            field: st.selectbox(
                field, range(len(options)), None, lambda n: f"{n + 1}: {options[n][:60]}", key=key + field
            )
            for field in ("sentence1", "sentence2", "label", "id")
        }
        headed = st.radio("The first row is", ["a header", "a pair"], None, key=key + "header", horizontal=True)
    if None in (places["sentence1"], places["sentence2"], headed):
        return None
    return replace(
        choices,
        columns={f: options[n] if headed == "a header" else str(n + 1) for f, n in places.items() if n is not None},
    )


def _import(content: bytes, file: str, stem: str) -> None:
    bundle = is_bundle(BytesIO(content))
    corpus = None if bundle else _answered(content, file)
    if corpus:
        labelled = sum(pair.label is not None for pair in corpus.pairs)
        columns = ", ".join(f"{field} from {column!r}" for field, column in corpus.columns.items())
        st.text(
            f"{len(corpus.pairs):,} pairs, {labelled:,} with a label, and {len(corpus.verdicts):,} annotations. "
            f"Columns: {columns}."
        )
        preview = [
            p.extra | {"id": p.id, "sentence1": p.sentence1, "sentence2": p.sentence2, "label": p.label}
            for p in corpus.pairs[:PREVIEWED]
        ]
        st.dataframe(
            DataFrame(preview, columns=list(dict.fromkeys(["id", "sentence1", "sentence2", "label", *preview[0]]))),
            hide_index=True,
        )
    elif not bundle:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Dataset name", stem)
        split = st.selectbox("Split", [BY_CHANCE, *SPLITS]) if corpus else BY_CHANCE
        started = st.button("Import", type="primary")
    if started:
        fixed = None if split == BY_CHANCE else split
        summary = (
            import_corpus(lead(), name, corpus, split=fixed).summary()
            if corpus
            else import_bundle(lead(), name, content)
        )
        st.session_state.update(dataset=" ".join(name.split()), imports=st.session_state.get("imports", 0) + 1)
        announce(summary)
