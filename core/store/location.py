"""Where the store is. Kept apart from the database code, which commands that need no store do not import."""

import os
from pathlib import Path

DEFAULT = "annotations.db"


def store_location() -> str:
    return os.environ.get("PARALENS_DB") or DEFAULT


def store_exists(location: str) -> bool:
    return "://" in location or Path(location).expanduser().exists()
