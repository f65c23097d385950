from datetime import date, time

import pytest

from orchestration.home.variables import built_in


def test_a_later_release_revises_and_erases_nothing(accident):
    assert accident("C1", "severity, accident_type, local_time, flag") == ("serious", "sinking", time(10, 30), "DNK")
    assert accident("C1", "latitude, longitude") == pytest.approx((40 + 15.30 / 60, -20))


def test_the_legacy_particulars_are_mended_and_translated(accident):
    assert accident("C1", "ship_type, gross_tonnage, class_society") == ("tanker", 11662, "dnv")
    assert accident("C6", "gross_tonnage") == (12.5,)
    assert accident("C7", "ship_type, gross_tonnage") == ("tanker", None)


def test_each_ship_has_its_own_values_only(accident, rows):
    ships = "select name, is_subject, flag, ship_type, gross_tonnage from fct_accident_ships where accident_id = "
    assert rows(ships + "'gisis:C2'") == [
        ("MAKO", True, "AUS", "fishing", None),
        ("BORA", False, "HKG", "container", 46009),
    ]
    assert rows(ships + "'gisis:C8'") == [("BORA", True, None, None, None), ("CORA", False, None, None, None)]
    assert accident("C2", "ship_name, imo, gross_tonnage, has_imo_number") == ("MAKO", None, None, "no")


def test_defaults_are_not_taken_for_gradings(accident):
    assert accident("C3", "severity") == (None,)
    assert accident("C11", "severity") == ("less_serious",)


def test_missing_is_a_person_unless_the_ship_was_lost(accident):
    assert accident("C4", "accident_type") + accident("C5", "accident_type") == ("occupational", "sinking")


def test_impossible_values_become_unknown_with_a_correction(accident, rows):
    for reference in ("C10", "C11"):
        assert accident(reference, "occurred_on, local_time, latitude, longitude, imo") == (None,) * 5
    assert rows("select field, old, new, rule from corrections where record = 'C10' and field != 'longitude'") == [
        ("imo", "9074720", None, "not a valid IMO number"),
        ("latitude", "95° 00.00' N 1° 00.00' E", None, "position out of range"),
        ("occurred_on", "2031-01-01 10:00", None, "date after the release"),
    ]


def test_text_in_place_of_a_number_leaves_a_correction(rows):
    assert rows(
        "select record, field, old, new from corrections where rule like 'not a%number%' and field != 'imo'"
    ) == [
        ("C4", "deaths_of_crew", "several", None),
        ("C4", "gross_tonnage", "about 90", None),
        ("far", "gross_tonnage", "n/k", None),
        ("far", "wind_speed", "gale", None),
    ]


def test_every_record_is_loaded_merged_or_rejected(rows):
    assert rows("select delivered ->> 'Reference', reason from rejects") == [
        ("C12", "no date, position, event, severity or narrative"),
        ("C41", "excluded by the analyst: an exercise"),
        (None, "no reference"),
    ]
    assert rows("select file_name, records, loaded, merged, rejected from fct_deliveries") == [
        ("old.csv", 10, 7, 3, 0),
        ("new.csv", 31, 24, 4, 3),
        ("office.csv", 6, 3, 3, 0),
    ]
    assert rows("select count(*) from fct_accidents") == [(7 + 24 + 3,)]


def test_unknown_words_are_counted_and_not_called_other(accident, rows):
    assert accident("C13", "accident_type, ship_type, flag") == (None, None, None)
    assert rows("select field, value from fct_unknown_values where field != 'corrections.csv'") == [
        ("accident_type", "Kraken"),
        ("flag", "Atlantis"),
        ("ship_type", "Trireme"),
    ]


def test_the_shipped_vocabularies_name_declared_states_only(rows):
    declared = built_in()
    used = rows("select distinct field, state from int_vocabulary where state is not null and field != 'flag'")
    assert [(field, state) for field, state in used if state not in declared[field].states] == []
    assert rows("from int_vocabulary where field = 'flag' and state not in (select flag from flags)") == []


def test_references_that_share_a_ship_within_a_day_are_one_accident(accident, rows):
    assert accident("C22", "reference, occurred_on, severity, accident_type, waters") == (
        "C20", date(2020, 1, 1), "very_serious", "collision", "port",
    )  # fmt: skip
    assert rows("select name from fct_accident_ships where accident_id = 'gisis:C20'") == [("ALBA",), ("BORA",)]
    assert accident("C28", "reference") == ("C27",)


@pytest.mark.parametrize("reference", ["C24", "C26"])
def test_time_and_place_or_a_placeholder_name_merge_nothing(accident, reference):
    assert accident(reference, "reference") == (reference,)


def test_a_second_source_fills_gaps_but_does_not_outrank_gisis(accident):
    assert accident("same", "source, reference, occurred_on, severity, accident_type, gross_tonnage") == (
        "gisis", "C30", date(2020, 5, 1), "less_serious", "grounding", 8000,
    )  # fmt: skip
    assert accident("nameless", "reference, ship_name, gross_tonnage") == ("C32", "HAV", 120)


def test_doubtful_pairs_stay_apart_and_are_listed(accident, rows):
    pairs = [("C31", "far"), ("C33", "rival1"), ("C33", "rival2")]
    assert rows("select reference, other_reference from fct_doubtful_pairs") == pairs
    assert [accident(other, "source") for _, other in pairs] == [("office",)] * 3


def test_a_sources_own_weather_goes_before_the_narrative(accident, rows):
    assert accident("C60", "wind_speed, wave_height, from_narrative") == (7.5, 4, ["wave_height"])
    assert 17.2 <= accident("C9", "wind_speed")[0] <= 20.7
    given = (
        "select field, source, reference from fct_accident_values where accident_id = 'gisis:C60' and field like 'w%_%'"
    )
    assert {("wind_speed", "office", "windy"), ("wave_height", "narrative", None)} <= set(rows(given))


def test_imo_bands_at_their_edges(accident):
    bands = [accident(reference, "imo_band")[0] for reference in ("C52", "C51", "C50")]
    assert bands == ["from_9000000", "from_9250000", "from_9500000"]


def test_coverage_before_and_after(rows):
    ((before, after),) = rows("select before, after from fct_coverage where variable = 'gross_tonnage'")
    # C6 and the two rivals have it in their own record; C1, C30, C32 and C40 get it by fusion.
    assert (before * 34, after * 34) == pytest.approx((3, 7))
