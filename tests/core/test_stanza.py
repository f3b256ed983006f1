import pytest

from paralens.core import recognize
from paralens.core.parsing.stanza_parser import from_document
from paralens.core.problems import UserError
from paralens.core.tuples.extraction import all_tuples
from paralens.core.tuples.paths import tree_path
from tests.core import toy_stanza
from tests.core.toy_stanza import TEXTS


def parsed(*numbers):
    from stanza.utils.conll import CoNLL

    return from_document(" ".join(TEXTS[n] for n in numbers), CoNLL.conll2doc(input_str=toy_stanza.conllu(numbers)))


def roles(parse):
    found = (t for t in all_tuples(parse, "a") if t.kind != "noun")
    return [(t.lemma, {a.role: parse.text[a.start : a.end] for a in t.arguments}) for t in found]


def test_universal_dependencies_give_the_same_tuples_across_several_sentences():
    assert roles(parsed(0, 1, 2, 3)) == [
        ("say", {"ARG0": "Police", "ARG1": "dogs chased cats"}),
        ("chase", {"ARG0": "dogs", "ARG1": "cats"}),
        ("chase", {"ARG0": "dogs", "ARG1": "Cats"}),
        ("sleep", {"ARG0": "Dogs", "ARGM-NEG": "n't"}),
        ("be", {"ARG1": "Cats", "ARG2": "calm"}),
    ]


def test_paths_come_from_stanzas_own_tree():
    assert " ".join(tree_path(parsed(0).tree, 3, [1])[0]) == "↑VBD ↑VP ↑S ↑SBAR ↑VP ↓VBD"


def test_the_whole_pipeline_on_toy_models(tmp_path, monkeypatch):
    toy_stanza.train(tmp_path)
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path))
    for name in ("two-phase", "qiu2006"):
        analysis = recognize(TEXTS[0], TEXTS[1], recognizer=name, parser="stanza")
        assert (analysis.parser, [(p.a, p.b) for p in analysis.pairings]) == ("stanza", [("a1", "b0")])
        assert "say" in [d.predicate for d in analysis.differences if d.kind == "unpaired"]
    assert "neg(sleep, not)" in recognize(TEXTS[2], TEXTS[2], recognizer="lintean", parser="stanza").triples["shared"]


def test_missing_models_give_a_message_and_no_other_parser(tmp_path, monkeypatch):
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path))
    with pytest.raises(UserError, match="Stanza's English models are missing"):
        recognize("It rose.", "It fell.", parser="stanza")
