"""What ships usually do at each place: departures from it, and where a ship will be in half an hour.

A position and its motion are one point, so the nearest earlier points are ships that were here and moved like this.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from modeling.errors import ModelError
from modeling.traffic.grid import UNDER_WAY_KNOTS, at_most, in_space, is_later, on_earth
from modeling.traffic.waters import IsOpenWater, Waters

HORIZON = pd.Timedelta(minutes=30)
LONGEST_GAP = pd.Timedelta(hours=1)
MOTION_HOURS = 0.1
"""Ten knots of difference in motion count as a mile of difference in place."""
NEIGHBOURS = 5
RARE_PERCENTILE, LEAST_DEPARTURE_MILES = 99.5, 0.5
FAIRWAY_MILES, UNKNOWN_WATERS_MILES = 1, 30
RADIUS_PERCENTILE, LEAST_RADIUS_MILES = 90, 0.05
SLOW_KNOTS = 10
"""A circle grows with speed plus this, since a ship that barely moves may be about to gather way."""
STOPS_COMPARED, SETTLED_HOURS = 50, 2
SPEED_BANDS = {
    "stopped for 2 hours or more": -1,
    "stopped more briefly": 0,
    "under 8 knots": UNDER_WAY_KNOTS,
    "8 to 16 knots": 8,
    "16 knots or more": 16,
}
MIN_FIXES, KNOWN_FIXES = 500, 200_000


@dataclass(frozen=True)
class Routes:
    report: dict[str, Any]
    alerts: pd.DataFrame
    """One row a departure in the later periods."""
    predictions: pd.DataFrame
    """One row a ship under way in the last hour."""


def usual_routes(tracks: pd.DataFrame, is_open_water: IsOpenWater) -> Routes:
    """`tracks` has `mmsi`, `reported_at`, `latitude`, `longitude`, `speed` and `course`, sorted by the first two."""
    fixes = tracks[(tracks["speed"] < UNDER_WAY_KNOTS) | tracks[["speed", "course"]].notna().all(axis=1)]
    fixes = fixes.reset_index(drop=True)
    later = is_later(fixes["reported_at"])
    # Thresholds and the radius are set on the end of the earlier part, which the first part has not seen.
    tuning = np.zeros_like(later)
    tuning[~later] = is_later(fixes["reported_at"][~later])
    first = ~later & ~tuning
    state, reckoned = _state_and_reckoning(fixes)
    place = state[:, :3]
    drift = _place_after_horizon(fixes, place) - reckoned
    speed = fixes["speed"].to_numpy()
    stopped, is_known_after = speed < UNDER_WAY_KNOTS, ~np.isnan(drift[:, 0])
    followed = is_known_after & ~stopped
    if (
        count := min((part & followed).sum() for part in (first, tuning, later))
    ) < MIN_FIXES // 10 or first.sum() < MIN_FIXES:
        raise ModelError(
            f"Routes need {MIN_FIXES} early positions, and ships under way that are followed for half an hour in each "
            f"part of the time; there are {first.sum()} and {count}."
        )

    def predict(known: np.ndarray, asked: np.ndarray) -> np.ndarray:
        """Dead reckoning, bent by the median of how the most similar ships went on, and kept on the water."""
        rows = _sample(known & followed)
        distance, nearest = KDTree(state[rows]).query(state[asked], k=2 * NEIGHBOURS - 1)
        alike = (distance < 2)[:, :, None]
        bent = reckoned[asked] + np.median(drift[rows][nearest] * alike, axis=1)
        waters = Waters(is_open_water, KDTree(place[_sample(known)]))
        # Where similar ships show the way, it may lead around a headland. Any other course ends at the shore.
        is_straight = (alike.sum(axis=(1, 2)) < NEIGHBOURS) | waters.is_open_but_unsailed(bent)
        bent[is_straight] = waters.as_far_as_they_reach(place[asked][is_straight], bent[is_straight])
        afloat = waters.nearest(bent, place[asked])
        return np.where(stopped[asked, None], place[asked], afloat)

    def miss(predicted: np.ndarray, asked: np.ndarray) -> np.ndarray:
        return np.linalg.norm(predicted - reckoned[asked] - drift[asked], axis=1)

    tuned, tested = _sample(tuning & followed), _sample(later & followed)
    growth = np.percentile(miss(predict(first, tuned), tuned) / (speed[tuned] + SLOW_KNOTS), RADIUS_PERCENTILE)
    hours_stopped = _hours_stopped(fixes)

    def radius(asked: np.ndarray) -> np.ndarray:
        miles, stops = growth * (speed[asked] + SLOW_KNOTS), stopped[asked]
        if hours_stopped[seen := _sample(~later & stopped & is_known_after)].any():
            miles[stops] = _reach_from_stops(place, hours_stopped, seen, miss(place[seen], seen), asked[stops])
        return miles.clip(LEAST_RADIUS_MILES)

    error, reckoning_error = miss(predict(~later, tested), tested), miss(reckoned[tested], tested)
    tested_stops = _sample(later & is_known_after & stopped)
    checked = np.append(tested, tested_stops)
    circles = pd.DataFrame({"speed": speed[checked], "hours": hours_stopped[checked], "radius": radius(checked)})
    circles["is_within"] = np.append(error, miss(place[tested_stops], tested_stops)) <= circles["radius"]

    def with_prediction(rows: pd.DataFrame, known: np.ndarray) -> pd.DataFrame:
        at = rows.index.to_numpy()
        latitude, longitude = on_earth(predict(known, at))
        added = {"predicted_at": rows["reported_at"] + HORIZON, "predicted_latitude": latitude}
        return rows.assign(**added, predicted_longitude=longitude, radius_miles=radius(at)).reset_index(drop=True)

    departures, threshold, judged = _departures(fixes, state, first, tuning, later)
    latest = fixes.drop_duplicates("mmsi", keep="last")
    latest = latest[
        (latest["speed"] >= UNDER_WAY_KNOTS) & (latest["reported_at"].max() - latest["reported_at"] <= LONGEST_GAP)
    ]
    report = {
        "tested_from": fixes["reported_at"][later].min().isoformat(),
        "positions_judged": judged,
        "departure_miles": threshold,
        "alerts": len(departures),
        "alerts_by_kind": departures["kind"].value_counts().sort_index().to_dict(),
        "predictions_tested": len(tested),
        "radius_miles": circles["radius"][: len(tested)].median(),
        "share_within_radius": circles["is_within"][: len(tested)].mean(),
        "circles": _by_speed(circles),
        "errors": [
            {"method": method, "mean_miles": miles.mean(), "median_miles": np.median(miles)}
            for method, miles in {"usual_routes": error, "dead_reckoning": reckoning_error}.items()
        ],
    }
    return Routes(report, with_prediction(departures, ~later), with_prediction(latest, np.ones_like(later)))


def _hours_stopped(fixes: pd.DataFrame) -> np.ndarray:
    stopped = fixes["speed"] < UNDER_WAY_KNOTS
    goes_on = stopped & stopped.shift(fill_value=False) & (fixes["mmsi"].diff() == 0)
    since = fixes["reported_at"].mask(goes_on).ffill()
    return ((fixes["reported_at"] - since) / pd.Timedelta(hours=1)).to_numpy()


def _reach_from_stops(
    place: np.ndarray, hours: np.ndarray, seen: np.ndarray, went: np.ndarray, asked: np.ndarray
) -> np.ndarray:
    """How far ships went that had lain as long nearby: a ferry at its pier soon leaves, and a moored ship stays."""

    def points(rows: np.ndarray) -> np.ndarray:
        return np.column_stack([place[rows], np.log1p(6 * hours[rows])])

    nearest = KDTree(points(seen)).query(points(asked), k=range(1, min(STOPS_COMPARED, len(seen)) + 1))[1]
    # Where no ship stopped before, a distant pier must not make the circle wider than that of any ship lying still.
    is_new_place = KDTree(place[seen]).query(place[asked])[0] > FAIRWAY_MILES
    widest = np.where(is_new_place, np.percentile(went[hours[seen] > 0], RADIUS_PERCENTILE), np.inf)
    return np.minimum(np.percentile(went[nearest], RADIUS_PERCENTILE, axis=1), widest)


def _by_speed(circles: pd.DataFrame) -> list[dict[str, Any]]:
    speed = circles["speed"].mask(circles["hours"] >= SETTLED_HOURS, -1)
    bands = pd.cut(speed, [*SPEED_BANDS.values(), np.inf], right=False, labels=list(SPEED_BANDS))
    table = circles.groupby(bands, observed=True).agg(
        predictions=("radius", "size"), radius_miles=("radius", "median"), share_within=("is_within", "mean")
    )
    return table.reset_index().to_dict("records")


def _sample(rows: np.ndarray) -> np.ndarray:
    return np.flatnonzero(rows)[at_most(int(rows.sum()), KNOWN_FIXES)]


def _state_and_reckoning(fixes: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each fix as a point of place and motion, and the place that it reaches in a horizon if it goes straight on."""
    velocity, place = _velocity(fixes), in_space(fixes["latitude"], fixes["longitude"])
    reckoned = place + velocity * (HORIZON / pd.Timedelta(hours=1))
    velocity *= MOTION_HOURS
    return np.hstack([place, velocity]), reckoned


def _velocity(fixes: pd.DataFrame) -> np.ndarray:
    """Knots along the three axes of `in_space`."""
    latitude, longitude, course = (
        np.radians(fixes[name].fillna(0).to_numpy()) for name in ("latitude", "longitude", "course")
    )
    speed = fixes["speed"].where(fixes["speed"] >= UNDER_WAY_KNOTS, 0).to_numpy()
    east, north = np.sin(course), np.cos(course)
    x = east * -np.sin(longitude) + north * (-np.sin(latitude) * np.cos(longitude))
    y = east * np.cos(longitude) + north * (-np.sin(latitude) * np.sin(longitude))
    return np.column_stack([speed * x, speed * y, speed * (north * np.cos(latitude))])


def _place_after_horizon(fixes: pd.DataFrame, place: np.ndarray) -> np.ndarray:
    """Where each ship really was a horizon later, between its fixes. NaN where its track has a gap there."""
    seconds = (fixes["reported_at"] - fixes["reported_at"].min()).dt.total_seconds().to_numpy()
    # The ships' tracks are laid end to end on one clock, a long gap apart.
    clock = seconds + pd.factorize(fixes["mmsi"])[0] * (seconds.max(initial=0) + 3 * LONGEST_GAP.total_seconds())
    wanted = clock + HORIZON.total_seconds()
    gaps = np.diff(clock, append=np.inf)[np.searchsorted(clock, wanted) - 1]
    after = np.column_stack([np.interp(wanted, clock, axis) for axis in place.T]) if len(clock) else place
    return np.where((gaps <= LONGEST_GAP.total_seconds())[:, None], after, np.nan)


def _first_at_spot(fixes: pd.DataFrame, state: np.ndarray) -> np.ndarray:
    """Marks one fix a ship, day and spot, or a single ship at anchor would make its place usual."""
    spots = pd.DataFrame({axis: (values * 4).round().astype("int32") for axis, values in enumerate(state.T)})
    spots = spots.assign(mmsi=fixes["mmsi"], day=fixes["reported_at"].dt.floor("D"))
    return ~pd.util.hash_pandas_object(spots, index=False).duplicated().to_numpy()  # hashes take far less memory


def _departures(
    fixes: pd.DataFrame, state: np.ndarray, first: np.ndarray, tuning: np.ndarray, later: np.ndarray
) -> tuple[pd.DataFrame, float, int]:
    """Runs of two or more rare fixes, each as its second fix (when it could first be known), with its worst miles."""

    is_new_spot = _first_at_spot(fixes, state)

    def rarity(known: np.ndarray, asked: np.ndarray, axes: int) -> np.ndarray:
        points = state[known & is_new_spot, :axes]
        return KDTree(points).query(state[asked, :axes], k=[min(NEIGHBOURS, len(points))])[0][:, 0]

    ordinary = rarity(first, _sample(tuning), 6)
    ordinary = ordinary[ordinary < UNKNOWN_WATERS_MILES]
    threshold = max(np.percentile(ordinary, RARE_PERCENTILE) if len(ordinary) else 0, LEAST_DEPARTURE_MILES)
    judged = fixes[later].assign(departure_miles=rarity(~later, later, 6))
    judged = judged[judged["departure_miles"] < UNKNOWN_WATERS_MILES]
    # Slow traffic differs little from a stop in motion, so a stop is also judged by whether any ship stopped there.
    stopped = (fixes["speed"] < UNDER_WAY_KNOTS).to_numpy()
    stops = np.flatnonzero(stopped & later)
    to_stopping_place = KDTree(state[stopped & ~later, :3]).query(state[stops, :3])[0]
    in_fairway = stops[(to_stopping_place > FAIRWAY_MILES) & (rarity(~later, stops, 3) <= FAIRWAY_MILES)]
    is_rare = (judged["departure_miles"] > threshold) | judged.index.isin(in_fairway)
    run = (~is_rare | (judged["mmsi"].diff() != 0) | (judged["reported_at"].diff() > 6 * LONGEST_GAP)).cumsum()
    rare = judged[is_rare].assign(miles_off_route=rarity(~later, judged.index[is_rare].to_numpy(), 3))
    runs = rare.groupby(run[is_rare])
    worst = runs[["reported_at", "departure_miles", "miles_off_route"]].transform("max")
    alerts = rare.assign(**worst.rename(columns={"reported_at": "until"}))[runs.cumcount() == 1]
    is_astray = alerts["miles_off_route"] > threshold
    is_stopped = alerts["speed"] < UNDER_WAY_KNOTS
    kind = np.select([is_astray, is_stopped], ["off_route", "stopped_in_route"], "unusual_course_or_speed")
    return alerts.assign(kind=kind).sort_values(["reported_at", "mmsi"]), threshold, len(judged)
