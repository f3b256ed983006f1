"""Trains tiny Stanza models on four model-annotated sentences, laid out as stanza.download would leave them."""

import json
from unittest.mock import patch

# word/lemma/UPOS/XPOS/head/relation; "+" joins the parts of a contraction.
SENTENCES = {
    "Police/police/NOUN/NNS/2/nsubj said/say/VERB/VBD/0/root dogs/dog/NOUN/NNS/4/nsubj chased/chase/VERB/VBD/2/ccomp "
    "cats/cat/NOUN/NNS/4/obj ././PUNCT/./2/punct": (
        "(S (NP (NNS Police)) (VP (VBD said) (SBAR (S (NP (NNS dogs)) (VP (VBD chased) (NP (NNS cats)))))) (. .))"
    ),
    "Cats/cat/NOUN/NNS/3/nsubj:pass were/be/AUX/VBD/3/aux:pass chased/chase/VERB/VBN/0/root by/by/ADP/IN/5/case "
    "dogs/dog/NOUN/NNS/3/obl:agent ././PUNCT/./3/punct": (
        "(S (NP (NNS Cats)) (VP (VBD were) (VP (VBN chased) (PP (IN by) (NP (NNS dogs))))) (. .))"
    ),
    "Dogs/dog/NOUN/NNS/4/nsubj +did/do/AUX/VBD/4/aux n't/not/PART/RB/4/advmod sleep/sleep/VERB/VB/0/root "
    "././PUNCT/./4/punct": "(S (NP (NNS Dogs)) (VP (VBD did) (RB n't) (VP (VB sleep))) (. .))",
    "Cats/cat/NOUN/NNS/3/nsubj were/be/AUX/VBD/3/cop calm/calm/ADJ/JJ/0/root ././PUNCT/./3/punct": (
        "(S (NP (NNS Cats)) (VP (VBD were) (ADJP (JJ calm))) (. .))"
    ),
}
TEXTS = ["Police said dogs chased cats.", "Cats were chased by dogs.", "Dogs didn't sleep.", "Cats were calm."]
PROCESSORS = ("tokenize", "mwt", "pos", "lemma", "depparse", "constituency")


def conllu(numbers=range(4)):
    """One document. Offsets count in its sentences joined by spaces."""
    lines, offset = [], 0
    for number in numbers:
        (words, tree), text, end = list(SENTENCES.items())[number], TEXTS[number], 0
        lines += [f"# text = {text}", f"# constituency = (ROOT {tree})"]
        for n, entry in enumerate(words.split(), 1):
            word, lemma, upos, xpos, head, relation = entry.removeprefix("+").split("/")
            start = text.index(word, end)
            end = start + len(word)
            if entry.startswith("+"):
                lines.append(
                    f"{n}-{n + 1}\t{word}n't" + "\t_" * 7 + f"\tstart_char={offset + start}|end_char={offset + end + 3}"
                )
            place = f"start_char={offset + start}|end_char={offset + end}"
            lines.append("\t".join((str(n), word, lemma, upos, xpos, "_", head, relation, "_", place)))
        lines.append("")
        offset += len(text) + 1
    return "\n".join(lines) + "\n"


def _token_labels(text):
    """For each character: 1 ends a token, 2 a sentence, 3 a contraction."""
    following = text[1:] + " "
    labels = ["1" if c != " " and after in " ." else "0" for c, after in zip(text, following, strict=True)]
    if "n't" in text:
        labels[text.index("n't") + 2] = "3"
    return "".join(labels[:-1]) + "2"


def train(root):
    import torch
    from stanza.models import constituency_parser, lemmatizer, mwt_expander, parser, tagger, tokenizer
    from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab

    files = {
        "train.conllu": conllu() * 4,
        "train.txt": "\n\n".join(TEXTS * 4) + "\n\n",
        "train.labels": "\n\n".join(map(_token_labels, TEXTS * 4)) + "\n\n",
        "mwt.json": json.dumps([[["didn't", ["did", "n't"]], 4]]),
        "train.mrg": "".join(f"(ROOT {tree})\n" for tree in SENTENCES.values()),
    }
    words = sorted({w.split("/")[0].strip("+").lower() for s in SENTENCES for w in s.split()})
    for name, content in files.items():
        (root / name).write_text(content)
    for name in (*PROCESSORS, "pretrain"):
        (root / "en" / name).mkdir(parents=True)
    vectors = root / "en/pretrain/toy.pt"
    vocabulary = PretrainedWordVocab(words, lower=True)
    Pretrain(vocab=vocabulary, emb=torch.randn(len(vocabulary), 16, generator=torch.Generator().manual_seed(0))).save(
        str(vectors)
    )
    data, trees = f"--train_file {root}/train.conllu --eval_file {root}/train.conllu", f"{root}/train.mrg"
    graph = (
        f"{data} --wordvec_pretrain_file {vectors} --no_char --hidden_dim 32 --deep_biaff_hidden_dim 32 --num_layers 1 "
        "--dropout 0 --word_dropout 0 --optim adam --lr 0.01 --max_steps 120 --eval_interval 40 --augment_nopunct 0"
    )
    text = f"--txt_file {root}/train.txt --label_file {root}/train.labels"
    tokens = (
        f"{text} {text.replace('--', '--dev_')} --mwt_json_file {root}/mwt.json --conll_file {root}/out --steps 200 "
        "--eval_steps 100 --max_seqlen 40 --batch_size 8 --lr0 0.01 --dropout 0 --unit_dropout 0"
    )
    phrases = (
        f"--train_file {trees} --eval_file {trees} --wordvec_pretrain_file {vectors} --no_retag --no_multistage "
        "--epochs 1 --epoch_size 160 --train_batch_size 4 --hidden_size 32 --optim adamw --learning_rate 0.01"
    )
    runs = {
        "tokenize": (tokenizer, tokens),
        "mwt": (mwt_expander, f"{data} --gold_file {root}/train.conllu --output_file {root}/out --dict_only"),
        "pos": (tagger, graph),
        "lemma": (lemmatizer, f"{data} --dict_only"),
        "depparse": (parser, graph),
        "constituency": (constituency_parser, phrases),
    }
    # The constituency trainer scores its epochs with a Java program.
    with (
        patch("stanza.models.constituency.parser_training.run_dev_set", return_value=(1.0, None, None)),
        patch("stanza.models.constituency.parser_training.EvaluateParser"),
    ):
        for name, (module, options) in runs.items():
            language = "--lang en" * (name != "lemma")
            module.main(
                f"{options} {language} --shorthand en_toy --save_dir {root}/en/{name} --save_name toy.pt".split()
            )
    needs = {
        name: [{"model": "pretrain", "package": "toy"}] * (name in ("pos", "depparse", "constituency"))
        for name in PROCESSORS
    }
    english = {name: {"toy": {"dependencies": needed}} for name, needed in needs.items()}
    english |= {"pretrain": {"toy": {}}, "packages": {"default": dict.fromkeys(PROCESSORS, "toy")}}
    (root / "resources.json").write_text(json.dumps({"en": english}))
