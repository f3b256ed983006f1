import re

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from paralens.core.annotating.plans import Plan, apply_plan
from paralens.core.exports.annotations import annotation_records
from paralens.core.pairs import Pair
from paralens.core.store import tables as t
from paralens.core.store.database import Store
from paralens.core.store.importing import example_corpus
from paralens.core.store.study import load_study
from paralens.core.store.users import owner
from tests.pages.conftest import link_for
from tests.pages.driving import Server, wait_until
from tests.simulation import add_dataset, numbered

TWO_EVENTS = Pair(
    "The pilot landed the plane and punched a steward.", "The pilot landed the plane and thanked the tower."
)


def records(lead, dataset):
    return annotation_records(load_study(lead, dataset))


def keys(page, *pressed):
    for key in pressed:
        page.keyboard.press(key)
        page.wait_for_timeout(40)


def first_sentence(page):
    return page.locator('.sentence[data-side="a"]').text_content()


def saved(page):
    expect(page.locator(".saved")).to_have_text("✓ All saved")


@pytest.fixture
def begin(server, lead, visit, request):
    """A new annotator on a new dataset, with the first pair on screen."""

    def begin(pairs, plan=None):
        dataset = add_dataset(lead, pairs, request.node.name)
        if plan:
            apply_plan(lead, dataset, plan)
        page = visit(link_for(server, request.node.name), f"{server.url}/annotate?dataset={dataset.name}")
        first_sentence(page)
        return page, dataset

    return begin


def test_thirty_pairs_at_ten_keys_a_second(begin, lead):
    page, dataset = begin(numbered(30))
    typed = {}
    for n in range(30):
        typed[first_sentence(page)] = n % 2
        for key in ("ny"[n % 2], "Enter"):
            page.keyboard.press(key)
            page.wait_for_timeout(90)
    expect(page.get_by_text("Nothing is left")).to_be_visible()
    saved(page)
    assert {r["sentence1"]: r["label"] for r in records(lead, dataset)} == typed and len(typed) == 30
    expect(page.locator(".status")).to_contain_text("30 done, 0 left")


def test_blind_first_and_a_double_enter_saves_once(begin, lead):
    page, dataset = begin(numbered(3))
    expect(page.locator(".card")).to_have_count(0)
    keys(page, "Enter")
    assert records(lead, dataset) == []
    keys(page, "n", "z")
    expect(page.locator(".card")).to_have_count(0)
    keys(page, "y", "n", "Enter", "Enter")
    saved(page)
    states = lead.store.rows(
        select(t.annotations.c.state).join(t.pairs).filter_by(dataset_id=dataset.id).order_by(t.annotations.c.id)
    )
    assert [state for (state,) in states] == ["blind", "retracted", "blind", "confirmed"]
    assert [(r["blind_label"], r["label"]) for r in records(lead, dataset)] == [(1, 0)]


def test_enter_before_the_picture_is_drawn_saves_the_verdict_alone(begin, lead):
    page, dataset = begin(numbered(1))
    page.evaluate("for (const key of ['y', 'Enter']) document.body.dispatchEvent(new KeyboardEvent('keydown', {key}))")
    assert [(r["label"], r["judgments"]) for r in wait_until(lambda: records(lead, dataset))] == [(1, None)]


def by_keyboard(page):
    keys(page, "n", "l", "2", "2", "1", "x", "1", "o", "f", "w", "ArrowRight", " ", " ", "m")
    page.keyboard.type("you say no")
    keys(page, "Enter", "ArrowRight", " ", "z", "Enter")


def by_mouse(page):
    page.get_by_role("button", name="Not a paraphrase").click()
    for id in ("b1", "a1"):
        page.locator(f'[data-tuple="{id}"] .verb').click()
    page.locator('[data-link="a0 b0"] button').click()
    page.locator('[data-tuple="a0"] .flag').click()
    box = page.locator('.sentence[data-side="a"] span').first.bounding_box()
    page.mouse.dblclick(box["x"] + box["width"] - 10, box["y"] + 8)
    for name in ("Other reason", "Discuss", "Note"):
        page.get_by_role("button", name=name).click()
    page.get_by_label("Note").fill("you say no")
    for name in ("Close", "Confirm"):
        page.get_by_role("button", name=name).click()


@pytest.mark.parametrize("work", [by_keyboard, by_mouse])
def test_changes_to_prefilled_answers_are_saved(begin, lead, work):
    page, dataset = begin([TWO_EVENTS])
    work(page)
    (record,) = wait_until(lambda: records(lead, dataset))
    judgments = record["judgments"]
    assert {(p["a"]["start"], p["b"]["start"], p["correct"]) for p in judgments["pairings"]} == {
        (10, 10, False),
        (31, 31, True),
    }
    assert [d["spans"] for d in judgments["differences"] if d["kind"] == "selected"] == [
        [{"start": 4, "end": 9, "side": "a"}]
    ]
    assert [span["start"] for span in judgments["bad_tuples"]] == [10]
    assert (judgments["other_reason"], record["flagged"], record["note"]) == (True, True, "you say no")


def test_an_unaided_pair_starts_empty(begin, lead):
    page, dataset = begin([TWO_EVENTS], Plan(unaided=1))
    keys(page, "y")
    expect(page.locator(".tag.right, .tag.matters, .tag.minor")).to_have_count(0)
    page.locator(".left-over button").first.click()
    expect(page.locator(".hint")).to_contain_text("You say paraphrase, but")
    keys(page, "Enter")
    (record,) = wait_until(lambda: records(lead, dataset))
    assert (record["prefilled"], record["judgments"]["pairings"], len(record["judgments"]["differences"])) == (
        False,
        [],
        1,
    )


def test_text_stays_text_and_highlights_hold_after_an_emoji(begin, lead):
    text = "👩‍🔬🙂 The *lab* paid $5 and $6 for <b>tea</b> ![x](http://elsewhere.invalid/y)."
    page, dataset = begin([Pair(text, "The lab paid for tea.")])
    assert first_sentence(page) == text
    keys(page, "n")
    assert first_sentence(page) == text
    expect(page.locator('.sentence[data-side="a"] .predicate').first).to_have_text("paid")
    page.locator('.sentence[data-side="a"] .predicate').first.dblclick(position={"x": 8, "y": 8})
    keys(page, "Enter")
    (span,) = wait_until(lambda: records(lead, dataset))[0]["judgments"]["differences"][-1]["spans"]
    assert text[span["start"] : span["end"]] == "paid"


def test_the_longest_example_fits_one_screen(begin):
    page, _ = begin([max(example_corpus().pairs, key=lambda pair: len(pair.sentence1))])
    keys(page, "n")
    for part in (
        page.get_by_role("button", name="Confirm"),
        page.locator('.sentence[data-side="b"]'),
        page.locator(".card").last,
    ):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollHeight <= main.clientHeight")


def test_unfinished_work_survives_a_refresh_and_a_change_of_page(begin):
    page, _ = begin(numbered(5))
    sentence = first_sentence(page)
    keys(page, "y", "1")
    page.reload()
    expect(page.locator(".badge .wrong")).to_have_count(1)
    page.get_by_role("link", name="Explore").click()
    page.get_by_label("Sentence A").click()
    page.keyboard.type("syn")
    expect(page.get_by_label("Sentence A")).to_have_value(re.compile("syn"))
    page.go_back()
    expect(page.locator(".badge .wrong")).to_have_count(1)
    assert first_sentence(page) == sentence


def test_back_history_skip_practice_and_help(begin, lead):
    page, dataset = begin(numbered(3))
    sentence = first_sentence(page)
    keys(page, "y", "Enter", "s", "h")
    page.locator("dialog").get_by_role("button", name=sentence).click()
    expect(page.locator('.sentence[data-side="a"]')).to_have_text(sentence)
    keys(page, "u", "Enter", "b")
    expect(page.get_by_role("button", name="Unsure")).to_have_attribute("aria-pressed", "true")
    for key, text in (("?", "Flag the pair for discussion"), ("g", "Give your own verdict")):
        keys(page, key)
        expect(page.locator("dialog")).to_contain_text(text)
        keys(page, "Escape")
    keys(page, "p")
    expect(page.get_by_text("Practice: do")).to_be_visible()
    keys(page, "y")
    expect(page.locator(".hint")).to_contain_text("Most would say no")
    keys(page, "Enter")
    saved(page)
    assert [(r["blind_label"], r["label"]) for r in records(lead, dataset)] == [(1, None)]


def test_two_tabs_and_a_dropped_connection(begin, lead):
    page, dataset = begin(numbered(6))
    other = page.context.new_page()
    other.goto(page.url)
    first_sentence(other)
    page.wait_for_timeout(1000)  # until both have fetched ahead
    page.context.route("**/api/save", lambda route: route.abort())
    typed = {}
    for tab, key in ((page, "y"), (other, "n"), (page, "y"), (other, "n")):
        tab.bring_to_front()
        tab.wait_for_timeout(200)
        typed[first_sentence(tab)] = int(key == "y")
        keys(tab, key, "Enter")
    expect(other.locator(".saved")).to_contain_text("kept in this browser")
    page.close()
    other.context.unroute("**/api/save")
    saved(other)
    assert {r["sentence1"]: r["label"] for r in records(lead, dataset)} == typed and len(typed) == 4


def test_a_server_killed_mid_run_loses_nothing(tmp_path, visit):
    lead = owner(Store(tmp_path / "own.db"))
    dataset = add_dataset(lead, numbered(6))
    with Server(lead.store.location, tmp_path) as server:
        page = visit(link_for(server, "simulated"))
        first_sentence(page)
        keys(page, "y", "Enter")
        wait_until(lambda: len(lead.store.rows(select(t.pairs).where(t.pairs.c.pinned.is_not(None)))) == 6)
        page.wait_for_timeout(500)
        server.kill()
        keys(page, "n", "Enter", "n", "Enter")
        expect(page.locator(".saved")).to_contain_text("kept in this browser")
        page.goto("about:blank")
        server.start()
        page.goto(f"{server.url}/annotate")
        expect(page.locator(".status")).to_contain_text("3 done, 3 left")
    assert sorted(r["label"] for r in records(lead, dataset)) == [0, 0, 1]


def test_an_annotator_goes_straight_to_the_only_real_dataset(tmp_path, visit):
    with Server(tmp_path / "own.db", tmp_path) as server:
        add_dataset(owner(Store(server.location)), pairs := numbered(1))
        assert first_sentence(visit(link_for(server, "new"))) == pairs[0].sentence1
