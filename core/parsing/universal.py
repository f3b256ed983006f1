"""Rewrites Universal Dependencies v2 in the scheme that `Parse` uses, so that tuples are extracted one way."""

from .parse import Token

RENAMED = {
    "root": "ROOT", "nsubj:pass": "nsubjpass", "csubj:pass": "csubjpass", "aux:pass": "auxpass", "obj": "dobj",
    "iobj": "dative", "compound:prt": "prt", "nmod:poss": "poss", "acl:relcl": "relcl", "det:predet": "predet",
    "cc:preconj": "preconj", "flat": "compound", "discourse": "intj", "obl": "npadvmod", "nmod": "npadvmod",
}  # fmt: skip
OF_THE_CLAUSE = ("nsubj", "csubj", "aux", "mark", "advcl", "expl", "punct", "parataxis", "discourse", "obl:tmod", "cc")


def from_universal(tokens: list[Token]) -> list[Token]:
    """Changes the tokens in place, and returns them."""
    for token in tokens:
        if token.dep == "cop":
            _promote_copula(token, tokens)
    for token in tokens:
        head = tokens[token.head]
        if token.dep == "case" and token.tag != "POS" and head.dep != "pobj":
            _promote(token, head, "agent" if head.dep == "obl:agent" else "prep", "pobj")
        elif token.dep == "mark" and token.tag == "TO":
            token.dep = "aux"
        elif token.dep == "mark" and head.tag == "VBG" and not _has_subject(head, tokens):
            _promote(token, head, "prep", "pcomp")
        elif token.dep == "advmod" and token.lemma in ("not", "never", "n't"):
            token.dep = "neg"
        elif token.dep == "xcomp" and not token.is_verb:
            token.dep = "acomp" if token.tag.startswith("JJ") else "attr"
    for token in tokens:
        if token.dep == "cc" and tokens[token.head].dep == "conj":
            token.head = tokens[token.head].head
        base = token.dep.split(":")[0]
        token.dep = RENAMED.get(token.dep) or RENAMED.get(base, base)
    return tokens


def _has_subject(verb: Token, tokens: list[Token]) -> bool:
    return any(token.head == verb.i and token.dep.startswith("nsubj") for token in tokens)


def _promote(word: Token, head: Token, dep: str, demoted: str) -> None:
    word.head, word.dep, head.head, head.dep = head.head, dep, word.i, demoted


def _promote_copula(copula: Token, tokens: list[Token]) -> None:
    predicative = tokens[copula.head]
    for token in tokens:
        if token.head == predicative.i and token is not copula:
            clausal = token.dep == "conj" and (token.is_verb or _has_subject(token, tokens))
            adverb = token.dep == "advmod" and token.lemma in ("not", "never", "n't")
            if token.dep.startswith(OF_THE_CLAUSE) or clausal or adverb or token.i < copula.i < predicative.i:
                token.head = copula.i
    _promote(copula, predicative, predicative.dep, "acomp" if predicative.tag.startswith("JJ") else "attr")
