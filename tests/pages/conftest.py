import pytest

from paralens.core.store.database import Store
from paralens.core.store.users import invite, owner, sign_in_link
from tests.pages.driving import Server, chromium, open_page


@pytest.fixture(scope="session")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared, so each test brings a dataset and people of its own."""
    folder = tmp_path_factory.mktemp("server")
    with Server(folder / "annotations.db", folder) as started:
        yield started
    assert "Traceback" not in started.log.read_text()


@pytest.fixture
def lead(server):
    return owner(Store(server.location))


@pytest.fixture
def visit(browser):
    """Opens a link in a browser of its own. A script error, or a request to another host, fails the test."""
    pages, faults = [], []

    def visit(link, then=None):
        pages.append(page := open_page(browser, "about:blank"))
        page.on("pageerror", faults.append)
        page.on("request", lambda r: r.url.startswith("http") and "//127.0.0.1:" not in r.url and faults.append(r.url))
        for url in filter(None, (link, then)):
            page.goto(url)
        return page

    yield visit
    for page in pages:
        page.context.close()
    assert not faults


def link_for(server, name):
    return sign_in_link(server.url, invite(owner(Store(server.location)), name))
