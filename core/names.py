"""The names that users give to datasets, people, tags and filters."""

import re
import unicodedata

from .problems import UserError

MAX_NAME_LENGTH = 100


def checked_name(name: str, of: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not 0 < len(name) <= MAX_NAME_LENGTH or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise UserError(f"A {of}'s name needs 1 to {MAX_NAME_LENGTH} printable characters.")
    return name


def file_name(title: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-") or "dataset"
