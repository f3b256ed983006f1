"""Starts a real server and a real browser. The benchmarks and the screenshots use it too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

from playwright.sync_api import expect, sync_playwright

LAPTOP = {"width": 1366, "height": 680}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
expect.set_options(timeout=30_000)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return found


def answers(url):
    try:
        return urlopen(f"{url}/_stcore/health", timeout=5).status == 200
    except OSError:
        return False


class Server:
    def __init__(self, location, folder, command=None):
        self.location, self.folder, self.port = str(location), Path(folder), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / f"server-{self.port}.log"
        self.command = command or [sys.executable, "-m", "paralens.core.cli", "serve", "--port"]

    def start(self):
        environment = os.environ | {"PARALENS_DB": self.location, "PARALENS_NO_BROWSER": "1"}
        with self.log.open("w") as log:
            command = [*self.command, str(self.port)]
            self.process = subprocess.Popen(command, cwd=self.folder, env=environment, stdout=log, stderr=log)
        wait_until(lambda: answers(self.url) or self.process.poll() is not None)
        assert self.process.poll() is None, self.log.read_text()
        return self

    @property
    def link(self):
        return re.search(r"http\S+/signin\S+", self.log.read_text())[0]

    def kill(self):
        self.process.kill()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *_):
        self.kill()


@contextmanager
def chromium():
    """The one on PATH or in PARALENS_CHROMIUM, else Playwright's own."""
    path = os.environ.get("PARALENS_CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


def open_page(browser, link, *, theme="light", viewport=LAPTOP):
    page = browser.new_context(viewport=viewport, color_scheme=theme).new_page()
    page.goto(link)
    return page


def settle(page):
    """Until Streamlit has finished running the page."""
    page.wait_for_timeout(250)
    page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for(timeout=180_000)


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    settle(page)
