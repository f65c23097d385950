import numpy as np
import pandas as pd
import pytest

from modeling.errors import ModelError
from modeling.similar import SimilarAccidents, Texts, cautions, outcomes

VARIABLES = {
    "ship_type": {"group": "ship", "states": ["fishing", "tanker", "passenger"], "aliases": {"oil tanker": "tanker"}},
    "gross_tonnage": {"group": "ship", "unit": "GT"},
    "time_of_day": {"group": "environment"},
    "accident_type": {"group": "outcome"},
    "severity": {"group": "outcome"},
}
STORIES = {"fire": "Smoke and flames filled the engine room", "grounding": "She ran aground on a reef near the buoy"}


@pytest.fixture(scope="module")
def accidents():
    """Only the ship's type tells the severity."""
    random, count = np.random.default_rng(0), 400
    rows = pd.DataFrame(
        {
            "accident_id": [f"own:{number}" for number in range(count)],
            "reference": [str(number) for number in range(count)],
            "occurred_on": pd.Timestamp("2010-01-01") + pd.to_timedelta(random.permutation(count), "D"),
            "ship_type": random.choice(["fishing", "tanker"], count),
            "gross_tonnage": np.arange(1.0, count + 1) * 10,
            "time_of_day": random.choice(["day", "night"], count),
            "accident_type": random.choice(list(STORIES), count),
        }
    )
    return rows.assign(
        severity=rows["ship_type"].map({"fishing": "very_serious", "tanker": "serious"}),
        narrative=rows["accident_type"].map(STORIES).where(rows.index % 4 > 0),
        **dict.fromkeys(["loss_of_life", "total_loss", "pollution"]),
    )


def search_of(rows):
    return SimilarAccidents(rows, VARIABLES, lambda: Texts.fit(rows["narrative"].dropna().tolist()))


def test_with_no_full_match_the_field_that_tells_most_is_kept(accidents):
    search = search_of(accidents.query("(ship_type == 'fishing') != (time_of_day == 'night') or index % 2 == 9"))
    assert search_of(accidents).weights["time_of_day"] < 0.1 < search_of(accidents).weights["ship_type"]
    search.weights = search_of(accidents).weights
    found = search.nearest({"ship_type": "Fishing", "time_of_day": "night"})
    assert [(each["shared"], each["differs"]) for each in found] == [
        ({"ship_type": "fishing"}, {"time_of_day": "day"})
    ] * 10
    assert outcomes(found)["very_serious"] == {"yes": 10, "known": 10}


@pytest.mark.parametrize("written", [1_200, "1200", "1,200", "1200 GT", "1,195 to 1,205", "from_1195_to_1205"])
def test_a_number_finds_its_neighbours(accidents, written):
    found = search_of(accidents).nearest({"gross_tonnage": written}, top=3)
    assert sorted(each["shared"]["gross_tonnage"] for each in found) == [1_190, 1_200, 1_210]


def test_words_find_their_kind_of_accident(accidents):
    found = search_of(accidents).nearest({"ship_type": "oil tanker"}, "Vessel AGROUND on the reef")
    assert {(each["accident_type"], each["ship_type"], *each["words"]) for each in found} == {
        ("grounding", "tanker", "aground", "reef")
    }


def test_an_accident_is_not_its_own_neighbour_nor_matched_by_its_outcome(accidents):
    found = search_of(accidents).nearest(accident_id="7", top=1_000)
    assert len(found) == len(accidents) - 1
    assert "own:7" not in {each["accident_id"] for each in found}
    assert set(found[0]["shared"]) == set(VARIABLES) - {"severity"}


def test_some_are_found_even_for_a_state_that_none_has_and_without_narratives(accidents):
    assert len(search_of(accidents.assign(narrative=None)).nearest({"ship_type": "passenger"}, "fire")) == 10


@pytest.mark.parametrize("text", ["zzz", "the and", "1234"])
def test_unknown_words_give_the_latest_and_say_so(accidents, text):
    search = search_of(accidents)
    found = search.nearest(text=text)
    assert [each["occurred_on"] for each in found] == accidents["occurred_on"].nlargest(10).tolist()
    assert "simply the latest" in cautions(found)[0]
    assert not cautions(search.nearest(text=f"{text} flames"))


def test_the_space_of_texts_is_stored_whole(accidents, tmp_path):
    texts = Texts.fit(accidents["narrative"].dropna().tolist())
    texts.write(tmp_path / "texts")
    stored = Texts.read(tmp_path / "texts")
    assert stored.nearness(stored.weights("flames")) == pytest.approx(texts.nearness(texts.weights("flames")))


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ({}, "Say what is known"),
        ({"given": {"shiptype": "x"}}, "Did you mean"),
        ({"given": {"ship_type": "x"}}, "no state 'x'"),
        ({"given": {"gross_tonnage": "big"}}, "takes a number"),
        ({"accident_id": "none"}, "no accident"),
    ],
)
def test_a_bad_question_is_named(accidents, question, said):
    with pytest.raises(ModelError, match=said):
        search_of(accidents).nearest(**question)
