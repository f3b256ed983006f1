"""One row for each pair that has a reference label: the verdict, the stage of an error, and all that slices it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from sqlalchemy import select

from ..problems import UserError
from ..recognizers.base import Recognizer
from ..store import tables as t
from ..store.analyses import analyses_of, evidence_of, fill, lacking, made_by, unanalysed
from ..store.datasets import has_labels, labelled
from ..store.study import Study
from ..store.tags import current_tags
from .stages import UNANNOTATED, stage_of

REFERENCES = ("corpus", "consensus", "gold")
FILE_COLUMN = "file: "  # before the names of the imported file's other columns
BINS = {
    "length": (
        [0, 20, 30, 40, 50, 60, np.inf],
        ["under 20 words", "20–29 words", "30–39 words", "40–49 words", "50–59 words", "60 words or more"],
    ),
    "word overlap": (
        [0, 0.4, 0.5, 0.6, 0.7, 0.8, np.inf],
        ["0–39%", "40–49%", "50–59%", "60–69%", "70–79%", "80–100%"],
    ),
    "unpaired tuples": ([0, 1, 2, 3, np.inf], ["0", "1", "2", "3 or more"]),
    "confidence": ([0, 0.6, 0.7, 0.8, 0.9, np.inf], ["50–59%", "60–69%", "70–79%", "80–89%", "90–100%"]),
}
SENTENCES = ("sentence1", "sentence2")
LISTS = ("category", "suggested tag", "tag")  # a pair can have several of each


@dataclass(frozen=True)
class Survey:
    study: Study
    recognizer: Recognizer
    reference: str
    frame: pd.DataFrame  # indexed by pair id
    trained_on: int  # pairs left out because the recognizer learned from them

    @cached_property
    def dimensions(self) -> list[str]:
        return [*BINS, "path", "predicate", *(name for name in self.frame.columns if name.startswith(FILE_COLUMN))]

    @cached_property
    def members(self) -> dict[str, "pd.Series[Any]"]:
        """For each list column, its values one a row."""
        exploded = {name: self.frame.loc[self.frame[name].map(len) > 0, name].explode() for name in LISTS}
        return {name: values.astype("category") for name, values in exploded.items()}

    def select(self, filters: dict[str, str]) -> pd.DataFrame:
        """The rows that match every filter: a column's value, or words to search for under "text"."""
        keep = np.ones(len(self.frame), dtype=bool)
        for name, value in filters.items():
            if name == "text":
                keep &= np.any([self.frame[s].str.contains(value, case=False, regex=False) for s in SENTENCES], axis=0)
            elif name in LISTS:
                keep &= self.frame.index.isin(self.members[name].index[self.members[name] == value])
            elif name in ("stage", "outcome", *self.dimensions):
                keep &= (self.frame[name] == value).to_numpy()
        return self.frame[keep]


def outcome_name(reference: bool, verdict: bool) -> str:
    return f"{'paraphrase' if reference else 'non-paraphrase'} {'accepted' if verdict else 'rejected'}"


def references(study: Study) -> list[str]:
    """Those that have labels, the default first."""
    present = (has_labels(study.lead.store, study.dataset), study.consensus, study.gold)
    return list(compress(REFERENCES, present))


def _labels(study: Study, reference: str, frame: pd.DataFrame) -> "pd.Series[Any]":
    if reference == "corpus":
        return frame["label"]
    return pd.Series(
        {id: c.label for id, c in study.consensus.items() if reference == "consensus" or c.adjudicated}, dtype=object
    ).reindex(frame.index)


def _checked(study: Study, reference: str | None) -> str:
    available = references(study)
    if not available or (reference or available[0]) not in available:
        raise UserError(f"{study.dataset.name} has no {reference or 'corpus or human'} labels to count errors against.")
    return reference or available[0]


def needed(study: Study, recognizer: Recognizer, reference: str | None = None) -> list[int]:
    """The pairs that must be analysed before the survey can be made."""
    if _checked(study, reference) == "corpus":
        return unanalysed(study.lead.store, recognizer, study.dataset, labelled())
    return lacking(study.lead.store, recognizer, study.dataset, study.consensus)


def survey(study: Study, recognizer: Recognizer, reference: str | None = None) -> Survey:
    store, reference = study.lead.store, _checked(study, reference)
    sum(fill(store, recognizer, needed(study, recognizer, reference)))
    facets = t.analyses.c[
        "paraphrase", "probability", "overlap", "unpaired", "path", "predicate", "categories", "suggestions"
    ]
    query = select(*t.pairs.c["id", "key", "sentence1", "sentence2", "label", "hash", "extra"], *facets)
    query = query.join(t.analyses, t.analyses.c.pair_id == t.pairs.c.id)
    rows = store.rows(query.where(t.pairs.c.dataset_id == study.dataset.id, made_by(recognizer)).order_by(t.pairs.c.id))
    columns = {name: [row[n] for row in rows] for n, name in enumerate(query.selected_columns.keys())}
    frame = pa.table(columns).to_pandas().set_index("id")  # quicker than pandas on its own
    frame["reference"] = _labels(study, reference, frame)
    frame = frame[frame["reference"].notna()].astype({"reference": bool, "paraphrase": bool})
    trained = frame.pop("hash").isin(recognizer.model.trained_on)
    if trained.all():
        raise UserError(f"{study.dataset.name} has no labelled pairs that {recognizer.name} was not trained on.")
    frame = _with_dimensions(frame[~trained])
    frame["stage"] = pd.Categorical(_stages(study, recognizer, frame))
    tagged = current_tags(study.lead, study.dataset, recognizer.name)
    tags = [tagged.get(id) for id in frame.index.tolist()]
    frame["tag"] = [tag.names if tag else () for tag in tags]
    frame["note"] = [tag.note if tag else "" for tag in tags]
    return Survey(study, recognizer, reference, frame, int(trained.sum()))


def _with_dimensions(frame: pd.DataFrame) -> pd.DataFrame:
    frame["wrong"] = frame["reference"] != frame["paraphrase"]
    names = [outcome_name(reference, verdict) for reference in (False, True) for verdict in (False, True)]
    frame["outcome"] = pd.Categorical.from_codes(
        2 * frame["reference"].astype(int) + frame["paraphrase"], pd.Index(names)
    )
    frame["certainty"] = (frame["probability"] - 0.5).abs() + 0.5
    words = (pc.ascii_split_whitespace(pa.array(frame[name])) for name in SENTENCES)
    length: Any = sum(pc.list_value_length(listed).to_numpy() for listed in words)
    measures = (length, frame["overlap"], frame["unpaired"], frame["certainty"])
    for (name, (edges, labels)), values in zip(BINS.items(), measures, strict=True):
        frame[name] = pd.cut(values, edges, labels=labels, right=False)
    for name, source in (("category", "categories"), ("suggested tag", "suggestions")):
        split = {value: tuple(filter(None, value.split(","))) for value in frame[source].unique()}
        frame[name] = [split[value] for value in frame[source].tolist()]
    extra = pd.DataFrame(msgspec.json.decode(f"[{','.join(frame['extra'].tolist())}]"), index=frame.index).add_prefix(
        FILE_COLUMN
    )
    return frame.astype({"path": "category", "predicate": "category"}).join(extra.astype("category"))


def _stages(study: Study, recognizer: Recognizer, frame: pd.DataFrame) -> "pd.Series[Any]":
    reference: dict[Any, Any] = frame.loc[frame["wrong"], "reference"].to_dict()
    store, ids = study.lead.store, [id for id in reference if id in study.consensus]
    found, analyses = evidence_of(store, recognizer, ids), analyses_of(store, recognizer, ids)
    stages = {
        id: stage_of(recognizer, analyses[id], e, reference[id], study.consensus[id]) for id, (_, e) in found.items()
    }
    return pd.Series(dict.fromkeys(reference, UNANNOTATED) | stages, dtype=object).reindex(frame.index)
