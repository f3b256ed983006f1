"""The charts, for the pages and for files. Those with a selection called PICK can be clicked."""

import io
from typing import Any

import altair as alt
from pandas import DataFrame

PICK = "pick"
BLUE, ORANGE, GREY = "#3b76c4", "#d9772b", "#9aa3ad"
ROW = 28  # pixels for a bar


def _pick(*fields: str) -> alt.Parameter:
    return alt.selection_point(PICK, fields=list(fields))


def _names(field: str) -> alt.Y:
    return alt.Y(f"{field}:N", sort=None, title=None, axis=alt.Axis(labelLimit=260))


def bars(table: DataFrame, name: str, count: str) -> Any:
    chart = alt.Chart(table, height=alt.Step(ROW)).mark_bar(color=BLUE, cursor="pointer")
    x = alt.X(f"{count}:Q", axis=alt.Axis(tickMinStep=1))
    return chart.encode(x=x, y=_names(name), tooltip=[name, count]).add_params(_pick(name))


def paired_bars(table: DataFrame, name: str, measures: dict[str, str], format: str = "d") -> Any:
    """Two measures side by side; `measures` gives each column's name in the legend."""
    long = table.rename(columns=measures).melt(name, list(measures.values()), var_name="series", value_name="amount")
    series = list(measures.values())
    colour = alt.Color(
        "series:N", scale=alt.Scale(domain=series, range=[BLUE, ORANGE]), legend=alt.Legend(orient="top", title=None)
    )
    chart = alt.Chart(long, height=alt.Step(ROW // 2)).mark_bar(cursor="pointer")
    x = alt.X("amount:Q", title=None, axis=alt.Axis(format=format, tickMinStep=1 if format == "d" else 0))
    tooltip = [name, "series", alt.Tooltip("amount:Q", format=format)]
    return chart.encode(
        x=x, y=_names(name), yOffset=alt.YOffset("series:N", sort=series), color=colour, tooltip=tooltip
    ).add_params(_pick(name, "series"))


def category_shares(table: DataFrame) -> Any:
    return paired_bars(table, "category", {"share": "here", "share in the paper": "in Qiu et al."}, ".0%")


def error_rates(table: DataFrame) -> Any:
    base = alt.Chart(table).encode(y=_names("slice"))
    rate = alt.X("error rate:Q", axis=alt.Axis(format="%"), title="error rate, with its 95% interval")
    bar = base.mark_bar(color=BLUE, opacity=0.7, cursor="pointer").encode(x=rate, tooltip=["slice", "pairs", "errors"])
    interval = base.mark_rule(color=ORANGE, strokeWidth=2).encode(x="low:Q", x2="high:Q")
    return alt.layer(bar.add_params(_pick("slice")), interval, height=alt.Step(ROW))


def _grid(table: DataFrame, x: str, y: str, value: str, domain: list[float], format: str) -> tuple[Any, Any]:
    base = alt.Chart(table).encode(
        x=alt.X(f"{x}:N", sort=None, axis=alt.Axis(labelAngle=0, orient="top")),
        y=alt.Y(f"{y}:N", sort=None, axis=alt.Axis(labelLimit=200)),
    )
    shade = alt.Color(
        f"{value}:Q", scale=alt.Scale(domain=domain, range=["#eef3fa", "#7fa9e0"], clamp=True), legend=None
    )
    numbers = base.mark_text(color="#14181d", fontSize=14).encode(text=alt.Text(f"{value}:Q", format=format))
    return base.mark_rect(stroke=GREY).encode(color=shade, tooltip=list(table.columns)), numbers


def confusion_matrix(table: DataFrame) -> Any:
    cells, numbers = _grid(table, "verdict", "reference", "pairs", [0, int(table["pairs"].max())], ",d")
    return alt.layer(cells.add_params(_pick("outcome")), numbers.encode(detail="outcome:N"), height=alt.Step(60))


def kappa_heat_map(table: DataFrame) -> Any:
    """From the table of Cohen's kappa for one kind of item."""
    table = table.loc[table["value"].notna(), ["annotator", "other", "value", "low", "high", "n"]]
    return alt.layer(
        *_grid(table, "other", "annotator", "value", [0, 1], ".2f"), height=alt.Step(44), width=alt.Step(110)
    )


def significance_histogram(table: DataFrame) -> Any:
    """Figure 5 of Qiu et al."""
    bins = ((table["significance"] * 20).clip(upper=19).astype(int) + 0.5) / 20
    counts = table.assign(significance=bins).value_counts().rename("tuples").reset_index()
    counts["left"] = counts["significance"] - 0.022 * (counts["true class"] == "insignificant")
    colour = alt.Color("true class:N", scale=alt.Scale(range=[BLUE, ORANGE]), legend=alt.Legend(orient="top"))
    x = alt.X("left:Q", scale=alt.Scale(domain=[0, 1]), title="significance")
    chart = alt.Chart(counts.assign(right=counts["left"] + 0.022), height=260).mark_bar()
    return chart.encode(
        x=x, x2="right:Q", y="tuples:Q", y2=alt.datum(0), color=colour, tooltip=["true class", "tuples"]
    )


def learning_curve(table: DataFrame) -> Any:
    y = alt.Y("accuracy:Q", scale=alt.Scale(zero=False), axis=alt.Axis(format=".1%"))
    return alt.Chart(table, height=220).mark_line(point=True, color=BLUE).encode(x="annotated pairs:Q", y=y)


def chart_file(chart: Any, format: str) -> bytes:
    """As "svg" or "png"."""
    chart = chart if chart.width is not alt.Undefined else chart.properties(width=480)
    out = io.StringIO() if format == "svg" else io.BytesIO()
    chart.save(out, format=format, scale_factor=1 if format == "svg" else 2)
    return out.getvalue().encode() if isinstance(out, io.StringIO) else out.getvalue()
