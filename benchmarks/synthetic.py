"""A store of any size, quickly: real analyses of 500 pairs, repeated, with simulated annotators."""

import random
from itertools import cycle

import msgspec
from sqlalchemy import insert, select

from paralens.core.annotating.answers import prefilled, to_judgments
from paralens.core.pairs import Pair
from paralens.core.recognizers import load_recognizer
from paralens.core.store import tables as t
from paralens.core.store.analyses import analysis_row
from paralens.core.store.database import chunks
from tests.simulation import annotator

from .corpora import MSR_TEST, pairs

MOST_ANNOTATED = 10_000


def sources():
    recognizer = load_recognizer()
    return [(pair, e, recognizer.analyse(pair, e)) for pair, e in recognizer.gather_all(pairs(MSR_TEST)[:500])]


def repeated(found, size):
    """A number at the end makes each sentence new, and moves no offset."""
    return [
        Pair(f"{pair.sentence1} {n}", f"{pair.sentence2} {n}", str(n), pair.label, {"topic": f"topic {n % 7}"})
        for n, (pair, _, _) in zip(range(size), cycle(found))
    ]


def fill_in(lead, found):
    """Every pair gets its analysis; up to 10,000 get three annotations each."""
    rng, base = random.Random(0), load_recognizer().model.base
    users = [annotator(lead, f"simulated {n}") for n in range(3)]
    rows, packed = [analysis_row(0, a) for _, _, a in found], [msgspec.msgpack.encode(e) for _, e, _ in found]
    ids = list(enumerate(row.id for row in lead.store.rows(select(t.pairs.c.id).order_by(t.pairs.c.id))))

    def annotation(n, id, user):
        pair, _, analysis = found[n % len(found)]
        answers, label = prefilled(analysis), pair.label != (rng.random() < 0.1)
        for group in (answers.links, answers.tuples, answers.others):
            group.update({key: answer != (rng.random() < 0.05) for key, answer in group.items()})
        return {
            "pair_id": id, "user_id": user.id, "state": "confirmed", "label": label, "blind_label": label,
            "blind": True, "prefilled": n % 5 > 0, "guideline": 1, "client": "synthetic", "sequence": id,
            "judgments": msgspec.json.encode(to_judgments(answers, analysis)).decode(),
        }  # fmt: skip

    with lead.store.write() as connection:
        for part in chunks(ids):
            connection.execute(insert(t.analyses), [rows[n % len(rows)] | {"pair_id": id} for n, id in part])
            evidence = [{"pair_id": id, "content": packed[n % len(packed)]} for n, id in part]
            connection.execute(insert(t.evidence).values(base=base, parser="spacy"), evidence)
        for part in chunks(ids[:MOST_ANNOTATED]):
            connection.execute(insert(t.annotations), [annotation(n, id, user) for n, id in part for user in users])
