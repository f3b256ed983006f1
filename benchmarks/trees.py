"""Scores the constituency trees against the Penn Treebank sample in NLTK's data, from raw text.

As in evalb, punctuation, empty elements and function tags are left out, and PRT counts as ADVP.
Even-numbered files served to develop the rules; odd-numbered ones only to report.
"""

import argparse
import json
import re
from collections import Counter
from itertools import permutations

from nltk.corpus import treebank
from nltk.tokenize.treebank import TreebankWordDetokenizer

from paralens.core.nltk_data import corpus_folder
from paralens.core.parsing import parse_all
from paralens.core.parsing.parse import Phrase, Token, Tree
from paralens.core.tuples.paths import REACH, tree_path

BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}


def gold_tree(source):
    tagged = [(BRACKETS.get(w, w).replace("\\", ""), tag) for w, tag in source.pos() if tag != "-NONE-"]
    text = TreebankWordDetokenizer().detokenize([word for word, _ in tagged])
    tokens, end = [], 0
    for word, tag in tagged:
        found = re.compile(re.escape(word) if any(map(str.isalnum, word)) else r"(?:\s*[^\w\s])?").search(text, end)
        start, end = found.span() if any(map(str.isalnum, word)) else (end, end)
        tokens.append(Token(len(tokens), word, start, end, word, tag, "", -1))
    numbers = iter(range(len(tokens)))

    def convert(node):
        if isinstance(node[0], str):
            return None if node.label() == "-NONE-" else next(numbers)
        children = [child for child in map(convert, node) if child is not None]
        return Phrase(re.split("[-=|]", node.label())[0], children) if children else None

    return text, tokens, Tree.of(Phrase("ROOT", [convert(source)]), tokens)


def brackets(text, tree):
    covered = {}
    for token, (_, start, end) in enumerate(tree.leaves):
        letters = [i for i in range(start, end) if text[i].isalnum()]
        for node in tree.ancestry(token)[1:-1] if letters else ():
            covered[node] = (covered.get(node, letters)[0], letters[-1])
    return Counter((tree.labels[node].replace("PRT", "ADVP"), *span) for node, span in covered.items())


def main_verbs(tokens, tree):
    """Verbs that head a VP with no VP directly in it, which leaves out auxiliaries."""
    holders = {tree.parents[node] for node, label in enumerate(tree.labels) if label == "VP"}
    return [t for t in tokens if t.is_verb and tree.parents[tree.leaves[t.i][0]] not in holders]


def compare(files, parser):
    golds = [gold_tree(tree) for tree in treebank.parsed_sents(files)]
    for (text, tokens, gold), parse in zip(golds, parse_all([text for text, _, _ in golds], parser), strict=True):
        paths = [
            (
                tree_path(gold, a.i, [b.i])[0][:REACH],
                tree_path(parse.tree, parse.token_at(a.start).i, [parse.token_at(b.start).i])[0][:REACH],
            )
            for a, b in permutations(main_verbs(tokens, gold), 2)
        ]
        yield text, brackets(text, gold), brackets(text, parse.tree), paths


def score(files, parser):
    count = Counter()
    for _, wanted, found, paths in compare(files, parser):
        count.update(sentences=1, right=(wanted & found).total(), brackets=wanted.total() + found.total())
        count.update(paths=len(paths), same=sum(a == b for a, b in paths))
    return {
        "sentences": count["sentences"],
        "bracket_f1": round(200 * count["right"] / count["brackets"], 1),
        "same_paths": round(100 * count["same"] / count["paths"], 1),
    }


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--parser", default="spacy")
    parser = options.parse_args().parser
    corpus_folder("treebank")
    files = treebank.fileids()
    print(json.dumps({"development": score(files[1::2], parser), "held_out": score(files[0::2], parser)}))
