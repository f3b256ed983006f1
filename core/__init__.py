"""All of paralens's logic. It never imports Streamlit."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .recognizers import load_recognizer, recognize

__all__ = ["load_recognizer", "recognize"]


def __getattr__(name: str) -> Any:
    """Imports the recognizers on first use, so that the command starts quickly."""
    if name not in __all__:
        raise AttributeError(name)
    from . import recognizers

    return getattr(recognizers, name)
