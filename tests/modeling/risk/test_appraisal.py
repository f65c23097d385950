"""A case worked by hand.

In ten years, 1,000 ships of Panama had 50 fires, each with 2 dead and the ship lost, and 100 sinkings with 1 dead.
"""

from dataclasses import replace

import pytest

from modeling.errors import ModelError
from modeling.risk.appraisal import appraise
from modeling.risk.measures import Measure
from tests.modeling.risk.fleets import YEARS, accident, bundle_of

ROWS = [accident(year, deaths=2, lost=True) for year in YEARS] * 5
ROWS += [accident(year, deaths=1, kind="sinking") for year in YEARS] * 10
BUNDLE = bundle_of(ROWS, {"PAN": 1_000})
ALARM = Measure(
    "alarm",
    reduction=(0.1, 0.3),
    lifetime=2,
    discount_rate=(0.25, 0.25),
    accident_types=("fire",),
    initial_cost=(5_000, 5_000),
    yearly_cost=(1_000, 1_000),
    benefit_per_ship_saved=(1e6, 1e6),
)


def means(row, *names):
    return [pytest.approx(row[name]["mean"]) for name in names]


def test_one_measure():
    # A fifth of 5 fires a year for 2 years: 2 fires, 2 ships, 4 lives. 1 a year is worth 0.8 + 0.64 = 1.44 today.
    # Cost: 1,000 x (5,000 + 1,440) = 6.44m. Benefit: 1.44 x 1m. Gross: 6.44m / 4. Net: 5m / 4.
    (row,) = appraise(BUNDLE, [ALARM])["measures"]
    assert means(row, "accidents_saved", "ships_saved", "lives_saved") == [2, 2, 4]
    assert means(row, "cost", "benefit", "gcaf", "ncaf") == [6.44e6, 1.44e6, 1.61e6, 1.25e6]
    low, high = row["lives_saved"]["interval"]
    assert low < 2.1 < 5.9 < high  # wider than the proposer's range alone gives, since the fires are uncertain too


def test_lowering_deaths_saves_no_ship():
    (row,) = appraise(BUNDLE, [replace(ALARM, lowers="deaths")])["measures"]
    assert means(row, "accidents_saved", "ships_saved", "lives_saved", "benefit") == [0, 0, 4, 0]


def test_together_no_life_is_saved_twice():
    # Year 1: 1 - 0.8 x 0.5 of 10 deaths by fire, and half of 10 by sinking. Year 2: the alarm alone, 2 lives.
    rafts = Measure("rafts", (0.5, 0.5), 1, (0, 0), "deaths", initial_cost=(100, 100))
    result = appraise(BUNDLE, [ALARM, rafts])
    assert [(row["name"], *means(row, "lives_saved")) for row in result["measures"]] == [("rafts", 10), ("alarm", 4)]
    assert means(result["together"], "lives_saved", "ships_saved", "cost") == [13, 2, 6.54e6]
    assert result["together"]["overlap"] == pytest.approx(1)


def test_a_measure_for_some_ships_overlaps_only_on_those():
    # Of 20 deaths a year, rafts save half. Suits on a tenth of the ships save half of the 1 that is left there.
    rafts = Measure("rafts", (0.5, 0.5), 1, (0, 0), "deaths")
    suits = replace(rafts, name="suits", ships=100)
    assert means(appraise(BUNDLE, [rafts, suits])["together"], "lives_saved") == [10.5]
    assert means(appraise(BUNDLE, [replace(rafts, ships=100), suits])["together"], "lives_saved") == [1.5]


def test_measures_for_other_ships_add_up():
    bundle = bundle_of(ROWS + [row | {"flag": "MLT"} for row in ROWS], {"PAN": 1_000, "MLT": 1_000})
    pair = [replace(ALARM, name=flag, flags=(flag,)) for flag in ("Panama", "mlt")]
    assert means(appraise(bundle, pair)["together"], "lives_saved") == [8]


def test_a_type_that_the_fleet_does_not_count_needs_its_number_of_ships():
    bundle = bundle_of(ROWS + [row | {"ship_type": "tanker"} for row in ROWS], {"PAN": 5_000})
    tankers = replace(ALARM, ship_types=("tanker",), lines=(("ship_types", "line 7"),))
    with pytest.raises(ModelError, match=r"line 7: .*as `ships`"):
        appraise(bundle, [tankers])
    (row,) = appraise(bundle, [replace(tankers, ships=1_000)])["measures"]
    assert means(row, "lives_saved", "gcaf") == [4, 1.61e6]


@pytest.mark.parametrize(
    ("threshold", "verdict"), [(1e7, "cost-effective"), (2e6, "uncertain"), (1e5, "not cost-effective")]
)
def test_the_verdict_and_what_it_hangs_on(threshold, verdict):
    (row,) = appraise(BUNDLE, [ALARM], threshold)["measures"]
    first = row["hangs_on"][0]
    assert (row["verdict"], first["input"], first["flips"]) == (verdict, "the reduction", verdict == "uncertain")
    assert first["ncaf"] == pytest.approx([(6.44e6 - 0.72e6) / 2, (6.44e6 - 2.16e6) / 6])


def test_a_measure_that_saves_no_life_has_no_cost_per_life():
    (row,) = appraise(BUNDLE, [replace(ALARM, accident_types=("grounding",))])["measures"]
    assert (row["gcaf"], row["verdict"]) == (None, "not cost-effective")
