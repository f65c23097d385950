import json

import pandas as pd
import pytest

from orchestration.errors import InputError
from orchestration.home.variables import built_in, read_variables
from orchestration.warehouse.states import describe


@pytest.fixture
def read(tmp_path):
    def call(text):
        (tmp_path / "variables.toml").write_text(text, "utf-8-sig")
        return read_variables(tmp_path / "variables.toml")

    return call


def test_the_keys_tell_the_kind(read):
    own = read("""
        [length]
        group = "ship"
        unit = "m"
        [stage]
        group = "environment"
        states = { berthed = "alongside", under_way = "under way" }
        [ism_failure]
        group = "ship"
        from_text = true
    """)
    assert [(each.name, each.kind, each.states, each.of_ship) for each in own.values() if each.own] == [
        ("length", "number", (), True),
        ("stage", "category", ("berthed", "under_way"), False),
        ("ism_failure", "category", ("not_cited", "cited"), False),
    ]
    assert own["stage"].labels["berthed"] == "alongside"


def test_undeclared_states_come_from_the_rows_and_only_for_the_homes_variables(read):
    rows = pd.DataFrame({"accident_type": ["화재", None, "충돌"], "waters": ["moat", None, None]})
    described = json.loads(json.dumps(describe(read("[accident_type]"), rows)))
    assert (described["accident_type"]["states"], described["accident_type"]["group"]) == (["충돌", "화재"], "outcome")
    assert described["waters"]["states"] == list(built_in()["waters"].states)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[stage", "not valid TOML"),
        ('group = "ship"', "each variable is a table"),
        ('["Voyage stage"]\ngroup = "ship"', "small letters"),
        ('["a\'; drop table x"]\ngroup = "ship"', "small letters"),
        ('[severity]\ngroup = "outcome"', "already uses this name"),
        ('[deaths]\ngroup = "outcome"', "already uses this name"),
        ("[stage]", "group must be one of ship"),
        ('[stage]\ngroup = "ship"\nunits = "m"', "'units' is not a key"),
        ('[stage]\ngroup = "ship"\nstates = "a, b"', "states must be a list"),
        ('[stage]\ngroup = "ship"\nstates = ["a", "A"]', "differ in more than case"),
        ('[stage]\ngroup = "ship"\nstates = [true, false]', "text in quotes"),
        ('[stage]\ngroup = "ship"\nstates = ["a", "b"]\nunit = "m"', "states or unit, not both"),
        ('[length]\ngroup = "ship"\nbounds = [0, 5]', "give its unit too"),
        ('[length]\ngroup = "ship"\nunit = "m"\nbounds = [5, 0]', "the lower first"),
        ('[visibility]\nunit = "nm"', "no other kind"),
        ("".join(f'[v{number}]\ngroup = "ship"\n' for number in range(51)), "over the limit of 50"),
    ],
)
def test_a_faulty_declaration_is_explained(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_bands_from_the_data_go_by_their_numbers(read):
    bands = ["5-10 t", "20-100 t", "1,000-5,000 t", "over 10 000 t"]
    described = describe(read('[band]\ngroup = "ship"'), pd.DataFrame({"band": sorted(bands)}))
    assert described["band"]["states"] == bands
