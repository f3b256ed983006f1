"""Regenerates the manual's pictures from the example pairs and simulated annotators: make screenshots"""

from pathlib import Path
from tempfile import TemporaryDirectory

from paralens.core.store.database import Store
from paralens.core.store.users import invite, owner, sign_in_link
from tests.conftest import with_examples
from tests.pages.driving import LAPTOP, Server, chromium, open_page, settle
from tests.simulation import work_through

IMAGES = Path(__file__).with_name("images")


def shoot(page, name, ready):
    page.locator(ready).first.wait_for(timeout=120_000)
    settle(page)
    page.wait_for_timeout(1_000)
    page.screenshot(path=IMAGES / f"{name}.png")


def main(folder):
    lead = owner(Store(folder / "annotations.db"))
    dataset, truth = with_examples(lead)
    for name in "ABC":
        work_through(lead, dataset, f"simulated {name}", truth, slips=0.1)
    with Server(lead.store.location, folder) as server, chromium() as browser:
        page = open_page(browser, server.link, viewport=LAPTOP | {"height": 1_120})
        shoot(page, "explore", ".tree")
        page.set_viewport_size(LAPTOP | {"height": 860})
        for name, query, ready in (
            ("agreement", "", "canvas"),
            ("adjudicate", "", ".card"),
            ("errors", "?recognizer=qiu2006", ".marks"),
        ):
            page.goto(f"{server.url}/{name}{query}")
            shoot(page, name, ready)
        page = open_page(browser, sign_in_link(server.url, invite(lead, "simulated D")), theme="dark")
        shoot(page, "blind", ".sentence")
        while "bakery" not in page.locator(".sentence").first.text_content():
            page.keyboard.press("s")
            page.wait_for_timeout(150)
        page.keyboard.press("n")
        shoot(page, "annotate", ".card")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
