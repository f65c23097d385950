"""The risk study's results as words, rows and charts, alike in the terminal, the explorer and the report."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import pandas as pd

from modeling.analysis.wording import listed, sentence_case, words
from modeling.bundles import Bundle
from modeling.errors import ModelError
from modeling.risk.appraisal import appraise
from modeling.risk.forecast import FORECAST, forecast
from modeling.risk.loss_of_life import DISASTER, loss_of_life
from modeling.risk.measures import Measure
from modeling.risk.outcomes import OUTCOMES
from modeling.risk.rates import rates
from orchestration.report import risk_charts
from orchestration.report.charts import Chart, figure
from orchestration.report.risk_charts import PER, Result
from orchestration.report.trends import change_words

ROWS_REPORTED = 15


def describe(bundle: Bundle, measures: Sequence[Measure] = (), threshold: float | None = None) -> dict[str, Any]:
    """The document `report`. What cannot be answered stands among its limits, with what would mend that."""
    questions: list[tuple[Callable[[], Result], Callable[[Result], Result]]] = [
        (partial(forecast, bundle), forecast_section),
        *((partial(rates, bundle, by), rates_section) for by in ("year", "flag", "ship_type")),
        (partial(loss_of_life, bundle), loss_section),
        *[(partial(appraise, bundle, measures, threshold), appraisal_section)] * bool(measures),
    ]
    sections, limits = [], []
    for answer, in_words in questions:
        try:
            sections.append(in_words(answer()))
        except ModelError as error:
            limits.append(str(error))
    for each in sections:
        if len(each["rows"]) > ROWS_REPORTED + 5:
            each["text"] += f" The table has {ROWS_REPORTED} of {len(each['rows'])} rows; the explorer has all."
            each["rows"] = each["rows"][-ROWS_REPORTED:] if "Year" in each["rows"][0] else each["rows"][:ROWS_REPORTED]
    findings = [each["finding"] for each in sections]
    notes = [note for each in sections for note in each.pop("notes") if note not in bundle.notes]
    sections += filter(None, [backtest_section(bundle)])
    return {"findings": findings, "sections": sections, "limits": list(dict.fromkeys([*notes, *limits]))}


def rates_section(result: Result) -> Result:
    by, what, rows = result["by"], OUTCOMES[result["outcome"]], result["rows"]
    finding = f"The fleet had {figure(result['overall'])} {what} {PER} in {result['years']}."
    if result["change"]:
        finding += f" The rate {change_words(result['change'])}."
    if result["funnel"]:
        above = [row["name"] for row in rows if row["stands_out"] == "above"]
        finding = f"By {words(by)}, {listed(above, 6) or 'none'} had more reported {what} than chance explains."
    is_shrunk = by != "year" or result["outcome"] == "deaths"
    table = [
        {
            sentence_case(by): row["name"],
            "Fatal accidents" if result["outcome"] == "deaths" else "Accidents": row["accidents"],
            **({"Deaths": row["count"]} if result["outcome"] == "deaths" else {}),
            "Ship-years": round(row["ship_years"]),
            **({"Raw rate": figure(row["raw_rate"])} if is_shrunk else {}),
            "Rate (95% interval)": _between(row["rate"], row["interval"]),
            **({"Beyond chance": row["stands_out"] or ""} if result["funnel"] else {}),
        }
        for row in rows
    ]
    chart = risk_charts.rates_by_year if by == "year" else risk_charts.funnel_plot if result["funnel"] else None
    how = "A small fleet's rate is drawn toward the others', so that one accident does not put it on top."
    if result["funnel"]:
        how += (
            f" A collision counts for each {words(by)} in it, and the overall rate is then {figure(result['overall'])}."
        )
    title = f"{what.capitalize()} {PER}, by {words(by)}, {result['years']}"
    return _section(result, title, finding, how * (by != "year"), table, [chart(result)] if chart else [])


def forecast_section(result: Result) -> Result:
    known = [name for name in FORECAST if result[name]]
    expected = [f"{_count(result[name])} {OUTCOMES[name]}" for name in known]
    table: dict[str, dict[str, str]] = {}
    for name in known:
        for row in [result[name], *result[name].get("groups", [])]:
            blank = {sentence_case(result["by"] or "accidents"): row["name"]}
            blank |= {OUTCOMES[each].capitalize(): "–" for each in known}
            table.setdefault(row["group"], blank)[OUTCOMES[name].capitalize()] = _count(row)
    finding = f"For {result['year']}, expect {listed(expected)}."
    how = (
        "Four years in five fall within the ranges in brackets. They count reported accidents, once all reports are in."
    )
    charts = [risk_charts.forecast_chart(result, name) for name in known]
    return _section(
        result, f"Forecast for {result['year']}", finding, how, table.values() if result["by"] else [], charts
    )


def loss_section(result: Result) -> Result:
    pll, disasters = result["pll"], result["disasters"]
    whose = ", ".join(result["names"]) or "the whole fleet"
    finding = (
        f"The potential loss of life of {whose} is {figure(pll['mean'])} a ship-year, or {_scaled(pll, 1_000)} deaths "
        f"{PER}, by the accidents of {result['years']}."
    )
    how = f"{result['fatal_accidents']:,} fatal accidents took {result['deaths']:,} lives"
    how += f" in {result['ship_years']:,.0f} ship-years"
    if disasters["accidents"]:
        how += f"; the {disasters['accidents']:,} with {DISASTER} or more dead took {disasters['deaths']:,}"
    table = [
        {
            "Accident type": row["name"],
            "Fatal accidents": row["fatal_accidents"],
            "Deaths": row["deaths"],
            f"Deaths {PER} (95% interval)": _scaled(row, 1_000),
        }
        for row in result["by_type"]
    ]
    charts = [risk_charts.fn_curve(result)] if result["fn_curve"] else []
    return _section(result, "Potential loss of life", finding, f"{how}.", table, charts)


def fn_section(result: Result) -> Result:
    """Some points of the curve, for where it cannot be drawn."""
    rows = []
    for toll in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000):
        if point := next((point for point in result["fn_curve"] if point["deaths"] >= toll), None):
            frequency = _scaled(point | {"mean": point["frequency"]}, 1_000)
            rows.append({"Dead": f"{toll:,} or more", "Accidents": point["accidents"], PER.capitalize(): frequency})
    return {"title": "F-N curve", "text": "", "rows": rows, "charts": []}


def appraisal_section(result: Result) -> Result:
    """A column for each measure, since each has many figures."""
    measures, together = result["measures"], result["together"]
    columns = {f"{rank}. {row['name']}": _measure(row) for rank, row in enumerate(measures, 1)}
    columns |= {"All together": _measure(together)} if together else {}
    table = [
        {"Over its lifetime": label, **{name: cells.get(label, "") for name, cells in columns.items()}}
        for label in next(iter(columns.values()))
    ]
    named: dict[str, list[str]] = {}
    for row in measures:
        named.setdefault(row["verdict"], []).append(f"“{row['name']}”")
    verdicts = " ".join(f"{sentence_case(verdict)}: {listed(names, 5)}." for verdict, names in named.items())
    finding = f"Measures are judged on their proposers' figures, against {result['threshold']:,.0f} a life. {verdicts}"
    how = "Brackets hold 95% intervals. A verdict needs a chance of 90%."
    if together:
        how += f" Adding the measures up would count {figure(together['overlap'])} lives twice."
    return _section(result, "Measures", finding, how, table, [risk_charts.costs_chart(result)]) | {"is_prose": True}


def backtest_section(bundle: Bundle) -> Result | None:
    rows = [
        {
            "Forecast": f"{OUTCOMES[score['outcome']].capitalize()}, {'in all' if score['by'] == 'all' else 'by area'}",
            "Cases": score["forecasts"],
            "Intervals held": f"{score['held']:.0%}",
            "Its error": figure(score["error"]),
            "Last year's count": figure(score["last_year"]),
            "Three-year mean": figure(score["three_year_mean"]),
        }
        for score in bundle.documents["metrics"]["backtest"]
    ]
    how = (
        "Each past year is forecast from the years before it. Errors are in accidents, beside those of two plain rules."
    )
    return {"title": "How past forecasts did", "text": how, "rows": rows, "charts": []} if rows else None


def download(rows: Sequence[Result], result: Result) -> pd.DataFrame:
    """Rows of a result as a table, with two columns for an interval, and the notes that must go with them."""
    table = pd.json_normalize(list(rows), sep="_")
    for name in table:
        if name.endswith("interval"):
            table[[f"{name}_low", f"{name}_high"]] = [each if each == each else [None] * 2 for each in table.pop(name)]
        elif table[name].map(lambda cell: isinstance(cell, list | tuple)).any():
            table[name] = table[name].map(lambda cell: " ".join(map(str, cell)), na_action="ignore")
    return table.assign(notes=" ".join(result["notes"]))


def forecast_rows(result: Result) -> list[Result]:
    return [
        {"year": result["year"], "outcome": name, **{key: row[key] for key in ("group", "mean", "interval")}}
        for name in FORECAST
        if result[name]
        for row in [result[name], *result[name].get("groups", [])]
    ]


def measure_rows(result: Result) -> list[Result]:
    rows = [row | {"hangs_on": row["hangs_on"][0]["input"]} for row in result["measures"]]
    return rows + ([{"name": "All together", **result["together"]}] if result["together"] else [])


def _measure(row: Result) -> dict[str, str]:
    cells = {"Verdict": row["verdict"]}
    if given := row.get("proposer"):
        reduction = " to ".join(dict.fromkeys(f"{100 * end:g}%" for end in given["reduction"]))
        cells["The proposer's effect"] = f"{reduction} fewer {words(given['lowers'])}"
        cells["Accident types"] = ", ".join(map(words, given["accident_types"])) or "all"
        which = ", ".join(map(words, [*given["flags"], *given["ship_types"]]))
        cells["Ships"] = f"{row['ships']:,.0f}{f' ({which})' * bool(which)}"
        cells["Years"] = str(given["lifetime"])
    labels = {
        "accidents_saved": "Very serious accidents saved",
        "ships_saved": "Ships saved",
        "lives_saved": "Lives saved",
        "cost": "Cost",
        "benefit": "Economic benefit",
        "gcaf": "Gross cost of averting a fatality",
        "ncaf": "Net cost of averting a fatality",
    }
    for name, label in labels.items():
        cells[label] = _scaled(row[name]) if row[name] else "no life saved" if "caf" in name else "not recorded"
    cells["Chance under the threshold"] = f"{row['chance_net']:.0%} (gross {row['chance_gross']:.0%})"
    if given:
        first = row["hangs_on"][0]
        swing = f"{first['input']}: net cost {figure(min(first['ncaf']))} to {figure(max(first['ncaf']))}"
        cells["It hangs on"] = swing if first["flips"] else f"no one input; most moved by {swing}"
    return cells


def _section(result: Result, title: str, finding: str, how: str, rows: Iterable[Any], charts: list[Chart]) -> Result:
    return {
        "title": title,
        "finding": finding,
        "text": f"{finding} {how}".strip(),
        "rows": list(rows),
        "charts": [chart.drawn() for chart in charts],
        "notes": result["notes"],
    }


def _between(mean: float, ends: Sequence[float]) -> str:
    return figure(mean) + f" ({figure(ends[0])} to {figure(ends[1])})" * (ends[0] != ends[1])


def _scaled(estimate: Result, scale: float = 1) -> str:
    return _between(scale * estimate["mean"], [scale * end for end in estimate["interval"]])


def _count(row: Result) -> str:
    return f"{row['mean']:,.{int(row['mean'] < 10)}f} ({row['interval'][0]:,} to {row['interval'][1]:,})"
