"""Agreement coefficients, each with an interval from resampling sentence pairs.

Every coefficient is a function of sums over items, so a thousand resamples are one matrix product. The libraries
that the tests check these against would take minutes for that, and statsmodels has no missing ratings.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pandas import DataFrame

Array = NDArray[Any]
RESAMPLES = 2_000
SEED = 0
MISSING = -1
NO_OVERLAP = "no item was labelled by two annotators"
ONE_LABEL = "only one label was used"


class Statistic(TypedDict):
    value: float | None
    low: float | None
    high: float | None
    n: int
    reason: str | None


def undefined(reason: str, n: int = 0) -> Statistic:
    return Statistic(value=None, low=None, high=None, n=n, reason=reason)


def _resampled_sums(terms: Array, clusters: ArrayLike) -> Array:
    """The first row sums the data as it is; each later one a resample of whole clusters."""
    _, cluster = np.unique(np.asarray(clusters), return_inverse=True)
    sums = np.stack([np.bincount(cluster, column) for column in terms.T], axis=1)
    alike = DataFrame(sums.round(9)).value_counts(sort=False).sort_index()  # these are drawn together
    kinds, counts = alike.index.to_frame().to_numpy(), alike.to_numpy()
    draws = np.random.default_rng(SEED).multinomial(len(sums), counts / len(sums), RESAMPLES if len(sums) > 1 else 0)
    return np.vstack([sums.sum(0), draws @ kinds])


def _statistic(formula: Callable[[], Array], n: int) -> Statistic:
    with np.errstate(all="ignore"):
        values = formula()
    resampled = values[1:][np.isfinite(values[1:])]
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist() if len(resampled) else (None, None)
    return Statistic(value=float(values[0]), low=low, high=high, n=n, reason=None)


def proportion(hits: Sequence[bool], clusters: Sequence[int]) -> Statistic:
    if not hits:
        return undefined("there is nothing to compare")
    sums = _resampled_sums(np.column_stack([hits, np.ones(len(hits))]), clusters)
    return _statistic(lambda: sums[:, 0] / sums[:, 1], len(hits))


def cohen_kappa(one: Array, other: Array, clusters: Array) -> Statistic:
    """On the items that both rated. Categories are numbered from 0."""
    both = (one != MISSING) & (other != MISSING)
    one, other, n = one[both], other[both], int(both.sum())
    if len(categories := np.union1d(one, other)) < 2:
        return undefined(ONE_LABEL if n else NO_OVERLAP, n)
    terms = np.column_stack([one == other, one[:, None] == categories, other[:, None] == categories])
    sums = _resampled_sums(terms, clusters[both])
    first, second = np.split(sums[:, 1:], 2, axis=1)
    total = first.sum(1)
    return _statistic(lambda: _beyond_chance(sums[:, 0] / total, (first * second).sum(1) / total**2), n)


def _beyond_chance(observed: Array, expected: Array) -> Array:
    return np.where(expected < 1 - 1e-9, (observed - expected) / (1 - expected), np.nan)


def coefficients(ratings: Array, clusters: Array) -> dict[str, Statistic]:
    """For a matrix of items by raters. Fleiss' kappa and AC1 take missing ratings as in Gwet's handbook."""
    names = ("raw_agreement", "fleiss_kappa", "krippendorff_alpha", "gwet_ac1")
    categories = np.unique(ratings[ratings != MISSING])
    counts = (ratings[:, :, None] == categories).sum(1)
    counts, clusters = counts[counts.sum(1) > 0], clusters[counts.sum(1) > 0]
    raters = counts.sum(1)
    shared = raters > 1
    if not (n := int(shared.sum())):
        return dict.fromkeys(names, undefined(NO_OVERLAP))
    coinciding = (counts * (counts - 1)).sum(1) / np.maximum(raters - 1, 1)
    terms = np.column_stack(
        [shared, coinciding / raters, coinciding, counts / raters[:, None], counts * shared[:, None]]
    )
    sums = _resampled_sums(terms, clusters)
    shares, values = np.split(sums[:, 3:], 2, axis=1)
    shares, total = shares / shares.sum(1, keepdims=True), values.sum(1)

    def observed() -> Array:
        return np.asarray(sums[:, 1] / sums[:, 0])

    raw = _statistic(observed, n)
    if np.count_nonzero(values[0]) < 2:
        return dict.fromkeys(names, undefined(ONE_LABEL, n)) | {"raw_agreement": raw}
    return {
        "raw_agreement": raw,
        "fleiss_kappa": _statistic(lambda: _beyond_chance(observed(), (shares**2).sum(1)), n),
        "krippendorff_alpha": _statistic(
            lambda: _beyond_chance(sums[:, 2] / total, (values * (values - 1)).sum(1) / (total * (total - 1))), n
        ),
        "gwet_ac1": _statistic(
            lambda: _beyond_chance(observed(), (shares * (1 - shares)).sum(1) / (len(categories) - 1)), n
        ),
    }
