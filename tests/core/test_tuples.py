import pytest
from hypothesis import given
from hypothesis import strategies as st

from paralens.core.parsing import parse_all
from paralens.core.tuples.barriers import barrier_category
from paralens.core.tuples.extraction import extract_tuples
from paralens.core.tuples.paths import path_ngrams


def tuples_of(parse):
    return {
        parse.text[t.predicate.start : t.predicate.end]: {a.role: parse.text[a.start : a.end] for a in t.arguments}
        for t in extract_tuples(parse, "a")
    }


@pytest.mark.parametrize(
    ("text", "verb", "roles"),
    [
        ("The gate was opened by a guard.", "opened", {"ARG0": "a guard", "ARG1": "The gate"}),
        ("The dog that chased the cat barked.", "chased", {"ARG0": "The dog", "ARG1": "the cat"}),
        ("The letter that the clerk wrote arrived.", "wrote", {"ARG0": "the clerk", "ARG1": "The letter"}),
        ("The firm tried to sell the plant.", "sell", {"ARG0": "The firm", "ARG1": "the plant"}),
        ("She persuaded the board to sell the plant.", "sell", {"ARG0": "the board", "ARG1": "the plant"}),
        ("The crew loaded the van and locked the door.", "locked", {"ARG0": "The crew", "ARG1": "the door"}),
        ("Prices rose.", "rose", {"ARG1": "Prices"}),
        ("The band called off the tour.", "called off", {"ARG0": "The band", "ARG1": "the tour"}),
        ("She gave the driver a tip.", "gave", {"ARG0": "She", "ARG1": "a tip", "ARG2": "the driver"}),
        (
            "They will not sign it on Monday.",
            "sign",
            {"ARG0": "They", "ARG1": "it", "ARGM-MOD": "will", "ARGM-NEG": "not", "ARGM-TMP": "on Monday"},
        ),
        (
            "The bridge is unsafe, the inspector said.",
            "said",
            {"ARG0": "the inspector", "ARG1": "The bridge is unsafe"},
        ),
        ("Did the council approve the plan?", "approve", {"ARG0": "the council", "ARG1": "the plan"}),
        ("It rained. The umpire stopped the match.", "stopped", {"ARG0": "the umpire", "ARG1": "the match"}),
    ],
)
def test_roles(text, verb, roles):
    found = tuples_of(parse_all([text])[0])[verb]
    assert {role: words.lower() for role, words in found.items()} == {
        role: words.lower() for role, words in roles.items()
    }


def test_a_fragment_has_a_tree_and_no_tuples():
    (parse,) = parse_all(["A pot of tea for two"])
    assert not tuples_of(parse)
    assert parse.tree.labels[:2] == ["ROOT", "NP"]


@pytest.mark.parametrize(
    ("text", "word", "category"),
    [
        ("The council, which met on Monday, rejected the plan.", "rejected", "nucleus"),
        ("Thieves entered the gallery and stole a painting.", "stole", "coordination"),
        ("They hired a pilot who had lost his licence.", "lost", "modifying clause"),
        ("The factory closed after inspectors found asbestos.", "found", "adjunct"),
        ("The coach knew that the striker had failed a test.", "failed", "embedded sentence"),
    ],
)
def test_barrier_categories(text, word, category):
    (parse,) = parse_all([text])
    assert barrier_category(parse, parse.token_at(text.index(word))) == category


def test_path_ngrams_reach_four_tags():
    found = path_ngrams("↑VBD ↑VP ↑S ↑SBAR ↑VP ↓VBD")
    assert len(found) == 10
    assert max(found, key=len) == "↑VBD ↑VP ↑S ↑SBAR"


PIECES = [
    "the",
    "cat",
    "said",
    "ran",
    "and",
    "who",
    "to",
    ",",
    ".",
    '"',
    "(",
    "🙂",
    "é",
    "\n",
    "  ",
    "\u00a0",
    "isn't",
    "$4.50",
]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=25).map(" ".join).filter(str.strip))
def test_the_tree_holds_every_word_once_and_in_order(text):
    (parse,) = parse_all([text])
    assert "".join(text[start:end] for _, start, end in parse.tree.leaves) == "".join(text.split())
    for item in extract_tuples(parse, "a"):
        assert all(0 <= part.start < part.end <= len(text) for part in (item.predicate, *item.arguments))
