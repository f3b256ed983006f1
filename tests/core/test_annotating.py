import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import msgspec
import pytest
from sqlalchemy import select, update

from paralens.core.annotating.answers import Answers
from paralens.core.annotating.plans import Plan, apply_plan
from paralens.core.annotating.queue import LEASE, history, next_tasks, progress, reopen, send_back
from paralens.core.annotating.saving import save
from paralens.core.annotating.team import team_progress
from paralens.core.pairs import Pair
from paralens.core.store import tables as t
from paralens.core.store.database import Store
from paralens.core.store.datasets import choose_recognizer, note_sighting
from paralens.core.store.study import load_study
from paralens.core.store.users import Forbidden, Researcher, invite, revoke, signed_in
from tests.simulation import add_dataset, annotator, confirm, message, numbered


@pytest.fixture
def one_pair(lead):
    dataset, user = add_dataset(lead, numbered(1)), annotator(lead, "one")
    return dataset, user, next_tasks(lead.store, user, dataset, 1)[0]


def current(lead, dataset):
    return [a for group in load_study(lead, dataset).annotations.values() for a in group]


def test_a_pair_that_was_only_opened_skipped_or_glanced_at_is_not_done(lead, one_pair):
    dataset, user, task = one_pair
    save(lead.store, user, [message(task.pair, "blind", True)])
    assert (current(lead, dataset), progress(lead.store, user, dataset)["done"]) == ([], 0)
    assert next_tasks(lead.store, user, dataset, 1)[0].revealed
    save(lead.store, user, [message(task.pair, "skipped")])
    assert (current(lead, dataset), progress(lead.store, user, dataset)) == ([], {"done": 0, "skipped": 1, "left": 0})


def test_the_blind_verdict_outlives_a_change_of_mind_but_not_a_retraction(lead, one_pair):
    dataset, user, task = one_pair
    steps = [
        ("blind", False),
        ("retracted", None),
        ("blind", True),
        ("confirmed", False),
        ("retracted", None),
        ("confirmed", None),
    ]
    save(lead.store, user, [message(task.pair, *step) for step in steps])
    assert [(a.blind_label, a.label) for a in current(lead, dataset)] == [(True, None)]
    assert len(lead.store.rows(select(t.annotations))) == len(steps)
    assert team_progress(lead, dataset).iloc[0][["done", "retractions"]].tolist() == [1, 2]


def test_a_message_sent_twice_is_saved_once(lead, one_pair):
    _, user, task = one_pair
    sent = message(task.pair, "confirmed", True)
    assert save(lead.store, user, [sent, sent]) + save(lead.store, user, [sent]) == [None] * 3
    assert len(lead.store.rows(select(t.annotations))) == 1


def test_a_changed_answer_comes_back_on_reopening_and_when_sent_back(lead, one_pair):
    dataset, user, task = one_pair
    task.answers = Answers({"a0 b0": False}, {"a0": True, "b0": False}, bad_tuples=["b0"], other_reason=True)
    confirm(lead.store, user, task, False, note="odd")
    assert [row["pair_id"] for row in history(lead.store, user, dataset)] == [task.pair]
    assert not next_tasks(lead.store, user, dataset, 1)
    send_back(lead, task.pair, [user.id])
    for again in (reopen(lead.store, user, dataset, task.pair), *next_tasks(lead.store, user, dataset, 1)):
        assert (again.answers, again.note, again.status) == (task.answers, "odd", "returned")


def test_a_task_holds_no_label_no_other_column_and_nobody_elses_answer(lead):
    dataset = add_dataset(lead, [Pair("It rained.", "It poured.", "secret-id", True, {"hint": "secret-column"})])
    first, second = annotator(lead, "one"), annotator(lead, "two")
    (task,) = next_tasks(lead.store, first, dataset, 1)
    untouched = msgspec.json.encode(task)
    task.answers.other_reason = True
    confirm(lead.store, first, task, False, note="secret-note")
    assert msgspec.json.encode(next_tasks(lead.store, second, dataset, 1)[0]) == untouched
    assert b"secret" not in untouched and task.label is None


def test_roles_and_links_are_enforced(lead, one_pair):
    dataset, user, task = one_pair
    stranger = signed_in(lead.store, token := invite(lead, "two"))
    with pytest.raises(Forbidden):
        Researcher(lead.store, user)
    with pytest.raises(Forbidden):
        reopen(lead.store, stranger, dataset, task.pair)
    assert "not handed" in save(lead.store, stranger, [message(task.pair, "confirmed", True)])[0]
    assert (
        "do not fit" in save(lead.store, user, [message(task.pair, "confirmed", answers=Answers({"a7 b0": True}))])[0]
    )
    assert token not in str(lead.store.rows(select(t.links)))
    revoke(lead, "TWO")
    assert signed_in(lead.store, token) is None


def test_a_pair_seen_elsewhere_is_not_blind(lead):
    dataset = add_dataset(lead, pairs := numbered(2))
    note_sighting(lead.store, lead.user, pairs[0].sentence2, pairs[0].sentence1)
    for task in next_tasks(lead.store, lead.user, dataset, 2):
        confirm(lead.store, lead.user, task, True)
    assert {a.pair: a.blind for a in current(lead, dataset)} == {1: False, 2: True}


def test_everyone_sees_the_analysis_that_was_first_handed_out(lead, one_pair):
    dataset, _, task = one_pair
    dataset = choose_recognizer(lead, dataset, "qiu2006-vectors", "spacy")
    assert next_tasks(lead.store, annotator(lead, "two"), dataset, 1)[0].analysis == task.analysis


def test_a_plan_sets_the_sample_the_overlap_and_the_unaided_share(lead):
    dataset = add_dataset(lead, numbered(50))
    apply_plan(lead, dataset, Plan(sample=40, annotators=2, overlap=0.5))
    users, done, unaided = [annotator(lead, name) for name in "xyz"], {name: set() for name in "xyz"}, {}
    for user in users * 5:
        for task in next_tasks(lead.store, user, dataset, 6):
            assert unaided.setdefault(task.pair, not task.prefilled) == (not task.prefilled)
            assert task.prefilled or (task.answers == Answers() and not task.analysis.reason)
            confirm(lead.store, user, task, True)
            done[user.name].add(task.pair)
    assert Counter(Counter(id for ids in done.values() for id in ids).values()) == {1: 20, 2: 10, 3: 10}
    assert all(len(one & other) >= 10 for one, other in combinations(done.values(), 2))
    assert sum(unaided.values()) == 8


def test_an_abandoned_pair_returns_to_the_queue(lead):
    dataset = add_dataset(lead, numbered(1))
    apply_plan(lead, dataset, Plan(annotators=1))
    first, second = annotator(lead, "one"), annotator(lead, "two")
    assert next_tasks(lead.store, first, dataset, 1) and not next_tasks(lead.store, second, dataset, 1)
    lead.store.execute(update(t.assignments).values(touched=time.time() - LEASE - 1))
    assert next_tasks(lead.store, second, dataset, 1)
    assert not next_tasks(lead.store, first, dataset, 1)


def test_twenty_annotators_at_once_on_several_connections(lead):
    dataset = add_dataset(lead, numbered(8))
    stores, users = (
        [Store(lead.store.location) for _ in range(4)],
        [annotator(lead, f"simulated {n}") for n in range(20)],
    )
    next_tasks(lead.store, lead.user, dataset, 8)

    def work(user):
        while tasks := next_tasks(store := stores[user.id % 4], user, dataset, 2):
            for task in tasks:
                confirm(store, user, task, user.id % 2 == 0, note=user.name)

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(work, users))
    found = Counter((a.user, a.note, a.label) for a in current(lead, dataset))
    assert found == {(user.id, user.name, user.id % 2 == 0): 8 for user in users}
