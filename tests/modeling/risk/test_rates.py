import numpy as np
import pytest
from scipy import stats

from modeling.errors import ModelError
from modeling.risk.loss_of_life import loss_of_life
from modeling.risk.rates import rates
from modeling.risk.study import refusal
from tests.modeling.risk.fleets import YEARS, accident, bundle_of


def by_group(result):
    return {row["group"]: row for row in result["rows"]}


def test_shrunk_rates_recover_the_true_ones_better_than_raw_rates():
    random = np.random.default_rng(1)
    sizes = {f"F{number}": int(size) for number, size in enumerate(np.geomspace(3, 3_000, 150))}
    true = dict(zip(sizes, random.gamma(4, 2 / 4, len(sizes)), strict=True))
    rows = [accident(2015, flag) for flag in sizes for _ in range(random.poisson(true[flag] * sizes[flag] / 100))]
    found = by_group(rates(bundle_of(rows, sizes)))
    error = {name: np.mean([(found[flag][name] - true[flag]) ** 2 for flag in sizes]) for name in ("rate", "raw_rate")}
    assert error["rate"] < error["raw_rate"] / 4
    assert np.mean([found[flag]["interval"][0] <= true[flag] <= found[flag]["interval"][1] for flag in sizes]) >= 0.9


def test_one_accident_does_not_top_the_list_or_stand_out():
    counts, sizes = {"BAD": 120, "TINY": 1, "GOOD": 10}, {"BAD": 1_000, "TINY": 2, "GOOD": 2_000}
    for number in range(12):
        counts[f"F{number}"], sizes[f"F{number}"] = 26 + number, 1_000
    result = rates(bundle_of([accident(2015, flag) for flag, count in counts.items() for _ in range(count)], sizes))
    rows = by_group(result)
    assert (result["rows"][0]["group"], rows["TINY"]["raw_rate"], rows["TINY"]["ship_years"]) == ("BAD", 50, 20)
    for flag, row in rows.items():
        chance = stats.poisson(result["overall"] * row["ship_years"] / 1_000)
        expected = (
            "above" if chance.sf(counts[flag] - 1) < 0.001 else "below" if chance.cdf(counts[flag]) < 0.001 else ""
        )
        assert row["stands_out"] == expected
    assert [rows[flag]["stands_out"] for flag in ("BAD", "TINY", "GOOD")] == ["above", "", "below"]


def test_a_fleet_alone_has_the_poisson_interval():
    (row,) = rates(bundle_of([accident(2015)] * 40, {"PAN": 1_000}))["rows"]
    assert row["interval"] == pytest.approx(stats.gamma(40.5).ppf([0.025, 0.975]) / 10, rel=0.03)


def test_years_keep_their_own_rates():
    first, second = rates(bundle_of([accident(2011)] * 40, {"PAN": 1_000}, YEARS[:2]), "year")["rows"]
    assert (first["rate"], second["rate"], second["interval"][0]) == (40, 0, 0)
    assert first["interval"] == pytest.approx([29.0, 53.9], rel=0.02)  # mid-p
    assert second["interval"][1] == pytest.approx(-np.log(0.05), rel=0.1)


def test_late_reports_and_missing_years_give_no_wrong_denominator():
    rows = [accident(year) for year in YEARS for _ in range({2019: 90, 2020: 20}.get(year, 100))]
    bundle = bundle_of(
        [*rows, accident(2015, "XXX")], {"PAN": 10_000}, reported={2019: 0.9, 2020: 0.2}, counted=YEARS[2:]
    )
    result = rates(bundle, "year", since=2012, until=2021)
    assert {row["group"]: row["raw_rate"] for row in result["rows"]} == pytest.approx(dict.fromkeys(YEARS[2:-1], 10))
    assert (result["change"]["yearly"], result["left_out"]) == (pytest.approx(0, abs=1e-9), 1)
    for said in ("without a count of ships: 2012", "still filling in: 2020", "accident data: 2021"):
        assert said in " ".join(result["notes"])
    with pytest.raises(ModelError, match="not split by ship type"):
        rates(bundle, "ship_type")
    with pytest.raises(ModelError, match="No year has both"):
        rates(bundle, until=2012, since=2011)
    with pytest.raises(ModelError, match="outside the study's accident data: 2024"):
        rates(bundle, since=2024)


def test_a_collision_counts_for_both_flags_and_its_dead_once():
    both = [accident(2015, flag, 4, True, accident_id="X", is_subject=flag == "PAN") for flag in ("LBR", "PAN", "LBR")]
    bundle = bundle_of(both, {"PAN": 100, "LBR": 100}, [2015])
    counts = {
        outcome: {flag: row["count"] for flag, row in by_group(rates(bundle, outcome=outcome)).items()}
        for outcome in ("very_serious", "total_loss", "deaths")
    }
    assert counts == {
        "very_serious": {"PAN": 1, "LBR": 1},
        "total_loss": {"PAN": 1, "LBR": 0},
        "deaths": {"PAN": 4, "LBR": 0},
    }


def test_unrecorded_consequences_are_not_zero():
    gap = {"loss_of_life": None, "total_loss": None, "deaths": None}
    rows = [accident(2011, deaths=1)] * 10 + [accident(2012, deaths=1)] * 6 + [accident(2012) | gap] * 4
    result = loss_of_life(bundle_of(rows + [accident(2013) | gap] * 10, {"PAN": 1_000}, YEARS[:3]))
    assert (result["years"], result["pll"]["mean"]) == ("2011–2012", pytest.approx(0.01))


def test_a_disaster_widens_the_interval_of_the_same_loss_of_life():
    singles = [accident(2015, deaths=1, kind="sinking")] * 100
    even = loss_of_life(bundle_of(singles * 4, {"PAN": 1_000}, [2015]))
    uneven = loss_of_life(bundle_of([*singles, accident(2015, deaths=300)], {"PAN": 1_000}, [2015]))
    assert even["pll"]["mean"] == pytest.approx(0.4) == uneven["pll"]["mean"]
    assert even["pll"]["interval"] == pytest.approx([0.36, 0.44], abs=0.005)
    assert uneven["pll"]["interval"][0] < 0.12 < 1 < uneven["pll"]["interval"][1]
    assert [(row["accident_type"], row["mean"]) for row in uneven["by_type"]] == [
        ("fire", pytest.approx(0.3)),
        ("sinking", pytest.approx(0.1)),
    ]
    assert [(point["deaths"], point["frequency"]) for point in uneven["fn_curve"]] == [
        (1, pytest.approx(0.101)),
        (300, pytest.approx(0.001)),
    ]


def test_a_small_fleet_without_deaths_is_not_called_safe():
    bundle = bundle_of([accident(2015, deaths=2)] * 100, {"PAN": 10_000, "MLT": 10}, [2015])
    small = loss_of_life(bundle, ["mlt"])["pll"]
    assert small["interval"][0] < 0.02 < small["interval"][1]
    assert small["mean"] * 1_000 == pytest.approx(by_group(rates(bundle, outcome="deaths"))["MLT"]["rate"])


def test_the_gate_refuses_ships_counted_in_thousands():
    rows = [accident(year) for year in YEARS for _ in range(20)]
    assert refusal(bundle_of(rows, {"PAN": 8_000}), None) is None
    assert "counted in thousands" in refusal(bundle_of(rows, {"PAN": 8}), None)
