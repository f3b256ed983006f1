"""Files that a page offers. They are made on the click, and sent by a route that checks who asks.

st.download_button is not used, since the route behind it checks nobody.
"""

import secrets
from collections.abc import Callable, Mapping
from functools import partial
from html import escape
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from pandas import DataFrame

from core.exports.charts import chart_file
from core.formats.writing import render_table
from core.names import file_name
from core.problems import UserError

Maker = Callable[[], str | bytes]


class Offers(dict[str, Maker]):
    """One browser tab's, by file name. They go when its session does."""

    def __init__(self) -> None:
        self.key = secrets.token_urlsafe(12)
        _tabs[self.key] = self


_tabs: WeakValueDictionary[str, Offers] = WeakValueDictionary()


def offered(key: str, name: str) -> str | bytes:
    if not (make := _tabs.get(key, dict[str, Maker]()).get(name)):
        raise UserError("This download is no longer offered. Reload the page that it came from.")
    return make()


def links(title: str, files: Mapping[str, tuple[str, Maker]], lead_in: str = "Download") -> None:
    """`files` gives each link's label, the file's ending, and what makes it."""
    if "offers" not in st.session_state:
        st.session_state.offers = Offers()
    offers, anchors = st.session_state.offers, []
    for label, (ending, make) in files.items():
        offers[name := file_name(title) + ending] = make
        anchors.append(f'<a href="/download/{offers.key}/{name}" download>{escape(label)}</a>')
    st.html(f'<small class="downloads">{escape(lead_in)}: {" · ".join(anchors)}</small>')


def table_links(title: str, table: DataFrame) -> None:
    formats = {"CSV": ".csv", "Markdown": ".md", "LaTeX": ".tex"}
    links(title, {label: (ending, partial(render_table, table, label.lower())) for label, ending in formats.items()})


def chart_links(title: str, chart: Any) -> None:
    links(title, {label: (f".{label.lower()}", partial(chart_file, chart, label.lower())) for label in ("SVG", "PNG")})
