"""Finds or fetches the NLTK corpora: Lin's thesaurus, WordNet and the Penn Treebank sample."""

import sys
import tarfile
from functools import cache
from pathlib import Path
from typing import Any

from tqdm import tqdm

from .downloads import CondaPackage, cache_folder, cache_lock, fetch_conda_package, scratch_folder
from .problems import UserError

CORPORA = ("lin_thesaurus", "wordnet", "treebank")
PACKAGE = CondaPackage(
    "nltk_data==2022.05.27", "linux-64", "d29646b53ef23631c7ce77058ef4523531b31b307e960c5225a4af2c0690ef3e"
)


def corpus_folder(name: str) -> Path:
    """An unpacked corpus from NLTK's own search path or the cache, fetched if it is in neither."""
    import nltk

    home = cache_folder() / "nltk_data"
    if str(home) not in nltk.data.path:
        nltk.data.path.append(str(home))
    with cache_lock("nltk_data"):
        for root in nltk.data.path:
            if (folder := Path(root) / "corpora" / name).is_dir():
                return folder
        (home / "corpora").mkdir(parents=True, exist_ok=True)
        try:
            _from_nltk(name, home / "corpora") or _from_conda_forge(home / "corpora")
        except OSError as error:
            raise UserError(
                f"NLTK's {name} is missing and could not be downloaded ({error}). "
                f"Set NLTK_DATA to a folder that holds corpora/{name}/, unpacked."
            ) from error
    return home / "corpora" / name


def _from_nltk(name: str, corpora: Path) -> bool:
    from zipfile import ZipFile

    from nltk.downloader import Downloader, ErrorMessage, ProgressMessage

    downloader = Downloader()
    try:
        package = downloader.info(name)
    except (OSError, ValueError):
        return False
    with scratch_folder() as scratch, tqdm(total=100, desc=f"{name} ({package.size / 1e6:.0f} MB)", unit="%") as bar:
        for message in downloader.incr_download(package, download_dir=str(scratch)):
            if isinstance(message, ErrorMessage):
                return False
            if isinstance(message, ProgressMessage):
                bar.update(message.progress - bar.n)
        ZipFile(scratch / package.filename).extractall(scratch / "unpacked")
        (scratch / "unpacked" / name).rename(corpora / name)
    return True


def _from_conda_forge(corpora: Path) -> bool:
    print("NLTK's server cannot be reached; taking its data from conda-forge (496 MB).", file=sys.stderr)
    wanted = tuple(f"lib/nltk_data/corpora/{name}/" for name in CORPORA)
    with scratch_folder() as scratch:
        archive = fetch_conda_package(PACKAGE, scratch)
        with (
            archive.open("rb") as file,
            tqdm.wrapattr(file, "read", total=archive.stat().st_size, desc="Unpacking") as reader,
            tarfile.open(fileobj=reader, mode="r:bz2") as tar,  # type: ignore[call-overload]
        ):
            tar.extractall(scratch, (member for member in tar if member.name.startswith(wanted)), filter="data")
        for name in CORPORA:
            if not (corpora / name).exists():
                (scratch / "lib/nltk_data/corpora" / name).rename(corpora / name)
    return True


@cache
def wordnet() -> Any:
    corpus_folder("wordnet")
    from nltk.corpus import wordnet

    wordnet.ensure_loaded()
    return wordnet
