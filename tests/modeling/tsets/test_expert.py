import pytest

from modeling import ModelError
from modeling.accidents.study import read_expert
from orchestration.home.variables import built_in
from orchestration.warehouse.states import describe

DECLARED = describe(built_in())
ASSUMED = '[variables.ship_age.unrecorded]\ngiven = "imo_band"\nranges = {}\n'


def arc(parent, child, status="required"):
    return f'[[arcs]]\nparent = "{parent}"\nchild = "{child}"\nstatus = "{status}"\n'


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (arc("fatigue", "waters") + arc("waters", "fatigue"), "cycle.*fatigue"),
        (arc("severity", "ship_type"), "cycle"),
        (arc("fatige", "waters"), "fatige"),
        (arc("fatigue", "waters", "likely"), "arcs entry 1 status"),
        (arc("fatigue", "waters") + arc("fatigue", "waters", "forbidden"), "twice"),
        (ASSUMED + arc("imo_band", "ship_age", "forbidden"), "one parent"),
        ("[variables.waters]\nedges = [1]", "waters cannot be set"),
        ("[variables.ship_age]\nedge = [1]", "ship_age edge"),
        ("arcs = [", "not valid TOML"),
    ],
)
def test_a_faulty_file_is_refused_with_its_name_and_the_fault(text, words):
    with pytest.raises(ModelError, match=f"mine.toml.*{words}"):
        read_expert(text, DECLARED, "mine.toml")


def test_the_users_entries_outrank_the_default_and_leave_the_rest():
    expert = read_expert(
        arc("ship_type", "accident_type", "forbidden") + "[variables.ship_age]\nedges = [10]", DECLARED
    )
    assert set(read_expert(None, DECLARED).required()) - set(expert.required()) == {("ship_type", "accident_type")}
    assert expert.advice("ship_age").edges == [10]
    assert not read_expert("defaults = false", DECLARED).arcs
