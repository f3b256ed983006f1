"""Projects a Penn Treebank style constituency tree from dependencies, for parsers that have none."""

from msgspec.structs import replace

from .parse import Phrase, Token, Tree, dependents

Node = Phrase | int
SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
AUXILIARIES = ("aux", "auxpass")
PRENOMINAL = ("compound", "amod", "nummod", "nmod", "det", "predet", "quantmod", "case", "neg", "preconj")
AFTER_THE_BASE_NOUN = ("prep", "relcl", "acl", "appos", "advcl", "ccomp", "npadvmod", "advmod", "amod", "parataxis")
WH_TAGS = ("WDT", "WP", "WP$", "WRB")
MAX_DEPTH = 60  # deeper dependents are attached higher up, which bounds the recursion


def project(tokens: list[Token]) -> Tree:
    projector = _Projector(_untangled(tokens))
    sentences = [node for root in projector.dependents[-1] for node in projector.nodes(root)]
    return Tree.of(Phrase("ROOT", sentences), tokens)


def _untangled(tokens: list[Token]) -> list[Token]:
    """Lift crossing arcs until every phrase is one run of words."""
    heads = [token.head for token in tokens]

    def chain(i: int) -> set[int]:
        above = set()
        while i >= 0:
            above.add(i)
            i = heads[i]
        return above

    while True:
        chains = [chain(i) for i in range(len(heads))]
        lifted = [
            i
            for i, head in enumerate(heads)
            if head >= 0
            and (
                len(chains[i]) > MAX_DEPTH or any(head not in chains[j] for j in range(min(i, head) + 1, max(i, head)))
            )
        ]
        if not lifted:
            return [t if t.head == head else replace(t, head=head) for t, head in zip(tokens, heads, strict=True)]
        for i in lifted:
            heads[i] = heads[heads[i]]


class _Projector:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.dependents = dependents(tokens)

    def nodes(self, token: Token) -> list[Node]:
        """The constituents that a token and its dependents add to their parent."""
        below = self.dependents[token.i]
        if token.dep in ("punct", "cc", "mark", "case", "neg", "preconj", *AUXILIARIES):
            return self._flat(token)
        if self._is_clause(token):
            clause = self._clause(token)
            return [Phrase("PRN", [clause]) if token.dep == "parataxis" else clause]
        if token.dep in PRENOMINAL or (token.dep == "poss" and not below):
            return self._premodifier(token)
        if token.dep == "prt":
            return [Phrase("PRT", self._flat(token))]
        if token.dep in ("prep", "agent") or token.tag in ("IN", "TO"):
            return [self._coordinated(token, "PP")]
        if token.tag.startswith("RB") or token.tag == "WRB":
            modifies_verb = token.head < 0 or self.tokens[token.head].is_verb
            return [self._coordinated(token, "ADVP")] if modifies_verb or below else [token.i]
        if (token.tag.startswith("JJ") or token.is_verb) and token.dep not in ("pobj", "dobj", *SUBJECTS):
            return [self._coordinated(token, "ADJP")]
        return [self._noun_phrase(token)]

    def _is_clause(self, token: Token) -> bool:
        below = self.dependents[token.i]
        if any(child.dep in SUBJECTS + AUXILIARIES for child in below):
            return True
        if token.dep in ("amod", "compound", "nmod", "prep") or (token.dep in ("acomp", "oprd") and token.tag == "VBN"):
            return False
        return token.is_verb or token.tag == "MD"

    def _all(self, tokens: list[Token]) -> list[Node]:
        return [node for token in tokens for node in self.nodes(token)]

    def _sides(self, token: Token) -> tuple[list[Token], list[Token]]:
        below = self.dependents[token.i]
        return [t for t in below if t.i < token.i], [t for t in below if t.i > token.i]

    def _flat(self, token: Token) -> list[Node]:
        left, right = self._sides(token)
        return [*self._all(left), token.i, *self._all(right)]

    def _premodifier(self, token: Token) -> list[Node]:
        below = self.dependents[token.i]
        if token.dep == "nummod" and any(t.tag != "$" for t in below):
            return [Phrase("QP", self._flat(token))]
        if token.dep == "amod" and any(t.dep in ("advmod", "prep") for t in below) and not self._hyphenated(token):
            return [Phrase("ADJP", self._flat(token))]
        return self._words(token)

    def _hyphenated(self, token: Token) -> bool:
        return any(t.tag == "HYPH" for t in self.dependents[token.i])

    def _words(self, token: Token) -> list[Node]:
        left, right = self._sides(token)
        return [n for t in left for n in self._words(t)] + [token.i] + [n for t in right for n in self._words(t)]

    def _coordinated(self, token: Token, label: str) -> Phrase:
        left, right = self._sides(token)
        own, rest = _split(right, ("cc", "conj"))
        first = Phrase(label, [*self._all(left), token.i, *self._all(own)])
        if rest and not left and not own and all(self._is_plain(t) for t in rest):
            return Phrase(label, self._words(token))
        return Phrase(label, [first, *self._conjuncts(rest, label)]) if rest else first

    def _conjuncts(self, tokens: list[Token], label: str) -> list[Node]:
        """A chain of conjuncts as sisters."""
        found: list[Node] = []
        for token in tokens:
            for node in self.nodes(token):
                chained = token.dep == "conj" and any(t.dep == "conj" for t in self.dependents[token.i])
                if chained and isinstance(node, Phrase) and node.label == label and _leads_with(node, label):
                    found += node.children
                else:
                    found.append(node)
        return found

    def _is_plain(self, token: Token) -> bool:
        return all(t.dep in ("cc", "conj", "punct") and self._is_plain(t) for t in self.dependents[token.i])

    def _noun_phrase(self, token: Token) -> Phrase:
        left, right = self._sides(token)
        own, conjuncts = _split(right, ("cc", "conj")) if any(t.dep == "conj" for t in right) else (right, [])
        base, after = _split(own, AFTER_THE_BASE_NOUN)
        if conjuncts and not after and all(self._is_plain(t) for t in conjuncts):
            return Phrase("NP", [*self._all(left), token.i, *(n for t in right for n in self._words(t))])
        phrase = Phrase("NP", [*self._all(left), token.i, *self._all(base)])
        if token.tag == "CD" and any(t.dep in ("compound", "quantmod") for t in left):
            phrase = Phrase("NP", [Phrase("QP", phrase.children)])
        if after:
            phrase = Phrase("NP", [phrase, *self._all(after)])
        return Phrase("NP", [phrase, *self._conjuncts(conjuncts, "NP")]) if conjuncts else phrase

    def _has_subject(self, token: Token) -> bool:
        return any(t.dep in SUBJECTS for t in self.dependents[token.i])

    def _is_wh(self, token: Token) -> bool:
        below = self.dependents[token.i]
        if token.tag in WH_TAGS:
            return True
        return not token.is_verb and any(t.tag in WH_TAGS and t.dep in ("det", "poss", "pobj", "advmod") for t in below)

    def _clause(self, verb: Token) -> Phrase:
        left, right = self._sides(verb)
        opening: list[Node] = []
        for n, token in enumerate(left):
            if token.dep == "mark" or (verb.head >= 0 and self._is_wh(token)):
                kind = "WHADVP" if token.tag == "WRB" else "WHPP" if token.tag == "IN" else "WHNP"
                inner = self._flat(token)
                opening = self._all(left[:n]) + (inner if token.dep == "mark" else [Phrase(kind, inner)])
                left = left[n + 1 :]
                break
            if token.dep in SUBJECTS + AUXILIARIES:
                break
        closing: list[Token] = []
        while right and right[-1].dep == "punct":
            closing.insert(0, right.pop())
        own, conjuncts = _split(right, ("cc", "conj"))
        clausal = any(t.dep == "conj" and self._has_subject(t) for t in conjuncts)
        inverted = [t for t in own if t.dep in SUBJECTS and not self._has_subject_before(verb)]
        own, trailing = _split(own, SUBJECTS) if inverted else (own, [])

        last_subject = max((n for n, t in enumerate(left) if t.dep in SUBJECTS), default=-1)
        first = next((n for n, t in enumerate(left) if n > last_subject and t.dep in AUXILIARIES), len(left))
        outside, inside = left[:first], left[first:]
        phrase = self._verb_phrase(verb, inside, own, [] if clausal else conjuncts)
        marked = clausal and any(t.dep == "mark" for c in conjuncts for t in self.dependents[c.i])

        shares_subject = verb.dep == "conj" and not self._has_subject(verb)
        reduced = verb.dep == "acl" and not inside and not self._has_subject(verb)
        if (shares_subject or reduced) and not opening and not trailing and not clausal:
            return Phrase("VP", [*self._all(outside), *phrase.children, *self._all(closing)])
        body = [*self._all(outside), phrase, *self._all(trailing)]
        if marked and verb.head >= 0:  # "said that X and that Y"
            first_clause = Phrase("SBAR", [*opening, Phrase("S", body)])
            return Phrase("SBAR", [first_clause, *self._all(conjuncts + closing)])
        if clausal:
            body = [Phrase("S", body), *self._conjuncts(conjuncts, "S")]
        elif joined := [
            n for n, t in enumerate(outside) if n and t.text in (";", ":", "--") and outside[n - 1].dep == "ccomp"
        ]:
            cut = joined[-1] + 1
            body = [*self._all(outside[:cut]), Phrase("S", [*self._all(outside[cut:]), phrase, *self._all(trailing)])]
        clause = Phrase("SINV" if inverted else "S", body + self._all(closing))
        if opening or self._has_silent_that(verb):
            return Phrase("SBAR", [*opening, clause])
        return clause

    def _has_subject_before(self, verb: Token) -> bool:
        return any(t.dep in SUBJECTS and t.i < verb.i for t in self.dependents[verb.i])

    def _has_silent_that(self, verb: Token) -> bool:
        if verb.dep == "relcl":
            return True
        finite = any(
            t.tag in ("VBD", "VBZ", "VBP", "MD")
            for t in (verb, *self.dependents[verb.i])
            if t is verb or t.dep in AUXILIARIES
        )
        quoted = any(t.tag == "``" and verb.head < t.i < verb.i for t in self.dependents[verb.head])
        return verb.dep in ("ccomp", "acl") and verb.head < verb.i and finite and not quoted

    def _verb_phrase(self, verb: Token, before: list[Token], after: list[Token], conjuncts: list[Token]) -> Phrase:
        """Each auxiliary heads a VP of its own; a conjunct joins at the level whose auxiliaries it shares."""
        if not any(t.dep == "conj" for t in conjuncts):
            after, conjuncts = after + conjuncts, []
        past = ("VBD", "VBN")
        shared = any(
            t.dep == "conj"
            and (t.tag == verb.tag or (t.tag in past and verb.tag in past))
            and not self._has_auxiliary(t)
            for t in conjuncts
        )
        phrase = Phrase("VP" if verb.is_verb or verb.tag == "MD" else "ADJP", [verb.i, *self._all(after)])
        if shared and not after and conjuncts[-1].i == verb.i + 2:  # "buy or sell shares"
            phrase.children.extend([*self._all(conjuncts[:-1]), *self._flat(conjuncts[-1])])
        elif shared:
            phrase = Phrase("VP", [phrase, *self._conjuncts(conjuncts, "VP")])
        adverbs: list[Node] = []
        for token in reversed(before):
            adverbs = self.nodes(token) + adverbs
            if token.dep in AUXILIARIES:
                phrase, adverbs = Phrase("VP", [*adverbs, phrase]), []
        return Phrase("VP", [phrase, *self._conjuncts(conjuncts, "VP")]) if conjuncts and not shared else phrase

    def _has_auxiliary(self, verb: Token) -> bool:
        return any(t.dep in AUXILIARIES for t in self.dependents[verb.i])


def _split(tokens: list[Token], deps: tuple[str, ...]) -> tuple[list[Token], list[Token]]:
    """Cut before the first token with one of these relations, and before the punctuation that leads to it."""
    cut = next((n for n, token in enumerate(tokens) if token.dep in deps), None)
    if cut is None:
        return tokens, []
    while cut and tokens[cut - 1].dep == "punct":
        cut -= 1
    return tokens[:cut], tokens[cut:]


def _leads_with(phrase: Phrase, label: str) -> bool:
    return isinstance(phrase.children[0], Phrase) and phrase.children[0].label == label
