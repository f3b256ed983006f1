"""Commands that run the server and look after its people and its store."""

import os
import socket
import sys
import time
from pathlib import Path

import click

from ..formats.writing import terminal_text
from ..problems import UserError
from . import options as o

APP = Path(__file__).parents[2] / "app.py"
EVERY_INTERFACE = ("0.0.0.0", "::")


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=8501, show_default=True, type=click.IntRange(1, 65535))
@click.option("--base-url", envvar="PARALENS_BASE_URL", metavar="URL", help="Where people reach it, if behind a proxy.")
@click.option("--no-browser", is_flag=True, help="Print the researcher's link without opening it.")
@o.db
def serve(host: str, port: int, base_url: str | None, no_browser: bool, db: str) -> None:
    """Start the web app, and open it with a fresh sign-in link."""
    from urllib.parse import urlsplit

    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise UserError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another with --host or --port."
        ) from error
    os.environ["PARALENS_DB"] = o.open_store(db, create=True).store.location
    if no_browser:
        os.environ["PARALENS_NO_BROWSER"] = "1"
    names = {"localhost", "127.0.0.1", host}
    command = [
        sys.executable,
        "-P",
        "-m",
        "streamlit",
        "run",
        str(APP),
        f"--server.address={host}",
        f"--server.port={port}",
    ]
    if base_url:
        if not (public := urlsplit(base_url)).hostname or public.path.strip("/"):
            raise UserError("The base URL is a host's root, such as https://paralens.example.org.")
        os.environ["PARALENS_BASE_URL"] = base_url
        names.add(public.hostname)
        command.append(f"--server.corsAllowedOrigins={public.scheme}://{public.netloc}")
    elif host in EVERY_INTERFACE:
        names = {"*"}  # people will come by whatever names this machine has
    os.execv(sys.executable, command + [f"--server.allowedHosts={name}" for name in sorted(names)])


@click.group()
def users() -> None:
    """Invite people, list them, or end their links."""


@users.command()
@click.argument("name")
@click.option(
    "--base-url", envvar="PARALENS_BASE_URL", metavar="URL", help="[default: where the store was last served]"
)
@click.option("--researcher", is_flag=True, help="They may see and change everything.")
@o.db
def add(name: str, base_url: str | None, researcher: bool, db: str) -> None:
    """Print a new personal sign-in link."""
    from ..store.users import invite, last_address, sign_in_link

    lead = o.open_store(db, create=True)
    o.emit(sign_in_link(base_url or last_address(lead.store), invite(lead, name, researcher=researcher)) + "\n")


@users.command("list")
@o.db
def list_users(db: str) -> None:
    """With their roles and working links."""
    from ..store.users import accounts

    o.emit(terminal_text("".join(f"{u.name}\t{u.role}\t{n} links\n" for u, n in accounts(o.open_store(db)))))


@users.command()
@click.argument("name")
@o.db
def revoke(name: str, db: str) -> None:
    """End all of a person's links. Their labels stay."""
    from ..store import users

    users.revoke(o.open_store(db), name)
    o.say(f"{name} can no longer sign in.")


@click.command()
@click.argument("file", type=o.PATH, required=False)
@click.option("--output", type=o.PATH, help="The same as FILE. [default: backup-DATE-TIME.db]")
@o.db
def backup(file: Path | None, output: Path | None, db: str) -> None:
    """Copy the whole store to an SQLite file, also while people annotate."""
    from ..store.backup import back_up

    target = file or output or Path(time.strftime("backup-%Y%m%d-%H%M%S.db"))
    back_up(o.open_store(db).store, target)
    o.say(f"Wrote {target}.")


@click.command()
@click.argument("file", type=o.PATH)
@o.db
def restore(file: Path, db: str) -> None:
    """Copy a backup into a new store, on SQLite or PostgreSQL."""
    from ..store import backup
    from ..store.database import Store

    backup.restore(file, store := Store(db))
    o.say(f"Restored into {store.name}.")


COMMANDS = (serve, users, backup, restore)
