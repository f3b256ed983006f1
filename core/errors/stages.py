"""Finds the stage to blame for a wrong verdict, by putting people's answers in place of the system's one by one."""

from msgspec.structs import replace

from ..agreement.consensus import Consensus
from ..analysis import Analysis, Difference, Link
from ..judgments import (
    OF_A_WHOLE_TUPLE,
    Judgments,
    corrected_links,
    judged_significance,
    overlay,
    predicate_span,
    touch,
)
from ..recognizers.base import Evidence, Recognizer, TupleRecognizer

STAGES = (
    EXTRACTION := "tuple extraction",
    MISSED := "missed pairing",
    WRONG := "wrong pairing",
    SIGNIFICANCE := "significance",
    OUTSIDE := "outside the tuple representation",
    DISPUTED := "label disputed",
    UNANNOTATED := "not yet annotated",
)


def stage_of(recognizer: Recognizer, analysis: Analysis, evidence: Evidence, reference: bool, human: Consensus) -> str:
    """The first of STAGES that accounts for the error."""
    judgments = human.judgments
    if (
        judgments
        and isinstance(recognizer, TupleRecognizer)
        and (stage := _repair(recognizer, analysis, evidence, reference, judgments))
    ):
        return stage
    disputed = human.label == (not reference)
    return DISPUTED if disputed else OUTSIDE if judgments else UNANNOTATED


def _repair(
    recognizer: TupleRecognizer, original: Analysis, evidence: Evidence, reference: bool, judgments: Judgments
) -> str | None:
    laid = overlay(judgments, replace(original, tuples=evidence.tuples))
    system, corrected = {(p.a, p.b) for p in original.pairings}, corrected_links(laid, original)
    added = corrected - system
    newly_paired = {id for link in added for id in link}
    bad = {t.id for t in original.tuples if touch([predicate_span(t)], judgments.bad_tuples)}
    known = {(d.kind, *d.spans): judged_significance(laid, n, d) for n, d in enumerate(original.differences)}

    def mended(links: set[Link], *, significance: bool = False) -> bool:
        """Each repair includes those before it, and people's word on the differences that it brings about."""

        def answer(difference: Difference) -> bool | None:
            whole = difference.kind in OF_A_WHOLE_TUPLE
            if whole and difference.tuples[0] in bad and reference:
                return False
            if (key := (difference.kind, *difference.spans)) in known:
                return known[key] if significance else None
            if whole:
                return laid.tuples.get(difference.tuples[0])
            return False if newly_paired.intersection(difference.tuples) else None

        if links == system:
            differences = [replace(difference) for difference in original.differences]
        else:
            differences = recognizer.find_differences(evidence, recognizer.given(evidence, links))
        recognizer.weigh(differences, answer)
        return any(difference.significant for difference in differences) != reference

    lost = laid.lost_links if reference else judgments.bad_tuples and laid.lost_causes
    if (bad and mended(system)) or (lost and not mended(corrected, significance=True)):
        return EXTRACTION
    if added and mended(added | {link for link in system if newly_paired.isdisjoint(link)}):
        return MISSED
    if system - corrected and mended(corrected):
        return WRONG
    return SIGNIFICANCE if mended(corrected, significance=True) else None
