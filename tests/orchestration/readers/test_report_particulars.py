import random
from datetime import date, timedelta

import pytest

from orchestration.readers.report_particulars import accident_days, imo_numbers, particulars, possible_names

DAY = date(2019, 3, 23)


@pytest.mark.parametrize(
    "spelling",
    [
        *["%d %B %Y", "%B %d, %Y", "%dth of %B, %Y", "%A %d %b. %Y", "%b %dth %Y", "%d. %B %Y", "%d\n%B %Y", "%d%b%Y"],
        *["%d-%b-%y", "%d %b %y", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d/%m/%y", "%Y/%m/%d", "%Y-%m-%dT02:30"],
    ],
)
def test_a_date_in_any_usual_spelling(spelling):
    pick = random.Random(5)
    for day in (date(2001, 1, 1) + timedelta(pick.randrange(9000)) for _ in range(40)):
        if spelling != "%d %b %y" or day.month != 5:  # "3 May 19 men..."
            found = accident_days(f"The ship grounded on {day.strftime(spelling)} in fog.")
            assert day in found
            assert len(found) == 1 or (day.day <= 12 and "/" in spelling)


@pytest.mark.parametrize(
    "text",
    [
        "Issued: April 14, 2020\nOn March 23, 2019 the Tern left port.",
        "Investigation report\n12 August 2020\nThe Tern grounded on 23 March 2019.",
        "Grounding of the Tern\n23 March 2019\nHer engine was overhauled on 2 May 2018.",
        "The Tern grounded on 23 March 2019. She was in a collision on 8 July 2018.",
        "The Tern had grounded on 8 July 2018. She sailed on 23 March 2019.",
        "The Tern sank on 23 March 2019. By the date of the accident her permit of 2 May 2017 was void.",
        "The fire of March 23-24, 2019.",
        "The fleet was warned of fire on 1 May 2017. " + "So it was. " * 1000 + "\nDate, time: 23/03/2019, 1815",
    ],
    ids=range(8),
)
def test_only_the_accidents_own_date_counts(text):
    assert accident_days(text) == [DAY]


def test_days_close_to_the_accident_count_too():
    assert accident_days("She sailed on 21 March 2019. She sank on 23 March 2019.") == [DAY, date(2019, 3, 21)]


def test_a_numeric_date_counts_both_ways_unless_it_is_settled():
    assert accident_days("She sank on 03/04/2019.") == [date(2019, 4, 3), date(2019, 3, 4)]
    assert accident_days("She sank on 03/04/2019.", "mdy") == [date(2019, 3, 4)]
    assert accident_days("She sank on 03/04/2019. Nobody saw her after 4 March 2019.") == [date(2019, 3, 4)]
    assert accident_days("She sank on 23/03/2019.", "mdy") == [DAY]


@pytest.mark.parametrize("text", ["See section 3.2.10.", "On 3 March 12 men joined.", "31/31/2019", "30 February 2019"])
def test_no_date(text):
    assert accident_days(text) == []


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("IMO9074729", [9074729]),
        ("IMO number/fishing numbers 9074729", [9074729]),
        ("I.M.O. No.: 9074729 9176187", [9074729, 9176187]),
        ("IMO 9074728", []),
    ],
)
def test_imo_numbers(text, numbers):
    assert imo_numbers(text) == numbers


@pytest.mark.parametrize(
    ("text", "is_named"),
    [
        ("The Tern grounded.", True),
        ("GROUNDING OF MV TERN OFF SKYE", True),
        ("Fishing Vessel Tern 3 March 2019", True),
        ("The Nordic Tern grounded.", False),
        ("The Tern II grounded.", False),
        ("The Tern No. 5 grounded.", False),
        ("She grounded off Tern.", False),
        ("A tern was seen.", False),
    ],
)
def test_a_name_counts_only_whole(text, is_named):
    assert ("tern" in map(str.lower, possible_names(text))) == is_named


def test_another_accident_is_no_part_of_the_particulars():
    text = "The Tern sank. In a similar accident on 3. May 2011 the Gull (C0000001) sank. Nobody died."
    assert set(particulars(text, text).splitlines()) == {"The Tern sank", "Nobody died."}


def test_a_date_that_the_opening_repeats_outweighs_a_slip_in_the_table():
    text = "Grounding\n23 March 2019\nOn 23 March 2019 the ship grounded.\nDate and time 3 March 2019"
    assert accident_days(text) == [DAY]
