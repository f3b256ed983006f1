from dataclasses import replace

import msgspec
import pytest

from paralens.core.agreement.consensus import Consensus
from paralens.core.annotating.answers import Answers, prefilled, to_judgments
from paralens.core.annotating.plans import queue_first
from paralens.core.annotating.queue import next_tasks
from paralens.core.errors import findings, stages
from paralens.core.errors.survey import survey
from paralens.core.evaluation.running import evaluate
from paralens.core.evaluation.scores import calibration_error, mcnemar, verdict_scores
from paralens.core.evaluation.stored import evaluate_dataset
from paralens.core.exports.error_report import error_report
from paralens.core.pairs import Pair
from paralens.core.problems import UserError
from paralens.core.recognizers import load_recognizer, with_model
from paralens.core.recognizers.model import Linear
from paralens.core.store.study import load_study
from paralens.core.store.tags import save_filter, saved_filters, tag_pair
from paralens.core.training.papers import train_on_corpus
from tests.simulation import add_dataset, annotator, confirm, numbered

SAME = Pair("The firm bought the mill.", "The firm purchased the mill.")
OTHER = Pair("The firm bought the mill.", "The firm painted the mill.")
MORE = Pair("The firm bought the mill and fired the staff.", "The firm bought the mill.")


def faulty(qiu, threshold=0.5, bias=1.0):
    """A threshold of 2 pairs nothing and one of 0 anything; the bias makes every leftover significant, or none."""
    model = msgspec.structs.replace(
        qiu.model, settings=qiu.model.settings | {"threshold": threshold}, significance=Linear({}, bias)
    )
    return replace(qiu, model=model)


@pytest.mark.parametrize(
    ("pair", "reference", "fault", "answers", "verdict", "stage"),
    [
        (MORE, True, {}, Answers({"a0 b0": True}, bad_tuples=["a1"]), True, stages.EXTRACTION),
        (SAME, True, {"threshold": 2}, Answers({"a0 b0": True}), True, stages.MISSED),
        (OTHER, False, {"threshold": 0}, Answers({"a0 b0": False}, {"a0": True, "b0": True}), False, stages.WRONG),
        (MORE, False, {"bias": -1}, Answers({"a0 b0": True}, {"a1": True}), False, stages.SIGNIFICANCE),
        (SAME, False, {}, Answers({"a0 b0": True}, other_reason=True), False, stages.OUTSIDE),
        (SAME, False, {}, Answers({"a0 b0": True}), True, stages.DISPUTED),
        (SAME, False, {}, None, False, stages.UNANNOTATED),
    ],
)
def test_a_planted_fault_is_found_in_its_stage(qiu, pair, reference, fault, answers, verdict, stage):
    recognizer = faulty(qiu, **fault)
    (evidence,) = recognizer.gather([pair])
    analysis = recognizer.analyse(pair, evidence)
    assert analysis.paraphrase != reference
    human = Consensus(verdict, verdict, answers and to_judgments(answers, analysis))
    assert stages.stage_of(recognizer, analysis, evidence, reference, human) == stage


def test_the_default_recognizers_other_differences_are_repaired_too(two_phase):
    pair = Pair("The mill hired 40 weavers.", "The mill hired 400 weavers.")
    analysis = two_phase.analyse(pair, evidence := two_phase.gather([pair])[0])
    answers = prefilled(analysis)
    answers.others = dict.fromkeys(answers.others, False)
    assert (
        stages.stage_of(two_phase, analysis, evidence, True, Consensus(True, True, to_judgments(answers, analysis)))
        == stages.SIGNIFICANCE
    )


@pytest.fixture
def study(local):
    """The labels of the topic "bad" are turned round, so a good recognizer errs there."""
    pairs = [
        Pair(
            f"The <b>crew</b> saw {n} whales.",
            f"The <b>crew</b> {'saw' if n % 2 else 'did not see'} {n} whales.",
            str(n),
            (n % 2 > 0) != (n < 22),
            {"topic": "bad" if n < 22 else "good"},
        )
        for n in range(2, 62)
    ]
    dataset, user = add_dataset(local, pairs), annotator(local, "simulated")
    queue_first(local, [1, 2, 3])
    for task in next_tasks(local.store, user, dataset, 3):
        confirm(local.store, user, task, task.analysis.paraphrase)
    return load_study(local, dataset)


def test_stages_add_up_and_the_bad_slice_stands_out(study, two_phase):
    found = survey(study, two_phase)
    record = findings.error_record(found, found.frame)
    assert record["total"] == sum(record["stages"].values()) == 20
    assert (record["stages"][stages.DISPUTED], record["stages"][stages.UNANNOTATED]) == (3, 17)
    assert [(row["by"], row["slice"]) for row in record["reliably_worse_slices"]] == [("file: topic", "bad")]
    assert [row["annotators disagree"] for row in record["doubtful_labels"][:4]] == [True, True, True, False]
    assert len(found.select({"file: topic": "bad", "text": "DID NOT", "category": "conflicting fact"})) == 10
    assert not survey(study, two_phase, "consensus").frame["wrong"].any()
    with pytest.raises(UserError, match="no gold labels"):
        survey(study, two_phase, "gold")


def test_two_systems_side_by_side(study, two_phase):
    changed, table, p = findings.compare(
        survey(study, two_phase).frame, survey(study, load_recognizer("majority")).frame
    )
    assert (len(changed["fixed"]), len(changed["broken"]), p) == (20, 10, mcnemar(20, 10))
    assert table.set_index("category").loc["conflicting fact"].tolist() == [20, 10]


def test_tags_and_filters_are_kept_and_the_report_escapes_text(study, two_phase):
    tag_pair(study.lead, 1, "two-phase", ["old"], "")
    tag_pair(study.lead, 1, "two-phase", ["<i>irony</i>"], "<script>x</script>")
    save_filter(study.lead, study.dataset, "mine", {"by.tag": "x"})
    found = survey(study, two_phase)
    assert found.select({"tag": "<i>irony</i>"}).index.tolist() == [1] and found.select({"tag": "old"}).empty
    assert saved_filters(study.lead, study.dataset) == {"mine": {"by.tag": "x"}}
    page = error_report(found, found.frame)
    assert "&lt;i&gt;irony" in page and "&lt;b&gt;crew" in page
    assert "<script" not in page and "http" not in page.replace("http-equiv", "")


def test_results_from_the_store_equal_those_from_the_file(local, qiu):
    recognizers = {"qiu2006": qiu, "majority": load_recognizer("majority")}
    stored, direct = (
        evaluate_dataset(local, add_dataset(local, numbered(30)), recognizers),
        evaluate(numbered(30), recognizers),
    )
    assert stored.record() | {"seconds": 0} == direct.record() | {"seconds": 0}
    assert direct.record()["recognizers"]["majority"]["accuracy"] == pytest.approx(2 / 3)


def test_pairs_that_were_trained_on_are_not_scored():
    trained = {"majority": with_model(train_on_corpus("majority", numbered(6)))}
    assert evaluate(numbered(10), trained).left_out == 6
    with pytest.raises(UserError, match="trained on"):
        evaluate(numbered(6), trained)


def test_scores_by_hand():
    scores = verdict_scores([True] * 6 + [False] * 4, [True] * 5 + [False] + [True] * 2 + [False] * 2)
    assert [scores[name] for name in ("accuracy", "precision", "recall", "f1")] == pytest.approx(
        [0.7, 5 / 7, 5 / 6, 10 / 13]
    )
    assert scores["accuracy_interval"] == pytest.approx([0.397, 0.892], abs=0.001)
    assert verdict_scores([False], [False])["precision"] is None
    assert mcnemar(5, 0) == pytest.approx(2 / 32)
    assert calibration_error([True, False], [0.95, 0.95]) == pytest.approx(0.45)


def test_a_run_of_spaces_adds_nothing_to_a_pairs_length(local, two_phase):
    dataset = add_dataset(local, [Pair("The tram" + " " * 30 + "stopped.", "The tram halted.", label=True)])
    assert survey(load_study(local, dataset), two_phase).frame["length"].tolist() == ["under 20 words"]
