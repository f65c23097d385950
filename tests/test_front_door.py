"""`import highsea`, on the demo's synthetic home."""

from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

import highsea
import modeling
from tests.analysed import SCRIPT, accident_bundle

pytestmark = pytest.mark.filterwarnings("ignore::modeling.DataWarning")


@pytest.fixture(scope="module")
def opened(demo_home):
    return highsea.open_home(demo_home.root)


def test_frames_hold_what_the_commands_print(opened, cli, tmp_path):
    def printed(*arguments):
        return cli(*arguments, "--home", opened.path, "--json").json

    model, given = opened.champion(), {"ship_type": "fishing"}
    expected = printed("query", "--given", "ship_type=fishing")
    assert model.query(given=given).table["probability"].to_dict() == pytest.approx(expected["posterior"])
    assert model.table(by="ship_type").loc["fishing", "very_serious"] == pytest.approx(expected["probability"])
    assert model.score(pd.DataFrame([given])).loc[0, "very_serious"] == pytest.approx(expected["probability"])
    compared = printed("compare", "--given", "ship_type=fishing", "--versus", "ship_type=tanker")
    differences = model.compare(given=given, versus={"ship_type": "tanker"})["difference"]
    assert differences.to_dict() == pytest.approx(compared["difference"])
    assert list(model.sensitivity()["variable"]) == [each["variable"] for each in printed("sensitivity")["variables"]]
    assert list(model.explain(given=given)["variable"]) == ["ship_type"]
    assert list(model.worst()["probability"]) == pytest.approx(
        [each["probability"] for each in printed("scenarios", "--worst", "2")["worst"]["combinations"]]
    )
    assert list(opened.rates()["rate"]) == pytest.approx([row["rate"] for row in printed("rates")["rows"]])
    assert len(opened.loss_of_life()) == len(printed("risk")["by_type"])
    cli("appraise", measures := tmp_path / "measures.toml", "--example")
    assert len(opened.appraise(measures)) >= len(printed("appraise", measures)["measures"]) > 1
    assert len(opened.table("fct_accidents")) == opened.sql("select count(*) from fct_accidents").iat[0, 0] > 0


def test_it_says_that_data_is_synthetic_and_names_what_is_wrong(opened, tmp_path):
    with pytest.warns(highsea.DataWarning, match="Synthetic"):
        opened.champion()
    with pytest.raises(highsea.InputError, match="fct_accidents"):
        opened.table("accidents")
    with pytest.raises(highsea.InputError, match="no Highsea home"):
        highsea.open_home(tmp_path)


def test_a_search_and_a_trend_warn_as_their_commands_do(opened):
    with pytest.warns(highsea.DataWarning, match="simply the latest"):
        opened.similar(text="qqqq")
    with pytest.warns(highsea.DataWarning, match="who reports what"):
        opened.champion().trends(by="flag")


def test_a_state_without_rows_gets_no_figure():
    answer = highsea.Model(accident_bundle()).query(given={"ship_type": "yacht"})
    assert answer.table["probability"].isna().all()
    assert "unknown" in answer._repr_html_()


def test_a_bare_network_draws_its_names_as_text():
    network = modeling.Network.uniform({SCRIPT[:20]: ["a", "b"], "wet": ["a", "b"]}, [(SCRIPT[:20], "wet")])
    texts = ElementTree.fromstring(network._repr_svg_()).findall(".//{*}text")
    assert [text.text for text in texts] == [SCRIPT[:20], "wet"]
    assert {"Network", "fit_parameters", "learn_structure", "load_model"} <= set(dir(modeling))


def test_the_example_notebook_runs_and_draws(demo_home, tmp_path):
    (tmp_path / "highsea-demo").symlink_to(demo_home.root)
    notebook = nbformat.read(Path(__file__).parents[1] / "examples/tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [
        output.data["text/html"] for cell in notebook.cells for output in cell.get("outputs", ()) if "data" in output
    ]
    assert len(shown) == sum(cell.cell_type == "code" for cell in notebook.cells)
    assert 'class="network"' in shown[0]
    assert "95% interval" in shown[1]
