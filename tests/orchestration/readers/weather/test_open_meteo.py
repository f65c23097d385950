import json
from datetime import date, timedelta
from hashlib import sha256
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from orchestration.errors import InputError
from orchestration.home import Home
from orchestration.readers.open_meteo import fetch, quota, replies
from orchestration.readers.open_meteo.due import is_due
from orchestration.readers.open_meteo.fill import fill_gaps
from orchestration.readers.weather import sample_weather
from tests.orchestration.readers.weather.era5_files import grid, write_new
from tests.orchestration.readers.weather.replay import locations, serving, synthetic


@pytest.fixture
def server(tmp_path):
    with serving(Home(tmp_path)) as server:
        yield server


@pytest.fixture
def clock(monkeypatch):
    """A clock that only sleeping moves, with the stand-in taken for the free service."""
    monkeypatch.setattr(fetch, "FREE_HOSTS", ("127.0.0.1",))
    clock = SimpleNamespace(now=0.0, time=lambda: clock.now)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr(quota, "time", clock)
    return clock


def fill(folder, *rows, files=(), offline=False):
    points = pd.DataFrame(rows, columns=["latitude", "longitude", "utc_time"]).astype({"utc_time": "datetime64[s]"})
    return fill_gaps(Home(folder, offline=offline), points, sample_weather(files, points))


def daily(count):
    return [(50, 1, day) for day in pd.date_range("2015-01-01 03:00", periods=count)]


def test_values_are_fetched_in_batches_and_only_once(tmp_path, server):
    weather, progress = fill(tmp_path, *daily(70), (50.04, 1.1, "2014-12-31 23:40"))
    assert weather.iloc[0].tolist() == [8, "open_meteo", 8, "open_meteo"]
    assert weather["wind_speed"].iloc[-1] == 5
    assert (progress, [len(locations(query)) for query in server.queries]) == ((0, []), [50, 50, 20, 20])
    assert {query["models"] for query in server.queries} == {"era5", "era5_ocean"}
    assert fill(tmp_path, *daily(70))[0].equals(weather[:70])
    assert len(server.queries) == 4


def test_only_gaps_are_fetched_and_only_the_cell_and_day_are_sent(tmp_path, server):
    wind = write_new(tmp_path / "wind.nc", grid(u10=3, v10=4))
    weather, _ = fill(tmp_path, (54.912, 0.123, "2020-03-01 02:10"), (50, 1, "1931-01-01 10:00"), files=[wind])
    assert weather.iloc[0].tolist() == [5, "era5", 7.5, "open_meteo"]
    assert [locations(query) for query in server.queries] == [[("55.0", "0.0", "2020-03-01")]]


def test_offline_and_without_the_setting_only_kept_replies_are_used(tmp_path, server):
    fill(tmp_path, *daily(1))
    assert fill(tmp_path, *daily(2), offline=True)[0]["wind_speed"].count() == 1
    settings = tmp_path / "highsea.toml"
    settings.write_text(settings.read_text().replace("fetch = true\n", ""))
    assert fill(tmp_path, *daily(2))[0]["wind_speed"].count() == 1
    assert len(server.queries) == 2


@pytest.mark.parametrize(
    "outage",
    [
        lambda query: None,
        lambda query: (503, b"<html>Service unavailable</html>"),
        lambda query: (429, {"error": True, "reason": "Hourly API request limit exceeded."}),
        lambda query: (200, b'{"latitude":nan}'),
        lambda query: (200, [None] * len(locations(query))),
        lambda query: (200, synthetic(query)[1][1:]),
        lambda query: (200, synthetic(query)[1][::-1]),
    ],
)
def test_an_outage_leaves_gaps_and_the_next_run_resumes(tmp_path, server, outage):
    server.answer = lambda query: synthetic(query) if len(server.queries) <= 2 else outage(query)
    weather, progress = fill(tmp_path, *daily(120))
    assert weather["wind_speed"].notna().tolist() == [False] * 70 + [True] * 50
    assert (progress.pending, len(progress.stopped), len(server.queries)) == (140, 2, 4)
    server.answer, server.queries = synthetic, []
    weather, progress = fill(tmp_path, *daily(120))
    assert weather.notna().all(axis=None)
    assert (progress.pending, sum(len(locations(query)) for query in server.queries)) == (0, 140)


def test_wind_in_another_unit_is_not_used(tmp_path, server):
    server.answer = lambda query: synthetic(query | {"wind_speed_unit": "kmh"})
    weather, _ = fill(tmp_path, *daily(1))
    assert weather.count().tolist() == [0, 0, 1, 1]


def test_a_location_without_data_does_not_hold_up_its_batch(tmp_path, server):
    refusal = (400, {"error": True, "reason": "No data is available for this location"})
    server.answer = lambda query: refusal if "89.0" in query["latitude"] else synthetic(query)
    weather, progress = fill(tmp_path, *daily(9), (89, 0, "2015-01-05 00:00"))
    assert (weather["wave_height"].count(), progress) == (9, (0, []))


@pytest.mark.parametrize("nothing", [None, 0.0])
def test_land_and_ice_are_not_calm(tmp_path, server, nothing):
    server.answer = lambda query: synthetic(query, lambda *_: nothing)
    weather, progress = fill(tmp_path, *daily(1))
    assert (weather["wave_height"].count(), weather["wave_source"].count(), progress.pending) == (0, 0, 0)


def test_days_that_the_archive_lacks_as_yet_stay_pending(tmp_path, server):
    server.answer = lambda query: synthetic(query, lambda *_: None)
    _, progress = fill(tmp_path, *[(50, 1, date.today() - timedelta(days=days)) for days in (1, 10)])
    assert (progress.pending, [len(locations(query)) for query in server.queries]) == (4, [1, 1])


def test_a_run_stops_at_the_limit_and_the_next_goes_on(tmp_path, server, clock):
    assert fill(tmp_path, *daily(400))[1].pending == 250
    assert fill(tmp_path, *daily(400))[1].pending == 250
    clock.sleep(61)
    assert fill(tmp_path, *daily(400))[1].pending == 0


def test_no_window_ever_holds_more_calls_than_its_limit(tmp_path, clock):
    ledger, booked = quota.Quota(tmp_path / "calls.json", 30 * 3600), []
    for calls in np.random.default_rng(0).integers(100, 400, 200).tolist():
        if ledger.take(calls):
            booked.append((clock.now, calls))
    assert 19_000 < sum(calls for _, calls in booked) < 20_000
    for window, limit in {60: 600, 3600: 5000, 86_400: 10_000}.items():
        assert all(sum(calls for at, calls in booked if start <= at <= start + window) < limit for start, _ in booked)


def test_a_damaged_reply_is_named(tmp_path, server):
    fill(tmp_path, *daily(1))
    path = next(Home(tmp_path).fetched("open_meteo").glob("archive*"))
    path.write_text(path.read_text().replace("8.0", "9.0"))
    with pytest.raises(InputError, match=path.name):
        fill(tmp_path, *daily(1))


@pytest.mark.real_data
def test_the_recorded_archive_reply_in_local_time(tmp_path, server, real_data):
    recorded = (real_data / "weather" / "openmeteo_archive.json").read_bytes()
    server.answer = lambda query: (200, recorded)
    weather, _ = fill(tmp_path, (-34.76, 138.65, "2025-01-11 03:00"))
    hourly = json.loads(recorded)["hourly"]
    assert weather["wind_speed"].item() == hourly["wind_speed_10m"][hourly["time"].index("2025-01-11T12:00")]
    assert weather["wave_height"].isna().all()


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("status", "name"),
    [
        (400, "error_400.json"),
        (200, "not_covered_nan.txt"),
        (200, "marine_current.json"),
        (200, "marine_hourly_models.json"),
        (200, "marine_two_points_trimmed.json"),
    ],
)
def test_recorded_replies_to_other_questions_give_no_weather(tmp_path, server, real_data, status, name):
    server.answer = lambda query: (status, (real_data / "weather" / f"openmeteo_{name}").read_bytes())
    weather, progress = fill(tmp_path, *daily(2))
    assert weather.isna().all(axis=None)
    assert progress.pending == 4


def test_land_cells_cost_no_more_calls_than_the_service_counts(tmp_path, server, clock):
    refusal = (400, {"error": True, "reason": "No data is available for this location"})
    is_spoilt = lambda query: query["models"] == "era5_ocean" and "47.0" in query["latitude"]  # noqa: E731
    server.answer = lambda query: refusal if is_spoilt(query) else synthetic(query)
    weather, _ = fill(tmp_path, *[(47 if day % 5 else 50, 1, time) for day, (*_, time) in enumerate(daily(100))])
    counted = sum(1 if is_spoilt(query) else len(locations(query)) for query in server.queries)
    booked = sum(calls for _, calls in json.loads((tmp_path / "cache/weather/calls.json").read_text()))
    assert (weather["wave_height"].count(), counted, booked) == (20, 202, 202)


def test_a_server_of_ones_own_is_not_throttled(tmp_path, server):
    assert fill(tmp_path, *daily(400))[1] == (0, [])


def test_a_preliminary_reply_is_marked_and_replaced_when_the_final_one_is_out(tmp_path, server, monkeypatch):
    accident = (50, 1, date.today() - timedelta(days=40))
    for _ in range(2):
        assert fill(tmp_path, accident)[0].iloc[0].tolist() == [5, "open_meteo_preliminary"] * 2
    assert (len(server.queries), is_due(Home(tmp_path))) == (2, False)

    class Later(date):
        @classmethod
        def today(cls):
            return date.today() + timedelta(days=90)

    for module in ("due", "fill", "replies"):
        monkeypatch.setattr(f"orchestration.readers.open_meteo.{module}.date", Later)
    server.answer = lambda query: (503, b"")
    assert (fill(tmp_path, accident)[0]["wind_speed"].item(), is_due(Home(tmp_path))) == (5, True)
    server.answer = lambda query: synthetic(query, lambda *_: 6)
    assert fill(tmp_path, accident)[0].iloc[0].tolist() == [6, "open_meteo"] * 2
    assert not is_due(Home(tmp_path))


def test_replies_stored_without_their_day_of_fetching_open(tmp_path):
    cell = replies.CellDay("2015-01-01", 50.0, 1.0)
    reply = synthetic(replies.request_parameters(replies.MARINE, [cell]))[1]
    data = json.dumps([{"asked": cell, "reply": reply}]).encode()
    (Home(tmp_path).fetched("open_meteo") / f"marine-{sha256(data).hexdigest()[:20]}.json").write_bytes(data)
    assert fill(tmp_path, *daily(1))[0].iloc[0, 2:].tolist() == [8, "open_meteo"]


@pytest.mark.parametrize("where", ["setting", "address"])
def test_a_key_is_sent_but_neither_kept_nor_shown(tmp_path, server, caplog, where):
    caplog.set_level("DEBUG")
    path = tmp_path / "highsea.toml"
    in_address = path.read_text().replace('/a"', '/a?apikey=s3cret"').replace('/m"', '/m?apikey=s3cret"')
    path.write_text(in_address if where == "address" else path.read_text() + 'api_key = "s3cret"')
    refusal = (400, {"error": True, "reason": "The key s3cret has no access"})
    server.answer = lambda query: synthetic(query) if query["models"] == "era5" else refusal
    _, progress = fill(tmp_path, *daily(1))
    assert [query["apikey"] for query in server.queries] == ["s3cret"] * 2
    stored = [each.read_text() for each in tmp_path.rglob("*.json")]
    assert "has no access" in progress.stopped[0]
    assert "s3cret" not in f"{progress} {caplog.text} {stored} {Home(tmp_path).settings.recorded()}"


def test_a_key_leads_to_the_customer_host():
    free = "https://marine-api.open-meteo.com/v1/marine"
    paid = "https://customer-marine-api.open-meteo.com/v1/marine?apikey=k"
    found = [fetch.address(free, None), fetch.address(free, "k"), fetch.address(f"{free}?apikey=k", None)]
    assert list(map(str, found)) == [free, paid, paid]
