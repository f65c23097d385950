import shutil
from dataclasses import replace

import pytest

from modeling import Network
from modeling.bundles import Bundle, Model, read_bundle
from orchestration.home import USER_FILES, Home
from orchestration.home.files import write_atomically
from orchestration.home.raw import KINDS
from orchestration.home.registry import STUDIES
from orchestration.operations import intake
from orchestration.steps.publish import already_published, publish

AIS_HEADER = "MMSI,BaseDateTime,LAT,LON,SOG,COG"
BUNDLE = Bundle("accidents", Model.of(Network.uniform({"a": ["x", "y"], "b": ["x", "y"]}, [("a", "b")])))


@pytest.fixture
def release(home, exports):
    """Adds the next export, if asked to, and publishes."""
    pending = iter(exports)

    def run(new_data=True, refusal=None):
        if new_data:
            export = next(pending)
            intake.add(home, "accidents", [export.path], export.released)
        facts = publish(home.refreshed(), BUNDLE, refusal)
        return facts["version"], facts["champion"]

    return run


def test_the_same_inputs_make_no_new_version(release):
    assert [release(), release(new_data=False), release()] == [("v0001",) * 2, ("v0001",) * 2, ("v0002",) * 2]


def test_a_version_stands_in_for_learning_only_while_its_inputs_do(release, home, exports):
    assert already_published(home, "accidents", KINDS) is None
    release()
    assert already_published(home.refreshed(), "accidents", KINDS).version == "v0001"
    assert already_published(Home(home.root, thorough=True), "accidents", KINDS) is None
    intake.add(home, "accidents", [exports[1].path], exports[1].released)
    assert already_published(home.refreshed(), "accidents", KINDS) is None


@pytest.mark.parametrize(
    ("name", "text", "version"),
    [
        ("highsea.toml", "[training]\nsince = 2013", "v0002"),
        ("expert.toml", "# changed", "v0002"),
        ("vocabularies/notes.txt", "changed", "v0002"),
        ("highsea.toml", "[schedule]\ncron = '0 0 2 * *'", "v0001"),
    ],
)
def test_what_can_shape_a_model_counts_as_new(release, home, name, text, version):
    release()
    write_atomically(home.root / name, text)
    assert release(new_data=False) == (version, version)


def test_a_file_counts_only_for_the_studies_that_read_it(home):
    def renewed():
        return {study for study in STUDIES if publish(home.refreshed(), replace(BUNDLE, study=study))["new"]}

    renewed()
    readers = {}
    for name in USER_FILES:
        write_atomically(home.root / name, "# changed")
        readers[name] = renewed()
    assert all(readers.values())
    assert (readers["human_error.xlsx"], readers["expert.toml"]) == ({"human-error"}, {"accidents"})
    assert readers["corrections.csv"] == {"accidents", "ship-risk", "traffic"}
    assert "home/human_error.xlsx" not in read_bundle(home.registry("accidents").alias).files


def test_a_refused_model_is_kept_with_its_reason_until_promoted(release, cli):
    release()
    assert release(refusal="worse by 0.1") == ("v0002", "v0001")
    assert [(each["champion"], each["reason"]) for each in cli("models", "--json").json] == [
        (True, None),
        (False, "worse by 0.1"),
    ]
    assert cli("promote", "2").code == 0
    assert release(new_data=False) == ("v0002", "v0002")


def test_a_rollback_holds_until_there_is_new_data(release, cli, home):
    release(), release()
    assert cli("rollback", "--json").json["champion"] == "v0001"
    assert release(new_data=False) == ("v0002", "v0001")
    write_atomically(home.root / "expert.toml", "# changed")
    assert release(new_data=False) == ("v0003", "v0001")
    assert release() == ("v0004", "v0004")


@pytest.mark.parametrize(("study", "champion"), [("accidents", "v0001"), ("ship-risk", "v0001"), ("traffic", "v0003")])
def test_a_day_of_ais_ends_only_the_traffic_studys_rollback(home, cli, tmp_path, study, champion):
    def hear(day):
        (path := tmp_path / f"{day}.csv").write_text(
            f"{AIS_HEADER}\n219000001,2020-05-0{day}T10:00:00,40.5,-73.9,9,90\n"
        )
        intake.add(home, "ais", [path])
        facts = publish(home.refreshed(), replace(BUNDLE, study=study))
        return facts["version"], facts["champion"]

    hear(1), hear(2)
    assert cli("rollback", "--study", study).code == 0
    assert hear(3) == ("v0003", champion)


def test_only_new_answers_end_the_human_error_studys_rollback(home, cli):
    def write(name, text):
        write_atomically(home.root / name, text)
        return publish(home.refreshed(), replace(BUNDLE, study="human-error"), kinds=())["champion"]

    write("human_error.xlsx", "first"), write("human_error.xlsx", "second")
    assert cli("rollback", "--study", "human-error").code == 0
    assert [write("scenarios.toml", "# changed"), write("human_error.xlsx", "third")] == ["v0001", "v0004"]


def test_a_rollback_outlasts_a_release_that_hashes_data_differently(release, cli, home, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("orchestration.steps.publish._data", lambda study, used: used["deliveries"])
        release(), release()
        cli("rollback")
    write_atomically(home.root / "expert.toml", "# changed")
    assert [release(new_data=False), release()] == [("v0003", "v0001"), ("v0004", "v0004")]


def test_rollbacks_walk_back_through_the_champions(release, cli):
    release(), release(refusal="worse"), release(), release()
    assert [cli("rollback", "--json").json["champion"] for _ in range(2)] == ["v0003", "v0001"]
    assert cli("rollback").code == 2


def test_a_damaged_champion_is_named_and_the_next_run_replaces_it(release, cli, home):
    release()
    (home.registry("accidents").find("1") / "model.json").write_text("{}")
    refused = cli("query", "b")
    assert (refused.code, "model.json" in refused.err) == (1, True)
    assert release(new_data=False) == ("v0002", "v0002")


def test_a_model_of_synthetic_data_says_so(home, exports):
    intake.add(home, "accidents", [exports[0].path], synthetic=True)
    publish(home, BUNDLE)
    bundle = read_bundle(home.registry("accidents").alias)
    assert "Synthetic" in bundle.notes[0]
    assert b"Synthetic" in bundle.files["report.html"]


@pytest.mark.parametrize("lost", ["bundle.json", "model.json"])
def test_a_damaged_older_champion_is_replaced_too(release, cli, home, lost):
    release(), release()
    cli("rollback")
    (home.registry("accidents").find("1") / lost).unlink()
    assert release(new_data=False) == ("v0003", "v0003")


def test_a_deleted_alias_comes_back_and_a_deleted_version_keeps_its_number(release, cli, home):
    registry = home.registry("accidents")
    release(), release()
    cli("promote", "1")
    shutil.rmtree(registry.find("2"))
    assert release(new_data=False) == ("v0003", "v0003")
    registry.alias.unlink()
    release(new_data=False)
    assert read_bundle(registry.alias).version == "v0003"
