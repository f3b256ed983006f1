"""Makes a checkout importable as the package `paralens`, as the wheel is."""

from pathlib import Path

__path__ = [str(Path(__file__).parent)]
