"""Where traffic is dangerous, when and why, in sentences."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from modeling.traffic.gate import faults
from modeling.traffic.grid import CELL
from modeling.traffic.places import in_degrees

PLACES_NAMED = 3
FEWEST_DAYS = 3
"""With less, one busy day would pass for the daily round."""
FEWEST_SHIPS, MANY_MORE_STOPPED = 20, 0.3


def findings(summary: dict[str, Any], tables: Mapping[str, pd.DataFrame]) -> list[str]:
    hours = summary["grid"]["period_hours"]
    sentences = [*_where(tables["places"], summary), *_when(tables["cells"], tables["periods"], hours)]
    if summary["routes"]:
        sentences.append(_alerts(tables["alerts"], summary["routes"]))
    if summary["forecast"] and summary["levels"]:
        sentences += _ahead(tables["forecast"], tables["places"], hours)
    return sentences + [f"One model fails its test: {fault}." for fault in faults(summary).values()]


def alert_reason(alert: Mapping[Any, Any]) -> str:
    motion = f"making {alert['speed']:.0f} knots on a course of {alert['course']:03.0f}°"
    return {
        "off_route": f"up to {alert['miles_off_route']:.1f} miles from where earlier ships sailed",
        "stopped_in_route": "stopped where earlier ships kept moving",
        "unusual_course_or_speed": f"{motion}, unlike earlier ships there",
    }[alert["kind"]]


def _span(start: pd.Timestamp, hours: int) -> str:
    day = f"on {start.day} {start:%B %Y}"
    return day if hours == 24 else f"{day}, {start.hour:02}:00–{start.hour + hours:02}:00 UTC"


def _place(row: Mapping[Any, Any]) -> str:
    degrees = in_degrees(row["latitude"], row["longitude"])
    return f"at {degrees}" if row["place"] == degrees else f"{row['place']} ({degrees})"


def _where(places: pd.DataFrame, summary: dict[str, Any]) -> Iterator[str]:
    rows = places.head(PLACES_NAMED).to_dict("records")
    if not summary["levels"]:
        yield f"The busiest water is {_place(rows[0])}. There is too little data to rank places by danger."
        return
    levels, hours = len(summary["levels"]["profile"]), summary["grid"]["period_hours"]
    for opening, row in zip(("The most dangerous water is", "The second is", "The third is"), rows, strict=False):
        yield (
            f"{opening} {_place(row)}: level {row['mean_level']:.1f} of {levels} on average, and at the highest level "
            f"{row['share_at_highest']:.0%} of the time. While ships are there, {hours} hours bring on average: "
            f"{row['why']}."
        )


def _when(cells: pd.DataFrame, periods: pd.DataFrame, hours: int) -> Iterator[str]:
    periods = periods[periods["observed"]].set_index("period_start")
    if len(periods) < 2:
        return
    if "level" in cells:
        at_top = (cells["level"] == cells["level"].max()).groupby(cells["period_start"]).sum().reindex(periods.index)
        by_hour = at_top.groupby(pd.DatetimeIndex(at_top.index).hour).agg(["mean", "size"])
        if len(by_hour) > 1 and by_hour["size"].min() >= FEWEST_DAYS and by_hour["mean"].nunique() > 1:
            is_high = by_hour["mean"] >= (by_hour["mean"].max() + by_hour["mean"].mean()) / 2
            yield (
                f"Danger is greatest {_hours_of_day(set(by_hour.index[is_high]), hours)} UTC, when "
                f"{by_hour['mean'][is_high].mean():.1f} cells are at the highest level on average, against "
                f"{by_hour['mean'][~is_high].mean():.1f} at other hours."
            )
        start = periods.assign(at_top=at_top).sort_values(["at_top", "encounters"]).index[-1]
        yield (
            f"The worst time was {_span(start, hours)}. Cells at the highest level: {at_top[start]:,}; close "
            f"encounters: {periods['encounters'][start]:,}, against usually {periods['encounters'].median():,.0f}."
        )
    stopped = (periods["ships_stopped"] / periods["ships"])[periods["ships"] >= FEWEST_SHIPS]
    usual = stopped.groupby(pd.DatetimeIndex(stopped.index).hour).transform("median")
    if (stopped - usual).max() > MANY_MORE_STOPPED:
        start = stopped.index[(stopped - usual).argmax()]
        yield (
            f"Unusually many ships stood still {_span(start, hours)}: {stopped[start]:.0%}, against "
            f"{usual[start]:.0%} at that time on most days."
        )


def _hours_of_day(starts: set[int], hours: int) -> str:
    """Periods that follow each other, over midnight too, as one span."""
    spans = []
    for first in sorted(start for start in starts if (start - hours) % 24 not in starts):
        end = next(hour for hour in range(first, 48, hours) if hour % 24 not in starts)
        spans.append(f"from {first:02}:00 to {end % 24 or 24:02}:00")
    return " and ".join(spans)


def _alerts(alerts: pd.DataFrame, report: dict[str, Any]) -> str:
    since = pd.Timestamp(report["tested_from"])
    opening = f"Since {since.day} {since:%B %Y}"
    if alerts.empty:
        return f"{opening}, no ship left the usual routes."
    lasted = alerts["until"] - alerts["reported_at"]
    longest = alerts.iloc[lasted.argmax()].to_dict()
    name = longest["name"] if isinstance(longest["name"], str) else f"ship {longest['mmsi']}"
    start, ships = longest["reported_at"], alerts["mmsi"].nunique()
    return (
        f"{opening}, {ships:,} ship{'s' * (ships > 1)} did something unusual. The longest alert was for {name}, "
        f"{_place(longest)}: {longest['reason']}, for {lasted.max() / pd.Timedelta(hours=1):.1f} hours from "
        f"{start.day} {start:%B}, {start:%H:%M} UTC."
    )


def _ahead(forecast: pd.DataFrame, places: pd.DataFrame, hours: int) -> Iterator[str]:
    for row in forecast[forecast["simulated"]].nlargest(1, "level").merge(places, on=CELL).to_dict("records"):
        yield (
            f"After the data ends, the forecast is highest {_place(row)} {_span(row['period_start'], hours)}: level "
            f"{row['level']:.1f}, with {row['ships_low']:.0f} to {row['ships_high']:.0f} ships."
        )
