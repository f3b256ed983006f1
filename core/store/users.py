"""People, their roles, and the personal links that sign them in."""

import hashlib
import secrets
from collections import Counter
from dataclasses import dataclass

from sqlalchemy import Connection, delete, func, insert, select

from ..names import checked_name
from ..problems import UserError
from .database import Store
from .tables import links, settings, users

ADDRESS = "address"
OWNER = "researcher"  # the account of whoever starts the server or runs a command


class Forbidden(UserError):
    pass


@dataclass(frozen=True)
class User:
    id: int
    name: str
    role: str

    @property
    def is_researcher(self) -> bool:
        return self.role == "researcher"


@dataclass(frozen=True)
class Researcher:
    """The key to everything but one's own annotating. Functions that show or change a study ask for one."""

    store: Store
    user: User

    def __post_init__(self) -> None:
        if not self.user.is_researcher:
            raise Forbidden("Only a researcher may do this.")


def find_or_add(connection: Connection, name: str, role: str) -> User:
    id = connection.scalar(select(users.c.id).filter_by(name=name, role=role))
    return User(
        id or connection.execute(insert(users).values(name=name, role=role).returning(users.c.id)).scalar_one(),
        name,
        role,
    )


def owner(store: Store) -> Researcher:
    """Whoever can open the database itself is its researcher."""
    if found := store.rows(select(users).filter_by(name=OWNER, role="researcher")):
        return Researcher(store, User(*found[0]))
    with store.write() as connection:
        return Researcher(store, find_or_add(connection, OWNER, "researcher"))


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _account(connection: Connection, name: str) -> User | None:
    accounts = connection.execute(select(users).where(users.c.role != "imported"))
    return next((User(*row) for row in accounts if row.name.casefold() == name.casefold()), None)


def invite(lead: Researcher, name: str, *, researcher: bool = False) -> str:
    """A new link's token for this person, who is added if they are new. Only its hash is kept."""
    name, role, token = (
        checked_name(name, "person"),
        "researcher" if researcher else "annotator",
        secrets.token_urlsafe(32),
    )
    with lead.store.write() as connection:
        user = _account(connection, name) or find_or_add(connection, name, role)
        if user.role != role:
            raise UserError(
                f"{user.name} has an account with the role {user.role}. Give that role, or choose another name."
            )
        connection.execute(insert(links).values(user_id=user.id, hash=_hash(token)))
    return token


def remember_address(lead: Researcher, base_url: str) -> None:
    lead.store.execute(delete(settings).filter_by(name=ADDRESS), insert(settings).values(name=ADDRESS, value=base_url))


def last_address(store: Store) -> str:
    """Where the store was last served, which is where a new link should lead."""
    found = store.rows(select(settings.c.value).filter_by(name=ADDRESS))
    return str(found[0].value) if found else "http://127.0.0.1:8501"


def sign_in_link(base_url: str, token: str) -> str:
    return f"{base_url.rstrip('/')}/signin?token={token}"


def revoke(lead: Researcher, name: str) -> None:
    """End all of a person's links. Their labels stay."""
    with lead.store.write() as connection:
        if not (user := _account(connection, name.strip())):
            raise UserError(f"Nobody has an account called {name!r}.")
        connection.execute(delete(links).filter_by(user_id=user.id))


def signed_in(store: Store, token: str | None) -> User | None:
    found = store.rows(select(users).join(links).where(links.c.hash == _hash(token))) if token else ()
    return User(*found[0]) if found else None


def accounts(lead: Researcher) -> list[tuple[User, int]]:
    """Each with the number of their links that work."""
    count = select(func.count()).where(links.c.user_id == users.c.id).scalar_subquery()
    rows = lead.store.rows(select(users, count).where(users.c.role != "imported").order_by(users.c.id))
    return [(User(*row[:3]), row[3]) for row in rows]


def display_names(store: Store) -> dict[int, str]:
    """A name from a file is marked where an account has the same, since they may be different people."""
    rows = store.rows(select(users))
    count = Counter(row.name.casefold() for row in rows if row.role != "imported")
    return {r.id: f"{r.name} (imported)" if r.role == "imported" and count[r.name.casefold()] else r.name for r in rows}
