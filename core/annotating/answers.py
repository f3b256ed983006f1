"""An annotator's work as the browser holds it, by tuple id, and its translation to and from stored judgments."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from ..analysis import Analysis, Span
from ..judgments import (
    OF_A_WHOLE_TUPLE,
    SELECTED,
    DifferenceJudgment,
    Judgments,
    PairingJudgment,
    overlay,
    predicate_span,
    touch,
)
from ..problems import UserError

MAX_NOTE_LENGTH = 5_000


class Answers(Struct):
    """An item that is absent was not judged."""

    links: dict[str, bool] = {}  # "a0 b1": whether that pairing is correct
    tuples: dict[str, bool] = {}  # whether each unpaired tuple is significant
    others: dict[int, bool] = {}  # the same for the other differences, by their place in the analysis
    bad_tuples: list[str] = []
    selected: list[Span] = []
    other_reason: bool = False


class Message(Struct):
    """One step of work. The browser sends it until it is acknowledged; (client, sequence) makes that safe."""

    client: Annotated[str, Meta(pattern=r"^[\w-]{1,64}$")]
    sequence: Annotated[int, Meta(ge=0, lt=2**53)]
    pair: Annotated[int, Meta(ge=0, lt=2**31)]
    state: Literal["blind", "retracted", "confirmed", "skipped"]
    guideline: Annotated[int, Meta(ge=0, lt=2**31)] = 1
    label: bool | None = None
    answers: Answers | None = None
    note: Annotated[str, Meta(max_length=MAX_NOTE_LENGTH)] = ""
    flagged: bool = False
    seconds: Annotated[float, Meta(ge=0)] = 0.0


def prefilled(analysis: Analysis) -> Answers:
    differences = list(enumerate(analysis.differences))
    return Answers(
        {f"{p.a} {p.b}": True for p in analysis.pairings},
        {d.tuples[0]: d.significant for _, d in differences if d.kind in OF_A_WHOLE_TUPLE},
        {n: d.significant for n, d in differences if d.kind not in OF_A_WHOLE_TUPLE},
    )


def to_judgments(answers: Answers, analysis: Analysis) -> Judgments:
    tuples, system = {t.id: t for t in analysis.tuples}, {f"{p.a} {p.b}" for p in analysis.pairings}
    words = {d.tuples[0]: d.spans for d in analysis.differences if d.kind in OF_A_WHOLE_TUPLE}
    ends = {link: link.partition(" ")[::2] for link in answers.links}
    lengths = {"a": len(analysis.sentence1), "b": len(analysis.sentence2)}
    if (
        not {*answers.tuples, *answers.bad_tuples, *(id for both in ends.values() for id in both)} <= tuples.keys()
        or any((a[0], b[0]) != ("a", "b") for a, b in ends.values())
        or not all(0 <= n < len(analysis.differences) for n in answers.others)
        or not all(0 <= span.start < span.end <= lengths[span.side] for span in answers.selected)
    ):
        raise UserError("These answers do not fit the analysis of this pair.")
    pairings = [
        PairingJudgment(tuples[a].predicate, tuples[b].predicate, answers.links[link], link not in system)
        for link, (a, b) in ends.items()
    ]
    paired = {id for link, both in ends.items() if answers.links[link] for id in both}
    places = {id: predicate_span(item) for id, item in tuples.items()}
    differences = [
        *(
            DifferenceJudgment("unpaired", words.get(id, [places[id]]), answer, places[id])
            for id, answer in answers.tuples.items()
            if id not in paired
        ),
        *(
            DifferenceJudgment(analysis.differences[n].kind, analysis.differences[n].spans, answer)
            for n, answer in answers.others.items()
        ),
        *(DifferenceJudgment(SELECTED, [span], True) for span in answers.selected),
    ]
    return Judgments(pairings, differences, [places[id] for id in answers.bad_tuples], answers.other_reason)


def to_answers(judgments: Judgments, analysis: Analysis) -> Answers:
    laid = overlay(judgments, analysis)
    bad = [t.id for t in analysis.tuples if touch([predicate_span(t)], judgments.bad_tuples)]
    selected = [span for d in judgments.differences if d.kind == SELECTED for span in d.spans]
    links = {" ".join(link): correct for link, correct in laid.links.items()}
    return Answers(links, laid.tuples, laid.others, bad, selected, judgments.other_reason)
