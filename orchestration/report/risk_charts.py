"""The charts of the risk study, each from the result of its command."""

import math
from typing import Any

from modeling.analysis.wording import words
from modeling.risk.outcomes import OUTCOMES
from orchestration.report.charts import Axis, Chart, figure

Result = dict[str, Any]
PER = "per 1,000 ship-years"


def funnel_plot(result: Result) -> Chart:
    rows, sizes = result["rows"], result["funnel"]["ship_years"]
    top = 1.1 * max([3 * result["overall"], *(row["raw_rate" if row["stands_out"] else "rate"] for row in rows)])
    # Fleets too small to expect a fifth of an accident would take most of the width.
    left = min(max(sizes[0], 200 / result["overall"]), sizes[-1] / 10)
    chart = Chart(
        "Who stands out",
        Axis("Ship-years", left, sizes[-1], is_log=True),
        Axis(f"Raw rate {PER}", 0, top),
        "Chance alone keeps a fleet in the shaded funnel (99.8%); orange ones lie outside it. The line is the overall "
        "rate. Under the dashes lie 97.5% of fleets, given how much they differ. Dots off the chart are at its edge.",
    )
    low, high = result["funnel"]["chance"]
    chart.line([*sizes, *sizes[::-1]], [*low, *high[::-1]], "band")
    chart.line(sizes, result["funnel"]["usual"][1], "dashed")
    chart.line([sizes[0], sizes[-1]], [result["overall"]] * 2)
    for row in sorted(rows, key=lambda row: (row["stands_out"] != "above", -row["ship_years"])):
        at, name = (row["ship_years_seen"], row["raw_rate"]), row["name"]
        title = f"{name}: {row['accidents']:,} in {row['ship_years']:,.0f} ship-years"
        chart.dot(*at, title, is_marked=bool(row["stands_out"]))
        if row["stands_out"] or len(rows) < 10:
            chart.label(*at, words(row["group"]))
    return chart


def rates_by_year(result: Result) -> Chart:
    rows = result["rows"]
    chart = Chart(
        OUTCOMES[result["outcome"]].capitalize(),
        Axis("Year", rows[0]["group"] - 0.5, rows[-1]["group"] + 0.5, is_whole=True),
        Axis(f"Rate {PER}", 0, 1.05 * max(row["interval"][1] for row in rows) or 1),
        "With 95% intervals.",
    )
    for row in rows:
        chart.dot(row["group"], row["rate"], f"{row['group']}: {figure(row['rate'])}", row["interval"])
    return chart


def forecast_chart(result: Result, outcome: str) -> Chart:
    ahead, year = result[outcome], result["year"]
    history = {int(past): count for past, count in ahead["history"].items()}
    chart = Chart(
        OUTCOMES[outcome].capitalize(),
        Axis("Year", min(history) - 0.5, max(*history, year) + 0.5, is_whole=True),
        Axis("In a year", 0, 1.05 * max(*history.values(), ahead["interval"][1], 1)),
        "Past years, allowing for late and missing records, and in orange the forecast with its 80% interval.",
    )
    for past, count in history.items():
        chart.dot(past, count, f"{past}: {count:,.0f}")
    chart.dot(year, ahead["mean"], f"Forecast: {figure(ahead['mean'])}", ahead["interval"], is_marked=True)
    return chart


def fn_curve(result: Result) -> Chart:
    points = result["fn_curve"]
    chart = Chart(
        "F-N curve",
        Axis("N, the number of dead", 0.8, 2 * points[-1]["deaths"], is_log=True),
        Axis(PER.capitalize(), 100 * points[-1]["frequency"], 1_500 * points[0]["interval"][1], is_log=True),
        "How often an accident has N or more dead, with its 95% interval.",
    )
    # Between two tolls, "N or more" holds the accidents of the higher one.
    tolls = [1, *(point["deaths"] for point in points for _ in range(2))][:-1]
    low, high, mean = (
        [1_000 * (*point["interval"], point["frequency"])[end] for point in points for _ in range(2)]
        for end in range(3)
    )
    chart.line([*tolls, *tolls[::-1]], [*low, *high[::-1]], "band")
    chart.line(tolls, mean)
    chart.dot(1, mean[0], f"Fatal accidents: {figure(mean[0])} {PER}")
    return chart


def costs_chart(result: Result) -> Chart:
    threshold = result["threshold"]
    ranked = [(rank, row) for rank, row in enumerate(result["measures"], 1) if row["ncaf"]]
    ends = [end for _, row in ranked for end in row["ncaf"]["interval"] if math.isfinite(end)]
    chart = Chart(
        "Net cost of averting a fatality",
        Axis("Measure, by its rank", 0.5, len(result["measures"]) + 0.5, is_whole=True),
        Axis("Cost", max(min([0, *ends]), -5 * threshold), 1.1 * min(max([threshold, *ends]), 20 * threshold)),
        "With 95% intervals, cut off at the chart's edge. The dashes are the threshold.",
    )
    chart.line([chart.x.low, chart.x.high], [threshold] * 2, "dashed")
    for rank, row in ranked:
        chart.dot(rank, row["ncaf"]["mean"], row["name"], row["ncaf"]["interval"], row["ncaf"]["mean"] > threshold)
    return chart
