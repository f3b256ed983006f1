"""Simulated annotators, who work through the same queue as people do."""

import random
from itertools import count

from paralens.core.annotating.answers import Message
from paralens.core.annotating.queue import next_tasks
from paralens.core.annotating.saving import save
from paralens.core.formats.corpus import Corpus
from paralens.core.pairs import Pair
from paralens.core.store.datasets import find_dataset
from paralens.core.store.importing import import_corpus
from paralens.core.store.users import invite, signed_in

_sequence = count(1)


def annotator(lead, name):
    return signed_in(lead.store, invite(lead, name))


def message(pair, state, label=None, **details):
    return Message("simulated", next(_sequence), pair, state, label=label, **details)


def confirm(store, user, task, label, **details):
    """A blind verdict, then the task's answers as they stand."""
    steps = [
        message(task.pair, "blind", label),
        message(task.pair, "confirmed", label, answers=task.answers, **details),
    ]
    assert save(store, user, steps) == [None, None]


def work_through(lead, dataset, name, truth, *, pairs=1_000, slips=0.15):
    """They answer from `truth`, by first sentence, except for seeded slips."""
    user, rng = annotator(lead, name), random.Random(name)
    for task in next_tasks(lead.store, user, dataset, pairs):
        for answers, share in ((task.answers.others, slips), (task.answers.tuples, slips)):
            answers.update({key: answer != (rng.random() < share) for key, answer in answers.items()})
        label = truth[task.analysis.sentence1] != (rng.random() < slips)
        confirm(lead.store, user, task, label, seconds=rng.uniform(4, 15))
    return user


def add_dataset(lead, pairs, name="study", split=None):
    import_corpus(lead, name, Corpus(list(pairs), [], {}), split=split)
    return find_dataset(lead.store, name)


def numbered(size):
    """Short pairs, each with its number in both sentences. Every third is no paraphrase."""
    return [
        Pair(
            f"The porter carried {n} crates.",
            f"{n} crates were {'dropped' if n % 3 == 0 else 'carried'} by the porter.",
            f"p{n}",
            n % 3 > 0,
        )
        for n in range(1, size + 1)
    ]


EVENTS = (
    """the ferry left the harbour, a fox entered the barn, the mayor opened the library, the crew repaired the line,
    a storm damaged the pier, the court fined the owner, the bank closed two branches, workers painted the bridge,
    the team won the cup, a driver hit the fence""",
    """the school hired a nurse, a fire destroyed the mill, the airline cut its fares, divers raised the anchor,
    the city banned fireworks, a leak flooded the cellar, the union ended the strike, the museum bought a vase,
    thieves took the safe, the jury cleared the doctor, the farm lost its crop, a tree blocked the road""",
)
SOURCES = ("police, officials, a spokesman", "the agency, witnesses, the company, a lawyer, neighbours")


def attributed(part):
    """Pairs that differ only in who said so. The two parts share no event and no source."""
    events, sources = ([piece.strip() for piece in text[part].split(",")] for text in (EVENTS, SOURCES))
    return [
        Pair(
            f"{source.capitalize()} said {event}." if (i + j) % 2 else f"{event.capitalize()}, {source} said.",
            f"{event.capitalize()}.",
        )
        for i, source in enumerate(sources)
        for j, event in enumerate(events)
    ]


def hold_that_attribution_matters(lead, dataset):
    user = annotator(lead, "simulated")
    for task in next_tasks(lead.store, user, dataset, 1_000):
        task.answers.tuples |= {item.id: True for item in task.analysis.tuples if item.lemma == "say"}
        confirm(lead.store, user, task, False)
