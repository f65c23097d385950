import pytest

from nlp.errors import LexiconError
from nlp.lexicon.concepts import MAX_EXTENSION_BYTES, load_lexicon
from nlp.lexicon.patterns import spellings
from nlp.pipeline.miner import Miner
from orchestration.home.variables import built_in


def test_notation():
    found = spellings("the? @part seize+|gave_way", {"part": ["pump*"]})
    assert len(found) == 2 * 2 * 5
    assert {"pump seized", "the pumps gave way", "the pump seizing"} <= set(found)


def test_factors_and_types_are_those_that_the_warehouse_declares():
    declared = [(name, state) for name, variable in built_in().items() for state in variable.states]
    lexicon = load_lexicon()
    assert set(lexicon.factors) == {variable for variable, state in declared if state == "cited"}
    assert {("accident_type", name) for name, concept in lexicon.concepts.items() if concept.rank} <= set(declared)


def test_a_users_file_adds_to_the_shipped_lexicon(tmp_path, miner):
    path = tmp_path / "lexicon.toml"
    path.write_text(
        '[lists]\nequipment = ["Azipod*"]\n[concepts.fatigue]\nphrases = ["Worn to the bone"]\n'
        'unless = ["compassion fatigue"]',
        encoding="utf-8-sig",
    )
    texts = [
        "Both azipods failed.",
        "He was worn to the bone.",
        "He had compassion fatigue.",
        "He was not worn to the bone.",
    ]
    assert [found["factors"] for found in miner.read(texts)] == [[], [], ["fatigue"], []]
    extended = Miner(load_lexicon(path))
    assert [found["factors"] for found in extended.read(texts)] == [["equipment_failure"], ["fatigue"], [], []]


def test_a_users_own_factor_is_cited_and_denied_like_any_other(tmp_path):
    path = tmp_path / "lexicon.toml"
    path.write_text('[concepts.icing]\nphrases = ["ice accretion"]')
    texts = ["Ice accretion caused the capsize.", "Ice accretion: no", "She sailed."]
    found = list(Miner(load_lexicon(path, ["icing"])).read(texts))
    assert [each["states"]["icing"] for each in found] == ["cited", "not_cited", None]
    assert found[0]["relations"][0]["cause_nodes"] == ["icing"]
    with pytest.raises(LexiconError, match=r"declare \[icing\] in variables.toml"):
        load_lexicon(path)
    with pytest.raises(LexiconError, match="squat comes from text but has no words"):
        load_lexicon(path, ["icing", "squat"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[concepts.fatige]\nphrases = ["x"]', "no concept 'fatige'"),
        ('[concepts.fatigue]\nwords = ["x"]', "concepts.fatigue.words"),
        ('[concepts.fatigue]\nphrases = "x"', "list of patterns"),
        ('[concepts.fatigue]\nphrases = ["@nothing"]', "@nothing names no list"),
        ('[concepts.fatigue]\nphrases = ["~3 tired"]', "misplaced gap"),
        ('[concepts.fatigue]\nphrases = [""]', "empty"),
        ('[concepts.fatigue]\nphrases = ["@equipment @equipment @equipment"]', "spellings"),
        (f"[concepts.fatigue]\nphrases = {[f'w{n} @equipment' for n in range(500)]}", "Together"),
        ("[concepts", "not TOML"),
        ("#" * (MAX_EXTENSION_BYTES + 1), "over the limit"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_refused_with_its_name_and_the_fault(tmp_path, content, message):
    path = tmp_path / "lexicon.toml"
    path.write_text(content)
    with pytest.raises(LexiconError, match=f"lexicon.toml.*{message}"):
        load_lexicon(path)
