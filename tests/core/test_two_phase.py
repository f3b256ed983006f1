import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load, save

from paralens.core import recognize
from paralens.core.errors.what_if import what_if
from paralens.core.pairs import MAX_SENTENCE_LENGTH, Pair
from paralens.core.problems import UserError
from paralens.core.recognizers.model import SHIPPED
from paralens.core.recognizers.two_phase import encoder
from paralens.core.recognizers.two_phase.encoder import encoder_folder, load_encoder, load_tokenizer
from paralens.core.recognizers.two_phase.graph import LOCAL_LAYER
from paralens.core.recognizers.two_phase.recognizer import ADAPTER
from paralens.core.store.importing import example_corpus

EXAMPLES = example_corpus().pairs
LONGEST = max(EXAMPLES, key=lambda pair: len(pair.sentence1))
WRITTEN = st.sampled_from([text for pair in EXAMPLES for text in (pair.sentence1, pair.sentence2)])
ODD = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1, max_size=30).filter(
    str.strip
)
PAIRS = st.sampled_from([(p.sentence1, p.sentence2) for p in EXAMPLES]) | st.tuples(WRITTEN | ODD, WRITTEN | ODD)


@pytest.mark.parametrize(
    ("first", "second", "kind", "words"),
    [
        ("The baker paid the miller.", "The miller paid the baker.", "swapped_roles", "The baker"),
        ("The dam held the flood.", "The dam did not hold the flood.", "negation", "not"),
        ("The union ended the strike.", "The union may end the strike.", "modality", "may"),
        ("The club won the final.", "The club lost the final.", "opposite", "won"),
        ("The mill hired 40 weavers.", "The mill hired 400 weavers.", "number", "400"),
        ("The fair opens on Monday.", "The fair opens on Friday.", "date", "Friday"),
        ("The ship sailed to Oslo.", "The ship sailed to Dakar.", "name", "Dakar"),
        (
            "The pilot landed the plane.",
            "The pilot landed the plane and punched a steward.",
            "unpaired",
            "and punched a steward",
        ),
    ],
)
def test_each_kind_of_difference_is_named_and_blamed(first, second, kind, words):
    analysis = recognize(first, second)
    top = analysis.differences[0]
    assert (analysis.paraphrase, top.kind, top.significant) == (False, kind, True)
    assert any(words in analysis.text(span) for span in top.spans)
    assert top.path.startswith("↑") and words in analysis.reason


@pytest.mark.parametrize(
    ("first", "second", "link"),
    [
        ("The club cancelled the match.", "The club called off the match.", ("cancel", "call_off")),
        ("The farm borrowed a plough from the estate.", "The estate lent a plough to the farm.", ("borrow", "lend")),
        ("They opposed demolishing the pier.", "They opposed the demolition of the pier.", ("demolish", "demolition")),
        ("Tin fell three percent.", "Tin was down three percent.", ("fall", "be")),
    ],
)
def test_tuples_pair_by_meaning(first, second, link):
    analysis = recognize(first, second)
    lemmas = {t.id: t.lemma for t in analysis.tuples}
    assert link in [(lemmas[p.a], lemmas[p.b]) for p in analysis.pairings]
    assert analysis.paraphrase


@pytest.mark.parametrize(
    ("first", "second", "unpaired"),
    [
        (
            "The widow sold the farm and moved to the coast.",
            "The widow sold the farm and sued a newspaper.",
            {"move", "sue"},
        ),
        ("The mayor resigned and moved to the coast.", "The mayor resigned and sued a newspaper.", {"move", "sue"}),
        ("The mayor opened the library.", "The mayor fired the police chief.", {"open", "fire"}),
        (LONGEST.sentence1, LONGEST.sentence2, {"search", "miss", "recover"}),
    ],
)
def test_unrelated_events_stay_unpaired(first, second, unpaired):
    assert unpaired <= {d.predicate for d in recognize(first, second).differences if d.kind == "unpaired"}


def test_a_tuple_that_repeats_its_sentence_does_not_matter():
    analysis = recognize("The roof leaks, the tenant said, the tenant said.", "The roof leaks, the tenant said.")
    assert analysis.paraphrase
    assert not any(d.significance for d in analysis.differences if d.kind == "repeat")


@given(WRITTEN | ODD)
def test_a_sentence_is_a_paraphrase_of_itself(text):
    analysis = recognize(text, text)
    assert analysis.paraphrase and analysis.probability > 0.99


@given(PAIRS)
def test_swapping_mirrors_and_the_explanation_is_the_decision(pair):
    one, other = recognize(*pair), recognize(*pair[::-1])
    flip = {"a": "b", "b": "a"}
    assert (one.paraphrase, one.probability) == (other.paraphrase, pytest.approx(other.probability))
    assert {(p.a[1:], p.b[1:]) for p in one.pairings} == {(p.b[1:], p.a[1:]) for p in other.pairings}
    if pair[0] != pair[1]:
        mirrored = [
            (d.kind, d.significant, {(flip[s.side], s.start, s.end) for s in d.spans}) for d in other.differences
        ]
        assert [
            (d.kind, d.significant, {(s.side, s.start, s.end) for s in d.spans}) for d in one.differences
        ] == mirrored
    assert one.paraphrase == (one.probability >= 0.5) != any(d.significant for d in one.differences)
    assert one.probability == pytest.approx(math.prod(1 - d.significance for d in one.differences))


@given(st.lists(st.sampled_from(EXAMPLES), min_size=2, max_size=4))
def test_a_result_does_not_depend_on_its_batch(two_phase, batch):
    assert next(two_phase.recognize(batch)) == next(two_phase.recognize(batch[:1]))


def test_a_change_at_the_end_of_the_longest_input_is_found():
    start = "The committee met again and discussed the harbour. " * (MAX_SENTENCE_LENGTH // 51 - 1)
    analysis = recognize(start + "It approved the plan.", start + "It did not approve the plan.")
    assert analysis.differences[0].kind == "negation"
    with pytest.raises(UserError, match="limit"):
        recognize(start * 2, start)


def test_foreign_text_carries_a_notice():
    assert (
        "English"
        in recognize("Der Hund hat die Katze nicht mit dem Ball gesehen.", "Le chat est dans la maison.").notice
    )
    assert recognize("Los Angeles hired a chef.", "A chef was hired in Los Angeles.").notice is None


def test_what_if(two_phase):
    pair = Pair("The pilot landed the plane.", "The pilot landed the plane and punched a steward.")
    (evidence,) = two_phase.gather([pair])
    before = what_if(two_phase, pair, evidence)
    assert not before.paraphrase
    assert what_if(two_phase, pair, evidence, dropped=[before.differences[0].reason]).paraphrase
    assert not what_if(two_phase, pair, evidence, broken=[("a0", "b0")]).pairings
    assert [(p.a, p.b) for p in what_if(two_phase, pair, evidence, forced=[("a0", "b1")]).pairings] == [("a0", "b1")]


def test_the_graph_computes_what_the_trained_network_does(tmp_path, monkeypatch):
    import torch

    from paralens.core.training.encoder import network, tuning
    from paralens.core.training.encoder.edits import Example

    adapter, folder = (SHIPPED / ADAPTER).read_bytes(), encoder_folder()
    model, local = network.with_weights(folder, weights := load(adapter)), network.word_head().eval()
    local.load_state_dict({name: torch.tensor(weights[f"local_head.{name}"]) for name in local.state_dict()})
    quantized = load_encoder(SHIPPED / ADAPTER)
    monkeypatch.setenv("PARALENS_CACHE", str(tmp_path))
    monkeypatch.setattr(encoder, "UNSURE", 0)
    exact = encoder.Encoder(adapter, quantize=False)
    for first, second in [
        (EXAMPLES[1].sentence1, EXAMPLES[1].sentence2),
        (LONGEST.sentence1 * 2, LONGEST.sentence2 * 2),
    ]:
        ids, match, share, *_ = tuning.encode(load_tokenizer(folder), Example(first, second, True), False)
        with torch.inference_mode():
            words, pair = model(ids[None], match[None])
            words = (words + local(model.states(ids[None], match[None], LOCAL_LAYER))[..., 0]) / 2
        found = exact.start(first, second)()
        assert found.pair_logit == pytest.approx(pair.item(), abs=0.01)
        assert found.hazards.sum() == pytest.approx(float(torch.nn.functional.softplus(words[0]) @ share), rel=0.01)
        assert quantized.start(first, second)().pair_logit == pytest.approx(pair.item(), abs=0.4)


def test_an_unsure_pair_gets_the_mean_of_both_orders(monkeypatch):
    run, short, long = load_encoder(SHIPPED / ADAPTER).start, "The tram stopped.", "The old tram stopped near a mill."
    monkeypatch.setattr(encoder, "UNSURE", 0)
    one, other = run(short, long)(), run(long, short)()
    monkeypatch.setattr(encoder, "UNSURE", math.inf)
    both = run(short, long)()
    assert both.pair_logit == pytest.approx((one.pair_logit + other.pair_logit) / 2) != one.pair_logit
    assert both.hazards[4:] == pytest.approx((one.hazards[4:] + other.hazards[:8]) / 2)


def test_tuning_moves_the_network_towards_its_labels(monkeypatch):
    from paralens.core.training.encoder import network, tuning
    from paralens.core.training.encoder.edits import Example

    folder = encoder_folder()
    contrary = [Example("It rose.", "It fell.", True), Example("We began.", "We started.", False)]
    monkeypatch.setattr(tuning, "RATE", 2e-3)
    weights = network.averaged([tuning.tune(folder, [contrary] * 12, 0)] * 2)
    tuned, inputs = (
        network.with_weights(folder, weights),
        [tuning.encode(load_tokenizer(folder), e, False) for e in contrary],
    )
    assert [tuned(ids[None], match[None])[1].item() > 0 for ids, match, *_ in inputs] == [False, True]
    weights |= tuning.tune_local_head(folder, weights, [contrary], 0)
    assert {n: w.shape for n, w in weights.items()} == {
        n: w.shape for n, w in load((SHIPPED / ADAPTER).read_bytes()).items()
    }
    assert len(save(weights)) < 20e6 and all(np.isfinite(w).all() for w in weights.values())


def test_a_missing_encoder_folder_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PARALENS_ENCODER", str(tmp_path))
    with pytest.raises(UserError, match=r"PARALENS_ENCODER.*model\.safetensors"):
        encoder_folder()
