import pytest

from orchestration.definitions.execute import materialize
from orchestration.operations import alerts
from orchestration.warehouse.database import Warehouse
from tests.orchestration.readers.weather.replay import serving, synthetic

pytestmark = pytest.mark.slow


def test_a_refused_key_is_alerted_and_the_next_run_fills_the_gaps(home):
    with serving(home) as server:
        server.answer = lambda query: (400, {"error": True, "reason": "The supplied API key is invalid."})
        materialize(home, "fct_accidents")
        [alert] = alerts.raised(home)
        assert (alert["level"], "API key is invalid" in alert["body"]) == ("warning", True)

        server.answer = lambda query: synthetic(query, lambda *_: 7.25)
        materialize(home, "fct_accidents")
    placed = "from fct_accidents join derived.accident_places using (accident_id) where utc_time is not null"
    found = Warehouse(home).query(f"select distinct wind_speed, wave_height {placed}")
    assert found.to_numpy().tolist() == [[7.25, 7.25]]
