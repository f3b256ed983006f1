"""Fits the small scikit-learn models, and returns their weights as plain numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from ..problems import UserError
from ..recognizers.model import Instance, Linear


def _fitted(estimator: Any, instances: Sequence[Instance]) -> Linear:
    """A target between 0 and 1 counts as a weighted instance of each class."""
    rows = [
        (i.features, label, i.weight * share)
        for i in instances
        for label, share in ((1, i.target), (0, 1 - i.target))
        if share > 0
    ]
    if len({label for _, label, _ in rows}) < 2:
        raise UserError("There is too little to learn from: the classifier needs examples of both answers.")
    features, labels, weights = zip(*rows, strict=True)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(features)
    matrix.indices, matrix.indptr = (
        matrix.indices.astype(np.int32),
        matrix.indptr.astype(np.int32),
    )  # as liblinear needs
    estimator.fit(matrix, labels, sample_weight=np.array(weights))
    learned = zip(vectorizer.feature_names_, estimator.coef_[0].round(5).tolist(), strict=True)
    return Linear({name: weight for name, weight in learned if weight}, round(float(estimator.intercept_[0]), 5))


def fit_logistic(instances: Sequence[Instance], *, cost: float = 10.0) -> Linear:
    return _fitted(LogisticRegression(C=cost, solver="newton-cg", tol=1e-6, max_iter=200), instances)


def fit_svm(instances: Sequence[Instance], *, cost: float, significant_weight: float) -> Linear:
    """The two options are SVM-light's -c and -j."""
    svm = LinearSVC(C=cost, class_weight={0: 1.0, 1: significant_weight}, dual=False, intercept_scaling=10)
    return _fitted(svm, instances)


def best_threshold(scores: Sequence[float], labels: Sequence[bool]) -> tuple[float, float]:
    """The cut at or above which calling pairs paraphrases is most accurate, and that accuracy."""
    values, places = np.unique(scores, return_inverse=True)
    gains = np.bincount(places, np.where(labels, -1, 1))  # from rejecting the pairs with each score
    right = sum(labels) + np.concatenate([[0], gains.cumsum()])
    cuts = np.concatenate([[values[0] - 0.01], (values[:-1] + values[1:]) / 2, [values[-1] + 0.01]])
    return float(cuts[right.argmax()]), float(right.max() / len(labels))
