"""This server's store, and who is signed in."""

from collections.abc import Mapping
from functools import cache

import streamlit as st

from core.store.database import Store
from core.store.users import Forbidden, Researcher, User, signed_in

SIGN_IN = "You are not signed in. Open your personal link; the researcher can give you a new one."


@cache
def store() -> Store:
    return Store()


def cookie_name() -> str:
    return f"paralens-{store().id}"  # cookies ignore ports


def user_with(cookies: Mapping[str, str]) -> User | None:
    return signed_in(store(), cookies.get(cookie_name()))


def user() -> User:
    """Looked up on every rerun, so that a revoked link stops working at once."""
    if found := user_with(st.context.cookies):
        return found
    raise Forbidden(SIGN_IN)


def lead() -> Researcher:
    return Researcher(store(), user())


def owner_key(person: User) -> str:
    """Names whose work a browser holds, so that it is never saved as another person's or in another store."""
    return f"{store().id}-{person.id}"
