"""What only the traffic study's report has: its map, and what changed since the version before."""

import math

import pandas as pd
from markupsafe import Markup

from modeling.bundles import Bundle
from modeling.traffic.gate import PARTS
from orchestration.report.maps import land_path
from orchestration.report.templating import environment

PLACES_MARKED, MOST_CELLS, MOST_ALERTS = 5, 5_000, 200
WIDTH, HEIGHT = 1000, 620
"""Of the map, in its own units."""


def chart(bundle: Bundle) -> Markup:
    """The cells shaded by their mean level, with the worst numbered and the ships on alert marked."""
    if "places" not in bundle.tables:
        return Markup()
    summary, places = bundle.documents["summary"], bundle.tables["places"].head(MOST_CELLS)
    size, measure = summary["grid"]["cell_degrees"], "mean_level" if summary["levels"] else "mean_ships"
    low, high = places[["longitude", "latitude"]].min() - size, places[["longitude", "latitude"]].max() + size
    middle, span = (low + high) / 2, high - low
    narrowing = max(math.cos(math.radians(middle["latitude"])), 0.2)
    y_scale = min(WIDTH / (span["longitude"] * narrowing), HEIGHT / span["latitude"])
    x_scale = y_scale * narrowing
    west, north = middle["longitude"] - WIDTH / 2 / x_scale, middle["latitude"] + HEIGHT / 2 / y_scale

    def on_map(rows: pd.DataFrame) -> list[dict]:
        return rows.assign(x=(rows["longitude"] - west) * x_scale, y=(north - rows["latitude"]) * y_scale).to_dict(
            "records"
        )

    context = {
        "size": (WIDTH, HEIGHT),
        "land": land_path(west, north - HEIGHT / y_scale, west + WIDTH / x_scale, north),
        "land_transform": f"scale({x_scale} {y_scale}) translate({-west} {north})",
        "cell": (size * x_scale, size * y_scale),
        "cells": on_map(places.assign(shade=places[measure] / places[measure].max())),
        "marked": PLACES_MARKED,
        "has_levels": bool(summary["levels"]),
        "highest": places[measure].max(),
        "alerts": on_map(bundle.tables["alerts"].tail(MOST_ALERTS)) if summary["routes"] else [],
        "summary": summary,
    }
    return Markup(environment().get_template("traffic_map.html").render(context))


def changes(previous: Bundle, bundle: Bundle) -> list[str]:
    old, new = previous.documents["summary"], bundle.documents["summary"]

    def extent(summary: dict) -> str:
        return f"{summary['positions']:,} positions from {summary['first_day']} to {summary['last_day']}"

    is_same = extent(old) == extent(new)
    sentences = [
        f"The AIS is the same: {extent(new)}." if is_same else f"There are {extent(new)}; before, {extent(old)}."
    ]
    if old["grid"] != new["grid"]:
        sentences.append("The cells or periods have another size, so levels cannot be compared.")
    elif old["levels"] and new["levels"] and "places" in previous.tables:
        before, now = (each.tables["places"]["place"].iloc[0] for each in (previous, bundle))
        sentences.append(
            f"The most dangerous water is {f'still {now}' if before == now else f'now {now}, not {before}'}."
        )
    if gained := [name for part, name in PARTS.items() if new[part] and not old[part]]:
        sentences.append(f"There is now enough data for: {', '.join(gained)}.")
    if lost := [name for part, name in PARTS.items() if old[part] and not new[part]]:
        sentences.append(f"There is no longer enough data for: {', '.join(lost)}.")
    if old["routes"] and new["routes"]:
        sentences.append(f"Alerts on ships: {new['routes']['alerts']:,}; before, {old['routes']['alerts']:,}.")
    return sentences
