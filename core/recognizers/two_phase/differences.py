"""Groups the words that differ between two sentences into differences that a person can check."""

from dataclasses import dataclass, field
from functools import cached_property

from ...analysis import Difference, Pairing, Range, Side, Span, Tuple
from ...parsing.parse import Token
from ...tuples.contrasts import contrast, value_kind
from ..base import Evidence, Suspect, locate, paired_ids

CONTENT = ("NN", "VB", "JJ", "RB", "CD", "MD", "FW")
CORE_ROLES = ("ARG0", "ARG1", "ARG2")
NEGLIGIBLE = 0.03  # below this share of the hazard, moved words and function words are not worth a reader's time


@dataclass(eq=False)
class Run:
    """Neighbouring words that differ and that belong to one tuple."""

    side: Side
    owner: Tuple | None
    suspects: list[Suspect] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)

    @property
    def span(self) -> Span:
        return Span(self.suspects[0].span.start, self.suspects[-1].span.end, self.side)

    @property
    def shown(self) -> Span:
        """Without the harmless words at its ends that merely moved."""
        kept = [s for s in self.suspects if s.new or s.hazard >= self.hazard / len(self.suspects)]
        return Span(kept[0].span.start, kept[-1].span.end, self.side) if self.has_content else self.span

    @cached_property
    def hazard(self) -> float:
        return sum(suspect.hazard for suspect in self.suspects)

    @cached_property
    def new_tokens(self) -> list[Token]:
        return [token for token, suspect in zip(self.tokens, self.suspects, strict=True) if suspect.new]

    @cached_property
    def content(self) -> list[Token]:
        return [
            t for t in self.new_tokens if t.tag.startswith(CONTENT) and not (t.is_verb and t.dep in ("aux", "auxpass"))
        ]

    @cached_property
    def has_content(self) -> bool:
        return bool(self.content)

    @cached_property
    def value(self) -> str | None:
        return value_kind(self.new_tokens)

    @cached_property
    def moved(self) -> bool:
        """The other sentence has these words elsewhere, give or take a "was" or a "by"."""
        return not self.has_content and not all(s.new for s in self.suspects) and not contrast(self.new_tokens, [])


def find_differences(evidence: Evidence, pairings: list[Pairing]) -> list[tuple[Difference, float]]:
    """Each difference, with the hazard of its words."""
    return _Finder(evidence, pairings).find()


class _Finder:
    def __init__(self, evidence: Evidence, pairings: list[Pairing]) -> None:
        self.evidence = evidence
        self.paired = paired_ids(pairings)
        self.partner = {p.a: evidence.by_id[p.b] for p in pairings} | {p.b: evidence.by_id[p.a] for p in pairings}
        self.tuples = [t for t in evidence.tuples if t.kind != "noun" or t.id in self.paired]
        self.first = next(iter(evidence.parses))
        self.runs = self._runs()
        self.found: list[tuple[Difference, float]] = []

    def find(self) -> list[tuple[Difference, float]]:
        hazards = [run.hazard for run in self.runs]
        least = min(NEGLIGIBLE * sum(hazards), max(hazards, default=0.0))
        for item in self.tuples:
            if item.side == self.first and item.id in self.paired:
                self._swapped_roles(item, self.partner[item.id])
        for item in self.tuples:
            if item.id not in self.paired:
                self._unpaired(item)
        for runs in self._counterparts():
            kind = self._kind(runs)
            if sum(run.hazard for run in runs) >= least or self._says_something(runs, kind):
                lead = max(runs, key=lambda run: len(run.new_tokens)) if kind in ("negation", "modality") else runs[0]
                self._add(kind, sorted(runs, key=lambda run: run is not lead), self._top(lead))
        return self.found

    def _says_something(self, runs: list[Run], kind: str) -> bool:
        """Beyond another form of the same word, or the other verb of a pairing."""
        if kind != "wording":
            return any(run.has_content for run in runs)
        one, other = (
            {t.lemma for t in run.content if not (run.owner and run.owner.predicate.overlaps(Range(t.start, t.end)))}
            for run in runs
        )
        return one != other

    def _runs(self) -> list[Run]:
        predicates = {(t.side, t.token): t for t in self.tuples}
        runs: list[Run] = []
        for suspect in self.evidence.suspects:
            side = suspect.span.side
            parse = self.evidence.parses[side]
            token = parse.token_at(suspect.span.start)
            following = parse.children(parse.tokens[token.head], "conj") if token.dep == "cc" else []
            anchor = next((t for t in following if t.i > token.i), token)  # "and" goes with what it adds
            above = ((side, t.i) for t in (anchor, *parse.ancestors(anchor)))
            owner = next((predicates[key] for key in above if key in predicates), None)
            last = runs[-1] if runs and runs[-1].side == side and runs[-1].owner is owner else None
            if last is None or any(map(str.isalnum, parse.text[last.span.end : suspect.span.start])):
                runs.append(last := Run(side, owner))
            last.suspects.append(suspect)
            last.tokens.append(token)
        return runs

    def _take(self, runs: list[Run]) -> list[Run]:
        self.runs = [run for run in self.runs if run not in runs]
        return runs

    def _add(
        self, kind: str, runs: list[Run], token: Token, spans: list[Span] | None = None, ids: list[str] | None = None
    ) -> None:
        owners = [run.owner for run in runs if run.owner]
        ids = ids or sorted({t.id for owner in owners for t in (owner, self.partner.get(owner.id, owner))})
        difference = Difference(kind, ids, spans or [run.shown for run in runs])
        self.found.append((locate(difference, token, self.evidence, self.paired), sum(run.hazard for run in runs)))

    def _top(self, run: Run) -> Token:
        inside = {token.i for token in run.tokens}
        return next(token for token in run.tokens if token.head not in inside)

    def _participants(self, item: Tuple) -> dict[str, tuple[str, Range]]:
        """By role or preposition: the headword and its place."""
        parse = self.evidence.parses[item.side]
        found: dict[str, tuple[str, Range]] = {
            arg.role: (parse.tokens[arg.head].lemma, arg) for arg in item.arguments if arg.role in CORE_ROLES
        }
        taken = {arg.head for arg in item.arguments if arg.role in CORE_ROLES}
        for preposition in parse.children(parse.tokens[item.token], "prep"):
            if (noun := parse.child(preposition, "pobj")) and noun.i not in taken:
                found[preposition.lower] = (noun.lemma, Range(noun.start, noun.end))
        return found

    def _swapped_roles(self, one: Tuple, other: Tuple) -> None:
        a, b = self._participants(one), self._participants(other)
        shared = [role for role in a if role in b and a[role][0] != b[role][0]]
        crossed = [x for x in shared if any(a[x][0] == b[y][0] and a[y][0] == b[x][0] for y in shared)]
        spans = [
            Span(place.start, place.end, item.side)
            for item, roles in ((one, a), (other, b))
            for place in sorted((roles[role][1] for role in crossed), key=lambda place: place.start)
        ]
        if spans:
            # A false passive moves no argument: it only adds "was" and "by".
            runs = [run for run in self.runs if run.owner in (one, other) and not run.has_content]
            predicate = self.evidence.parses[one.side].tokens[one.token]
            self._add("swapped_roles", self._take(runs), predicate, spans, sorted((one.id, other.id)))

    def _unpaired(self, item: Tuple) -> None:
        runs = self._take([run for run in self.runs if run.owner is item])
        spans = [run.shown for run in runs] or [Span(item.predicate.start, item.predicate.end, item.side)]
        token = self.evidence.parses[item.side].tokens[item.token]
        self._add("repeat" if self._repeats(item, runs) else "unpaired", runs, token, spans, [item.id])

    def _repeats(self, item: Tuple, runs: list[Run]) -> bool:
        """It says nothing that a paired tuple of its own sentence does not."""
        tokens = self.evidence.parses[item.side].tokens

        def said(t: Tuple) -> set[tuple[str, str]]:
            return {
                (arg.role, word.lemma) for arg in t.arguments for word in tokens if arg.start <= word.start < arg.end
            }

        twins = [t for t in self.tuples if t.side == item.side and t.lemma == item.lemma and t.id in self.paired]
        return not any(run.has_content for run in runs) and any(said(item) <= said(twin) for twin in twins)

    def _counterparts(self) -> list[list[Run]]:
        """The runs that are left, two by two where one stands for the other."""
        sides = [[run for run in self.runs if (run.side == self.first) == wanted] for wanted in (True, False)]
        self.around = {run: self._surroundings(run) for run in self.runs}
        options = [(self._affinity(one, other), one, other) for one in sides[0] for other in sides[1]]
        groups: list[list[Run]] = []
        for affinity, one, other in sorted(options, key=lambda option: -option[0]):
            if affinity >= 2 and one in self.runs and other in self.runs:
                groups.append(self._take([one, other]))
        return groups + [[run] for run in self.runs]

    def _affinity(self, one: Run, other: Run) -> float:
        if one.moved != other.moved:
            return 0
        if one.moved:
            return 2 * bool({t.lemma for t in one.tokens} & {t.lemma for t in other.tokens})
        paired = one.owner and other.owner and self.partner.get(one.owner.id) is other.owner
        score = float(bool(paired) or (one.owner is None and other.owner is None))
        score += sum(a == b for a, b in zip(self.around[one], self.around[other], strict=True))
        score += bool(one.value) and one.value == other.value
        score += 2 * bool(paired and self._holds_predicate(one) and self._holds_predicate(other))
        return score - 2 * (one.has_content != other.has_content and score < 3)

    def _holds_predicate(self, run: Run) -> bool:
        return run.owner is not None and run.owner.predicate.overlaps(run.span)

    def _surroundings(self, run: Run) -> tuple[str, str]:
        tokens = self.evidence.parses[run.side].tokens
        before = next((t.lower for t in reversed(tokens[: run.tokens[0].i]) if t.is_word), "")
        return before, next((t.lower for t in tokens[run.tokens[-1].i + 1 :] if t.is_word), "")

    def _kind(self, runs: list[Run]) -> str:
        if runs[0].moved:
            return "order"
        if len(runs) == 2:
            return contrast(runs[0].new_tokens, runs[1].new_tokens) or "wording"
        return contrast(runs[0].new_tokens, []) or ("detail" if runs[0].owner else "outside")
