import great_expectations as gx
import great_expectations.expectations as gxe
import pytest

from orchestration.errors import InputError
from orchestration.home.files import write_atomically, write_json
from orchestration.operations import alerts
from orchestration.steps.deliveries.verdicts import judge


@pytest.fixture
def register(home, cli, tmp_path):
    (tmp_path / "fleet.csv").write_text("imo,name,flag,gross_tonnage\n9074729,ELM,NOR,900\n9176187,FIR,,70000\n")
    cli("add", "ships", tmp_path / "fleet.csv")


def judged(home, *expectations, name="ships.json"):
    """With a suite as Great Expectations saves it."""
    gx.get_context(mode="ephemeral")
    write_json(home.user_file("expectations") / name, gx.ExpectationSuite("ours", list(expectations)).to_json_dict())
    [verdict] = judge(home.refreshed())
    return verdict


@pytest.mark.parametrize(
    ("expectation", "state"),
    [
        (gxe.ExpectColumnValuesToNotBeNull(column="flag", mostly=0.5), "used"),
        (gxe.ExpectColumnValuesToNotBeNull(column="flag"), "quarantined"),
        (gxe.ExpectTableRowCountToBeBetween(min_value=3), "quarantined"),
        (gxe.ExpectColumnMeanToBeBetween(column="gross_tonnage", max_value=1000), "quarantined"),
    ],
)
def test_a_suite_judges_deliveries_that_were_there_before_it(home, register, expectation, state):
    assert judge(home.refreshed())[0].state == "used"
    assert judged(home, expectation).state == state


def test_its_alert_names_the_suite_the_rows_and_the_command(home, register):
    small = gxe.ExpectColumnValuesToBeBetween(column="gross_tonnage", max_value=5000, severity="warning")
    verdict = judged(home, small)
    alert = alerts.delivery_alert(verdict)
    assert (verdict.state, alert.level) == ("used", "warning")
    for words in ("expectations/ships.json, number 1", "1 of 2 rows fail", "row: 3, imo: 9176187", "highsea withdraw"):
        assert words in alert.body


def test_a_column_that_is_not_there_is_a_warning_that_lists_those_that_are(home, register):
    verdict = judged(home, gxe.ExpectColumnValuesToNotBeNull(column="Flag State"))
    [finding] = verdict.failed
    assert (verdict.state, "Flag State" in finding.observed, "gross_tonnage" in finding.advice) == ("used", True, True)


def test_a_suite_for_another_kind_is_left_alone(home, register):
    assert judged(home, gxe.ExpectTableRowCountToEqual(value=0), name="accidents-size.json").failed == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ships.json", "{"),
        ("ships.json", "[]"),
        ("ships.json", '{"expectations": [{"type": "expect_wonders", "kwargs": {}}]}'),
        ("ships.json", '{"expectations": [{"type": "expect_column_values_to_be_null", "kwargs": {"colum": "a"}}]}'),
        ("ships.yml", "expectations: []"),
        ("ours.json", '{"expectations": []}'),
    ],
)
def test_a_file_that_is_no_suite_is_named(home, register, name, text):
    write_atomically(home.user_file("expectations") / name, text)
    with pytest.raises(InputError, match=name):
        judge(home.refreshed())
