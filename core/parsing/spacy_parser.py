"""Parsing with spaCy's en_core_web_md."""

import os
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from ..downloads import CondaPackage, cache_folder, cache_lock, fetch_conda_package, scratch_folder
from ..problems import UserError
from ..process import without_torch
from .parse import Parse, Token
from .projection import project
from .repairs import repair

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

MODEL = "en_core_web_md"
PACKAGE = CondaPackage(
    f"spacy-model-{MODEL}==3.8.0", "noarch", "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c"
)


def model_location() -> str | Path:
    if named := os.environ.get("PARALENS_SPACY_MODEL"):
        if not (Path(named) / "config.cfg").is_file():
            raise UserError(f"PARALENS_SPACY_MODEL is {named}, but that folder has no config.cfg of a spaCy model.")
        return Path(named)
    if find_spec(MODEL):
        return MODEL
    folder = cache_folder() / f"{MODEL}-3.8.0"
    with cache_lock(MODEL):
        if not folder.exists():
            _download(folder)
    return folder


def _download(folder: Path) -> None:
    from rattler.package_streaming import extract

    with scratch_folder() as scratch:
        try:
            extract(fetch_conda_package(PACKAGE, scratch), scratch / "package")
        except OSError as error:
            raise UserError(
                f"The spaCy model {MODEL} is missing and could not be downloaded ({error}). "
                "Install it, or set PARALENS_SPACY_MODEL to a folder that holds it."
            ) from error
        (scratch / "package" / "site-packages" / MODEL / folder.name).rename(folder)


@cache
def pipeline(*, entities: bool = False) -> "Language":
    location = model_location()
    with without_torch():
        import spacy

    return spacy.load(location, exclude=["senter"] if entities else ["senter", "ner"])


def parse(sentences: Sequence[str]) -> list[Parse]:
    # The model takes a line break or a second space for a word, so it is given each sentence with single spaces.
    nlp = pipeline()
    with nlp.memory_zone():  # or the vocabulary grows with every new word
        docs = nlp.pipe((" ".join(text.split()) for text in sentences), batch_size=64)
        return [_converted(text, doc) for text, doc in zip(sentences, docs, strict=True)]


def _converted(text: str, doc: "Doc") -> Parse:
    tokens, end, strings = [], 0, doc.vocab.strings
    rows = doc.to_array(["ORTH", "LEMMA", "TAG", "DEP", "HEAD"])  # much quicker than a Token object for each
    offsets = rows[:, -1].astype("int64").tolist()
    for i, (*hashes, _) in enumerate(rows.tolist()):
        word, lemma, tag, dep = (strings[int(key)] for key in hashes)
        start = text.index(word, end)
        end = start + len(word)
        tokens.append(Token(i, word, start, end, lemma.lower(), tag, dep, i + offsets[i] if offsets[i] else -1))
    return Parse(text, tokens, project(repair(tokens)))
