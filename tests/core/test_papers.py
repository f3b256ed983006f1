"""The recognizers of the two papers, and the baselines."""

import pytest

from paralens.core import load_recognizer, recognize
from paralens.core.analysis import Pairing
from paralens.core.pairs import Pair
from paralens.core.problems import UserError
from paralens.core.recognizers import EXPLAINING, RECOGNIZERS, with_model
from paralens.core.recognizers.base import pair_greedily
from paralens.core.recognizers.qiu import THESAURI, tuple_similarity
from paralens.core.store.importing import example_corpus
from paralens.core.training.papers import MODEL_SENTENCE, TABLE_1, train_on_corpus


def paired(analysis):
    lemmas = {t.id: t.lemma for t in analysis.tuples}
    return [(lemmas[p.a], lemmas[p.b]) for p in analysis.pairings]


@pytest.mark.parametrize("name", THESAURI)
def test_table_1(name):
    passive, swapped = (recognize(MODEL_SENTENCE, other, recognizer=name) for other in TABLE_1)
    assert paired(passive) == [("injure", "hurt")]
    assert [d.predicate for d in passive.differences] == ["say"]
    assert paired(swapped) == [("say", "say")]
    assert [(d.predicate, d.path) for d in swapped.differences] == [("injure", "↑VBD ↑VP ↑S ↑SBAR ↑VP ↓VBD")] * 2
    assert {d.category for d in swapped.differences} == {"conflicting fact"}


def test_the_target_weighs_1_7():
    assert tuple_similarity({"target": 1, "ARG0": 0, "ARG1": 0}) == pytest.approx(1.7 / 3.7)


def test_pairing_is_greedy_and_one_to_one():
    options = [Pairing("a0", "b0", 0.8), Pairing("a0", "b1", 0.9), Pairing("a1", "b1", 0.85), Pairing("a1", "b0", 0.4)]
    assert [(p.a, p.b) for p in pair_greedily(options, 0.5)] == [("a0", "b1")]


@pytest.mark.parametrize(
    ("first", "second", "link"),
    [
        ("The stock rose 50 cents.", "The stock was up 50 cents.", ("rise", "be")),
        (
            "They condemned him for attacking soldiers.",
            "They condemned him for attacks on soldiers.",
            ("attack", "attack"),
        ),
    ],
)
def test_a_leftover_verb_pairs_with_a_copula_or_a_noun(first, second, link):
    assert link in paired(recognize(first, second, recognizer="qiu2006"))


@pytest.mark.parametrize("name", RECOGNIZERS)
def test_every_recognizer_gives_one_kind_of_analysis(name):
    pairs = [*example_corpus().pairs[:12], Pair("?", "🙂"), Pair("Tea", "Tea")]
    for pair, analysis in zip(pairs, load_recognizer(name).recognize(pairs), strict=True):
        assert (analysis.id, analysis.recognizer) == (pair.id, name)
        assert analysis.paraphrase == (analysis.probability >= 0.5)
        if name in EXPLAINING:
            assert analysis.paraphrase != any(d.significant for d in analysis.differences)
        else:
            assert not (analysis.tuples or analysis.pairings or analysis.differences)


def test_lintean_lists_its_triples_and_the_extension_matches_similar_words():
    plain, similar = (
        recognize("The firm bought a car.", "The firm purchased a car.", recognizer=n)
        for n in ("lintean", "lintean-similar")
    )
    assert sorted(plain.triples["shared"]) == ["det(car, a)", "det(firm, the)"]
    assert "nsubj(buy, firm)" in plain.triples["a"]
    assert "nsubj(buy, firm) ≈ nsubj(purchase, firm)" in similar.triples["shared"]


@pytest.mark.parametrize("name", ["qiu2006", "lintean", "simfinder", "corley-mihalcea"])
def test_training_learns_the_corpus_it_is_given(name):
    pairs = example_corpus().pairs
    trained = with_model(train_on_corpus(name, pairs))
    right = sum(a.paraphrase == p.label for a, p in zip(trained.recognize(pairs), pairs, strict=True))
    assert right >= sum(not pair.label for pair in pairs)
    assert trained.model.version != load_recognizer(name).model.version
    assert len(trained.model.trained_on) == len(pairs)


def test_training_needs_both_labels():
    with pytest.raises(UserError, match="both"):
        train_on_corpus("qiu2006", [Pair("It rained.", "It poured.", label=True)])
