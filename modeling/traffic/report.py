"""The summary in words and tables, the same for the terminal, the report and the explorer."""

from collections.abc import Iterator
from typing import Any

from modeling.analysis.wording import sentence_case

Part = tuple[str, list[list[dict[str, Any]]]]
"""A text and its tables."""

HEADINGS = {
    "mean_speed": "Mean speed, knots",
    "median_distance": "Miles between ships",
    "wind_speed": "Wind, m/s",
    "wave_height": "Waves, m",
    "mae": "Mean error",
    "rmse": "RMSE",
    "dm": "DM",
    "p_value": "p",
    "radius_miles": "Median radius, miles",
    "mean_miles": "Mean miles off",
    "median_miles": "Median miles off",
}


def describe(summary: dict[str, Any], findings: list[str]) -> dict[str, Any]:
    parts = {
        "levels": ("Danger levels", _levels),
        "forecast": ("Forecast", _forecast),
        "accident_probability": ("Accident probability", _accidents),
        "routes": ("Ships and their routes", _routes),
        "graph": ("Traffic graph", _graph),
    }
    aside = [{"Reason": reason, "Records": records} for reason, records in summary["set_aside"].items()]
    sections = []
    for name, (title, write) in parts.items():
        text, tables = write(summary[name]) if summary[name] else (f"Not fitted. {summary['not_fitted'][name]}", [[]])
        sections.append({"title": title, "text": text, "rows": tables[0]})
        sections += [{"title": f"{title}: methods compared", "text": "", "rows": rows} for rows in tables[1:]]
    sections += [{"title": "Records set aside", "text": "", "rows": aside}] if aside else []
    return {"findings": [_intake(summary), *findings], "limits": list(_limits(summary)), "sections": sections}


def _table(rows: list[dict[str, Any]], *columns: str) -> list[dict[str, Any]]:
    def cell(value: Any) -> Any:
        return value.replace("_", " ") if isinstance(value, str) else value

    return [{HEADINGS.get(name, sentence_case(name)): cell(row[name]) for name in columns} for row in rows]


def _intake(summary: dict[str, Any]) -> str:
    grid, modelled_from, tracks_from = summary["grid"], summary["modelled_from"], summary["tracks_from"]
    return (
        f"{summary['ships']:,} ships sent {summary['positions']:,} positions from {summary['first_day']} to "
        f"{summary['last_day']}. They are counted in cells of {grid['cell_degrees']:g}° and periods of "
        f"{grid['period_hours']} hours."
        + f" The models use the days from {modelled_from}." * (modelled_from > summary["first_day"])
        + f" Routes and the graph use the tracks from {tracks_from}." * (tracks_from > modelled_from)
    )


def _limits(summary: dict[str, Any]) -> Iterator[str]:
    yield "AIS shows only ships that send it, within reach of a receiver. Many small craft do not."
    if summary["levels"]:
        yield (
            "Danger levels rank kinds of traffic in this data. They are not rates of accidents, and differ between "
            "regions. A close encounter is two ships on course to pass near each other, which is routine in a harbour."
        )
    if summary["forecast"]:
        errors = {row["method"]: row["mae"] for row in summary["forecast"]["errors"] if row["variable"] == "ships"}
        yield (
            f"On later periods, the forecast for a cell was off by {errors['gaussian_network']:.2f} ships on average. "
            f"Repeating the period before was off by {errors['last_value']:.2f}."
        )
    if summary["accident_probability"]:
        yield "Accident probability uses the traffic of the same period, which an accident can itself change."
    if summary["routes"]:
        yield "An alert says that a ship did something rare, not that it was in danger."


def _levels(report: dict[str, Any]) -> Part:
    where = "later periods" if report["tested_on_later_periods"] else "the fitted rows, as there is no later period"
    text = (
        f"k-means on {', '.join(report['criteria']).replace('_', ' ')}; the highest level is the most dangerous. "
        f"The elbow is at {report['elbow']} clusters. Silhouettes are measured on {where}."
    )
    means = [name for name in report["profile"][0] if any(row[name] is not None for row in report["profile"])]
    comparison = _table(report["comparison"], "method", "clusters", "silhouette", "noise_share")
    return text, [_table(report["profile"], *means), comparison]


def _forecast(report: dict[str, Any]) -> Part:
    text = (
        f"One period ahead in {report['cells']:,} cells, fitted on {report['fitted_periods']:,} periods and tested on "
        f"the {report['tested_periods']:,} after them. A negative Diebold-Mariano statistic (DM) means that the "
        "Gaussian network has the smaller squared error."
    )
    return text, [_table(report["errors"], "variable", "method", "mae", "rmse", "dm", "p_value")]


def _accidents(report: dict[str, Any]) -> Part:
    text = (
        f"Fitted on {report['fitted_accidents']:,} cell-periods with an accident and tested on "
        f"{report['tested_accidents']:,} later ones. A cell is on alert above percentile {report['percentile']:g}. "
        "A marginal effect is the change in probability for one standard deviation more."
        + " It ranks the later accidents no better than chance, so no cell is put on alert."
        * (not report["beats_chance"])
    )
    shares = ["accidents_caught", "false_alarm_rate", "false_share_of_alerts"]
    effects = [
        row | {"marginal_effect_per_1000": row["marginal_effect"] and 1000 * row["marginal_effect"]}
        for row in report["coefficients"]
    ]
    tests = [row | {"threshold_per_1000": 1000 * row["threshold"]} for row in report["tests"]]
    return text, [
        _table(effects, "predictor", "coefficient", "standard_error", "z", "p_value", "marginal_effect_per_1000"),
        _table(tests, "method", "threshold_per_1000", *shares, "auc"),
    ]


def _routes(report: dict[str, Any]) -> Part:
    kinds = ", ".join(f"{count:,} {kind.replace('_', ' ')}" for kind, count in report["alerts_by_kind"].items())
    text = (
        f"Alerts among {report['positions_judged']:,} positions from {report['tested_from'][:10]}: {kinds or 'none'}. "
        f"Half an hour ahead, {report['share_within_radius']:.0%} of ships under way were within the circle around "
        "their predicted position. It is meant to hold 90%, and grows with the ship's speed. A stopped ship's "
        "follows how far others went that had lain as long nearby."
    )
    circles = _table(report["circles"], "speed", "predictions", "radius_miles", "share_within")
    return text, [circles, _table(report["errors"], "method", "mean_miles", "median_miles")]


def _graph(report: dict[str, Any]) -> Part:
    text = (
        f"{report['nodes']:,} nodes ({report['ports']:,} of them ports) and {report['links']:,} links, in "
        f"{report['communities']:,} communities. The most central:"
    )
    central = [row | {"pagerank_per_1000": 1000 * row["pagerank"]} for row in report["most_central"][:5]]
    return text, [_table(central, "label", "kind", "degree", "betweenness", "pagerank_per_1000", "community")]
