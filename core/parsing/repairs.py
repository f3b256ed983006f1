"""Mends attachments and tags that spaCy often gets wrong and that grammar rules out."""

from .parse import Token, dependents

CAUSATIVE = ("let", "help", "make")
TENSED = ("VBD", "VBZ")


def repair(tokens: list[Token]) -> list[Token]:
    """Changes the tokens in place, and returns them."""
    below = dependents(tokens)

    def has(verb: Token, *deps: str) -> bool:
        return any(child.dep in deps for child in below[verb.i])

    for token in tokens:
        subjects = [child for child in below[token.i] if child.dep == "nsubj"]
        if len(subjects) == 2 and subjects[0].tag in ("WDT", "WP") and not has(token, "dobj"):
            subjects[0].dep = "dobj"  # "the letter that the clerk wrote"
        if token.head < 0 or not token.is_verb or has(token, "aux", "auxpass", "mark"):
            continue
        head = tokens[token.head]
        if token.dep == "ccomp" and token.tag == "VBP" and head.lemma in CAUSATIVE and head.i < token.i:
            token.tag = "VB"  # "help them renew"
        elif token.dep == "conj" and head.is_verb and token.tag != head.tag and not has(token, "nsubj", "nsubjpass"):
            if token.tag == "VBD" and has(head, "auxpass") and not has(token, "dobj", "ccomp"):
                token.tag = "VBN"  # "was fined and suspended"
            elif token.tag in (*TENSED, "VBG") and head.tag not in TENSED:
                _join_parallel_verb(token, head, tokens)
    return tokens


def _join_parallel_verb(conjunct: Token, head: Token, tokens: list[Token]) -> None:
    """In "had to leave and took it", "took" belongs with "had"."""
    above = head
    while above.head >= 0 and above.head < above.i and above.tag != conjunct.tag:
        above = tokens[above.head]
    if above.tag == conjunct.tag:
        for token in tokens[head.i : conjunct.i + 1]:
            if token is conjunct or (token.head == head.i and token.dep == "cc"):
                token.head = above.i
