import shutil
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pytest

from modeling import Network
from modeling.bundles import Bundle, Model, read_bundle
from orchestration.home import USER_FILES, Home
from orchestration.home.files import write_atomically
from orchestration.home.studies import ACCIDENTS, STUDIES
from orchestration.operations import intake
from orchestration.steps.inputs import inputs_of
from orchestration.steps.publish import publish

AIS_HEADER = "MMSI,BaseDateTime,LAT,LON,SOG,COG"
BUNDLE = Bundle("accidents", Model.of(Network.uniform({"a": ["x", "y"], "b": ["x", "y"]}, [("a", "b")])))


def published(home, study="accidents", gate=lambda bundle, champion: None, also=()):
    """The version that has the home's inputs, and the champion."""
    # The other studies' reports need tables that this bundle lacks.
    report = nullcontext() if study == "accidents" else patch("orchestration.report.render.render", return_value="")
    with home.locked(), patch("orchestration.steps.publish.resolve_name", return_value=gate), report:
        declared = replace(STUDIES[study], gate="given")
        stored = publish(home.refreshed(), declared, lambda: replace(BUNDLE, study=study), also)
    return stored.version, home.registry(study).champion()


def renewed(home):
    """The studies that get a new version."""
    return {study for study in STUDIES if home.registry(study).latest() != published(home, study)[0]}


@pytest.fixture
def release(home, exports):
    """Adds the next export, if asked to, and publishes."""
    pending = iter(exports)

    def run(new_data=True, refusal=None):
        if new_data:
            export = next(pending)
            intake.add(home, "accidents", [export.path], export.released)
        return published(home, gate=lambda bundle, champion: refusal)

    return run


def test_the_same_inputs_make_no_new_version(release):
    assert [release(), release(new_data=False), release()] == [("v0001",) * 2, ("v0001",) * 2, ("v0002",) * 2]


def test_nothing_is_learnt_while_the_latest_version_has_the_same_inputs(release, home):
    release()
    assert publish(home.refreshed(), ACCIDENTS, lambda: pytest.fail("learnt again")).version == "v0001"
    assert published(Home(home.root, thorough=True)) == ("v0002", "v0002")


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
    renewed(home)
    readers = {}
    for name in USER_FILES:
        write_atomically(home.root / name, "# changed")
        readers[name] = renewed(home)
    assert [name for name, studies in readers.items() if not studies] == ["expectations"]  # they only judge
    assert (readers["human_error.xlsx"], readers["expert.toml"]) == ({"human-error"}, {"accidents"})
    assert readers["corrections.csv"] == {"accidents", "ship-risk", "traffic", "risk"}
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
        return published(home, study, also=["ais"])

    hear(1), hear(2)
    assert cli("rollback", "--study", study).code == 0
    assert hear(3) == ("v0003", champion)


def test_only_new_answers_end_the_human_error_studys_rollback(home, cli):
    def write(name, text):
        write_atomically(home.root / name, text)
        return published(home, "human-error")[1]

    write("human_error.xlsx", "first"), write("human_error.xlsx", "second")
    assert cli("rollback", "--study", "human-error").code == 0
    assert [write("scenarios.toml", "# changed"), write("human_error.xlsx", "third")] == ["v0001", "v0004"]


def test_a_rollback_that_an_earlier_highsea_recorded_as_a_hash_still_holds(release, cli, home, monkeypatch):
    def with_hash(*arguments):
        used = inputs_of(*arguments)
        return used | {"data": f"hash of {len(used['deliveries'])}"}

    with monkeypatch.context() as earlier:
        earlier.setattr("orchestration.steps.inputs.inputs_of", with_hash)
        release(), release()
    home.registry("accidents").promote("v0001", "rollback", data="hash of 2")
    write_atomically(home.root / "expert.toml", "# changed")
    assert [release(new_data=False), release()] == [("v0003", "v0001"), ("v0004", "v0004")]


@pytest.mark.parametrize("study", [name for name, study in STUDIES.items() if study.kinds])
def test_a_champion_that_holds_withdrawn_data_is_no_benchmark_and_gives_way(home, cli, exports, study):
    def worse_than_any_champion(bundle, champion):
        return champion and "it is worse than the champion"

    for export in exports[:2]:
        intake.add(home, "accidents", [export.path], export.released)
    assert published(home, study, worse_than_any_champion) == ("v0001", "v0001")
    intake.add(home, "accidents", [exports[2].path], exports[2].released)
    assert published(home, study, worse_than_any_champion) == ("v0002", "v0001")
    cli("withdraw", exports[0].path.name)
    assert published(home, study, worse_than_any_champion) == ("v0003", "v0003")


def test_while_nothing_can_replace_it_every_answer_says_that_its_data_is_withdrawn(release, cli, exports):
    release(), release()
    cli("withdraw", exports[0].path.name)
    assert release(new_data=False, refusal="too few rows") == ("v0003", "v0002")
    note = f"withdrawn: {exports[0].path.name}"
    assert (note in cli("query", "b").err, note in cli("status").out) == (True, True)
    assert note in Path(cli("report", "--json").json["report"]).read_text()
    assert release() == ("v0004", "v0004")
    assert "withdrawn" not in cli("query", "b").err


def test_a_setting_counts_only_for_the_studies_that_read_it(home):
    renewed(home)
    readers = []
    for text in ("[traffic]\nlevels = 4", "[training]\nhalf_life = 2", "since = 2012", "[weather]\nfetch = true"):
        with (home.root / "highsea.toml").open("a") as settings:
            print(text, file=settings)
        readers.append(renewed(home) & {"accidents", "ship-risk", "human-error", "traffic"})
    assert readers == [{"traffic"}, {"accidents"}, {"accidents", "ship-risk"}, set()]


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
    published(home)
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
