"""Differences and verdicts in plain words."""

from ..analysis import Analysis, Difference

ORDINAL = {"a": "first", "b": "second"}
LONGEST_QUOTE = 70
KINDS = {
    "unpaired": "Only the {side} sentence says {one}",
    "repeat": "The {side} sentence repeats itself with {one}",
    "swapped_roles": "Who does what is swapped: {one} against {other}",
    "negation": "The {side} sentence is negated by {one}",
    "modality": "The {side} sentence is qualified by {one}",
    "opposite": "{one} is the opposite of {other}",
    "number": "The numbers differ: {one} against {other}",
    "date": "The times differ: {one} against {other}",
    "name": "The names differ: {one} against {other}",
    "wording": "The wording differs: {one} against {other}",
    "order": "{one} stands elsewhere in the other sentence",
    "detail": "The {side} sentence adds {one}",
    "outside": "Only the {side} sentence has {one}",
}
ON_BOTH_SIDES = {
    "negation": "One sentence is negated: {one} against {other}",
    "modality": "The certainty differs: {one} against {other}",
    "order": "The word order differs: {one} against {other}",
}


def _quoted(pieces: list[str]) -> str:
    text = " … ".join(" ".join(piece.split()) for piece in pieces)
    return f"“{text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 1] + '…'}”"


def difference_reason(difference: Difference, sentences: dict[str, str]) -> str:
    words = {
        side: [sentences[side][span.start : span.end] for span in difference.spans if span.side == side]
        for side in "ab"
    }
    if words["a"] and words["b"]:
        template = ON_BOTH_SIDES.get(difference.kind, KINDS[difference.kind])
        return template.format(one=_quoted(words["a"]), other=_quoted(words["b"])) + "."
    side = difference.spans[0].side
    return KINDS[difference.kind].format(side=ORDINAL[side], one=_quoted(words[side])) + "."


def verdict_reason(analysis: Analysis) -> str:
    blamed = [difference for difference in analysis.differences if difference.significant]
    if not analysis.differences:
        return (
            "Every statement has its match in the other sentence." if analysis.pairings else "No difference was found."
        )
    if not blamed:
        count = len(analysis.differences)
        lead = "The one difference does not matter" if count == 1 else "No difference matters. The largest"
        return f"{lead}: {_lowered(analysis.differences[0].reason)}"
    if blamed[0].significance < 0.5:
        return f"No one difference decides, but they add up. The largest: {_lowered(blamed[0].reason)}"
    others = len(blamed) - 1
    return blamed[0].reason + (
        f" {others} more {'difference matters' if others == 1 else 'differences matter'} too." if others else ""
    )


def _lowered(text: str) -> str:
    return text[0].lower() + text[1:]
