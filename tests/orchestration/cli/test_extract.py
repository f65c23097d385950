import pandas as pd
import pytest

from tests.analysed import accident_bundle, stored


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "cases.csv"
    path.write_text('id;Story\n1;Fatigue caused the grounding.\n2;\n3;"Fatigue was not a factor; ice was."\n')
    return path


def test_one_item_a_row_in_order(cli, table):
    items = cli("extract", table, "--column", "story", "--json").json
    assert [item["factors"] for item in items] == [["fatigue"], [], []]
    assert [(relation["cause"], relation["effect"]) for relation in items[0]["relations"]] == [
        ("Fatigue", "the grounding")
    ]


def test_blank_rows_of_a_single_column_keep_their_place(cli, tmp_path):
    (tmp_path / "a.csv").write_text('text\nThe engine failed.\n""\nThe mate fell asleep.\n')
    items = cli("extract", tmp_path / "a.csv", "--json").json
    assert [item["factors"] for item in items] == [["equipment_failure"], [], ["fatigue"]]


def test_people_see_each_sentence_with_its_cause_and_effect(cli, tmp_path):
    (tmp_path / "a.txt").write_text("The [bold] mate slept.\x1b[2J Fatigue caused the grounding. Winds of 10 m/s.")
    shown = cli("extract", tmp_path / "a.txt").out
    assert "Fatigue [fatigue] -> the grounding [accident_type]" in shown
    assert "wind: 10 m/s" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize("options", [[], ["--column", "text"]])
def test_a_missing_column_lists_the_columns(cli, table, options):
    outcome = cli("extract", table, *options)
    assert outcome.code == 2
    assert "--column: id, Story" in outcome.err


def test_the_homes_lexicon_counts_and_a_bad_one_is_named(cli, home, table):
    home.root.mkdir()
    home.user_file("lexicon.toml").write_text('[concepts.poor_lookout]\nphrases = ["ice"]')
    assert cli("extract", table, "--column", "Story", "--json").json[2]["factors"] == ["poor_lookout"]
    home.user_file("lexicon.toml").write_text("[concepts.fog]")
    outcome = cli("extract", table, "--column", "Story")
    assert (outcome.code, "lexicon.toml" in outcome.err) == (2, True)


def test_every_sentence_behind_an_arc_is_shown_and_documents_are_counted(cli, tmp_path):
    arc = {"cause_node": "waters", "effect_node": "severity", "cause": "Shoals", "effect": "loss", "cue": "caused"}
    rows = [
        arc
        | {"document_id": n // 2, "reference": f"C{n // 2}", "sentence": f"Shoals caused loss {n}.", "hedged": False}
        for n in range(30)
    ]
    bundle = accident_bundle()
    bundle.tables["relations"] = pd.DataFrame([*rows, rows[0] | {"effect_node": "accident_type"}])
    stored(tmp_path / "model", bundle)
    asked = ("sentences", "waters", "severity", "--model", tmp_path / "model")
    found = cli(*asked, "--json").json
    assert (found["documents"], [each["sentence"] for each in found["sentences"]]) == (
        15,
        [r["sentence"] for r in rows],
    )
    assert "C14: Shoals caused loss 29." in cli(*asked).out
    misspelt = cli("sentences", "water", *asked[2:])
    assert (misspelt.code, "waters" in misspelt.err) == (2, True)
