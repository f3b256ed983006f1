"""Names the way in which two runs of words differ."""

from ..parsing.parse import Token
from .extraction import YEAR
from .verbs import TIME_WORDS

NEGATORS = frozenset("not n't no never none nobody nothing neither nor without cannot".split())
MODALS = frozenset(
    """may might could can should must would will possibly probably perhaps maybe likely allegedly reportedly
    apparently supposedly""".split()
)
SAME_MODAL = {"would": "will", "might": "may", "could": "can"}  # as reported speech shifts them
NEGATIVE_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non", "de")
OPPOSED = [
    tuple(frozenset(side.split()) for side in group.split("/"))
    for group in """
    rise raise gain climb increase grow jump soar surge up high higher more most above expand boost
    advance / fall lower lose drop decrease shrink slip sink plunge down low less least fewer below
    cut reduce decline dip, open / close shut, start begin / end stop finish, win / lose, buy /
    sell, lend / borrow, give send / take receive, accept approve allow permit support back agree
    pass / reject ban forbid oppose refuse veto block deny, arrive enter come join / leave depart
    exit go quit, hire / fire dismiss, love like praise / hate criticise criticize, build create
    repair / destroy demolish damage, remember / forget, succeed pass / fail, include add / exclude
    remove, before early earlier first / after late later last, always often / never rarely seldom,
    all many most / few no none, good better best improve / bad worse worst worsen, big large long
    wide / small little short narrow, old / new young, hot warm / cold cool, fast quick quickly /
    slow slowly, strong strengthen / weak weaken, rich / poor, easy / hard difficult, cheap /
    expensive, safe / dangerous, true right / false wrong, guilty convict / innocent acquit, alive
    live survive / dead die, north / south, east / west, left / right, inside / outside, for /
    against, import / export, profit / loss, happy / sad, full / empty, public / private, confirm
    admit / deny, find / lose, attack / defend, push / pull, ally friend / enemy, majority /
    minority, maximum / minimum, positive / negative, tighten / loosen ease""".split(",")
]
OPPOSITES = {
    both for left, right in OPPOSED for one in left for other in right for both in ((one, other), (other, one))
}


def value_kind(tokens: list[Token]) -> str | None:
    """ "date", "number" or "name", if the words give one."""
    if any(
        YEAR.fullmatch(t.text)
        or (t.lemma in TIME_WORDS and t.tag == "NNP")
        or t.lemma in ("yesterday", "today", "tomorrow")
        for t in tokens
    ):
        return "date"
    if any(t.tag == "CD" for t in tokens):
        return "number"
    return (
        "name"
        if 2 * sum(t.tag.startswith("NNP") for t in tokens) >= sum(t.tag not in ("DT", "IN") for t in tokens) > 0
        else None
    )


def are_opposites(one: str, other: str) -> bool:
    prefixed = any(one == prefix + other or other == prefix + one for prefix in NEGATIVE_PREFIXES)
    return (prefixed and min(len(one), len(other)) > 3) or (one, other) in OPPOSITES


def contrast(one: list[Token], other: list[Token]) -> str | None:
    """The kind of difference, if it is more than wording. `other` is empty when nothing stands opposite."""
    if any(are_opposites(a.lemma, b.lemma) for a in one for b in other):
        return "opposite"
    negated = [any(t.lemma in NEGATORS or t.dep == "neg" for t in side) for side in (one, other)]
    brief = max(len(one), len(other)) <= 5  # in a long run, one word does not characterise it
    if brief and negated[0] != negated[1]:
        return "negation"
    modals = [
        {SAME_MODAL.get(t.lower, t.lower) for t in side if t.lower in MODALS and t.tag in ("MD", "RB", "JJ")}
        for side in (one, other)
    ]
    if brief and modals[0] != modals[1]:
        return "modality"
    return value_kind(one) if other and value_kind(one) == value_kind(other) else None
