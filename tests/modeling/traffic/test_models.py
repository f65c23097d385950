import io
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit

from modeling.errors import ModelError
from modeling.traffic.accident_probability import accident_probability
from modeling.traffic.forecast import diebold_mariano, forecast
from modeling.traffic.graph import traffic_graph
from modeling.traffic.grid import Grid, is_later
from modeling.traffic.levels import danger_levels
from modeling.traffic.panel import build_panel
from modeling.traffic.routes import usual_routes

START = pd.Timestamp("2024-01-01")
PLANTED = {"intercept": -6, "ships_stopped": 0.05, "ships_under_way": 0.2, "tanker_cargo_share": -1, "wind_speed": 0.15}


def cell_periods(rows, seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {"period_start": START + pd.to_timedelta(np.arange(rows) // 20 * 2, "h"), "wave_height": np.nan}
    )
    table = table.assign(
        ships_stopped=random.poisson(5, rows),
        ships_under_way=random.poisson(4, rows),
        tanker_cargo_share=random.random(rows),
        median_distance=np.where(random.random(rows) < 0.3, np.nan, random.gamma(4, 0.5, rows)),
        encounters=0,
        wind_speed=random.weibull(2, rows) * 9,
        intercept=1,
    )
    return table.assign(accidents=random.random(rows) < expit(table[list(PLANTED)] @ pd.Series(PLANTED)))


def test_planted_coefficients_are_recovered_and_alerts_catch_accidents():
    table = cell_periods(60_000, 0)
    model = accident_probability(table, 90)
    found = pd.DataFrame(model.report["coefficients"]).set_index("predictor")
    assert set(found.index) == {*PLANTED, "median_distance"}
    assert (
        (found["coefficient"] - pd.Series(PLANTED | {"median_distance": 0})).abs() / found["standard_error"] < 3
    ).all()
    assert found["standard_error"]["wind_speed"] < 0.01 and found["marginal_effect"]["tanker_cargo_share"] < 0
    later, (logistic, neural) = is_later(table["period_start"]), model.report["tests"]
    assert model.alert[~later].mean() == pytest.approx(0.1, abs=0.001)
    assert logistic["accidents_caught"] == model.alert[later & table["accidents"]].mean() > 0.25
    assert max(logistic["log_loss"], neural["log_loss"]) < model.report["base_rate_log_loss"]


def test_a_ranking_no_better_than_chance_puts_no_cell_on_alert():
    table = cell_periods(12_000, 1)
    model = accident_probability(table.assign(accidents=np.random.default_rng(0).random(len(table)) < 0.03), 90)
    assert not model.report["beats_chance"] and not model.alert.any()


def test_later_accidents_do_not_reach_the_fit():
    table = cell_periods(12_000, 1)
    changed = table.assign(accidents=table["accidents"] ^ is_later(table["period_start"]) & (table.index % 50 == 0))
    assert (accident_probability(table, 90).probability == accident_probability(changed, 90).probability).all()


@pytest.mark.parametrize("accidents", [np.nan, 0, [1] * 30 + [0] * 970])
def test_too_few_accidents_fit_nothing(accidents):
    with pytest.raises(ModelError, match="Too few accidents"):
        accident_probability(cell_periods(1000, 2).assign(accidents=accidents), 90)


def test_levels_find_planted_kinds_of_traffic_in_order_of_danger():
    random = np.random.default_rng(0)
    kind = random.integers(3, size=900)
    ships = random.poisson(np.array([2, 20, 200])[kind]) + 1
    table = cell_periods(900, 0).assign(ships=ships, ships_under_way=ships, encounters=kind * ships, wind_speed=np.nan)
    table = table.assign(
        mean_speed=5 + 5 * kind, median_distance=5 / ships, open_flags=0, **{f"hazard_{c}": 0 for c in "abcd"}
    )
    levels, report = danger_levels(table, 3)
    assert (levels == kind + 1).mean() > 0.99 and report["elbow"] == 3
    assert report["unchanged_with_a_fifth_less_data"] > 0.99
    assert "wind_speed" not in report["criteria"] and report["comparison"][0]["silhouette"] > 0.7
    with pytest.raises(ModelError, match="different cell-periods"):
        danger_levels(table[:3], 3)


def test_a_period_without_data_is_not_an_empty_sea():
    def covered(delivery, start, hours, latitude):
        box = {"south": latitude, "north": latitude + 0.15, "west": 0, "east": 0}
        return pd.DataFrame(
            {"delivery": delivery, "half_hour": pd.date_range(start, periods=2 * hours, freq="30min"), **box}
        )

    coverage = pd.concat(
        [covered("a", START, 4, 0), covered("a", "2024-01-01 06:00", 1, 0), covered("b", "2027-01-01 02:00", 2, 50)]
    )
    times = pd.to_datetime(["2024-01-01 00:00", "2024-01-01 02:00", "2024-01-01 06:00", "2027-01-01 02:00"])
    features = pd.DataFrame({"period_start": times, "cell_y": [0, 1, 1, 500], "cell_x": 0, "ships": [3, 4, 5, 6]})
    panel = build_panel(features, coverage, Grid(), ["ships"])
    gap = [np.nan] * 3
    np.testing.assert_array_equal(panel.values[:4, :, 0], [[3, 0, np.nan], [0, 4, np.nan], gap, gap])
    np.testing.assert_array_equal(panel.values[-1, :, 0], [np.nan, np.nan, 6])
    assert 12 < len(panel.periods) < 40 and (panel.periods.hour // 2 == np.arange(len(panel.periods)) % 12).all()


def drifting(periods=600, cells=8):
    """A row of cells whose roots follow the western neighbour's last one, with a planted weight of 0.7."""
    values = np.random.default_rng(0).normal(6, 1, (periods, cells, 1))
    for period in range(1, periods):
        values[period, 1:] += 0.7 * values[period - 1, :-1]
    row = pd.MultiIndex.from_product([[0], range(cells)], names=["cell_y", "cell_x"])
    return np.rint(values**2), Grid().neighbours(row)


def test_the_network_finds_the_planted_neighbour_and_simulates_its_spread():
    values, neighbours = drifting()
    values[200:230] = np.nan
    result = forecast(values, neighbours, 12, ["ships"])
    errors = pd.DataFrame(result.report["errors"]).set_index("method")
    best = (6 + 0.7 * np.sqrt(values[-150:-1, :-1])) ** 2 + 1
    assert np.abs(result.held_out[-149:, 1:] / best - 1).mean() < 0.02
    assert (errors["p_value"][["last_value", "seasonal_value"]] < 0.001).all() and errors["dm"]["last_value"] < 0
    west = result.network["coefficients"][-1, result.network["parents"].index("ships (west)"), 0]
    assert west == pytest.approx(0.7, abs=0.07)
    spread = np.sqrt(result.paths[..., 4:, 0]).std(axis=0).mean(axis=1)
    assert spread[[0, -1]] == pytest.approx([1, (1 - 0.49) ** -0.5], rel=0.15)


def test_simulated_counts_stay_near_a_short_and_uneven_history():
    rates = np.array([0.1, 30, 0.5, 2, 0.1, 8] * 3)[:, None] * (1.1 + np.sin(np.arange(40) * np.pi / 6))[:, None, None]
    values = np.random.default_rng(0).poisson(rates, (40, 18, 3)).astype(float)
    paths = forecast(values, drifting(1, 18)[1], 12, list("abc")).paths
    assert paths.mean() == pytest.approx(values.mean(), rel=0.25) and (paths <= values.max(axis=0)).all()


def test_a_forecast_never_sees_its_own_period_or_a_later_one():
    values, neighbours = drifting(120, 3)
    changed = values.copy()
    changed[100:] += 50
    before, after = (forecast(each, neighbours, 12, ["ships"]).held_out for each in (values, changed))
    assert not np.isnan(before[100]).any() and (before[101] != after[101]).all()
    np.testing.assert_allclose(before[:101], after[:101])


def test_diebold_mariano_is_the_t_test_with_newey_west_errors():
    differences = np.convolve(np.random.default_rng(0).normal(0.1, 1, 200), [1, 0.6], "same")
    oracle = sm.OLS(differences, np.ones(200)).fit(
        cov_type="HAC", cov_kwds={"maxlags": 5, "use_correction": True}, use_t=True
    )
    assert diebold_mariano(differences) == pytest.approx((oracle.tvalues[0], oracle.pvalues[0]))


def test_a_forecast_level_stays_on_its_scale():
    # Traffic grows at the end, far past what was fitted, and the level goes with it as far as it can.
    ships, neighbours = drifting(120)
    ships[110:] *= 9
    values = np.dstack([np.ceil(ships / 80).clip(0, 6), ships])
    assert np.nanmax(forecast(values, neighbours, 12, ["count", "ships"]).held_out[..., 0]) > 6
    result = forecast(values, neighbours, 12, ["level", "ships"])
    assert np.nanmax(result.held_out[..., 0]) == 6 and result.paths[..., 0].max() <= 6


def all_sea(latitude, longitude):
    return np.ones(len(latitude), bool)


def voyage(mmsi, aside=0.0):
    """East for two hours at 12 knots, then north for two, along the equator."""
    miles = np.arange(25) * 2.0 + mmsi % 7 * 0.25
    return pd.DataFrame(
        {
            "mmsi": mmsi,
            "reported_at": START + pd.to_timedelta(mmsi * 60 + np.arange(25) * 10, "min"),
            "latitude": ((miles - 24).clip(0) + aside) / 60,
            "longitude": miles.clip(max=24) / 60,
            "speed": 12.0,
            "course": np.where(miles < 24, 90.0, 0.0),
        }
    )


def test_departures_are_the_planted_ones_and_predictions_follow_the_bend():
    astray, stopped = voyage(197, aside=-5)[:10], voyage(198)[:6].assign(longitude=0.1, speed=0.0, course=np.nan)
    against = voyage(199)[:10].assign(longitude=lambda rows: rows["longitude"].to_numpy()[::-1], course=270.0)
    routes = usual_routes(pd.concat([*map(voyage, range(197)), astray, stopped, against], ignore_index=True), all_sea)
    kinds = {197: "off_route", 198: "stopped_in_route", 199: "unusual_course_or_speed"}
    assert list(routes.alerts[["mmsi", "kind"]].itertuples(index=False, name=None)) == list(kinds.items())
    usual, reckoned = routes.report["errors"]
    assert usual["mean_miles"] < 0.1 < 0.5 < reckoned["mean_miles"]
    with pytest.raises(ModelError, match="Routes need"):
        usual_routes(voyage(1).assign(speed=np.nan), all_sea)


def test_no_ship_is_predicted_on_land():
    def east_of_the_lane_is_land(latitude, longitude):
        return longitude < 27 / 60

    # Both head for the shore, where no ship has sailed before: one near the lane, one far from it.
    heading_in = [voyage(200, aside)[:3].assign(mmsi=300 + aside, longitude=0.4, course=90.0) for aside in (5, -20)]
    tracks = pd.concat([*map(voyage, range(197)), *heading_in], ignore_index=True)
    free, kept = (
        usual_routes(tracks, sea).predictions.query("mmsi > 200") for sea in (all_sea, east_of_the_lane_is_land)
    )
    assert free["predicted_longitude"].tolist() == pytest.approx([30 / 60] * 2, abs=1e-3)
    assert (kept["predicted_longitude"] * 60).tolist() == pytest.approx([24, 26.7], abs=0.31)

    past_an_island = usual_routes(tracks, lambda _, longitude: ~((longitude > 27 / 60) & (longitude < 29 / 60)))
    assert (past_an_island.predictions["predicted_longitude"] < 27.01 / 60).all()

    # In a canal the shoreline knows no water at all, and the earlier ships' places stand for it.
    in_canal = usual_routes(tracks, lambda latitude, _: ~all_sea(latitude, _))
    assert in_canal.report["errors"][0]["mean_miles"] < 0.1
    assert (in_canal.predictions["predicted_longitude"] < 24.01 / 60).all()


def test_circles_grow_with_speed_and_hold_nine_in_ten():
    random, ships = np.random.default_rng(0), []
    for mmsi, knots in enumerate([0, 5, 12, 30] * 60):
        course = np.cumsum(random.normal(0, 0.3, 30))
        north, east = (np.cumsum(np.roll(turn(course), 1)) * knots / 360 for turn in (np.cos, np.sin))
        times = START + pd.to_timedelta(mmsi // 4 * 60 + np.arange(30) * 10, "min")
        track = {"latitude": north, "longitude": east + mmsi / 2, "speed": knots, "course": np.degrees(course) % 360}
        ships.append(pd.DataFrame({"mmsi": mmsi, "reported_at": times, **track}))
    routes = usual_routes(pd.concat(ships, ignore_index=True), all_sea)
    radii = [band["radius_miles"] for band in routes.report["circles"]]
    assert radii[:2] == [0.05, 0.05] and radii[1:] == sorted(set(radii)) and radii[4] > 2 * radii[2]
    assert routes.report["share_within_radius"] == pytest.approx(0.9, abs=0.05)


def test_a_moored_ship_has_a_small_circle_in_a_harbour_of_ferries():
    """Each ferry lies at a pier for half an hour, and then leaves at 12 knots."""

    def ferry(mmsi):
        miles = (np.arange(25) - 3).clip(0) * 2.0
        return voyage(mmsi).assign(latitude=0.0, longitude=miles / 60, speed=12.0 * (np.arange(25) >= 3), course=90.0)

    def moored(mmsi):
        return voyage(mmsi).assign(latitude=0.1, longitude=0.0, speed=0.0)

    ships = [(ferry if mmsi % 20 else moored)(mmsi) for mmsi in range(200)]
    settled, brief = usual_routes(pd.concat(ships, ignore_index=True), all_sea).report["circles"][:2]
    assert (settled["radius_miles"], settled["share_within"]) == (0.05, 1)
    assert brief["radius_miles"] > 1 and brief["share_within"] >= 0.9


def test_the_graph_joins_cells_and_ports_and_opens_as_gexf():
    line = {
        "latitude": 0.05,
        "longitude": [0.02, 0.05, 0.15, 0.25],
        "speed": [0, 10, 10, 10],
        "cell_y": 0,
        "cell_x": [0, 0, 1, 2],
    }
    ship = pd.DataFrame({"reported_at": pd.date_range(START, periods=4, freq="h"), **line})
    ports = pd.DataFrame({"name": ["Quay & <Dock>", "Far"], "latitude": [0.05, 40], "longitude": 0.0})
    tracks = pd.concat([ship.assign(mmsi=1), ship[2:].assign(mmsi=2)], ignore_index=True)
    result = traffic_graph(tracks, ports, Grid(), "Made <up>")
    nodes = result.nodes.set_index("label").loc[["Quay & <Dock>", "0.05, 0.05", "0.05, 0.15", "0.05, 0.25"]]
    assert nodes["degree"].tolist() == [1, 2, 2, 1] and nodes["betweenness"].tolist() == pytest.approx(
        [0, 2 / 3, 2 / 3, 0]
    )
    meta = ElementTree.fromstring(result.gexf).find("{*}meta")
    assert (meta.attrib, meta.findtext("{*}description")) == ({}, "Made <up>")
    opened = nx.read_gexf(io.BytesIO(result.gexf), relabel=True)
    assert opened["0.05, 0.15"]["0.05, 0.25"]["weight"] == 2 and opened.nodes["Quay & <Dock>"]["kind"] == "port"
