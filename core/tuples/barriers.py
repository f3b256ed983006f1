"""The six kinds of barrier to paraphrase that Qiu et al. list, and which one a word's place in the tree implies."""

from collections.abc import Mapping

from ..analysis import Side, Tuple
from ..parsing.parse import Parse, Token
from .contrasts import are_opposites
from .verbs import SPEECH

# With each one's share of the paper's 40 cases.
PUBLISHED_SHARES = {
    "nucleus": 0.40,
    "coordination": 0.30,
    "modifying clause": 0.13,
    "adjunct": 0.07,
    "embedded sentence": 0.07,
    "conflicting fact": 0.03,
}


def barrier_category(parse: Parse, token: Token) -> str:
    """Decided by the first link above the word that is not a plain argument."""
    for word in (token, *parse.ancestors(token)):
        head = parse.head(word)
        if word.dep == "conj" or (word is token and word.is_verb and parse.child(word, "conj")):
            return "coordination"
        if head is None:
            break
        if word.dep in ("relcl", "acl", "appos") or (word.dep == "amod" and word.is_verb):
            return "modifying clause"
        if word.dep in ("ccomp", "csubj", "parataxis") and not (head.head < 0 and head.lemma in SPEECH):
            return "embedded sentence"
        if word.dep in ("advcl", "prep", "npadvmod", "advmod", "amod") and not (
            word.lower == "of" and not head.is_verb
        ):
            return "adjunct"
    return "nucleus"


def conflicts(one: Tuple, other: Tuple, parses: Mapping[Side, Parse]) -> bool:
    """Two unpaired tuples that say the same thing, or its opposite, of a shared participant."""
    heads = [{parses[t.side].tokens[argument.head].lemma for argument in t.arguments} for t in (one, other)]
    return bool(heads[0] & heads[1]) and (one.lemma == other.lemma or are_opposites(one.lemma, other.lemma))
