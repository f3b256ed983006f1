import csv
import io
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from paralens.core.annotating.plans import current_guidelines, current_plan
from paralens.core.pairs import Pair
from paralens.core.store.database import Store
from paralens.core.store.datasets import dataset_pairs, find_dataset
from paralens.core.store.importing import example_corpus
from paralens.core.store.study import load_study
from paralens.core.store.users import last_address, owner, revoke
from tests.pages.conftest import link_for
from tests.pages.driving import Server, choose, settle, wait_until
from tests.pages.test_workbench import first_sentence, keys, saved
from tests.simulation import add_dataset, numbered, work_through

APP = Path(__file__).parents[2] / "app.py"
RESEARCHERS_PAGES = ("agreement", "adjudicate", "training", "errors", "results", "datasets", "team")


def downloaded(page, link):
    with page.expect_download() as started:
        link.click()
    return started.value.path().read_text("utf-8")


def explore(page, first, second):
    page.get_by_label("Sentence A").fill(first)
    page.get_by_label("Sentence B").fill(second)
    page.get_by_role("button", name="Analyse").click()
    expect(page.locator('.sentence[data-side="a"]')).to_have_text(first)


def likelihood(page):
    return int(page.locator(".verdict small").inner_text().partition("%")[0])


def press(page, name):
    page.get_by_role("button", name=name).click()
    settle(page)


def test_explore_annotate_restart_tabulate_retrain(tmp_path, visit):
    pair = Pair("Police said the ferry left the harbour.", "The ferry left the harbour.")
    command = [sys.executable, "-m", "streamlit", "run", str(APP), "--server.port"]
    with Server(tmp_path / "own.db", tmp_path, command) as server:
        page, lead = visit(server.link), owner(Store(server.location))
        assert len(dataset_pairs(lead, find_dataset(lead.store, "examples"))) == 60
        explore(page, pair.sentence1, pair.sentence2)
        expect(page.locator(".verdict")).to_contain_text("✓ Paraphrase")
        before = likelihood(page)
        expect(page.locator(".tree line.path")).to_have_count(5)
        page.goto(f"{server.url}/agreement")
        expect(page.get_by_text("Label some pairs on Annotate")).to_be_visible()
        add_dataset(lead, [pair], split="training")
        page.goto(f"{server.url}/annotate?dataset=study")
        first_sentence(page)
        keys(page, "n", "2", "Enter")
        saved(page)
        server.kill()
        server.start()
        page.goto(f"{server.url}/agreement?dataset=study")
        rows = csv.DictReader(io.StringIO(downloaded(page, page.get_by_role("link", name="CSV").first)))
        totals = {row["count"]: row["non-paraphrase, wrong"] for row in rows}
        assert [
            totals[name]
            for name in ("sentence pairs", "significant unpaired tuples (H)", "significant unpaired tuples (S)")
        ] == ["1", "1", "0"]
        expect(page.get_by_test_id("glide-cell-0-0")).to_be_attached()
        page.get_by_test_id("stDataFrame").first.hover(position={"x": 100, "y": 50})
        settle(page)  # the grid drops a click that comes as it is first drawn
        page.get_by_test_id("stDataFrame").first.click(position={"x": 100, "y": 50})
        expect(page.locator('.sentence[data-side="a"]')).to_have_text(pair.sentence1)
        page.get_by_role("link", name="Training").click()
        press(page, "Retrain")
        press(page, "Use this version")
        page.get_by_role("link", name="Explore").click()
        explore(page, pair.sentence1, pair.sentence2)
        assert likelihood(page) < before - 10
    assert "Traceback" not in server.log.read_text()


def test_explore_what_if_triples_and_a_missing_parser(server, visit):
    page = visit(server.link)
    expect(page.locator(".verdict")).to_contain_text("✗ Not a paraphrase")
    settle(page)
    page.get_by_text("What if…").click()
    page.wait_for_timeout(700)  # until it has unfolded
    choose(page, "Drop a difference", "blocked")
    expect(page.locator(".verdict")).to_contain_text("✓ Paraphrase")
    page.goto(f"{server.url}/explore?recognizer=lintean&parser=both, side by side")
    expect(page.get_by_text("Shared triples")).to_be_visible()
    expect(page.get_by_text("Stanza's English models are missing").or_(page.get_by_text("· stanza"))).to_be_visible()


@pytest.mark.parametrize("who", ["nobody", "an annotator", "a revoked annotator"])
def test_only_a_researcher_reaches_their_pages_and_downloads(server, lead, visit, who):
    researcher = visit(server.link, f"{server.url}/datasets")
    address = server.url + researcher.get_by_role("link", name="the whole store").get_attribute("href")
    assert researcher.request.get(address).body().startswith(b"SQLite format 3")
    page = visit(server.url if who == "nobody" else link_for(server, who))
    if who == "a revoked annotator":
        revoke(lead, who)
    for name in RESEARCHERS_PAGES if who == "an annotator" else ("team", "annotate"):
        page.goto(f"{server.url}/{name}")
        expect(
            page.get_by_text("Sentence A" if who == "an annotator" else "You are not signed in").first
        ).to_be_attached()
        expect(page.locator('.downloads, [data-testid="stDataFrame"], .workbench')).to_have_count(0)
    expect(page.get_by_text("Pick from")).to_have_count(0)
    assert page.request.get(address).status == 403
    assert page.request.post(f"{server.url}/api/next", data={"dataset": "examples"}).status == 403
    assert page.request.put(f"{server.url}/_stcore/upload_file/a/b").status == 403
    assert page.request.get(f"{server.url}/signin?token=guess").status == 403
    assert all(cookie["httpOnly"] for cookie in page.context.cookies() if cookie["name"].startswith("paralens"))


def test_from_the_overview_to_a_category_to_a_retagged_pair_in_the_export(server, lead, visit):
    add_dataset(lead, [Pair(p.sentence1, p.sentence2, p.id, True) for p in example_corpus().pairs], "errors")
    page = visit(server.link, f"{server.url}/errors?dataset=errors&against=majority")
    expect(page.get_by_text("verdicts are wrong").first).to_be_visible()
    for view in ("Slices", "Compare", "Doubtful labels", "Categories"):
        page.get_by_role("radio", name=view).click()
        settle(page)
        expect(page.locator('[data-testid="stException"], [data-testid="stAlertContentError"]')).to_have_count(0)
    page.locator('path[aria-label*="coordination"][aria-label*="here"]').click()
    expect(page.get_by_role("button", name="category: coordination")).to_be_visible()
    before = first_sentence(page)
    press(page, "Next")
    expect(page.locator('.sentence[data-side="a"]')).not_to_have_text(before)
    sentence = first_sentence(page)
    choose(page, "Your tags", "my *own* tag")
    page.get_by_label("Note").fill("look again")
    press(page, "Save tags")
    page.reload()
    expect(page.get_by_label("Note")).to_have_value("look again")
    rows = csv.DictReader(io.StringIO(downloaded(page, page.get_by_role("link", name="errors with their tags"))))
    assert [(row["sentence1"], row["tag"]) for row in rows if row["tag"]] == [(sentence, "my *own* tag")]
    assert "my *own* tag" in downloaded(page, page.get_by_role("link", name="HTML report"))


def test_two_servers_share_a_postgresql_store(postgresql, tmp_path, visit):
    lead = owner(Store(postgresql()))
    work_through(lead, add_dataset(lead, pairs := numbered(6)), "simulated", {p.sentence1: p.label for p in pairs})
    with Server(lead.store.location, tmp_path) as one, Server(lead.store.location, tmp_path) as other:
        page = visit(link_for(one, "another"))
        first_sentence(page)
        keys(page, "u", "Enter")
        saved(page)
        page = visit(other.link, f"{other.url}/agreement")
        expect(page.get_by_text("7 annotations")).to_be_visible()
        for tab, words in (("Between", "95% interval"), ("Against", "The ceiling"), ("Export", "Excel workbook")):
            page.get_by_role("tab", name=tab).click()
            expect(page.get_by_role("tabpanel", name=tab)).to_contain_text(words)
        page.get_by_role("tab", name="Between").click()
        choose(page, "Items", "pairing, prefilled")
        expect(page.get_by_role("tab", name="Between")).to_have_attribute("aria-selected", "true")
        for name in RESEARCHERS_PAGES:
            page.get_by_role("link", name=name.capitalize(), exact=True).click()
            settle(page)
            expect(page.locator('[data-testid="stException"], [data-testid="stAlertContentError"]')).to_have_count(0)


def test_upload_with_open_questions_then_results_then_delete(server, lead, visit):
    page = visit(server.link, f"{server.url}/datasets")
    content = b"left;right;score\nIt rose.;It climbed.;4,5\nIt rose.;It fell.;1\n"
    page.locator('input[type="file"]').set_input_files(
        {"name": "up *x*.csv", "mimeType": "text/csv", "buffer": content}
    )
    for field, column in (("sentence1", "left"), ("sentence2", "right")):
        choose(page, field, column)
    page.get_by_text("a header").click()
    page.get_by_label("Or the lowest score that does").fill("4")
    keys(page, "Enter")
    expect(page.get_by_text("2 pairs, 2 with a label")).to_be_visible()
    press(page, "Import")
    assert [pair.label for pair in dataset_pairs(lead, find_dataset(lead.store, "up *x*")).values()] == [True, False]
    page.get_by_role("link", name="Results").click()
    assert "overall,2,two-phase,100.0" in downloaded(page, page.get_by_role("link", name="CSV").first)
    page.get_by_role("link", name="Datasets").click()
    page.get_by_text("Delete a dataset").click()
    choose(page, "Dataset to delete", "up *x*")
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_text("Deleted up *x*.")).to_be_visible()


def test_invite_plan_guide_and_adjudicate(server, lead, visit):
    dataset = add_dataset(lead, pairs := numbered(4), "team")
    page = visit(server.link, f"{server.url}/team?dataset=team")
    page.get_by_label("Name", exact=True).fill("simulated one")
    press(page, "Make a personal link")
    assert last_address(lead.store) == server.url
    link = page.get_by_test_id("stCode").inner_text().strip()
    page.get_by_role("tab", name="Plan").click()
    page.get_by_label("Random sample").fill("3")
    press(page, "Apply the plan")
    assert wait_until(lambda: current_plan(find_dataset(lead.store, "team"))).sample == 3
    page.get_by_role("tab", name="Guidelines").click()
    page.get_by_label("Version 1").fill("Be <b>strict</b>.")
    press(page, "Save as a new version")
    wait_until(lambda: current_guidelines(lead.store, dataset)[0] == 2)
    theirs = visit(link, f"{server.url}/annotate?dataset=team")
    expect(theirs.locator(".status")).to_contain_text("0 done, 3 left")
    keys(theirs, "g")
    expect(theirs.locator("dialog")).to_contain_text("Be <b>strict</b>.")
    for name, label in (("simulated one", True), ("simulated two", False)):
        work_through(lead, dataset, name, {pair.sentence1: label for pair in pairs}, slips=0)
    page.get_by_role("link", name="Adjudicate").click()
    expect(page.get_by_text("yes: simulated one")).to_be_visible()
    page.get_by_text("no", exact=True).first.click()
    press(page, "Record as gold")
    expect(page.get_by_text("Pair 1 of 2")).to_be_visible()
    assert [gold.label for gold in load_study(lead, dataset).gold.values()] == [False]
