import pytest

from nlp.factors.weather import wave_height, wind_speed

# The WMO's table, in m/s.
BEAUFORT = {3: (3.4, 5.4), 6: (10.8, 13.8), 8: (17.2, 20.7), 10: (24.5, 28.4), 12: (32.7, 37.0)}


@pytest.mark.parametrize("force", BEAUFORT)
@pytest.mark.parametrize(
    "form",
    [
        "The wind was south-westerly force {}.",
        "Wind NW {} Bft",
        "BEAUFORT {}, rain",
        "Wind: SW {}, rain",
        "wind NEx{}",
        "Wind F{}.",
    ],
)
def test_a_wind_force_falls_in_its_official_range(form, force):
    low, high = BEAUFORT[force]
    assert low <= wind_speed(form.format(force)) <= high


@pytest.mark.parametrize(
    ("text", "speed"),
    [
        ("Winds of 40 knots.", 20.6),
        ("It was blowing 25 knots.", 12.9),
        ("The wind was from the north-west at 20-30 kts.", 12.9),
        ("a 15 m/s northerly wind", 15.0),
        ("wind speed 72 km/h", 20.0),
        ("Wind 12,5 m/s", 12.5),
        ("The wind was reported to be approx. 30 knots.", 15.4),
        ("wind from 270° at twenty-five knots", 12.9),
        ("The wind was southerly at 25 gusting to 35 knots.", 12.9),
        ("Although the forecast was good, the wind was force 8.", 18.9),
        ("She headed into the wind at 12 knots.", None),
        ("The rule came into force 1 July 2010.", None),
        ("Force 9 winds were expected.", None),
        ("Pilotage stops when wind speeds are over 35 knots.", None),
        ("The wind rose and the ship made 12 knots.", None),
        ("The forecast was for winds of 50 knots.", None),
        ("Winds gusting to force 9.", None),
        ("The line took a force of 10 tonnes.", None),
        ("Winds of 900 knots.", None),
    ],
)
def test_wind(text, speed):
    assert wind_speed(text) == speed


@pytest.mark.parametrize(
    ("text", "height"),
    [
        ("waves of 3 to 4 metres", 3.5),
        ("a 5 m swell", 5.0),
        ("significant wave height 2,5 m", 2.5),
        ("20-foot seas", 6.1),
        ("a three metre swell", 3.0),
        ("a swell of 3m from the west", 3.0),
        ("4- to 6-foot seas", 1.5),
        ("The sea was 12 metres below the deck.", None),
        ("A wave threw him 4 metres along the deck.", None),
        ("He fell into the sea 3 m from the quay.", None),
    ],
)
def test_waves(text, height):
    assert wave_height(text) == height


def test_an_endless_word_is_no_direction():
    """Trying each way to part it into three directions would never end."""
    assert wind_speed(f"Wind {'north' * 20_000} and rain. Wind north 3.") == wind_speed("Force 3.")
