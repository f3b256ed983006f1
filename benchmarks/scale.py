"""Times every command and page at several sizes: python -m benchmarks.scale [SIZE]..."""

import subprocess
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import psutil

from paralens.core.formats.writing import write_csv
from paralens.core.store.database import Store
from paralens.core.store.users import owner
from tests.pages.driving import Server, chromium, open_page, settle

from .corpora import report
from .speed import COMMAND
from .synthetic import fill_in, repeated, sources

COMMANDS = ("analyze", "agreement", "errors", "export", "export --format xlsx", "export --format bundle", "train")
PAGES = ("Agreement", "Adjudicate", "Training", "Errors", "Results", "Datasets", "Team", "Explore")
# From a key press or a click until the frame after the page shows its result, measured inside the browser.
NEXT_PAIR = """selector => { window.drawn = new Promise(done => addEventListener("keydown", event => {
    if (event.key !== "Enter") return;
    const shown = () => document.querySelector(selector)?.textContent, before = window.before;
    const look = () => shown() && shown() !== before ? setTimeout(() => done(performance.now() - event.timeStamp))
        : requestAnimationFrame(look);
    requestAnimationFrame(look);
}, {capture: true})); window.before = document.querySelector(selector).textContent }"""
RERUN = """() => { window.ran = new Promise(done => {
    const app = document.querySelector('[data-testid="stApp"]'); let began, timer;
    new MutationObserver(() => {
        clearTimeout(timer);
        const now = performance.now();
        if (app.dataset.testScriptState !== "notRunning") began ??= now;
        else if (began) timer = setTimeout(() => done(now - began), 400);
    }).observe(app, {attributeFilter: ["data-test-script-state"]});
}) }"""


def command(*arguments):
    started, peak = perf_counter(), 0
    process = psutil.Popen([*COMMAND, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        sleep(0.02)
    assert process.returncode == 0, arguments
    return f"{perf_counter() - started:.1f} s, {peak / 1e6:.0f} MB"


def rerun(page, act):
    page.evaluate(RERUN)
    act()
    time = page.evaluate("window.ran") / 1_000
    assert not page.get_by_test_id("stException").count()
    return f"{time:.2f} s"


def next_pair(page, selector, first_key=None):
    times = []
    for _ in range(60):
        if first_key:
            page.keyboard.press(first_key)
        page.wait_for_timeout(200)
        page.evaluate(NEXT_PAIR, selector)
        page.keyboard.press("Enter")
        times.append(page.evaluate("window.drawn"))
    return f"{sorted(times)[56]:.0f} ms"


def pages(browser, location, folder):
    with Server(location, folder) as server:
        page = open_page(browser, server.link)
        page.locator(".verdict").wait_for(timeout=120_000)
        sleep(3)
        for name in PAGES:
            yield f"page: {name}", rerun(page, page.get_by_role("link", name=name, exact=True).click)
            if name == "Agreement":
                yield "page: Agreement, its coefficients", rerun(page, page.get_by_role("tab", name="Between").click)
            if name == "Errors":
                page.get_by_label("Search the sentences").fill("percent")
                yield "page: Errors, a text filter", rerun(page, lambda: page.keyboard.press("Enter"))
                yield "page: Errors, its slices", rerun(page, page.get_by_role("radio", name="Slices").click)
        page.get_by_role("link", name="Annotate").click()
        page.locator(".workbench .sentence").first.wait_for()
        yield "next pair, 95th percentile", next_pair(page, ".sentence", "y")
        family = [parent := psutil.Process(server.process.pid), *parent.children()]
        yield "memory of the server and its worker", f"{sum(p.memory_info().rss for p in family) / 1e6:.0f} MB"
    form = [sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("plain_form.py"))]
    quiet = [
        "--server.headless=true",
        "--server.address=127.0.0.1",
        "--browser.gatherUsageStats=false",
        "--server.port",
    ]
    with Server(location, folder, form + quiet) as server:
        page = open_page(browser, server.url)
        page.get_by_role("button", name="Confirm").wait_for()
        settle(page)
        yield "the same in a plain Streamlit form", next_pair(page, '[data-testid="stText"]')


def measure(size, found, browser, folder):
    location = str(folder / "annotations.db")
    with (file := folder / "pairs.csv").open("w", encoding="utf-8", newline="") as out:
        records = (
            {"id": p.id, "a": p.sentence1, "b": p.sentence2, "label": p.label, **p.extra} for p in repeated(found, size)
        )
        write_csv(records, out, ("id", "a", "b", "label", "topic"))
    named = ("--dataset", "study", "--db", location)
    yield "import", command("import", str(file), "--sentence1", "a", "--sentence2", "b", *named)
    fill_in(owner(Store(location)), found)
    yield from pages(browser, location, folder)
    yield "backup", command("backup", str(folder / "backup.db"), "--db", location)
    for name in COMMANDS:
        yield name, command(*name.split(), *named)


if __name__ == "__main__":
    found, table = sources(), defaultdict(dict)
    for size in map(int, sys.argv[1:] or (1_000, 10_000, 100_000)):
        with TemporaryDirectory() as scratch, chromium() as browser:
            for what, result in measure(size, found, browser, Path(scratch)):
                print(size, what, result, file=sys.stderr, flush=True)
                table[what][f"{size:,} pairs"] = result
    report("Scale", [{"what": what, **results} for what, results in table.items()])
