"""Training pairs made by rule: one edit that keeps or breaks a sentence's meaning.

News paraphrases hardly ever differ by one swap or negation, so an encoder tuned on them alone stops noticing
those. The material is the training sentences and WordNet's example sentences; the labels are the rules'.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from spacy.tokens import Doc, Token

from ...recognizers.two_phase.words import Match, compare_words
from . import lexicon as lex

OBJECTIVE = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
SUBJECTIVE = {objective: subjective for subjective, objective in OBJECTIVE.items()} | {"me": "I"}
WORDNET_POS = {"VERB": "v", "NOUN": "n", "ADJ": "a", "ADV": "r"}
STATIVE = frozenset("be have say include cost mean lack get want become total last weigh rise fall gain".split())


@dataclass(frozen=True)
class Example:
    sentence1: str
    sentence2: str
    label: bool
    cause: frozenset[str] | None = None  # where known: the only word forms that break the paraphrase


@dataclass(frozen=True)
class Clause:
    subject: str
    verb: str
    object: str
    rest: str
    plural_object: bool
    plural_subject: bool

    def swapped(self) -> "Clause":
        return replace(
            self,
            subject=SUBJECTIVE.get(self.object, self.object),
            object=OBJECTIVE.get(self.subject.lower(), self.subject),
            plural_object=self.plural_subject,
            plural_subject=self.plural_object,
        )


def sentence(*parts: str) -> str:
    text = " ".join(part for part in parts if part).replace(" ,", ",")
    return text[0].upper() + text[1:] + ("" if text[-1] in '.?!"' else ".")


def with_cause(first: str, same: str, broken: str) -> Example:
    """`first` and `same` are paraphrases, so only what `broken` changes in `same` is to blame."""
    changed = frozenset(w.form for side in compare_words(same, broken) for w in side if w.match != Match.SAME)
    return Example(first, broken, False, changed)


def _phrase(head: Token) -> str | None:
    words = list(head.doc[head.left_edge.i : head.i + 1])
    if len(words) > 4 or head.tag_ in ("WDT", "WP", "DT", "CD") or any(t.is_punct for t in words):
        return None
    text = head.doc[words[0].i : head.i + 1].text
    return text if words[0].pos_ == "PROPN" or text[:2] in ("I", "I ") else text[0].lower() + text[1:]


def _clauses(doc: Doc) -> Iterator[Clause]:
    for verb in doc:
        child = {c.dep_: c for c in reversed(list(verb.children))}
        if verb.pos_ != "VERB" or verb.lemma_ in STATIVE or not {"nsubj", "dobj"} <= child.keys():
            continue
        subject, object_ = _phrase(child["nsubj"]), _phrase(child["dobj"])
        if not subject or not object_ or "prt" in child or object_.endswith(("self", "selves")):
            continue
        nouns = [n for p in verb.rights if p.dep_ == "prep" for n in p.rights if n.dep_ == "pobj" and _phrase(n)]
        rest = f"{nouns[0].head.lower_} {_phrase(nouns[0])}" if nouns else ""
        plural = [
            "Plur" in child[dep].morph.get("Number", []) or child[dep].lower_ == "you" for dep in ("dobj", "nsubj")
        ]
        if subject.lower() != object_.lower():
            yield Clause(subject, verb.lemma_, object_, rest, *plural)


class Editor:
    """Each public method tries one kind of edit on random material, and gives None where it does not apply."""

    def __init__(self, nlp: Any, wordnet: Any, corpus: Sequence[Example], seed: int) -> None:
        self.random = random.Random(seed)
        self.wordnet = wordnet
        glosses = [
            (text, synset)
            for synset in wordnet.all_synsets()
            if any(lemma.count() > 1 for lemma in synset.lemmas())
            for text in synset.examples()
            if 3 <= text.count(" ") <= 10 and ";" not in text
        ]
        self.glosses = list(zip(nlp.pipe(text for text, _ in glosses), (s for _, s in glosses), strict=True))
        self.paraphrases = [pair for pair in corpus if pair.label]
        self.news = list(nlp.pipe(pair.sentence2 for pair in self.paraphrases))
        self.short = [doc for doc, _ in self.glosses if any(t.dep_ == "nsubj" for t in doc)]
        self.forms: dict[tuple[str, str], str] = {}
        self.names: dict[str, list[str]] = defaultdict(list)
        for doc in [*self.news, *(doc for doc, _ in self.glosses)]:
            self.forms |= {(t.lemma_, t.tag_): t.lower_ for t in doc if t.is_alpha}
            for entity in doc.ents:
                self.names[entity.label_].append(entity.text)
        self.clauses = [
            clause
            for doc in self.news + self.short
            for clause in _clauses(doc)
            if (clause.verb, "VBD") in self.forms and (clause.verb, "VBN") in self.forms
        ]
        self.directed = [clause for clause in self.clauses if clause.verb not in lex.SYMMETRIC_VERBS]
        self.counted = sorted({t.lower_ for d in self.news for t in d if t.tag_ == "NNS" and t.dep_ == "nsubj"})

    def generate(self, count: int) -> list[Example]:
        shares: dict[Callable[[], Example | None], int] = {
            self.voice: 12, self.polarity: 7, self.roles: 6, self.converse: 5, self.synonym: 14,
            self.substitution: 13, self.negated_opposite: 3, self.number: 5, self.quantity: 2, self.name: 3,
            self.addition: 4, self.attribution: 4, self.order: 4, self.route: 2, self.phrasal: 4,
            self.movement: 2, self.nominal: 3, self.unrelated: 1, self.broken_paraphrase: 6,
        }  # fmt: skip
        examples = []
        for edit, share in shares.items():
            wanted = count * share // 100
            made = dict.fromkeys(filter(None, (edit() for _ in range(wanted * 20))))
            examples += list(made)[:wanted]
        return examples

    def voice(self) -> Example:
        clause = self._pick(self.directed)
        if clause.object in SUBJECTIVE or self._chance(0.15):  # so that both readings are plausible
            a, b = self._people()
            clause = Clause(a, clause.verb, b, clause.rest, False, False)
        active, passive = self._active(clause), self._passive(clause)
        if self._chance(0.45):
            return Example(active, passive, True)
        return Example(active, self._pick([self._active, self._passive])(clause.swapped()), False)

    def polarity(self) -> Example:
        clause = self._pick(self.clauses)
        one, other = self.random.sample(lex.NEGATIONS + lex.MODALS, 2)
        if self._chance(0.15):
            one, other = self._pick(
                [("did not", "didn't"), ("may", "might"), ("must", "had to"), ("could not", "failed to"),
                 ("did not", "failed to"), ("refused to", "declined to"), ("planned to", "intended to")]
            )  # fmt: skip
            return Example(self._active(clause, one), self._active(clause, other), True)
        if self._chance(0.12):
            other = self._pick(lex.NEGATIONS)
            return Example(
                self._active(clause, self._pick(["agreed to", "managed to"])), self._active(clause, other), False
            )
        first = self._passive(clause) if self._chance(0.25) else self._active(clause)
        return with_cause(first, self._active(clause), self._active(clause, one))

    def roles(self) -> Example:
        a, b = self._people()
        symmetric, time = self._chance(0.4), self._pick([*lex.TIMES, *[""] * 15])
        verb = self._pick(lex.SYMMETRIC if symmetric else lex.DIRECTED)
        if symmetric and self._chance(0.3):
            clause = self._pick(self.clauses)
            one, other = (self._active(replace(clause, subject=s)) for s in (f"{a} and {b}", f"{b} and {a}"))
            return Example(one, other, True)
        return Example(sentence(a, verb, b, time), sentence(b, verb, a, time), symmetric)

    def converse(self) -> Example:
        (a, b), x, (one, other) = self._people(), self._pick(lex.THINGS), self._pick(lex.CONVERSES)
        same = self._chance(0.6)
        other = other if same or self._chance(0.7) else one
        second = other.format(a=a, b=b, x=x) if same else other.format(a=b, b=a, x=x)
        return Example(sentence(one.format(a=a, b=b, x=x)), sentence(second), same)

    def synonym(self) -> Example | None:
        doc, synset = self._pick(self.glosses)
        names = [lemma.name() for lemma in synset.lemmas()]
        token = next((t for t in doc if t.lemma_ in names and t.pos_ in WORDNET_POS), None)
        if token is None:
            return None
        # Only words whose usual sense this is: a reader would not take the others for synonyms.
        usual = [
            lemma.name()
            for lemma in synset.lemmas()
            if lemma.name() != token.lemma_
            and lemma.count()
            and synset in self.wordnet.synsets(lemma.name(), WORDNET_POS[token.pos_])[:2]
        ]
        edited = self._reword(token, self._pick(usual)) if usual else None
        return Example(sentence(doc.text), sentence(edited), True) if edited else None

    def substitution(self) -> Example | None:
        doc, synset = self._pick(self.glosses)
        if self._chance(0.06):
            edited = self._opposite(doc)
        else:
            lemmas = {lemma.name(): lemma for lemma in synset.lemmas()}
            token = next((t for t in doc if t.lemma_ in lemmas and t.pos_ in WORDNET_POS), None)
            if token is None:
                return None
            others = [other.name() for other in lemmas[token.lemma_].antonyms() if other.count()]
            if not others and self._chance(0.08):
                token = self._pick([t for t in doc if t.pos_ == "NOUN"] or [token])
                others = [t.lemma_ for t in self._pick(self.short) if t.tag_ == token.tag_ and t.lemma != token.lemma]
            edited = self._reword(token, self._pick(others)) if others else None
        return Example(sentence(doc.text), sentence(edited), False) if edited else None

    def negated_opposite(self) -> Example | None:
        subject = self._pick(lex.PEOPLE + lex.THINGS[:9] + lex.PROJECTS)
        word, opposite = self.random.sample(self._pick(lex.COMPLEMENTS), 2)
        time = self._pick([*lex.TIMES, *[""] * 15])
        first, second, same = self._pick(
            [(f"not {word}", opposite, True)] * 2 + [(f"not {word}", word, False), (word, opposite, False)]
        )
        return Example(sentence(subject, "was", first, time), sentence(subject, "was", second, time), same)

    def number(self) -> Example:
        clause, noun = self._pick(self.clauses), self._pick(self.counted)
        one, other = self.random.sample(list(lex.NUMBERS), 2)
        same = self._chance(0.4)
        spelled = lex.NUMBERS[one if same else other].replace("_", " ")
        second = spelled if same or self._chance(0.35) else self._pick([f"{other:,}", f"{one * 10:,}", str(one + 1)])
        first = str(one) if same or self._chance(0.7) else lex.NUMBERS[one].replace("_", " ")
        slot = self._pick(["subject", "object"])
        a, b = (self._active(replace(clause, **{slot: f"{n} {noun}"})) for n in (first, second))
        return Example(a, b, same)

    def quantity(self) -> Example | None:
        clause, noun, same = self._pick(self.clauses), self._pick(self.counted), self._chance(0.35)
        i, j = self.random.sample(range(len(lex.QUANTITIES)), 2)
        if not same and {i, j} in ({1, 2}, {2, 3}):  # too close to call
            return None
        words = lex.QUANTITIES[i] if same else [lex.QUANTITIES[i][0], lex.QUANTITIES[j][0]]
        a, b = (self._active(replace(clause, subject=f"{word} {noun}")) for word in words)
        return Example(a, b, same)

    def name(self) -> Example | None:
        clause = self._pick(self.clauses)
        kind, slot, lead = self._pick(
            [("GPE", "rest", "in "), ("GPE", "rest", "near "), ("PERSON", "subject", ""),
             ("ORG", "subject", ""), ("", "rest", "")]
        )  # fmt: skip
        one, other = self.random.sample(self.names[kind] if kind else lex.TIMES, 2)
        if set(one.lower().split()) & set(other.lower().split()) - {"the", "on", "in", "last"}:
            return None
        a, b = (replace(clause, **{slot: lead + name}) for name in (one, other))
        return with_cause(self._pick([self._active] * 3 + [self._passive])(a), self._active(a), self._active(b))

    def addition(self) -> Example:
        clause, *others = self.random.sample(self.clauses, 3)
        more = [self._active(replace(c, subject="")).rstrip(".") for c in others[: self._pick([1, 1, 2])]]
        more = [text[0].lower() + text[1:] for text in more]
        joined = (
            f", {more[0]} and {more[1]}" if len(more) == 2 else f"{self._pick(['and', 'but', 'and then'])} {more[0]}"
        )
        return Example(self._active(clause), sentence(self._active(clause)[:-1], joined), False)

    def attribution(self) -> Example:
        clause, same = self._pick(self.clauses), self._chance(0.8)
        plain, source = self._active(clause), self._pick(lex.SOURCES if same else lex.DOUBTS)
        if same and self._chance(0.4):
            return Example(plain, sentence(plain[:-1], ",", source), True)
        return Example(plain, self._active(replace(clause, subject=f"{source} {clause.subject}")), same)

    def order(self) -> Example:
        clause = self._pick(self.clauses)
        if not clause.rest or self._chance(0.5):
            clause = replace(clause, rest=self._pick(lex.TIMES))
        fronted = replace(clause, subject=f"{clause.rest}, {clause.subject}", rest="")
        return Example(self._active(clause), self._active(fronted), True)

    def route(self) -> Example | None:
        who, verb = self._people()[0], self._pick(["drove", "moved", "switched", "shipped it", "walked", "was sent"])
        a, b = self.random.sample(self._pick([self.names["GPE"], lex.THINGS, lex.PROJECTS]), 2)
        same = self._chance(0.35)
        second = f"to {b} from {a}" if same else f"from {b} to {a}"
        return Example(sentence(who, verb, f"from {a} to {b}"), sentence(who, verb, second), same) if a != b else None

    def phrasal(self) -> Example:
        who, what, same = self._people()[0], self._pick(lex.PROJECTS), self._chance(0.7)
        group, other = self.random.sample(lex.SAME_ACTIONS, 2)
        verbs = self.random.sample(group, 2) if same else [self._pick(group), self._pick(other)]
        return Example(sentence(who, verbs[0], what), sentence(who, verbs[1], what), same)

    def movement(self) -> Example:
        what, same = self._pick(lex.PRICES), self._chance(0.6)
        amount = f"{self.random.randint(2, 40)} {self._pick(['percent', 'points', 'cents'])}"
        one, other = self.random.sample([lex.RISES, lex.FALLS], 2)
        verbs = self.random.sample(one, 2) if same else [self._pick(one), self._pick(other)]
        return Example(sentence(what, verbs[0], amount), sentence(what, verbs[1], amount), same)

    def nominal(self) -> Example | None:
        clause = self._pick(self.clauses)
        nouns = [
            related.name()
            for lemma in self.wordnet.lemmas(clause.verb, "v")[:2]
            for related in lemma.derivationally_related_forms()
            if related.synset().lexname() == "noun.act" and not related.name().endswith("ing")
        ]
        if not nouns or (clause.verb, "VBG") not in self.forms or " " not in clause.object:
            return None
        lead = f"{self._people()[0]} {self._pick(['objected to', 'insisted on', 'was blamed for', 'proposed'])}"
        verbal = sentence(lead, self.forms[clause.verb, "VBG"], clause.object)
        return Example(verbal, sentence(lead, "the", nouns[0], "of", clause.object), True)

    def unrelated(self) -> Example:
        one, other = self.random.sample(self.glosses, 2)
        return Example(one[0].text.capitalize(), other[0].text.capitalize(), False)

    def broken_paraphrase(self) -> Example | None:
        """A real paraphrase with one verb negated or reversed: the other differences are known to be harmless."""
        i = self.random.randrange(len(self.news))
        doc, first = self.news[i], self.paraphrases[i].sentence1
        verbs = [
            t for t in doc if t.tag_ == "VBD" and t.pos_ == "VERB" and t.lemma_ != "say" and f" {t.text} " in first
        ]
        if not verbs or len(doc) > 24:
            return None
        verb = self._pick(verbs)
        opposites = [o.name() for lemma in self.wordnet.lemmas(verb.lemma_, "v")[:1] for o in lemma.antonyms()]
        broken = self._reword(verb, opposites[0]) if opposites else None
        negated = self._pick([f"did not {verb.lemma_}", f"never {verb.text}", f"refused to {verb.lemma_}"])
        return with_cause(first, doc.text, broken or _spliced(verb, negated))

    def _pick(self, items: Sequence[Any]) -> Any:
        return self.random.choice(items)

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def _people(self) -> list[str]:
        names = [name for name in self.random.sample(self.names["PERSON"], 2) if name.istitle()]
        return names if len(set(names)) == 2 and self._chance(0.35) else self.random.sample(lex.PEOPLE, 2)

    def _active(self, clause: Clause, auxiliary: str = "") -> str:
        verb = f"{auxiliary} {clause.verb}" if auxiliary else self.forms[clause.verb, "VBD"]
        return sentence(clause.subject, verb, clause.object, clause.rest)

    def _passive(self, clause: Clause) -> str:
        turned, be = clause.swapped(), "were" if clause.plural_object else "was"
        return sentence(turned.subject, be, self.forms[clause.verb, "VBN"], "by", turned.object, clause.rest)

    def _reword(self, token: Token, lemma: str) -> str | None:
        first, *others = lemma.split("_")
        form = first if token.lower_ == token.lemma_ else self.forms.get((first, token.tag_))
        return _spliced(token, " ".join([form, *others])) if form else None

    def _opposite(self, doc: Doc) -> str | None:
        options = [(t, pair[1 - pair.index(t.lower_)]) for t in doc for pair in lex.OPPOSITES if t.lower_ in pair]
        return _spliced(*self._pick(options)) if options else None


def _spliced(token: Token, text: str) -> str:
    before, after = token.doc.text[: token.idx], token.doc.text[token.idx + len(token) :]
    if token.i and token.nbor(-1).lower_ in ("a", "an"):
        before = before[: token.nbor(-1).idx] + ("an " if text[0] in "aeiou" else "a ")
    return before + text + after
