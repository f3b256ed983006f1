from itertools import pairwise, product

import pytest
from msgspec.structs import replace
from sqlalchemy import update

from paralens.core.annotating.answers import prefilled, to_judgments
from paralens.core.annotating.queue import next_tasks
from paralens.core.cli.options import find_recognizer
from paralens.core.pairs import Pair, pair_hash
from paralens.core.problems import UserError
from paralens.core.recognizers import with_model
from paralens.core.store import tables
from paralens.core.store.analyses import analyses_of, unanalysed
from paralens.core.store.importing import example_corpus
from paralens.core.store.models import activate, add_version, stored_recognizer
from paralens.core.training.feedback import heaviest_features, lesson, refit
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


def test_second_causes_change_the_blame_but_not_the_verdicts(two_phase):
    def pairs(events):
        return [Pair(f"Police said {one}.", f"{one.replace(' the ', ' no ', 1).capitalize()}.") for one in events]

    events = [pair.sentence2[:-1].lower() for part in (0, 1) for pair in attributed(part)[:10]]
    events = [event for event in events if " the " in event]
    lessons = []
    for pair, evidence in two_phase.gather_all(pairs(events[4:]) * 3):
        answers = prefilled(analysis := two_phase.analyse(pair, evidence))
        answers.tuples |= {item.id: True for item in analysis.tuples if item.lemma == "say"}
        lessons.append(lesson(two_phase, pair, evidence, False, to_judgments(answers, analysis)))
    taught = with_model(refit(two_phase, lessons))

    def blamed(recognizer):
        found = recognizer.recognize(pairs(events[:4]))
        return sum(d.significant for analysis in found for d in analysis.differences if d.predicate == "say")

    assert blamed(two_phase) <= 1 and blamed(taught) == 4
    assert verdicts(taught, attributed(1)[:12]) == verdicts(two_phase, attributed(1)[:12])


def test_a_version_from_another_releases_weights_is_not_used(local, two_phase):
    dataset = add_dataset(local, numbered(1))
    add_version(local, replace(two_phase.model, version="old", base="older"), None)
    local.store.execute(update(tables.models).values(active=True))
    assert stored_recognizer(local.store, "two-phase").model.version == two_phase.model.version
    assert version_table(local, "two-phase")["in use"].tolist() == [False, True]
    old = stored_recognizer(local.store, "two-phase@old")
    with pytest.raises(UserError, match="another release"):
        analyses_of(local.store, old, unanalysed(local.store, old, dataset))
    with pytest.raises(UserError, match="another release"):
        activate(local, "two-phase", "old")
    with pytest.raises(UserError, match="another release"):
        find_recognizer(local.store.location, "two-phase@old", "spacy", None)
