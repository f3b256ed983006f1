"""The tables of an error analysis, and the few sentences that sum it up."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from ..evaluation.scores import mcnemar, wilson_interval
from ..formats.writing import frame_records
from ..tuples.barriers import PUBLISHED_SHARES
from .stages import STAGES, UNANNOTATED
from .survey import LISTS, Survey

SMALLEST_SLICE = 20
FALSE_DISCOVERY_RATE = 0.05
CONFIDENT = 0.9


def confusion(rows: pd.DataFrame) -> pd.DataFrame:
    counts = rows["outcome"].value_counts()
    table = [(*name.split(), name, int(counts[name])) for name in counts.index.sort_values(ascending=False)]
    return pd.DataFrame(table, columns=["reference", "verdict", "outcome", "pairs"])


def by_stage(rows: pd.DataFrame) -> pd.DataFrame:
    counts, right = rows["stage"].value_counts(), int((~rows["wrong"]).sum())
    errors = [int(counts.get(stage, 0)) for stage in STAGES]
    return pd.DataFrame(
        {"stage": STAGES, "errors": errors, "accuracy if fixed": (right + np.array(errors)) / max(len(rows), 1)}
    )


def _counted(survey: Survey, rows: pd.DataFrame, name: str) -> "pd.Series[int]":
    values = survey.members[name]
    counts = values[values.index.isin(rows.index)].value_counts()
    return counts[counts > 0]


def by_category(survey: Survey, rows: pd.DataFrame) -> pd.DataFrame:
    every, wrong = (_counted(survey, part, "category") for part in (rows, rows[rows["wrong"]]))
    table = [
        (
            name,
            every.get(name, 0),
            every.get(name, 0) / every.sum() if every.sum() else np.nan,
            share,
            wrong.get(name, 0),
        )
        for name, share in PUBLISHED_SHARES.items()
    ]
    return pd.DataFrame(
        table, columns=["category", "significant differences", "share", "share in the paper", "in wrong rejections"]
    )


def by_tag(survey: Survey, rows: pd.DataFrame) -> pd.DataFrame:
    errors = rows[rows["wrong"]]
    table = [
        (tag, source, n) for source in ("tag", "suggested tag") for tag, n in _counted(survey, errors, source).items()
    ]
    return pd.DataFrame(table, columns=["tag", "source", "errors"]).replace(
        {"source": {"tag": "a person", "suggested tag": "suggested"}}
    )


def by_slice(rows: pd.DataFrame, dimension: str) -> pd.DataFrame:
    table = (
        rows.groupby(dimension, observed=True)["wrong"]
        .agg(pairs="size", errors="sum")
        .rename_axis("slice")
        .reset_index()
    )
    table = table[table["slice"] != ""].astype({"slice": str})
    table.insert(0, "by", dimension)
    table["error rate"] = table["errors"] / table["pairs"]
    table["low"], table["high"] = wilson_interval(table["errors"], table["pairs"])
    return table


def worst_slices(survey: Survey, rows: pd.DataFrame) -> pd.DataFrame:
    """Worse than the rest by Fisher's one-sided test, after Benjamini and Hochberg's correction for all those tried."""
    from scipy.stats import false_discovery_control, hypergeom

    table = pd.concat([by_slice(rows, dimension) for dimension in survey.dimensions])
    table = table[table["pairs"].between(SMALLEST_SLICE, len(rows) - SMALLEST_SLICE)].copy()
    p = hypergeom.sf(table["errors"] - 1, len(rows), rows["wrong"].sum(), table["pairs"])
    table["adjusted p"] = false_discovery_control(np.clip(p, 0, 1)) if len(table) else []
    return table[table["adjusted p"] < FALSE_DISCOVERY_RATE].sort_values("adjusted p").reset_index(drop=True)


def doubtful_labels(survey: Survey, rows: pd.DataFrame) -> pd.DataFrame:
    """Corpus labels that the annotators contradict come first, then those that the model is sure are wrong."""
    rows = rows[rows["label"].notna()]
    human = pd.Series(
        {id: c.label for id, c in survey.study.consensus.items() if c.label is not None}, dtype=object
    ).reindex(rows.index)
    table = rows[["key", "sentence1", "sentence2"]].rename(columns={"key": "id"})
    table["corpus label"] = label = rows["label"].astype(bool)
    table["annotators disagree"] = disputed = human.notna() & (human != label)
    table["model's doubt"] = doubt = (rows["probability"] - label).abs()
    kept = table[disputed | (human.isna() & (doubt >= CONFIDENT))]
    return kept.sort_values(["annotators disagree", "model's doubt"], ascending=False)


def compare(rows: pd.DataFrame, other: pd.DataFrame) -> tuple[dict[str, dict[int, str]], pd.DataFrame, float]:
    """Going from `other` to `rows`: each pair fixed or broken with its barrier category, their counts, McNemar's p."""
    shared = rows.index.intersection(other.index)
    now, before = rows.loc[shared], other.loc[shared]
    flips = {"fixed": shared[before["wrong"] & ~now["wrong"]], "broken": shared[~before["wrong"] & now["wrong"]]}
    changed = {  # exactly one of the two rejected the pair; its top difference gives the category
        name: {
            id: (one or two or ("none",))[0]
            for id, one, two in zip(ids.tolist(), now.loc[ids, "category"], before.loc[ids, "category"], strict=True)
        }
        for name, ids in flips.items()
    }
    fixed, broken = (Counter(found.values()) for found in changed.values())
    table = [(category, fixed[category], broken[category]) for category in (*PUBLISHED_SHARES, "none")]
    return changed, pd.DataFrame(table, columns=["category", *flips]), mcnemar(fixed.total(), broken.total())


def headlines(rows: pd.DataFrame, worst: pd.DataFrame) -> list[str]:
    errors = rows[rows["wrong"]]
    if errors.empty:
        return [f"All {len(rows):,} verdicts are right."]
    accepted = int(errors["paraphrase"].sum())
    found = [
        f"{len(errors):,} of {len(rows):,} verdicts are wrong ({len(errors) / len(rows):.1%}): {accepted:,} "
        "non-paraphrases "
        f"were accepted and {len(errors) - accepted:,} paraphrases rejected."
    ]
    if len(stages := errors.loc[errors["stage"] != UNANNOTATED, "stage"]):
        stage, count = next(iter(stages.value_counts().items()))
        found.append(f"The commonest stage of the annotated errors is “{stage}” ({count:,} of {len(stages):,}).")
    for row in frame_records(worst[worst["by"] != "confidence"].head(3 - len(found))):
        found.append(
            f"Where the {row['by']} is {row['slice']}, {row['error rate']:.0%} of {row['pairs']:,} verdicts are wrong."
        )
    return found


def error_list(rows: pd.DataFrame) -> pd.DataFrame:
    errors = rows[rows["wrong"]]
    listed = errors[["key", "sentence1", "sentence2", "outcome", "probability", "stage", *LISTS, "note"]]
    return listed.assign(**{name: errors[name].map("; ".join) for name in LISTS}).rename(columns={"key": "id"})


def error_tables(survey: Survey, rows: pd.DataFrame, against: Survey | None = None) -> dict[str, pd.DataFrame]:
    tables = {
        "By stage": by_stage(rows),
        "By category": by_category(survey, rows),
        "By tag": by_tag(survey, rows),
        "Reliably worse slices": worst_slices(survey, rows),
        "Doubtful labels": doubtful_labels(survey, rows),
        "Errors": error_list(rows),
    }
    if against:
        _, table, p = compare(rows, against.frame)
        tables[f"Against {against.recognizer.name} (McNemar p = {p:.2g})"] = table
    return tables


def error_record(survey: Survey, rows: pd.DataFrame, against: Survey | None = None) -> dict[str, Any]:
    tables = error_tables(survey, rows)
    record = {
        "dataset": survey.study.dataset.name, "recognizer": survey.recognizer.name,
        "model": survey.recognizer.model.version,
        "reference": survey.reference, "pairs": len(rows), "left_out_as_trained_on": survey.trained_on,
        "total": int(rows["wrong"].sum()),
        "stages": {row["stage"]: row["errors"] for row in frame_records(tables["By stage"])},
        "findings": headlines(rows, tables["Reliably worse slices"]),
    }  # fmt: skip
    if against:
        changed, table, p = compare(rows, against.frame)
        ids = {name: rows.loc[list(found), "key"].tolist() for name, found in changed.items()}
        record["against"] = {
            "recognizer": against.recognizer.name,
            **ids,
            "mcnemar_p": p,
            "categories": frame_records(table),
        }
    return record | {title.lower().replace(" ", "_"): frame_records(table) for title, table in tables.items()}
