"""The web app: sign-in and navigation. Start it with `paralens serve` or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from pages import adjudicate, agreement, annotate, datasets, errors, explore, results, team, training
from pages.shell.controls import plain, user_errors
from pages.shell.routes import ROUTES, ResearchersUpload
from pages.shell.session import SIGN_IN, user_with
from pages.shell.startup import lifespan

FOR_EVERYONE = (explore, annotate)
FOR_RESEARCHERS = (agreement, adjudicate, training, errors, results, datasets, team)
STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 4.25rem 2rem 1rem; max-width: 1500px }
.downloads { opacity: 0.75 }
.downloads a { color: inherit }
</style>"""


def main() -> None:
    st.set_page_config(page_icon="🔍", layout="wide")  # a Material icon would be fetched from Google
    st.html(STYLE)
    with user_errors():
        if not (user := user_with(st.context.cookies)):
            st.set_page_config(page_title="paralens")
            st.title("paralens")
            st.info(SIGN_IN + " The researcher's own link is printed where the server was started.")
            return
        modules = FOR_EVERYONE + FOR_RESEARCHERS * user.is_researcher
        names = {module.__name__.removeprefix("pages."): module.render for module in modules}
        pages = [st.Page(render, title=name.capitalize(), url_path=name) for name, render in names.items()]
        home = st.Page(lambda: st.switch_page(pages[0]), title="paralens", default=True, visibility="hidden")
        page = st.navigation([home, *pages], position="top")
        if message := st.session_state.pop("announcement", None):
            st.toast(plain(message), duration="long")
        page.run()


app = st.App(main, routes=ROUTES, middleware=[Middleware(ResearchersUpload)], lifespan=lifespan)
