"""The cache folder, and checked downloads into it."""

import asyncio
import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from filelock import FileLock
from platformdirs import user_cache_path
from tqdm import tqdm


class CondaPackage(NamedTuple):
    spec: str
    subdir: str
    sha256: str


def cache_folder() -> Path:
    folder = Path(os.environ.get("PARALENS_CACHE") or user_cache_path("paralens"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A folder beside the cache's files, so that finished work moves into place in one step."""
    with TemporaryDirectory(dir=cache_folder(), prefix="partial-") as folder:
        yield Path(folder)


def cache_lock(name: str) -> FileLock:
    """Held while one process makes a cached file that others may be waiting for."""
    return FileLock(cache_folder() / f"{name}.lock")


def fetch_conda_package(package: CondaPackage, folder: Path) -> Path:
    """Download a package's archive from conda-forge, which needs no conda. Raises OSError."""
    from rattler import Client, Gateway
    from rattler.package_streaming import download_to_writer

    async def download() -> Path:
        gateway = Gateway(cache_dir=folder / "index")
        found = await gateway.query(["conda-forge"], [package.subdir], [package.spec], recursive=False)  # type: ignore[list-item]
        record = next(r for rs in found for r in rs if r.sha256 and r.sha256.hex() == package.sha256)
        archive = folder / record.file_name
        with (
            archive.open("wb") as file,
            tqdm.wrapattr(file, "write", total=record.size, desc=record.name.source, file=sys.stderr) as writer,
        ):
            await download_to_writer(Client(), record.url, writer)
        return archive

    try:
        archive = asyncio.run(download())
    except Exception as error:  # rattler's errors share no narrower base class
        raise OSError(f"conda-forge did not deliver {package.spec}") from error
    with archive.open("rb") as file:  # rattler's own expected_sha accepts a wrong hash
        if hashlib.file_digest(file, "sha256").hexdigest() != package.sha256:
            raise OSError(f"{archive.name} has the wrong checksum")
    return archive
