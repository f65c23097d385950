import pytest

from orchestration.errors import InputError
from orchestration.home import Home
from orchestration.operations import intake
from orchestration.readers import accidents
from orchestration.readers.reading import ReadOptions


@pytest.fixture
def add(tmp_path):
    def call(declaration, cell):
        (tmp_path / "variables.toml").write_text(declaration)
        (tmp_path / "cases.csv").write_text(f'day\tsize\n2020-01-01\t"{cell}"\n')
        (tmp_path / "map.toml").write_text('source = "office"\n[columns]\noccurred_on = "day"\nlength = "size"\n')
        options = ReadOptions(tmp_path / "map.toml")
        return intake.add(Home(tmp_path), "accidents", [tmp_path / "cases.csv"], options=options).added[0][0]

    return call


def test_a_mapping_may_name_only_declared_variables(add, tmp_path):
    with pytest.raises(InputError, match=r"'length' under \[columns\].*variables.toml"):
        add("", "12")
    assert Home(tmp_path).deliveries == []


def test_an_ambiguous_number_is_refused_only_where_it_is_a_number(add):
    with pytest.raises(InputError, match="1,250"):
        add('[length]\ngroup = "ship"\nunit = "m"', "1,250")
    assert add('[length]\ngroup = "ship"', "1,250").source == "office"


def test_a_delivery_stays_readable_when_its_variable_is_no_longer_declared(add, tmp_path):
    delivery = add('[length]\ngroup = "ship"\nunit = "m"', "12")
    (tmp_path / "variables.toml").unlink()
    assert accidents.read(delivery.path, delivery.options).records == 1
