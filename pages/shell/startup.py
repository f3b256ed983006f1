"""What happens when the server starts."""

import os
import socket
import sys
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from threading import Thread

import streamlit as st

from core.annotating.practice import practice_round
from core.problems import UserError
from core.process import take_over
from core.store.importing import add_examples
from core.store.users import OWNER, invite, owner, remember_address, sign_in_link
from core.store.worker import worker_process

from .session import store


def base_url() -> str:
    host, port = st.get_option("server.address"), st.get_option("server.port")
    host = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    return os.environ.get("PARALENS_BASE_URL") or f"{scheme}://{host}:{port}"


def _warm_up(link: str) -> None:
    has_screen = sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}
    if has_screen and not os.environ.get("PARALENS_NO_BROWSER"):
        time.sleep(0.3)  # until the server answers
        webbrowser.open(link)
    with suppress(UserError):  # a page that needs a missing model says so
        practice_round()
    import_module("scipy.stats")  # or the first table waits a second for it


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    take_over()
    try:
        lead = owner(store())
        add_examples(lead)
        remember_address(lead, base_url())
        link = sign_in_link(base_url(), invite(lead, OWNER, researcher=True))
    except UserError as error:
        print(f"Error: {error}", file=sys.stderr, flush=True)
        os._exit(1)  # an exception here would be shown as a traceback
    print(f"\n  paralens is running. Sign in as the researcher:\n\n  {link}\n", flush=True)
    Thread(target=_warm_up, args=[link], daemon=True).start()
    with worker_process(store()):
        yield
