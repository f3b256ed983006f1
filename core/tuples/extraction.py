"""Finds the predicate-argument tuples of a parse, with PropBank's roles."""

import re

from ..analysis import Argument, Range, Side, Tuple
from ..parsing.parse import Parse, Token
from . import verbs
from .subjects import antecedent, is_passive, is_relative, subject_of

Roles = list[tuple[str, Token]]
YEAR = re.compile(r"(1[5-9]|20)\d\ds?")


def extract_tuples(parse: Parse, side: Side) -> list[Tuple]:
    """One tuple for each main verb and each copula, in reading order."""
    predicates = [token for token in parse.tokens if _is_predicate(parse, token)]
    return [_tuple(parse, verb, side, f"{side}{n}") for n, verb in enumerate(predicates)]


def all_tuples(parse: Parse, side: Side) -> list[Tuple]:
    """Those of `extract_tuples`, then the common nouns, which count only if a verb pairs with them."""
    found = extract_tuples(parse, side)
    taken = {item.token for item in found}
    nouns = [t for t in parse.tokens if t.tag in ("NN", "NNS") and t.i not in taken and t.is_word]
    return found + [_noun_tuple(parse, noun, side, f"{side}{n}") for n, noun in enumerate(nouns, len(found))]


def _noun_tuple(parse: Parse, noun: Token, side: Side, id: str) -> Tuple:
    """A noun phrase read as an event: "the rebels' attacks on soldiers"."""
    roles: Roles = []
    for child in parse.children(noun):
        target = parse.child(child, "pobj")
        if child.dep == "poss" or (target and child.lower == "by"):
            roles.append(("ARG0", target or child))
        elif target and child.lower in ("of", "on", "against", "to", "for", "into", "in"):
            roles.append(("ARG1", target))
    arguments = _arguments(parse, noun, roles)
    return Tuple(id, side, Range(noun.start, noun.end), arguments, noun.lemma, noun.i, "noun")


def _is_predicate(parse: Parse, token: Token) -> bool:
    if token.dep in ("aux", "auxpass"):
        return token.is_verb and token.lemma not in verbs.AUXILIARIES and token.text.isalpha() and len(token.text) > 3
    if token.is_verb:
        return token.is_word
    # The tagger missed it, but the parser gave it what only a verb has.
    return token.tag.startswith(("NN", "JJ", "RB")) and bool(parse.child(token, "dobj", "aux", "auxpass", "agent"))


def _tuple(parse: Parse, verb: Token, side: Side, id: str) -> Tuple:
    particle = parse.child(verb, "prt")
    lemma = f"{verb.lemma}_{particle.lower}" if particle else verb.lemma
    end = particle.end if particle and particle.i == verb.i + 1 else verb.end
    copula = verb.lemma == "be" and not parse.child(verb, "expl")
    roles = _core_roles(parse, verb, lemma)
    roles += _modifiers(parse, verb, {token.i for _, token in roles})
    arguments = _arguments(parse, verb, roles)
    return Tuple(id, side, Range(verb.start, end), arguments, lemma, verb.i, "copula" if copula else "verb")


def _core_roles(parse: Parse, verb: Token, lemma: str) -> Roles:
    subject, passive = subject_of(parse, verb), is_passive(parse, verb)
    object_ = _object(parse, verb, subject, passive)
    clause = _complement_clause(parse, verb)
    predicative = parse.child(verb, "attr", "acomp", "oprd")
    recipient = parse.child(verb, "dative")
    roles: dict[str, Token | None]
    if verb.lemma == "be" and parse.child(verb, "expl"):
        roles = {"ARG1": predicative or parse.child(verb, "nsubj")}
    elif passive:
        addressed = object_ or (clause and lemma in verbs.ADDRESSING)
        roles = (
            {"ARG1": object_ or clause, "ARG2": subject}
            if addressed
            else {"ARG1": subject, "ARG2": predicative or clause}
        )
        agent = parse.child(verb, "agent")
        roles["ARG0"] = agent and parse.child(agent, "pobj", "pcomp")
    elif lemma in verbs.RAISING and clause and lemma != "continue":
        roles = {"ARG1": clause if not subject or subject.lower == "it" else subject}
    elif clause and not object_ and clause.dep == "xcomp" and verb.lower in verbs.SEMI_MODALS:
        roles = {"ARG1": clause}
    elif lemma == "take" and object_ and object_.lower == "place":
        roles = {"ARG1": subject}
    elif object_ and object_.lemma in verbs.LIGHT.get(lemma, ()):
        roles = {"ARG0": subject, "ARGM-PRR": object_}
    elif lemma in ("promise", "pledge", "vow") and not (object_ and not clause):
        roles = {"ARG0": subject, "ARG1": object_, "ARG2": clause}
    elif _has_theme_subject(parse, verb, lemma, object_, clause):
        if lemma == "be" and not predicative:
            predicative = next((t for t in parse.children(verb, "prep", "advmod", "prt") if t.i > verb.i), None)
        extent = next((t for t in parse.children(verb, "npadvmod") if t.lemma not in verbs.TIME_WORDS), None)
        roles = {"ARG1": subject, "ARG2": predicative or object_ or (clause if lemma == "be" else extent)}
    elif object_ and clause and lemma in verbs.ADDRESSING:
        roles = {"ARG0": subject, "ARG1": clause, "ARG2": object_}
    elif object_:
        controlled = clause if lemma in verbs.OBJECT_CONTROL else None
        roles = {"ARG0": subject, "ARG1": object_, "ARG2": recipient or predicative or controlled}
    else:
        content = clause or _prepositional_object(parse, verb, lemma) or predicative
        if not content and lemma in ("feel", "look", "sound"):
            content = next(
                (t for t in parse.children(verb, "advmod", "advcl") if t.i > verb.i or t.lower == "how"), None
            )
        roles = {"ARG0": subject, "ARG1": content, "ARG2": recipient}
    if not roles.get("ARG2"):
        goals = [p for p in parse.children(verb, "prep") if p.lower in ("to", "into") and parse.child(p, "pobj")]
        roles["ARG2"] = next((p for p in goals if parse.child(p, "pobj") is not roles.get("ARG1")), None)
    return [(role, token) for role, token in sorted(roles.items()) if token and token.is_word and token.tag != "MD"]


def _has_theme_subject(parse: Parse, verb: Token, lemma: str, object_: Token | None, clause: Token | None) -> bool:
    if lemma in verbs.THEME_SUBJECT or (
        verb.lemma in verbs.THEME_SUBJECT and not object_ and lemma not in verbs.AGENTIVE
    ):
        return True
    if lemma in verbs.LINKING and not object_ and parse.child(verb, "acomp"):
        return True
    measured = object_ is not None and (object_.tag == "CD" or object_.lemma in ("percent", "%", "cent", "point"))
    if lemma not in verbs.ALTERNATING and verb.lemma not in verbs.ALTERNATING:
        return False
    if clause or (object_ and not (measured and lemma not in ("get", "sell", "pass"))):
        return False
    subject = subject_of(parse, verb)
    person = subject is None or subject.lower in ("i", "we", "you", "he", "she", "they", "who")
    return not (person and verb.lemma in verbs.VOLITIONAL)


def _object(parse: Parse, verb: Token, subject: Token | None, passive: bool) -> Token | None:
    if found := parse.child(verb, "dobj"):
        return antecedent(parse, found, verb)
    noun = parse.head(verb)
    if passive or not noun:
        return None
    if verb.dep == "relcl" and subject is not noun and not noun.is_verb:  # "the book I read"
        gap_elsewhere = any(is_relative(t) or t.tag in ("WRB", "WP$") for t in parse.subtree(verb) if t.i < verb.i)
        intransitive = verb.lemma in verbs.THEME_SUBJECT or parse.child(verb, "ccomp", "xcomp", "attr", "acomp")
        adverbial = noun.lemma in verbs.TIME_WORDS or noun.lemma in ("way", "reason")
        adverbial |= noun.lemma in ("place", "spot") or parse.child(verb, "prt") is not None
        return None if gap_elsewhere or intransitive or adverbial else noun
    partner = parse.child(verb, "conj")  # "bought and sold shares"
    if partner and partner.i == verb.i + 2 and partner.tag == verb.tag and verb.lemma not in verbs.THEME_SUBJECT:
        return None if verb.lemma in ("go", "try") else parse.child(partner, "dobj")
    return None


def _complement_clause(parse: Parse, verb: Token) -> Token | None:
    clauses = parse.children(verb, "ccomp", "xcomp")
    after = [t for t in clauses if t.i > verb.i]
    if after:
        return after[0]
    reports = verb.lemma in verbs.SPEECH or verb.lemma in ("think", "believe", "ask", "guess", "reply", "recall")
    if clauses and reports:  # otherwise two sentences run together
        return clauses[-1]
    return parse.head(verb) if verb.dep == "parataxis" and reports else None


def _prepositional_object(parse: Parse, verb: Token, lemma: str) -> Token | None:
    for preposition in parse.children(verb, "prep"):
        if preposition.lower in verbs.PREPOSITIONAL.get(verb.lemma, ()):
            found = parse.child(preposition, "pobj", "pcomp")
            stranded = parse.head(verb) if verb.dep == "relcl" else None
            return antecedent(parse, found, verb) if found else stranded
    return None


def _modifiers(parse: Parse, verb: Token, taken: set[int]) -> Roles:
    roles: Roles = []
    for child in parse.children(verb):
        target = parse.child(child, "pobj") or child
        marker = parse.child(child, "mark", "advmod") if child.dep == "advcl" else child
        if child.i in taken or target.i in taken or marker is None:
            continue
        if child.dep == "neg":
            roles.append(("ARGM-NEG", child))
        elif child.tag == "MD":
            roles.append(("ARGM-MOD", child))
        elif child.dep in ("prep", "advmod", "npadvmod", "advcl") and child.tag != "WRB":
            timely = child.dep != "advcl" and (target.lemma in verbs.TIME_WORDS or YEAR.fullmatch(target.text))
            if timely or marker.lower in verbs.TIME_MARKERS:
                roles.append(("ARGM-TMP", child))
            elif marker.lower in verbs.PLACE_MARKERS or (marker.lower == "on" and target.tag.startswith("NNP")):
                roles.append(("ARGM-LOC", child))
    return roles


def _arguments(parse: Parse, predicate: Token, roles: Roles) -> list[Argument]:
    found = []
    for role, token in roles:
        words = [t for t in parse.subtree(token) if t.is_word] or [token]
        if any(above is token for above in parse.ancestors(predicate)):
            words = _without_branch(parse, token, predicate, words)
        elif words[0].i < predicate.i < words[-1].i:
            words = [t for t in words if (t.i < predicate.i) == (token.i < predicate.i)]
        head = parse.child(token, "pobj") or token
        found.append(Argument(words[0].start, words[-1].end, role, head.i))
    return found


def _without_branch(parse: Parse, head: Token, predicate: Token, words: list[Token]) -> list[Token]:
    """The part of a phrase on its head's side of the clause that the predicate is in."""
    branch = next(t for t in (predicate, *parse.ancestors(predicate)) if t.head == head.i)
    inside = parse.subtree(branch)
    kept = [t for t in words if (t.i < inside[0].i if head.i < branch.i else t.i > inside[-1].i)]
    return kept or [head]
