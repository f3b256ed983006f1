"""Scores of yes-or-no verdicts, with intervals and tests. A ratio with nothing to divide by is None."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..agreement.coefficients import RESAMPLES, SEED

Z = 1.959964


def wilson_interval(hits: ArrayLike, n: ArrayLike) -> tuple[NDArray[Any], NDArray[Any]]:
    hits, n = np.asarray(hits, dtype=float), np.asarray(n, dtype=float)
    spread = Z * np.sqrt(hits * (n - hits) / n + Z**2 / 4)
    return np.clip((hits + Z**2 / 2 - spread) / (n + Z**2), 0, 1), np.clip(
        (hits + Z**2 / 2 + spread) / (n + Z**2), 0, 1
    )


def verdict_scores(labels: Sequence[bool], verdicts: Sequence[bool]) -> dict[str, Any]:
    """Precision and recall are those of the paraphrases. Intervals are Wilson's, and for F1 a bootstrap's."""
    cells = np.bincount(2 * np.array(labels, dtype=int) + np.array(verdicts, dtype=int), minlength=4)
    rejected, false_alarms, missed, found = cells.tolist()
    scores: dict[str, Any] = {"n": len(labels)}
    ratios = {
        "accuracy": (found + rejected, len(labels)),
        "precision": (found, found + false_alarms),
        "recall": (found, found + missed),
    }
    for name, (hits, n) in ratios.items():
        scores |= {
            name: hits / n if n else None,
            f"{name}_interval": list(map(float, wilson_interval(hits, n))) if n else None,
        }
    if not found + false_alarms + missed:
        return scores | {"f1": None, "f1_interval": None}
    draws = np.random.default_rng(SEED).multinomial(len(labels), cells / len(labels), RESAMPLES)
    resampled = 2 * draws[:, 3] / np.maximum(2 * draws[:, 3] + draws[:, 1] + draws[:, 2], 1)
    return scores | {
        "f1": 2 * found / (2 * found + false_alarms + missed),
        "f1_interval": np.percentile(resampled, [2.5, 97.5]).tolist(),
    }


def mcnemar(fixed: int, broken: int) -> float:
    """The exact two-sided p, from the pairs that only one of two systems gets right."""
    from scipy.stats import binomtest

    return float(binomtest(fixed, fixed + broken).pvalue) if fixed + broken else 1.0


def fisher(right: int, other_right: int, n: int) -> float:
    """Two-sided. Lintean et al. use it, though it treats two systems' results on the same pairs as independent."""
    from scipy.stats import fisher_exact

    return float(fisher_exact([[right, n - right], [other_right, n - other_right]]).pvalue)


def calibration_error(labels: Sequence[bool], probabilities: Sequence[float], bins: int = 10) -> float:
    """The mean gap between probability and frequency, over bins of equal width."""
    chances = np.array(probabilities)
    gaps = np.bincount(np.minimum((chances * bins).astype(int), bins - 1), chances - np.array(labels))
    return float(np.abs(gaps).sum() / len(labels))
