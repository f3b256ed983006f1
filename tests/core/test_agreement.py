import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score
from sqlalchemy import insert
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from paralens.core.agreement import table2
from paralens.core.agreement.coefficients import MISSING, coefficients, cohen_kappa
from paralens.core.agreement.report import agreement_report
from paralens.core.analysis import Analysis, Difference, Pairing, Range, Span, Tuple
from paralens.core.annotating.adjudication import adjudicate, disputed_items, disputes
from paralens.core.annotating.plans import Plan, apply_plan, leave_out, queue_first, revise_guidelines
from paralens.core.annotating.queue import next_tasks
from paralens.core.annotating.saving import save
from paralens.core.formats.corpus import Choices, read_corpus
from paralens.core.pairs import Pair
from paralens.core.store.analyses import analysis_row
from paralens.core.store.datasets import dataset_pairs, find_dataset
from paralens.core.store.importing import import_corpus
from paralens.core.store.study import load_study
from paralens.core.store.tables import analyses
from tests.simulation import add_dataset, annotator, confirm, message, numbered

PUBLISHED = {
    "sentence pairs": [85, 23, 55, 37],
    "verdicts where H and C agree": [80, 19, 53, 35],
    "tuple pairs (S)": [80, 6, 36, 35],
    "correct tuple pairs (H and S)": [74, 6, 34, 30],
    "missed tuple pairs (H)": [11, 10, 5, 5],
    "significant unpaired tuples (H)": [6, 4, 69, 51],
    "significant unpaired tuples (S)": [0, 32, 70, 0],
    "significant unpaired tuples (H and S)": [0, 4, 43, 0],
    "non-paraphrases for other reasons": [0, 0, 5, 2],
}


def matrices(values):
    return (
        st.integers(2, 4)
        .flatmap(lambda n: st.lists(st.lists(values, min_size=n, max_size=n), min_size=3, max_size=15))
        .map(np.array)
    )


@given(matrices(st.integers(0, 2)))
def test_complete_ratings_match_statsmodels_and_scikit_learn(ratings):
    assume(len(np.unique(ratings[:, :2])) > 1)
    items = np.arange(len(ratings))
    assert coefficients(ratings, items)["fleiss_kappa"]["value"] == pytest.approx(
        fleiss_kappa(aggregate_raters(ratings)[0])
    )
    assert cohen_kappa(*ratings.T[:2], items)["value"] == pytest.approx(cohen_kappa_score(*ratings.T[:2]))


@given(matrices(st.integers(MISSING, 2)))
def test_alpha_with_missing_ratings_matches_the_library(ratings):
    value = coefficients(ratings, np.arange(len(ratings)))["krippendorff_alpha"]["value"]
    assume(value is not None)
    assert value == pytest.approx(
        krippendorff.alpha(np.where(ratings < 0, np.nan, ratings).T, level_of_measurement="nominal")
    )


def test_ac1_by_hand():
    ratings = np.array([[1, 1]] * 8 + [[1, 0], [0, 0]])
    chance = 2 * 0.85 * 0.15
    assert coefficients(ratings, np.arange(10))["gwet_ac1"]["value"] == pytest.approx((0.9 - chance) / (1 - chance))


@pytest.mark.parametrize(
    ("ratings", "reason"), [([[1, 1], [1, 1]], "one label"), ([[1, MISSING], [MISSING, 0]], "two annotators")]
)
def test_an_undefined_value_says_why(ratings, reason):
    found = coefficients(np.array(ratings), np.arange(2))["krippendorff_alpha"]
    assert found["value"] is None and reason in found["reason"]


def test_items_of_one_pair_do_not_narrow_the_interval():
    ratings = np.random.default_rng(0).integers(0, 2, (40, 2))
    once = coefficients(ratings, np.arange(40))["fleiss_kappa"]
    copied = coefficients(np.tile(ratings, (5, 1)), np.tile(np.arange(40), 5))["fleiss_kappa"]
    assert (copied["low"], copied["high"]) == pytest.approx((once["low"], once["high"]), abs=0.03)


def planted(pair, recognizer, verdict, links, blamed):
    """Six tuples a side: the first `links` are paired, and the first `blamed` of the last three are significant."""
    tuples = [Tuple(f"{side}{n}", side, Range(2 * n, 2 * n + 1), [], "do", n) for side in "ab" for n in range(6)]
    differences = [
        Difference("unpaired", [f"a{n}"], [Span(2 * n, 2 * n + 1, "a")], 0.5, n - 3 < blamed) for n in (3, 4, 5)
    ]
    pairings = [Pairing(f"a{n}", f"b{n}", 1.0) for n in range(links)]
    about = (recognizer.name, recognizer.model.version, "spacy")
    return Analysis(pair.id, pair.sentence1, pair.sentence2, verdict, 0.5, "", *about, tuples, pairings, differences)


def test_the_papers_table_2_comes_back_from_200_annotated_pairs(local, two_phase):
    plans = {}
    for column, size in enumerate(PUBLISHED["sentence pairs"]):
        for n in range(size):
            shares = [counts[column] // size + (n < counts[column] % size) for counts in PUBLISHED.values()]
            if column == 2:  # 40 of the 55 rejections have a true cause
                shares[7] = (n < 40) + (n < 3)
            plans[Pair(f"A sentence {column} {n}", f"B sentence {column} {n}", f"{column}-{n}", column < 2)] = (
                column,
                *shares[1:],
            )
    dataset = add_dataset(local, plans)
    stored = dataset_pairs(local, dataset)
    made = {
        id: planted(pair, two_phase, plans[pair][0] in (0, 3), plans[pair][2], plans[pair][6])
        for id, pair in stored.items()
    }
    local.store.execute(*(insert(analyses).values(analysis_row(id, analysis)) for id, analysis in made.items()))
    user = annotator(local, "simulated")
    for task in next_tasks(local.store, user, dataset, 200):
        pair = stored[task.pair]
        _, agrees, links, correct, missed, human, system, both, other = plans[pair]
        task.answers.links = {f"a{n} b{n}": n < correct for n in range(links)} | dict.fromkeys(["a2 b2"] * missed, True)
        causes = [f"a{3 + n}" for n in range(both)] + [f"b{3 + n}" for n in range(human - both)]
        task.answers.tuples = dict.fromkeys(task.answers.tuples, False) | dict.fromkeys(causes, True)
        task.answers.other_reason = bool(other)
        assert both <= system
        confirm(local.store, user, task, pair.label == bool(agrees))
    table = agreement_report(load_study(local, dataset)).table2
    assert {row: [table.counts[row, column] for column in table2.COLUMNS] for row in PUBLISHED} == PUBLISHED
    assert table.ratios() == {
        "pairing precision": (144, 157),
        "pairing recall": (144, 175),
        "rejections with a true cause": (40, 55),
    }
    assert len(table.behind("non-paraphrases for other reasons", "total")) == 7


def test_statistics_use_blind_verdicts_and_count_ties_and_unsure(local):
    dataset = add_dataset(local, numbered(4))
    for name, blind in {"one": [True, False, True, None], "two": [True, False, False, True]}.items():
        user = annotator(local, name)
        for task, first in zip(
            sorted(next_tasks(local.store, user, dataset, 4), key=lambda t: t.pair), blind, strict=True
        ):
            final = first if task.analysis.sentence1 != "The porter carried 2 crates." else name == "one"
            save(local.store, user, [message(task.pair, "blind", first), message(task.pair, "confirmed", final)])
    record = agreement_report(load_study(local, dataset)).record()
    assert (record["verdict"]["raw_agreement"]["value"], record["verdict"]["raw_agreement"]["n"]) == (
        pytest.approx(2 / 3),
        3,
    )
    assert record["unsure"] == 1
    totals = {row["count"]: row["total"] for row in record["table2"]["rows"]}
    assert totals["tied verdicts (H)"] == 2
    assert totals["tuple pairs not judged (S)"] == totals["tuple pairs (S)"] > 0
    assert record["table2"]["pairing_precision"]["value"] is None


def test_adjudication_settles_the_consensus_and_changes_no_label(lead):
    dataset = add_dataset(lead, numbered(1))
    for name, answer in (("one", True), ("two", False)):
        (task,) = next_tasks(lead.store, user := annotator(lead, name), dataset, 1)
        task.answers.links = {"a0 b0": answer}
        confirm(lead.store, user, task, answer)
    study = load_study(lead, dataset)
    assert disputes(study) == {task.pair: "verdicts differ"} and study.consensus[task.pair].tied
    (item,) = disputed_items(study.annotations[task.pair])
    adjudicate(study, task.pair, False, {item.key: False})
    after = load_study(lead, dataset)
    assert after.annotations == study.annotations
    assert (after.consensus[task.pair].label, item.answer_in(after.consensus[task.pair].judgments)) == (False, False)


def test_an_annotator_or_a_pilot_can_be_left_out_and_taken_back(lead):
    dataset = add_dataset(lead, numbered(2))
    revise_guidelines(lead, dataset, "New rules")
    users = [annotator(lead, name) for name in ("one", "two")]
    for user in users:
        for version, task in enumerate(next_tasks(lead.store, user, dataset, 2), 1):
            confirm(lead.store, user, task, True, guideline=version)
    for people, pilots, counted in (([users[0].id], [], 2), ([users[0].id], [1], 1), ([], [], 4)):
        leave_out(lead, dataset, user_ids=people, guidelines=pilots)
        about = agreement_report(load_study(lead, dataset)).about
        assert (about["annotations"], about["annotations_left_out"]) == (counted, 4 - counted)


@pytest.mark.parametrize(("order", "scoring"), [("random", 4), ("uncertain", 0)])
def test_only_pairs_drawn_at_random_score_the_system(local, order, scoring):
    dataset = add_dataset(local, numbered(12))
    apply_plan(local, dataset, Plan(sample=6, order=order))
    dataset, user = find_dataset(local.store, dataset.name), annotator(local, "one")
    drawn = {task.pair for task in next_tasks(local.store, annotator(local, "two"), dataset, 6)}
    queue_first(local, [min(dataset_pairs(local, dataset).keys() - drawn)])
    for task in next_tasks(local.store, user, dataset, 5):
        confirm(local.store, user, task, True)
    about = agreement_report(load_study(local, dataset)).about
    assert (about["pairs_that_score_the_system"], about["left_out_as_not_random"]) == (scoring, 5 - scoring)


def test_an_earlier_study_without_corpus_labels_gets_its_tables(lead):
    annotator(lead, "one")
    rows = "sentence1,sentence2,annotator,label\nUp.,Down.,one,0\nUp.,Down.,two,0\nGo.,Go.,one,1\nGo.,Go.,two,1\n"
    assert import_corpus(lead, "old", read_corpus(rows.encode(), Choices())).namesakes == ["one"]
    report = agreement_report(load_study(lead, find_dataset(lead.store, "old")))
    assert report.about["annotators"] == ["one (imported)", "two"]
    assert report.record()["verdict"]["fleiss_kappa"]["value"] == 1
    assert (report.table2.reference, report.table2.counts["sentence pairs", "non-paraphrase, right"]) == ("human", 1)
