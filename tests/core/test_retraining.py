from itertools import pairwise, product

import pytest

from paralens.core.annotating.queue import next_tasks
from paralens.core.pairs import Pair, pair_hash
from paralens.core.problems import UserError
from paralens.core.store.importing import example_corpus
from paralens.core.store.models import activate, stored_recognizer
from paralens.core.training.feedback import heaviest_features
from paralens.core.training.retraining import retrain, version_table
from tests.simulation import add_dataset, annotator, attributed, confirm, hold_that_attribution_matters, numbered


def verdicts(recognizer, pairs):
    return [analysis.paraphrase for analysis in recognizer.recognize(pairs)]


@pytest.mark.parametrize("name", ["two-phase", "qiu2006"])
def test_thirty_labels_teach_that_attribution_matters(local, name):
    taught, unseen = attributed(0)[:30], attributed(1)
    unrelated = [
        p
        for p in example_corpus().pairs
        if not any(w in p.sentence1 + p.sentence2 for w in ("said", "told", "According"))
    ]
    events = [pair.sentence2[:-1] for pair in unseen[:12]]
    joined = product(pairwise(events), ("and", "after", "because", "before"))
    unrelated += [Pair(f"{one} {link} {other.lower()}.", f"{one}.") for (one, other), link in joined]
    dataset = add_dataset(local, taught, split="training")._replace(recognizer=name)
    hold_that_attribution_matters(local, dataset)
    shipped, run = stored_recognizer(local.store, name), retrain(local, [dataset], name)
    assert run.outcome == "undecided" and stored_recognizer(local.store, name).model == shipped.model
    activate(local, name, run.version)
    trained = stored_recognizer(local.store, name)

    def changed(pairs):
        return sum(a != b for a, b in zip(verdicts(shipped, pairs), verdicts(trained, pairs), strict=True)) / len(pairs)

    assert changed(unseen) >= 0.8
    if name == "two-phase":  # the paper's few path features let a lesson spread further
        assert changed(unrelated) < 0.03
    assert "say" in heaviest_features(trained.model).head(4).to_csv()
    activate(local, name, "shipped")
    assert version_table(local, name)["in use"].tolist() == [False, True]


@pytest.mark.parametrize(("label", "outcome"), [(True, "worse"), (False, "activated")])
def test_a_significantly_worse_version_is_not_activated(local, label, outcome):
    dataset = add_dataset(local, attributed(0)[:30], split="training")
    hold_that_attribution_matters(local, dataset)
    add_dataset(local, [Pair(p.sentence1, p.sentence2, label=label) for p in attributed(1)], split="development")
    run = retrain(local, [dataset], "two-phase")
    assert run.outcome == outcome
    assert len(run.flips) > 40 and all(flip.right != label for flip in run.flips)
    assert (stored_recognizer(local.store, "two-phase").model.version == run.version) == (outcome == "activated")
    assert [size for size, _ in run.curve] == [0, 7, 15, 30]


def test_development_and_test_pairs_never_train(lead):
    pairs = numbered(3)
    for pair, split in zip(pairs[1:], ("development", "test"), strict=True):
        dataset = add_dataset(lead, [pair], split=split)
    user = annotator(lead, "simulated")

    def work():
        for task in next_tasks(lead.store, user, dataset, 3):
            confirm(lead.store, user, task, True)

    work()
    with pytest.raises(UserError, match="nothing to learn"):
        retrain(lead, [dataset], "two-phase")
    add_dataset(lead, pairs[:1], split="training")
    work()
    run = retrain(lead, [dataset], "two-phase")
    learned = stored_recognizer(lead.store, "two-phase", version=run.version).model.trained_on
    assert [pair_hash(p.sentence1, p.sentence2) in learned for p in pairs] == [True, False, False]
    assert run.held_back == 2


@pytest.mark.parametrize("name", ["two-phase", "qiu2006"])
def test_pairing_labels_retune_the_pairing_step(local, name):
    people, things = (
        ("The farmer", "A guard", "The clerk", "My aunt", "The coach"),
        ("van", "shed", "boat", "piano", "table"),
    )
    pairs = [Pair(f"{who} bought the {what}.", f"{who} sold the {what}.") for who, what in product(people, things)]
    pairs = pairs if name == "two-phase" else [Pair(p.sentence1, p.sentence2.replace("sold", "painted")) for p in pairs]
    dataset, user = add_dataset(local, pairs, split="training")._replace(recognizer=name), annotator(local, "simulated")
    for task in next_tasks(local.store, user, dataset, len(pairs)):
        task.answers.links = {"a0 b0": False}
        confirm(local.store, user, task, False)
    run = retrain(local, [dataset], name)
    before, after = (
        sum(p.score for a in stored_recognizer(local.store, name, version=v).recognize(pairs) for p in a.pairings)
        for v in ("shipped", run.version)
    )
    assert after < 0.9 * before
