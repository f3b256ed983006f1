"""Fills the cache of analyses from another process: one beside the server, or those of a Dask cluster."""

import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Thread
from typing import Any

from sqlalchemy import func, select

from ..pairs import Pair
from ..problems import UserError
from ..process import take_over
from ..recognizers import load_recognizer
from ..recognizers.base import Evidence, Recognizer
from .analyses import BATCH, fill, unanalysed
from .database import Store, chunks
from .datasets import all_datasets, pairs_by_id
from .models import dataset_recognizer
from .tables import pairs

TURN = 4 * BATCH  # pairs of one dataset before the next has its turn
PAUSE = 1.0


@contextmanager
def worker_process(store: Store) -> Iterator[None]:
    """It ends when its standard input closes, so also if this process is killed."""
    environment = os.environ | {"PARALENS_DB": store.location, "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, start_new_session=True):
        yield


def _keep_filled(store: Store) -> None:
    finished: dict[int, object] = {}
    while True:
        busy = False
        for dataset in all_datasets(store):
            recognizer = dataset_recognizer(store, dataset)
            state = (dataset, recognizer.model.version, store.rows(select(func.max(pairs.c.id)))[0][0])
            if finished.get(dataset.id) == state:
                continue
            try:
                done = sum(fill(store, recognizer, unanalysed(store, recognizer, dataset, limit=TURN)))
            except UserError as error:  # whoever needs these analyses is told on their page
                print(f"{dataset.name} cannot be analysed ahead: {error}", file=sys.stderr)
                done = 0
            finished[dataset.id], busy = None if done else state, busy or bool(done)
        time.sleep(0 if busy else PAUSE)


def _gather(name: str, parser: str, base: str, batch: dict[int, Pair]) -> dict[int, Evidence]:
    recognizer = load_recognizer(name, parser=parser)
    if recognizer.model.base != base:
        raise UserError(f"The cluster has other weights for {name}. Install the same paralens on every machine.")
    return dict(zip(batch, recognizer.gather(list(batch.values())), strict=True))


def fill_on_cluster(store: Store, recognizer: Recognizer, ids: Sequence[int], scheduler: str) -> Iterator[int]:
    """As `fill`. The cluster gets sentences and returns evidence; it needs no access to the store."""
    try:
        from distributed import Client
    except ImportError as error:
        raise UserError('A cluster needs Dask. In the project\'s folder, run: pip install ".[dask]"') from error
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {scheduler}.") from error
    waiting: deque[Any] = deque()

    def saved(left: int) -> Iterator[int]:
        while len(waiting) > left:
            fresh = waiting.popleft().result()
            yield from fill(store, recognizer, list(fresh), fresh)

    with client:
        for part in chunks(ids, BATCH):
            with store.read() as connection:
                batch = pairs_by_id(connection, part)
            settings = (recognizer.name, recognizer.parser, recognizer.model.base)
            waiting.append(client.submit(_gather, *settings, batch, pure=False))
            yield from saved(2 * sum(client.nthreads().values()))
        yield from saved(0)


if __name__ == "__main__":

    def _end_with_the_server() -> None:
        os.read(0, 1)
        os._exit(0)

    Thread(target=_end_with_the_server, daemon=True).start()
    take_over()
    if hasattr(os, "nice"):
        os.nice(15)
    try:
        _keep_filled(Store())
    except UserError as problem:
        sys.exit(f"Pairs are no longer analysed ahead: {problem}")
