from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from modeling.analysis.reporting import reporting_years, spans
from modeling.analysis.trends import table, trends
from modeling.analysis.yearly_change import yearly_change
from tests.analysed import accident_bundle

YEARS = range(2012, 2024)


def dated(counts):
    rows = [(year, number % 12 + 1) for year, count in counts.items() for number in range(count)]
    return pd.DataFrame(rows, columns=["year", "month"])


def years_after(days, share_at):
    """Releases on 1 January of some years, or part way through, of 240 accidents a year that come in late."""
    rows = [
        (pd.Timestamp(day), year, known, known)
        for day in days
        for year in YEARS
        if (known := round(240 * share_at((pd.Timestamp(day) - pd.Timestamp(year + 1, 1, 1)).days / 365.25)))
    ]
    releases = pd.DataFrame(rows, columns=["released", "year", "records", "known"])
    return reporting_years(dated(releases.groupby("year")["known"].max()), releases).set_index("year")


def slowly(age):
    return max(1 - 0.7 * 0.4**age, 0) if age > -0.3 else 0


@pytest.mark.parametrize("earlier", ["2020-01-01", "2023-01-01", "2023-07-01"])
def test_the_delay_is_found_from_two_releases(earlier):
    reported = years_after([earlier, "2024-07-01"], slowly)["reported"]
    assert reported.loc[2020:].tolist() == pytest.approx([slowly(age) for age in (3.5, 2.5, 1.5, 0.5)], abs=0.09)


def test_a_delay_of_long_ago_makes_up_no_rise():
    early = [("2019-07-01", year, int(240 * 0.7)) for year in range(2014, 2019)]
    rows = early + [("2026-01-15", year, 240) for year in YEARS]
    releases = pd.DataFrame(rows, columns=["released", "year", "known"]).eval("records = known")
    years = reporting_years(dated(dict.fromkeys(YEARS, 240)), releases)
    assert (years["reported"] == 1).all()


def test_with_one_release_the_last_two_years_are_not_trusted():
    years = years_after(["2024-07-01"], slowly)
    assert years["problem"].dropna().to_dict() == dict.fromkeys([2022, 2023], "still filling in")
    assert years_after(["2027-01-01"], slowly)["problem"].isna().all()


def test_years_that_the_files_lack_in_whole_or_part_are_found():
    rows = dated(dict.fromkeys(YEARS, 240)).query("year != 2015 and not (year == 2023 and month > 8)")
    releases = pd.DataFrame({"released": pd.Timestamp("2030-01-01"), "year": YEARS, "records": 9, "known": 9})
    assert spans(reporting_years(rows, releases).dropna(subset="problem")["year"]) == "2015, 2023"


def test_a_download_that_thins_out_is_not_trusted_whatever_its_date():
    releases = pd.DataFrame({"released": pd.Timestamp("2030-01-01"), "year": YEARS, "records": 9, "known": 9})
    rows = dated(dict.fromkeys(YEARS, 240) | {2022: 170, 2023: 70, 2024: 1})
    assert spans(reporting_years(rows, releases).dropna(subset="problem")["year"]) == "2022–2024"


@pytest.mark.parametrize("seed", range(5))
def test_the_yearly_change_is_statsmodels(seed):
    random = np.random.default_rng(seed)
    exposure = pd.Series(random.uniform(0.5, 2, len(YEARS)), YEARS)
    counts = pd.Series(random.negative_binomial(5, 5 / (5 + 60 * exposure * 0.9 ** np.arange(len(YEARS)))), YEARS)
    design = sm.add_constant(np.arange(len(YEARS)))
    fit = sm.GLM(counts.to_numpy(), design, sm.families.Poisson(), exposure=exposure.to_numpy()).fit(
        scale="X2", use_t=True
    )
    change = yearly_change(counts, exposure)
    assert [change["yearly"], *change["interval"]] == pytest.approx(
        np.expm1([fit.params[1], *fit.conf_int()[1]]), abs=1e-5
    )


def test_neither_better_records_nor_late_reports_are_a_change():
    known = {year: 5 if year < 2015 else 60 if year < 2019 else 100 for year in YEARS}
    rows = [
        (year, waters, "serious", count)
        for year in YEARS
        for waters, count in [("port", known[year]), (None, 100 - known[year])]
    ]
    counts = pd.DataFrame(rows, columns=["year", "waters", "severity", "accidents"])
    counts.loc[counts["year"] == 2023, "accidents"] //= 5
    years = pd.DataFrame({"year": YEARS, "reported": [1] * 11 + [0.2], "problem": [None] * 11 + ["still filling in"]})
    result = trends(replace(accident_bundle(), tables={"trends": counts, "years": years}))
    everything, port, _ = result["series"]
    assert [point["accidents"] for point in port["years"]][:5] == [None, None, None, 60, 60]
    assert (port["change"]["years"], port["change"]["yearly"]) == ([2015, 2022], pytest.approx(0, abs=1e-9))
    assert (everything["change"]["yearly"], result["filling_in"]) == (pytest.approx(0, abs=1e-9), [2023])
    assert table(result).query("waters == 'port'")["accidents"].count() == 9


def test_a_state_that_came_into_use_later_is_a_gap_and_no_change_of_the_others():
    rows = [(year, "port", 100 if year < 2016 else 80) for year in YEARS]
    rows += [(year, "approach", 20) for year in YEARS if year >= 2016] + [(2018, "inland", 1)]
    counts = pd.DataFrame(rows, columns=["year", "waters", "accidents"]).assign(severity="serious")
    _, port, approach, inland = trends(replace(accident_bundle(), tables={"trends": counts}))["series"]
    assert [point["accidents"] for point in approach["years"]][3:5] == [None, 20]
    assert [point["accidents"] for point in inland["years"]][:2] == [0, 0]
    assert [each["change"]["yearly"] for each in (port, approach)] == pytest.approx([0, 0], abs=1e-9)


def test_numbers_go_by_the_models_bins_or_by_quartiles():
    sizes = [100.0, 200.0, 300.0, 900.0, None]
    rows = pd.DataFrame({"year": 2020, "severity": None, "accidents": 1, "gross_tonnage": sizes, "length": sizes})
    bundle = replace(accident_bundle(), tables={"trends": rows})
    found = {series["area"]: series["accidents"] for series in trends(bundle, "gross_tonnage")["series"]}
    assert found == {"all": 5, "under_500": 3, "from_500": 1, "unknown": 1}
    assert len(trends(bundle, "length")["series"]) == 6


def test_trends_count_unknowns_but_take_the_share_among_the_known():
    rows = [
        (2018, "port", "very_serious", 1),
        (2018, "port", "serious", 3),
        (2018, "port", None, 4),
        (2021, None, "very_serious", 2),
        (None, "port", "serious", 9),
    ]
    table = pd.DataFrame(rows, columns=["year", "waters", "severity", "accidents"])
    result = trends(replace(accident_bundle(), tables={"trends": table}))
    assert result["filling_in"] == [2021]
    assert [(series["area"], series["accidents"], series["share"]) for series in result["series"]] == [
        ("all", 10, 0.5),
        ("port", 8, 0.25),
        ("unknown", 2, 1),
    ]
    assert [(point["accidents"], point["share"]) for point in result["series"][0]["years"]] == [
        (8, 0.25),
        (None, None),
        (None, None),
        (2, 1),
    ]
