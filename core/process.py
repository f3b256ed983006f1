"""Settings for a process that is paralens's own: a command, the server or its worker, but not a user's program."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_own = False


def take_over() -> None:
    global _own
    _own = True
    gc.set_threshold(100_000)  # loading a large study otherwise spends a quarter of its time collecting


@contextmanager
def without_torch() -> Iterator[None]:
    """spaCy imports PyTorch wherever it is installed, which costs over a second and 200 MB; its model needs none."""
    hidden = _own and "torch" not in sys.modules
    if hidden:
        sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        if hidden:
            del sys.modules["torch"]
