"""Retrained model versions, and which version of each recognizer is in use."""

from functools import lru_cache
from typing import Any

import msgspec
from sqlalchemy import select, update

from ..problems import UserError
from ..recognizers import check_current, check_name, with_model
from ..recognizers.base import Recognizer
from ..recognizers.model import Model, load_model
from .database import Store
from .datasets import Dataset
from .tables import models
from .users import Researcher

SHIPPED = "shipped"


@lru_cache(maxsize=8)
def _stored(store: Store, name: str, version: str) -> Model:
    if not (found := store.rows(select(models.c.content).filter_by(recognizer=name, version=version))):
        raise UserError(f"{name} has no model version {version!r}.")
    return msgspec.json.decode(found[0].content, type=Model)


def stored_recognizer(store: Store, name: str, *, parser: str = "spacy", version: str | None = None) -> Recognizer:
    """With the given version, or else the active one, unless an upgrade outdated it. `name` may be NAME@VERSION."""
    name, _, written = name.partition("@")
    shipped, version = load_model(check_name(name)), version or written
    if not version:
        active = store.rows(select(models.c.version).filter_by(recognizer=name, active=True))
        current = active and _stored(store, name, active[0].version).base == shipped.base
        version = active[0].version if current else SHIPPED
    return with_model(shipped if version in (SHIPPED, shipped.version) else _stored(store, name, version), parser)


def dataset_recognizer(store: Store, dataset: Dataset, name: str | None = None) -> Recognizer:
    """On the dataset's parser; by default, the one that its annotators check."""
    return stored_recognizer(store, name or dataset.recognizer, parser=dataset.parser)


def add_version(lead: Researcher, model: Model, report: Any) -> None:
    encoded = {"report": msgspec.json.encode(report).decode(), "content": msgspec.json.encode(model).decode()}
    lead.store.execute(
        lead.store.insert_new(models).values(
            recognizer=model.recognizer, version=model.version, active=False, **encoded
        )
    )


def activate(lead: Researcher, name: str, version: str) -> None:
    """Pairs already handed out keep their analysis, so nobody's screen changes."""
    chosen = check_current(stored_recognizer(lead.store, name, version=version)).model.version
    lead.store.execute(update(models).filter_by(recognizer=name).values(active=models.c.version == chosen))


def versions(lead: Researcher, name: str) -> list[Any]:
    """The newest first."""
    columns = models.c["version", "report", "created"]
    return list(lead.store.rows(select(*columns).filter_by(recognizer=name).order_by(models.c.id.desc())))
