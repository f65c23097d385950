import contextlib
import re

import numpy as np
import pyagrum
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import XDSLReader

from modeling import ModelError, Network
from tests.modeling.reference import random_network

SUFFIXES = [".bif", ".xdsl", ".net", ".xml"]
AWKWARD = ["<500", ">=7.5", "12+", "0-3_days", "Asy/Patch", "a b", "a_b", "table", "data", "1.0", "12", "1e3", "-1"]
AWKWARD += ["Côte d'Ivoire", "渔船", 'say "hi"', "50%", "a--b", "x;y", "{z}", "a,b", "//", " ", "TRUE", "None", "007"]


def awkward_network():
    """Each awkward text names a variable and a state; children are declared before their parents."""
    generator = np.random.default_rng(0)
    states = {name: np.roll(AWKWARD, -i)[: 2 + i % 4].tolist() for i, name in enumerate(AWKWARD)}
    parents = {name: AWKWARD[i + 1 : i + 4][:: (-1) ** i] for i, name in enumerate(AWKWARD)}
    tables = {}
    for name in AWKWARD:
        table = generator.dirichlet(np.ones(len(states[name])), [len(states[parent]) for parent in parents[name]])
        table[..., 0] *= {"12+": 1e-25, "data": 1e-300}.get(name, 1)
        tables[name] = table / table.sum(axis=-1, keepdims=True)
    return Network(states, parents, tables)


def load_in_pyagrum(path, folder):
    """pyAgrum takes XDSL's parents in the opposite order to GeNIe and pgmpy, so it is handed them reversed."""
    text = path.read_text(encoding="utf-8")
    text = re.sub("(?<=<parents>)[^<]+", lambda parents: " ".join(parents[0].split()[::-1]), text)
    copy = folder / f"copy{path.suffix.replace('.xml', '.bifxml')}"
    copy.write_text(text, encoding="utf-8")
    return pyagrum.loadBN(str(copy))


def assert_pyagrum_agrees(network, path, evidence):
    """Variables are matched through the notes on changed names, and states by position."""
    notes = network.write(path)
    names = {name: name for name in network.variables}
    for name in names:
        for note in notes:
            if note.startswith(prefix := f"The variable {name!r} is written as "):
                names[name] = note.removeprefix(prefix)[:-1]
    theirs = load_in_pyagrum(path, path.parent)
    inference = pyagrum.LazyPropagation(theirs)
    for name, state in evidence.items():
        inference.addEvidence(names[name], [float(label == state) for label in network.states[name]])
    for name, posterior in network.posteriors(evidence).items():
        np.testing.assert_allclose(inference.posterior(names[name]).toarray(), posterior, atol=1e-6)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_pyagrum_gets_the_same_posteriors_despite_awkward_names(tmp_path, suffix):
    assert_pyagrum_agrees(awkward_network(), tmp_path / f"n{suffix}", {"12+": "12+", "渔船": "50%"})


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_export_reads_back_to_the_last_bit(tmp_path, suffix):
    for network in (awkward_network(), random_network(1, zeros=0.3, fewest_states=1)):
        network.write(tmp_path / f"n{suffix}")
        written = (tmp_path / f"n{suffix}").read_text(encoding="utf-8")
        for encoding, newline in [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-8", "\r")]:
            (tmp_path / f"n{suffix}").write_text(written, encoding=encoding, newline=newline)
            assert Network.read(tmp_path / f"n{suffix}") == network


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text(min_size=1, max_size=6), min_size=2, max_size=4, unique=True), st.sampled_from(SUFFIXES))
def test_any_names_survive_an_export(tmp_path_factory, names, suffix):
    network = Network.uniform(dict.fromkeys(names, names), [(names[1], names[0])])
    path = tmp_path_factory.getbasetemp() / f"names{suffix}"
    network.write(path)
    assert Network.read(path) == network


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_file_cut_off_or_damaged_anywhere_gives_a_model_error(tmp_path, suffix):
    path = tmp_path / f"n{suffix}"
    network = Network.uniform({"a b": ["<1", "y"], "c": "pqr"}, [("a b", "c")])
    network.write(path)
    whole = path.read_bytes().rstrip()
    for place in range(len(whole)):
        path.write_bytes(whole[:place])
        try:
            assert Network.read(path).variables != network.variables, "a cut-off file was read"
        except ModelError as error:
            assert path.name in str(error)
        path.write_bytes(whole[:place] + b'"({|;0\xff}'[place % 8 :][:1] + whole[place + 1 :])
        with contextlib.suppress(ModelError):
            Network.read(path)


def test_the_older_bif_dialect(tmp_path):
    (tmp_path / "n.BIF").write_text(
        """\ufeff/* Quoted names, no commas; { */
        network "n" { property "a; b }" ; }
        variable "the dog" { type discrete[2] { "in" "out" }; property "position = (1, 2)" ; }
        variable b { type discrete [3] {low, very high, n/a}; }  // Trailing words
        variable c { type discrete [2] {x, y}; }
        probability ( "b" "the dog" ) { table 0.1 0.2 0.3 0.3 0.6 0.5 ; }
        probability ( "the dog" ) { table 0.33 0.66 ; }
        probability ( c | b ) { default 0.5, 0.5; (very high) 1e-1, .9; }""",
        newline="\r\n",
    )
    network = Network.read(tmp_path / "n.BIF")
    assert network.states["b"] == ["low", "very high", "n/a"]
    np.testing.assert_allclose(network.tables["the dog"], [1 / 3, 2 / 3])
    np.testing.assert_allclose(network.tables["b"], [[0.1, 0.3, 0.6], [0.2, 0.3, 0.5]])
    np.testing.assert_allclose(network.tables["c"], [[0.5, 0.5], [0.1, 0.9], [0.5, 0.5]])


@pytest.mark.parametrize("suffix", [".bif", ".net", ".bifxml"])
def test_pyagrums_own_files_are_read(tmp_path, suffix):
    pyagrum.initRandom(1)
    theirs = pyagrum.fastBN("a{x|y}->c{p|q|r|s}<-b{u|v|w};c->d{m|n}<-a")
    pyagrum.saveBN(theirs, str(tmp_path / f"n{suffix}"))
    ours = Network.read(tmp_path / f"n{suffix}")
    expected = pyagrum.getPosterior(theirs, evs={"d": "n", "a": "y"}, target="b").toarray()
    np.testing.assert_allclose(ours.query("b", {"d": "n", "a": "y"}), expected, atol=1e-4)


def test_xdsl_follows_genie_as_pgmpy_does_and_not_pyagrum(tmp_path):
    network, path = random_network(3, most_parents=4), tmp_path / "n.xdsl"
    assert "pyAgrum" in network.write(path)[-1]
    theirs = VariableElimination(XDSLReader(str(path)).get_model())
    for name, posterior in network.posteriors({"v0": "s1"}, network.variables[1:]).items():
        np.testing.assert_allclose(theirs.query([name], {"v0": "s1"}).values, posterior, atol=1e-9)

    pyagrum.saveBN(pyagrum.fastBN("a->c<-b"), str(path))
    with pytest.raises(ModelError, match="ambiguous"):
        Network.read(path)


def test_deterministic_genie_nodes_and_numbered_hugin_nodes(tmp_path):
    (tmp_path / "n.xdsl").write_text(
        """<smile><nodes><cpt id="a"><state id="x"/><state id="y"/><probabilities>0.2 0.8</probabilities></cpt>
        <deterministic id="b"><state id="p"/><state id="q"/><parents>a</parents>
        <resultingstates>q p</resultingstates></deterministic></nodes></smile>"""
    )
    assert Network.read(tmp_path / "n.xdsl").query("b").to_dict() == {"p": 0.8, "q": 0.2}
    (tmp_path / "n.net").write_text(
        """net {} discrete node a { label = "50% {"; states = ("" ""); state_values = (1 2.5); }
        node b { states = ("" ""); subtype = interval; state_values = (0 1 5); }
        potential (a |) { data = (0.2 0.8); } potential (b) { data = (1 0); % why;
        }"""
    )
    assert Network.read(tmp_path / "n.net").states == {"a": ["1", "2.5"], "b": ["0 - 1", "1 - 5"]}


TWO = "variable a { type discrete [2] {x, y}; }\nvariable b { type discrete [2] {p, q}; }\n"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("n.bif", "", "declares no variables"),
        ("n.dne", "", "no known kind"),
        ("n.bif", TWO + "probability (b | a) { (x) 0.5, 0.5; }", r"Line 3: The table of b has no row for \(y\)"),
        ("n.bif", TWO + "probability (b | a) { (z) 0.5, 0.5; }", "not states of a"),
        ("n.bif", TWO + "probability (b | a) { (x) 1, 0; (x) 0, 1; }", "two rows"),
        ("n.bif", TWO + "probability (a) { table 0,5 0,5; }", "4 numbers where 2"),
        ("n.bif", TWO + "probability (a) { table 0.5, 0.7; }", "sum to 1.2"),
        ("n.bif", TWO + "probability (a) { table 0.5, 0.5; }", "b has no table"),
        ("n.net", "net {} continuous node a {}", "continuous node a"),
        ("n.xdsl", '<smile><nodes><equation id="a"/></nodes></smile>', "the kind equation"),
        ("n.xml", "<BIF>", "not well-formed"),
    ],
)
def test_bad_files_are_explained(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(ModelError, match=message):
        Network.read(tmp_path / name)


REAL = {
    "asia.bif": (8, 8),
    "child.bif": (20, 25),
    "insurance.bif": (27, 52),
    "alarm.bif": (37, 46),
    "alarm.net": (37, 46),
    "hailfinder.bif": (56, 66),
    "hepar2.bif": (70, 123),
    "win95pts.bif": (76, 112),
    "benefits.xdsl": (14, 24),
    "hugin_learned.net": (19, 18),
}


@pytest.mark.real_data
@pytest.mark.parametrize("name", REAL)
def test_real_files_are_read_and_exported(real_data, tmp_path, name):
    network = Network.read(real_data / "networks" / name)
    assert (len(network.variables), len(network.arcs)) == REAL[name]
    evidence = network.sample(1, seed=3).iloc[0, ::4].to_dict()
    for suffix in SUFFIXES:
        assert_pyagrum_agrees(network, tmp_path / f"n{suffix}", evidence)


@pytest.mark.real_data
@pytest.mark.parametrize("name", ["alarm.net", "hugin_learned.net"])
def test_real_hugin_files_give_pyagrums_tables(real_data, name):
    network, theirs = Network.read(real_data / "networks" / name), pyagrum.loadBN(str(real_data / "networks" / name))
    for variable, parents in network.parents.items():
        table = theirs.cpt(variable).reorganize([variable, *parents[::-1]]).toarray()
        np.testing.assert_allclose(network.tables[variable], table, atol=1e-5)


@pytest.mark.real_data
def test_the_real_genie_file_gives_pgmpys_tables(real_data):
    path = real_data / "networks" / "benefits.xdsl"
    network = Network.read(path)
    for table in XDSLReader(str(path)).get_model().get_cpds():
        assert table.variables[1:] == network.parents[table.variable]
        np.testing.assert_allclose(network.tables[table.variable], np.moveaxis(table.values, 0, -1))


@pytest.mark.parametrize("suffix", [".bif", ".xdsl", ".net", ".xml"])
def test_a_remark_is_written_and_harms_nothing(suffix, tmp_path):
    path = tmp_path / f"remarked{suffix}"
    Network.uniform({"a b": ["<1", "more"]}).write(path, "Illustrative --> {only}\nhere")
    assert "Illustrative" in path.read_text()
    assert list(Network.read(path).states["a b"]) == ["<1", "more"]


def test_a_noisy_max_node_takes_the_worst_of_its_causes(tmp_path):
    sea = {"calm": [0, 0, 1], "high": [0.5, 0.3, 0.2], "rough": [0.1, 0.3, 0.6]}
    fog, leak = {"no": [0, 0, 1], "yes": [0.2, 0.1, 0.7]}, [0.01, 0.04, 0.95]
    listed = [sea["high"], sea["rough"], sea["calm"], fog["yes"], fog["no"], leak]

    def node(tag, name, states, body):
        return f'<{tag} id="{name}">' + "".join(f'<state id="{state}"/>' for state in states) + f"{body}</{tag}>"

    parameters = " ".join(str(number) for row in listed for number in row)
    body = f"<parents>sea fog</parents><strengths>1 2 0 1 0</strengths><parameters>{parameters}</parameters>"
    nodes = node("cpt", "sea", sea, "<probabilities>.5 .2 .3</probabilities>")
    nodes += node("cpt", "fog", fog, "<probabilities>.9 .1</probabilities>")
    nodes += node("noisymax", "damage", ["lost", "some", "none"], body)
    (path := tmp_path / "n.xdsl").write_text(f"<smile><nodes>{nodes}</nodes></smile>")
    expected = np.zeros((3, 2, 3))
    for one, other, *drawn in np.ndindex(3, 2, 3, 3, 3):
        causes = [*sea.values()][one], [*fog.values()][other], leak
        expected[one, other, min(drawn)] += np.prod([cause[state] for cause, state in zip(causes, drawn, strict=True)])
    np.testing.assert_allclose(Network.read(path).tables["damage"], expected)
    path.write_text(path.read_text().replace("1 2 0 1 0", "1 1 0 1 0"))
    with pytest.raises(ModelError, match="strengths of damage"):
        Network.read(path)


@pytest.mark.parametrize(("encoding", "state"), [("latin-1", "tåge"), ("cp1251", "густой туман"), ("utf-16", "é")])
def test_hugins_tables_are_rescaled_and_its_code_pages_read(tmp_path, encoding, state):
    text = f'net {{}} node a {{ states = ("{state}" "no"); }} node b {{ states = ("p" "q"); }}'
    text += "potential (a) { data = (10 90); } potential (b | a) { data = ((1 1) (3 1)); }"
    (tmp_path / "n.net").write_text(text, encoding)
    network = Network.read(tmp_path / "n.net")
    assert network.query("a").to_dict() == pytest.approx({state: 0.1, "no": 0.9})
    assert network.tables["b"].tolist() == [[0.5, 0.5], [0.75, 0.25]]
