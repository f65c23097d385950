from dataclasses import replace
from functools import partial

import pandas as pd
import pyarrow.parquet
import pytest

from modeling.bundles import Model, Variable
from modeling.network import Network
from tests.analysed import accident_bundle, accident_network, stored

NETWORK = accident_network()


@pytest.fixture
def score(cli, tmp_path):
    model = stored(tmp_path / "model").folder

    def call(content, out="out.csv"):
        file = tmp_path / "rows.csv"
        if isinstance(content, str):
            file.write_text(content)
        else:
            content.to_parquet(file := tmp_path / "rows.parquet")
        return cli("score", file, "--target", "severity", "--out", tmp_path / out, "--model", model, "--json")

    return call


def chances(*cases):
    return pytest.approx([NETWORK.query("severity", case)["very_serious"] for case in cases])


def test_each_row_gets_its_posterior_and_keeps_its_cells(score, tmp_path):
    score('id,Gross tonnage,waters,severity\n007,320,port,serious\n008,from_500,,\n009,,,\nNA,"1,200",Open sea,\n')
    scored = pd.read_csv(tmp_path / "out.csv", dtype={"id": str}, keep_default_na=False)
    assert list(scored) == ["id", "Gross tonnage", "waters", "severity", "p_serious", "p_very_serious"]
    assert list(scored["id"]) == ["007", "008", "009", "NA"]
    assert list(scored["Gross tonnage"]) == ["320", "from_500", "", "1,200"]
    assert list(scored["p_very_serious"]) == chances(
        {"gross_tonnage": "under_500", "waters": "port"},
        {"gross_tonnage": "from_500"},
        {},
        {"gross_tonnage": "from_500", "waters": "open_sea"},
    )


def test_yes_and_no_are_read_as_in_a_delivery(cli, tmp_path):
    states = {"pilot": ("no", "yes"), "severity": ("serious", "very_serious")}
    network = Network.uniform(states, [("pilot", "severity")])
    network = network.with_table("severity", ["pilot"], [[0.2, 0.8], [0.9, 0.1]])
    model = Model(network, {name: Variable(each) for name, each in states.items()}, ("severity",))
    folder = stored(tmp_path / "model", replace(accident_bundle(), model=model, tables={})).folder
    (tmp_path / "rows.csv").write_text("id,pilot\n1,Nei\n2,Y\n3,0\n4,\n")
    cli("score", tmp_path / "rows.csv", "--out", tmp_path / "out.csv", "--model", folder)
    assert list(pd.read_csv(tmp_path / "out.csv")["p_very_serious"]) == pytest.approx([0.8, 0.1, 0.8, 0.45])


def test_a_row_with_no_findings_is_still_a_row(score, tmp_path):
    score("gross_tonnage,waters\n320,port\n,\n600,\n")
    assert list(pd.read_csv(tmp_path / "out.csv")["p_very_serious"]) == chances(
        {"gross_tonnage": "under_500", "waters": "port"}, {}, {"gross_tonnage": "from_500"}
    )


def test_a_blank_row_among_named_cases_is_none(score, tmp_path):
    assert score("id,waters\n1,port\n,\n2,\n,\n").json["rows"] == 2
    assert list(pd.read_csv(tmp_path / "out.csv")["id"]) == [1, 2]


def test_a_row_of_totals_is_no_case(score):
    outcome = score("id,gross_tonnage\n1,320\n2,600\nTotal,920\n")
    assert (outcome.json["rows"], outcome.json["left_out"]) == (2, [{"row": 4, "reason": "a row of totals"}])


def test_other_columns_pass_through_as_they_are(score, tmp_path):
    score('note,waters,\n" two  spaces ",port,\n')
    assert (tmp_path / "out.csv").read_text().splitlines()[1].startswith('" two  spaces ","port",')


def test_parquet_keeps_its_types(score, tmp_path):
    rows = pd.DataFrame(
        {"gross_tonnage": [499.125, None], "day": pd.to_datetime(["2020-01-01", None]), "tags": [[1], [2, 3]]}
    ).assign(imo=pd.array([9074729, None], "Int64"))
    score(rows, "out.parquet")
    scored = pd.read_parquet(tmp_path / "out.parquet")
    assert list(scored["p_very_serious"]) == chances({"gross_tonnage": "under_500"}, {})
    assert [scored[name][0] for name in ("gross_tonnage", "day", "imo")] == [499.125, rows["day"][0], 9074729]
    assert list(scored["tags"][1]) == [2, 3]


def test_each_format_carries_the_models_notes_and_the_same_columns(cli, tmp_path):
    model = stored(tmp_path / "noted", replace(accident_bundle(), notes=("Synthetic data.",))).folder
    (tmp_path / "rows.csv").write_text("waters\nport\n")
    read_excel = partial(pd.read_excel, engine="openpyxl")
    for suffix, read in {"csv": pd.read_csv, "parquet": pd.read_parquet, "xlsx": read_excel}.items():
        cli("score", tmp_path / "rows.csv", "--out", out := tmp_path / f"out.{suffix}", "--model", model)
        assert (list(read(out)), len(read(out))) == (["waters", "p_serious", "p_very_serious"], 1)
    assert (tmp_path / "out.csv.notes.txt").read_text() == "Synthetic data.\n"
    assert pyarrow.parquet.read_schema(tmp_path / "out.parquet").metadata[b"notes"] == b"Synthetic data."
    assert list(read_excel(tmp_path / "out.xlsx", "Notes")) == ["Synthetic data."]

    plain = stored(tmp_path / "plain", replace(accident_bundle(), notes=())).folder
    cli("score", tmp_path / "rows.csv", "--out", tmp_path / "out.csv", "--model", plain)
    assert not (tmp_path / "out.csv.notes.txt").exists()


def test_numbers_beyond_the_data_are_not_scored_in_silence(score):
    outcome = score("gross_tonnage\n320\n50000\n1\n")
    assert outcome.json["unsupported"] == {"gross_tonnage": 2}
    assert "Unsupported: in 2 rows gross_tonnage" in outcome.err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("waters\nport\nlake\n", "rows.csv: Row 3: waters has no state 'lake'"),
        ("id,gross_tonnage\n1,3\n2,big\n", "Row 3: gross_tonnage takes a number"),
        ("a,b\n1,2\n", "No column of rows.csv is a variable"),
        ("waters,p_serious\nport,1\n", "already has a column p_serious"),
        ("id,waters\n1,port\n2,port,x\n3,port\n", "row 3"),
    ],
)
def test_a_bad_table_is_refused_and_nothing_is_written(score, tmp_path, content, message):
    outcome = score(content)
    assert outcome.code == 2
    assert message in outcome.err
    assert not (tmp_path / "out.csv").exists()
