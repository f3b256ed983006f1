"""An analysis as coloured text. Without colour, the blamed words are still named under the sentences."""

from click import style

from ..analysis import SIDES, Analysis, Tuple
from ..formats.writing import terminal_text


def _one_line(text: str) -> str:
    return terminal_text(text.translate({9: " ", 10: " ", 13: " "}))


def _tuple(analysis: Analysis, item: Tuple) -> str:
    text = _one_line(analysis.sentence(item.side))
    arguments = ", ".join(f"{argument.role} {text[argument.start : argument.end]}" for argument in item.arguments)
    return style(text[item.predicate.start : item.predicate.end], fg="cyan", bold=True) + f"({arguments})"


def describe(analysis: Analysis, *, with_id: bool) -> str:
    verdict = (
        style("Paraphrase", fg="green", bold=True)
        if analysis.paraphrase
        else style("Not a paraphrase", fg="red", bold=True)
    )
    about = style(f"(probability {analysis.probability:.2f}, {analysis.recognizer}, {analysis.parser})", dim=True)
    lines = [f"{_one_line(analysis.id)}: " * with_id + f"{verdict} {about}", _one_line(analysis.reason)]
    if analysis.notice:
        lines.append(style(analysis.notice, fg="yellow"))
    for n, side in enumerate(SIDES, 1):
        runs = [(_one_line(text), blamed) for text, blamed in analysis.blamed_runs(side)]
        lines.append(
            f"  {n}  " + "".join(style(text, fg="red", underline=True) if blamed else text for text, blamed in runs)
        )
    tuples = {item.id: _tuple(analysis, item) for item in analysis.tuples}
    lines += [f"  paired   {p.score:.2f}  {tuples[p.a]}  =  {tuples[p.b]}" for p in analysis.pairings]
    for difference in analysis.differences:
        kind = style("matters", fg="red") if difference.significant else "minor  "
        lines.append(
            f"  {kind}  {difference.significance:.2f}  {_one_line(difference.reason)}  "
            f"{style(difference.path, dim=True)}"
        )
    return "\n".join(lines) + "\n" * with_id
