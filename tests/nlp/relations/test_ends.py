import pytest


@pytest.mark.parametrize(
    ("text", "causes", "effects"),
    [
        ("Darkness contributed to the collision.", ["time_of_day"], ["accident_type"]),
        ("The effects of fatigue led to the grounding.", ["fatigue"], ["accident_type"]),
        ("She grounded because the mate fell asleep.", ["fatigue"], ["accident_type"]),
        ("She grounded because the mate had lost the night orders.", [], ["accident_type"]),
        ("She grounded because the tide turned during the night.", [], ["accident_type"]),
        ("Fatigue led to a late attempt to put out the fire.", ["fatigue"], []),
        ("She grounded after a net had caught the screw, causing a blackout.", [], ["equipment_failure"]),
        ("Fatigue caused a gap in the accident report.", ["fatigue"], []),
        ("The wind caused a delay at the time of the accident.", ["wind_speed"], []),
    ],
)
def test_an_end_names_only_the_variable_that_it_is_about(read, text, causes, effects):
    assert [(each["cause_nodes"], each["effect_nodes"]) for each in read(text)["relations"]] == [(causes, effects)]
