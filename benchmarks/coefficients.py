"""The agreement coefficients against published values, and how often their intervals hold the true value."""

import json

import numpy as np
import pandas as pd

from paralens.core.agreement.coefficients import MISSING, coefficients, cohen_kappa

from .corpora import DATA, report

STUDIES = 1_000


def everything(ratings, clusters):
    return coefficients(ratings, clusters) | {"cohen_kappa": cohen_kappa(ratings[:, 0], ratings[:, 1], clusters)}


def simulated(rng, pairs):
    """Three simulated annotators, each on 70% of the pairs. A pair has one to four items, and is easy or hard."""
    clusters = np.repeat(np.arange(pairs), rng.integers(1, 5, pairs))
    truth = rng.random(len(clusters)) < rng.choice([0.15, 0.6], pairs)[clusters]
    slips = rng.random((len(clusters), 3)) < rng.choice([0.03, 0.25], pairs)[clusters, None]
    return np.where(rng.random((pairs, 3))[clusters] < 0.7, truth[:, None] ^ slips, MISSING), clusters


def coverage():
    rng = np.random.default_rng(0)
    true = {name: found["value"] for name, found in everything(*simulated(rng, 1_000_000)).items()}
    studies = [everything(*simulated(rng, 200)) for _ in range(STUDIES)]
    held = {name: sum(s[name]["low"] <= value <= s[name]["high"] for s in studies) for name, value in true.items()}
    report("Coverage", [{"measure": n, "true value": true[n], "held, %": 100 * held[n] / STUDIES} for n in true])


def as_ratings(layout, matrix):
    if layout == "contingency":
        return np.array([(i, j) for (i, j), count in np.ndenumerate(matrix) for _ in range(count)])
    if layout == "counts":
        return np.array([np.repeat(np.arange(len(row)), row) for row in matrix])
    return np.array([[MISSING if value is None else value for value in row] for row in matrix]).T


def published():
    examples = json.loads((DATA / "agreement/worked_examples.json").read_text("utf-8"))["examples"]
    cases = [(e["id"], as_ratings(e["layout"], e["matrix"]), e["published"]) for e in examples]
    labels = pd.read_csv(DATA / "agreement/breaking_nli.csv").iloc[:, 1:].to_numpy()
    stated = {"fleiss_kappa": 0.607495, "krippendorff_alpha": 0.607511, "gwet_ac1": 0.862269, "raw_agreement": 0.882827}
    cases.append(("breaking_nli", np.unique(labels, return_inverse=True)[1], stated))
    names = {"percent_agreement": "raw_agreement", "krippendorff_alpha_nominal": "krippendorff_alpha"}
    rows = [
        {"example": id, "measure": name, "published": value, "ours": found[names.get(name, name)]["value"]}
        for id, ratings, values in cases
        for found in [everything(ratings, np.arange(len(ratings)))]
        for name, value in values.items()
    ]
    report("Published values", [row | {"same": abs(row["published"] - row["ours"]) < 0.0005} for row in rows])


if __name__ == "__main__":
    published()
    coverage()
