"""The `paralens` command. Each subcommand imports what it needs when it runs, so that help is instant."""

import io
import sys

import click

from ..problems import UserError
from ..process import take_over
from . import operating, recognizing, studying, training
from .options import say


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="paralens")
def paralens() -> None:
    """Say whether two sentences are paraphrases and why not, check that reasoning, and learn from it."""


for module in (operating, recognizing, studying, training):
    for command in module.COMMANDS:
        paralens.add_command(command)


def main() -> None:
    take_over()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    try:
        paralens()
    except UserError as error:
        say(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        say(f"Error: {error.strerror or error}" + (f" ({error.filename})." if error.filename else "."))
        sys.exit(1)
