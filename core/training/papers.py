"""Trains the papers' recognizers and the baselines on a corpus that has only pair labels."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product

from msgspec.structs import replace
from tqdm import tqdm

from ..analysis import Difference
from ..evaluation.tuple_level import automatic_label
from ..pairs import Pair, groups, lottery, pair_hash
from ..parsing import parse_all
from ..problems import UserError
from ..recognizers import RECOGNIZERS, with_model
from ..recognizers.base import Evidence, Recognizer
from ..recognizers.baselines import content_words
from ..recognizers.model import Instance, Linear, Model
from ..recognizers.qiu import TARGET_WEIGHT, Qiu
from .classifiers import best_threshold, fit_logistic, fit_svm

THRESHOLDS = [n / 100 for n in range(46, 80, 2)]
TARGET_WEIGHTS = [n / 10 for n in range(5, 41)]
COSTS = (0.001, 0.003, 0.01, 0.03)
SIGNIFICANT_WEIGHTS = (1.0, 1.25, 1.5, 1.75, 2.0, 2.25, 2.5, 3.0)
FOLDS = 5
MODEL_SENTENCE = "Authorities said a young man injured Richard Miller."
TABLE_1 = {  # each with the number of tuples that the paper pairs
    "Richard Miller was hurt by a young man.": 1,
    "Authorities said Richard Miller injured a young man.": 1,
}


def gathered(recognizer: Recognizer, pairs: Sequence[Pair]) -> list[Evidence]:
    progress = tqdm(
        recognizer.gather_all(pairs), total=len(pairs), desc=recognizer.name, unit="pair", disable=None, leave=False
    )
    return [evidence for _, evidence in progress]


def train_on_corpus(name: str, pairs: Sequence[Pair], *, parser: str = "spacy") -> Model:
    if len({pair.label for pair in pairs}) < 2:
        raise UserError("Training needs both paraphrases and non-paraphrases.")
    model = Model(recognizer=name, trained_on=sorted({pair_hash(p.sentence1, p.sentence2) for p in pairs}))
    if name == "majority":
        count = Counter(pair.label for pair in pairs)
        return replace(model, verdict=Linear({}, math.log(count[True] / count[False]))).stamped()
    return (_train_qiu if RECOGNIZERS[name] is Qiu else _train_similarity)(model, pairs, parser).stamped()


def _train_similarity(model: Model, pairs: Sequence[Pair], parser: str) -> Model:
    if model.recognizer in ("simfinder", "corley-mihalcea"):
        parses = parse_all(list({text for pair in pairs for text in (pair.sentence1, pair.sentence2)}), parser)
        counts = Counter(lemma for parse in parses for lemma in {token.lemma for token in content_words(parse)})
        idf = {
            lemma: round(math.log((len(parses) + 1) / count), 2) for lemma, count in sorted(counts.items()) if count > 2
        }
        model = replace(model, idf=idf, settings={"unseen_idf": math.log(len(parses) + 1)})
    labels = [bool(pair.label) for pair in pairs]
    if model.recognizer == "lintean-similar":
        evidence = gathered(with_model(replace(model, recognizer="lintean"), parser), pairs)

        def accuracy(option: Model) -> float:
            recognizer = with_model(option, parser)
            return best_threshold([recognizer.features(*e.parses.values())["score"] for e in evidence], labels)[1]  # type: ignore[attr-defined]

        model = max(
            (replace(model, settings={"word_similarity": least}) for least in (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)),
            key=accuracy,
        )
    features = [evidence.features for evidence in gathered(with_model(model, parser), pairs)]
    verdict = fit_logistic([Instance(f, float(label)) for f, label in zip(features, labels, strict=True)])
    if "score" not in features[0]:
        return replace(model, verdict=verdict)
    threshold, _ = best_threshold([f["score"] for f in features], labels)
    slope = max(verdict.weights.get("score", 0.0), 1.0)
    return replace(
        model, verdict=Linear({"score": slope}, -slope * threshold), settings=model.settings | {"threshold": threshold}
    )


def automatic_instances(labelled: Iterable[tuple[Pair, list[Difference]]]) -> list[Instance]:
    """The unpaired tuples of the PS and NS pairs; like ones are merged into one with their count as its weight."""
    count = Counter(
        (tuple(difference.features), significant)
        for pair, unpaired in labelled
        if (significant := automatic_label(bool(pair.label), unpaired)) is not None
        for difference in unpaired
    )
    return [Instance(dict.fromkeys(names, 1.0), float(significant), n) for (names, significant), n in count.items()]


def _with_settings(model: Model, parser: str, **settings: float) -> Qiu:
    return Qiu(replace(model, settings={"target_weight": TARGET_WEIGHT} | model.settings | settings), parser)


def admissible_thresholds(model: Model, parser: str) -> list[float]:
    """Those that pair the paper's own example, its Table 1, as the paper does."""
    evidence = Qiu(model, parser).gather([Pair(MODEL_SENTENCE, other) for other in TABLE_1])
    fitting = [
        threshold
        for threshold in THRESHOLDS
        if [len(_with_settings(model, parser, threshold=threshold).pair(e)) for e in evidence] == list(TABLE_1.values())
    ]
    return fitting or THRESHOLDS


def _train_qiu(model: Model, pairs: Sequence[Pair], parser: str) -> Model:
    """The threshold and the SVM's costs are chosen together, by cross-validated accuracy of the verdicts."""
    evidence = gathered(Qiu(model, parser), pairs)
    folds = [int(lottery(group, "fold") * FOLDS) for group in groups(pairs)]
    trials = []
    for threshold in tqdm(admissible_thresholds(model, parser), desc="Thresholds", disable=None, leave=False):
        qiu = _with_settings(model, parser, threshold=threshold)
        labelled = [(pair, qiu.find_differences(e, qiu.pair(e))) for pair, e in zip(pairs, evidence, strict=True)]
        right = Counter[tuple[float, float]]()
        for fold in range(FOLDS):
            instances = automatic_instances(row for row, own in zip(labelled, folds, strict=True) if own != fold)
            held = [row for row, own in zip(labelled, folds, strict=True) if own == fold]
            for cost, weight in product(COSTS, SIGNIFICANT_WEIGHTS):
                svm = fit_svm(instances, cost=cost, significant_weight=weight)
                right[cost, weight] += sum(
                    all(svm.score(d.features) <= 0 for d in unpaired) == p.label for p, unpaired in held
                )
        (cost, weight), count = right.most_common(1)[0]
        trials.append((count, threshold, cost, weight, labelled))
    count, threshold, cost, weight, labelled = max(trials, key=lambda trial: trial[0])
    all_paired = [bool(pair.label) for pair, unpaired in labelled if not unpaired]
    settings = {
        "target_weight": TARGET_WEIGHT, "threshold": threshold, "cost": cost, "significant_weight": weight,
        "all_paired": max((sum(all_paired) + 1) / (len(all_paired) + 2), 0.5),
        "cross_validated_accuracy": round(count / len(pairs), 4),
        "tuned_target_weight": _tune_target_weight(model, parser, list(zip(pairs, evidence, strict=True))),
    }  # fmt: skip
    instances = automatic_instances(labelled)
    svm = fit_svm(instances, cost=cost, significant_weight=weight)
    return replace(model, settings=settings, significance=svm, significance_instances=instances)


def _tune_target_weight(model: Model, parser: str, rows: list[tuple[Pair, Evidence]]) -> float:
    """On 300 pairs, as in the paper: the weight at which the share of paired tuples best tells the labels apart."""
    from sklearn.metrics import roc_auc_score

    sample = random.Random(0).sample(rows, min(300, len(rows)))

    def separation(weight: float) -> float:
        qiu = _with_settings(model, parser, target_weight=weight, threshold=0.0)
        scores = [
            2 * sum(p.score for p in qiu.pair(e)) / max(sum(t.kind == "verb" for t in e.tuples), 1) for _, e in sample
        ]
        return float(roc_auc_score([pair.label for pair, _ in sample], scores))

    return max(TARGET_WEIGHTS, key=separation)
