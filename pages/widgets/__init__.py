"""The browser widgets. Their scripts are plain modules, served from this folder."""

from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import streamlit as st

from core.analysis import Analysis

FOLDER = Path(__file__).parent
LOADER = """
export default async function (mount) {
  (await import(`${location.origin}/widgets/%s.js`)).default(mount);
}
"""


@cache
def _component(name: str, *styles: str) -> Any:
    css = "".join((FOLDER / f"{style}.css").read_text("utf-8") for style in styles)
    # Not in a shadow root, where browsers differ on reading the text selection.
    return st.components.v2.component(f"paralens_{name}", js=LOADER % name, css=css, isolate_styles=False)


def show_analysis(analysis: Analysis, key: str, *, brief: bool = False) -> None:
    _component("analysis", "picture")(data={"analysis": msgspec.to_builtins(analysis), "brief": brief}, key=key)


def workbench(**settings: Any) -> None:
    _component("workbench", "picture", "workbench")(data=settings, key="workbench")
