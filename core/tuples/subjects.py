"""Who or what a verb is about when its own clause does not say: control, coordination, relative clauses."""

from ..parsing.parse import Parse, Token

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
SUBJECT_CONTROL = frozenset(("promise", "use", "have", "take", "spend", "do", "need"))


def is_relative(token: Token) -> bool:
    return token.lower in ("who", "whom", "which", "that") and token.dep not in ("det", "mark")


def antecedent(parse: Parse, token: Token, verb: Token) -> Token:
    """The noun that a relative pronoun stands for; any other word stands for itself."""
    if is_relative(token):
        for clause in (verb, *parse.ancestors(verb)):
            if clause.dep in ("relcl", "acl") and clause.head < token.i:
                return parse.tokens[clause.head]
        before = [t for t in parse.tokens[max(token.i - 2, 0) : token.i] if t.text != ","]
        if token.tag in ("WDT", "WP") and before and before[-1].tag.startswith("NN"):
            return before[-1]
    return token


def is_passive(parse: Parse, verb: Token) -> bool:
    if verb.tag not in ("VBN", "VBD"):
        return False
    if parse.child(verb, "auxpass", "agent"):
        return True
    if any(t.lemma == "have" for t in parse.children(verb, "aux")):
        return False
    head = parse.head(verb)
    if verb.dep == "conj" and head and head.is_verb and not parse.child(verb, "nsubj"):
        return verb.tag == "VBN" and not parse.child(verb, "dobj") and (head.lemma == "be" or is_passive(parse, head))
    if verb.dep in ("amod", "acl", "acomp", "oprd"):
        return not parse.child(verb, "nsubj")
    return verb.tag == "VBN" and not parse.child(verb, "dobj", "ccomp") and verb.lemma != "be"


def subject_of(parse: Parse, verb: Token) -> Token | None:
    while True:
        if own := parse.children(verb, *SUBJECTS):
            return antecedent(parse, own[-1], verb)
        head = parse.head(verb)
        if head is None:
            return None
        infinitive = any(t.tag == "TO" for t in parse.children(verb, "aux"))
        if verb.dep in ("amod", "acl", "relcl") and not head.is_verb:
            if verb.dep == "amod" and parse.child(verb, "dobj"):
                return None
            if not infinitive:
                return head
            owner = parse.head(head)  # "his plan to leave", "she has a plan to leave"
            if parse.child(head, "poss") or not owner or head.dep != "dobj":
                return parse.child(head, "poss")
            head = owner
        elif verb.dep == "pcomp":  # "accused him of lying", "left without paying"
            governor = parse.head(head)
            if governor is None or not governor.is_verb or governor.lemma == "be":
                return None
            if head.lower in ("of", "for", "from", "into") and (object_ := parse.child(governor, "dobj")):
                return object_
            head = governor
        elif verb.dep in ("xcomp", "ccomp", "oprd"):
            object_ = parse.child(head, "dobj", "dative")
            if object_ and head.i < object_.i < verb.i and head.lemma not in SUBJECT_CONTROL:
                return object_
            if verb.dep == "ccomp" and not infinitive and verb.tag not in ("VBG", "VBN"):
                return None
            if not head.is_verb and head.dep in ("acomp", "attr", "oprd", "conj") and (above := parse.head(head)):
                head = above  # "is able to leave"
        elif verb.dep not in ("conj", "advcl", "acomp"):
            return None
        elif verb.tag == "VB" and not parse.child(verb, "aux") and (verb.dep == "advcl" or head.tag != "VB"):
            return None  # an order: "I am done, so call me"
        if verb.dep == "advcl" and verb.tag in ("VBD", "VBP", "VBZ"):
            return None
        if infinitive and head.lemma == "be" and any(t.lower == "it" for t in parse.children(head, "nsubj")):
            return None  # "it is hard to say"
        verb = head
