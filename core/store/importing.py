"""Brings a corpus into the store: all or nothing, never twice, each pair fixed as training, development or test."""

import secrets
from collections import Counter
from importlib.resources import files
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, func, insert, select, update

from ..formats.corpus import Choices, Corpus, read_corpus
from ..names import checked_name
from ..pairs import Pair, lottery, pair_hash, roots, sentence_hash, short_hash
from ..problems import UserError
from .database import chunks
from .tables import annotations, datasets, guidelines, pairs, settings, users
from .users import Researcher, find_or_add

SPLITS = ("training", "development", "test")  # from the least protected to the most
SPLIT_NAMES = {"train": "training", "dev": "development", "validation": "development", "valid": "development"}
EXAMPLES = "examples"
LEFT_OUT = 0  # the guideline version that holds annotations which their file marks as left out
RESOURCES = files(__package__.rpartition(".")[0]) / "resources"


class Imported(NamedTuple):
    added: int
    known: int
    splits: dict[str, int]
    annotations: int
    namesakes: list[str]  # annotators in the file who are called like an account

    def summary(self) -> str:
        splits = ", ".join(f"{self.splits[name]:,} {name}" for name in SPLITS if name in self.splits)
        parts = {
            f"Added {self.added:,} pairs" + (f" ({splits})." if splits else "."): True,
            f"{self.known:,} were there already.": self.known,
            f"Added {self.annotations:,} annotations.": self.annotations,
            f"The file's {', '.join(self.namesakes)} stays apart from the account of that name.": self.namesakes,
        }
        return " ".join(text for text, applies in parts.items() if applies)


def dataset_id(connection: Connection, name: str, recognizer: str = "two-phase", parser: str = "spacy") -> int:
    if found := connection.scalar(select(datasets.c.id).filter_by(name=name)):
        return int(found)
    id = connection.execute(
        insert(datasets).values(name=name, recognizer=recognizer, parser=parser).returning(datasets.c.id)
    ).scalar_one()
    connection.execute(
        insert(guidelines).values(dataset_id=id, version=1, text=(RESOURCES / "guidelines.txt").read_text("utf-8"))
    )
    return int(id)


def pair_key(pair: Pair) -> str:
    """A pair without an id is known by its text."""
    return pair.id or short_hash(f"{pair.sentence1}\0{pair.sentence2}")


def import_corpus(lead: Researcher, name: str, corpus: Corpus, *, split: str | None = None) -> Imported:
    name = checked_name(name, "dataset")
    keys = [pair_key(pair) for pair in corpus.pairs]
    rows = [_row(key, pair, split) for key, pair in zip(keys, corpus.pairs, strict=True)]
    with lead.store.write() as connection:
        id = dataset_id(connection, name)
        new = _unknown(connection, id, rows)
        _fix_splits(connection, new)
        planned = connection.scalar(select(datasets.c.plan).filter_by(id=id)) is not None
        shared = {"dataset_id": id, "wanted": 0 if planned else None, "chosen": "random", "unaided": False}
        for part in chunks(new):
            connection.execute(insert(pairs).values(shared), part)
        added = _add_verdicts(connection, id, corpus, keys) if corpus.verdicts else 0
        accounts = {
            name.casefold() for name in connection.scalars(select(users.c.name).where(users.c.role != "imported"))
        }
    namesakes = sorted({v.annotator for v in corpus.verdicts if v.annotator.casefold() in accounts})
    return Imported(len(new), len(rows) - len(new), dict(Counter(row["split"] for row in new)), added, namesakes)


def _row(key: str, pair: Pair, split: str | None) -> dict[str, Any]:
    return {
        "key": key, "sentence1": pair.sentence1, "sentence2": pair.sentence2, "label": pair.label,
        "extra": msgspec.json.encode(pair.extra).decode(), "hash": pair_hash(pair.sentence1, pair.sentence2),
        "sentence_hashes": f"{sentence_hash(pair.sentence1)} {sentence_hash(pair.sentence2)}",
        "rank": lottery(key, "rank"), "split": split or _split_named(pair.extra.get("split", "")),
    }  # fmt: skip


def _split_named(value: str) -> str | None:
    name = SPLIT_NAMES.get(value.lower(), value.lower())
    return name if name in SPLITS else None


def _unknown(connection: Connection, dataset: int, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    query = select(pairs.c.key, pairs.c.sentence1, pairs.c.sentence2, pairs.c.label).filter_by(dataset_id=dataset)
    known: dict[str, Any] = {row["key"]: row for row in connection.execute(query).mappings()}
    new = []
    for row in rows:
        earlier = known.setdefault(row["key"], row)
        if earlier is row:
            new.append(row)
        elif (earlier["sentence1"], earlier["sentence2"]) != (row["sentence1"], row["sentence2"]):
            raise UserError(f"The id {row['key']!r} stands for two different pairs. Nothing was imported.")
        elif row["label"] is not None and earlier["label"] is None:
            if isinstance(earlier, dict):
                earlier["label"] = row["label"]
            connection.execute(update(pairs).filter_by(dataset_id=dataset, key=row["key"]).values(label=row["label"]))
        elif row["label"] not in (None, earlier["label"]):
            raise UserError(
                f"The pair that begins {row['sentence1'][:40]!r} has two different labels. Nothing was imported. "
                "If the rows are different people's verdicts, add an annotator column."
            )
    return new


def _fix_splits(connection: Connection, new: list[dict[str, Any]]) -> None:
    """Pairs joined by a sentence, in any dataset, share a split; where they cannot, the more protected one."""
    earlier = connection.execute(select(pairs.c.sentence_hashes, pairs.c.split)).all() if new else []
    both = [*earlier, *((row["sentence_hashes"], row["split"]) for row in new)]
    groups = roots([hashes.split() for hashes, _ in both])
    fixed: dict[str, str] = {}
    for group, (_, split) in zip(groups, both, strict=True):
        if split:
            fixed[group] = max(split, fixed.get(group, split), key=SPLITS.index)
    for row, group in zip(new, groups[len(earlier) :], strict=True):
        draw = lottery(group, "split")
        row["split"] = row["split"] or fixed.get(group) or SPLITS[(draw >= 0.7) + (draw >= 0.85)]


def _add_verdicts(connection: Connection, dataset: int, corpus: Corpus, keys: list[str]) -> int:
    ids = dict(connection.execute(select(pairs.c.key, pairs.c.id).filter_by(dataset_id=dataset)).all())
    people = {
        name: find_or_add(connection, checked_name(name, "person"), "imported").id
        for name in dict.fromkeys(v.annotator for v in corpus.verdicts)
    }
    columns = ("label", "blind_label", "judgments", "note")
    stored = (
        select(*annotations.c["pair_id", "user_id", *columns])
        .join(pairs)
        .where(pairs.c.dataset_id == dataset, annotations.c.state == "confirmed")
    )
    current = {tuple(row[:2]): tuple(row[2:]) for row in connection.execute(stored.order_by(annotations.c.id))}
    version = connection.scalar(select(func.max(guidelines.c.version)).filter_by(dataset_id=dataset))
    given: dict[tuple[int, int], tuple[Any, ...]] = {}
    for v in corpus.verdicts:
        values = (v.label, v.blind_label, v.judgments and msgspec.json.encode(v.judgments).decode(), v.note)
        if given.setdefault((ids[keys[v.pair]], people[v.annotator]), values) != values:
            raise UserError(
                f"{v.annotator} has two different answers for the pair {keys[v.pair]!r}. Nothing was imported."
            )
    latest = {(ids[keys[v.pair]], people[v.annotator]): v for v in corpus.verdicts}
    shared = {"state": "confirmed", "client": f"import-{secrets.token_hex(6)}"}
    rows = [
        {"pair_id": work[0], "user_id": work[1], "sequence": n, "guideline": LEFT_OUT if v.left_out else version}
        | {"blind": v.blind, "prefilled": v.prefilled, "flagged": v.flagged}
        | dict(zip(columns, given[work], strict=True))
        for n, (work, v) in enumerate(latest.items())
        if current.get(work) != given[work]
    ]
    pilot = {"dataset_id": dataset, "version": LEFT_OUT}
    if any(v.left_out for v in corpus.verdicts) and not connection.scalar(select(guidelines.c.id).filter_by(**pilot)):
        connection.execute(insert(guidelines).values(text="Left out in the imported file.", excluded=True, **pilot))
    for part in chunks(rows):
        connection.execute(insert(annotations).values(shared), part)
    return len(rows)


def add_examples(lead: Researcher) -> None:
    """On a store's first run. They are all training pairs, so that any correction can be learned from."""
    if not any(map(lead.store.rows, (select(settings).filter_by(name=EXAMPLES), select(datasets).limit(1)))):
        import_corpus(lead, EXAMPLES, example_corpus(), split="training")
    lead.store.execute(lead.store.insert_new(settings).values(name=EXAMPLES, value="offered"))


def example_corpus() -> Corpus:
    return read_corpus((RESOURCES / "examples.tsv").read_bytes(), Choices())
