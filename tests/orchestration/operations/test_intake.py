import json
import shutil
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from orchestration.errors import CheckFailed
from orchestration.operations import inbox, intake
from orchestration.steps.deliveries import verdicts


def snapshot(home):
    return {path: path.read_bytes() for path in home.root.rglob("*") if path.is_file()}


def test_a_delivery_is_kept_byte_for_byte_and_released_today(cli, home, exports):
    added = cli("add", "accidents", exports[0].path, "--json").json["added"]
    [delivery] = home.deliveries
    assert (delivery.id, delivery.released) == (added[0]["delivery"], date.today())
    assert delivery.path.read_bytes() == exports[0].path.read_bytes()


def test_the_same_file_twice_changes_nothing(cli, home, exports, tmp_path):
    cli("add", "accidents", exports[0].path, "--released", "2021-07-24")
    before = snapshot(home)
    again = cli("add", "accidents", shutil.copy(exports[0].path, tmp_path / "copy.csv"))
    assert (again.code, snapshot(home)) == (0, before)
    assert "Already have copy.csv" in again.out


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(lambda data: b"", "empty"), (lambda data: data[:-40], "cut off"), (lambda data: b"a,b\n1,2\n", "layout")],
)
def test_one_refused_file_leaves_the_home_as_it_was(cli, home, exports, tmp_path, spoil, cause):
    cli("add", "accidents", exports[0].path)
    before = snapshot(home)
    (tmp_path / "bad.csv").write_bytes(spoil(exports[3].path.read_bytes()))
    refused = cli("add", "accidents", exports[1].path, tmp_path / "bad.csv")
    assert (refused.code, snapshot(home)) == (2, before)
    assert "bad.csv" in refused.err
    assert cause in refused.err


def test_a_folder_gives_its_data_files_and_names_the_rest(cli, exports, tmp_path):
    folder = tmp_path / "download"
    folder.mkdir()
    shutil.copy(exports[0].path, folder)
    (folder / "SOURCE.md").write_text("notes")
    (folder / "budget.csv").write_text("item,cost\nrope,3\n")
    result = cli("add", "accidents", folder, "--json").json
    assert [each["file"] for each in result["added"]] == [exports[0].path.name]
    assert [each["path"].rpartition("/")[2] for each in result["skipped"]] == ["SOURCE.md", "budget.csv"]


def test_a_damaged_file_is_named_and_adding_the_original_repairs_it(cli, home, exports):
    cli("add", "accidents", exports[0].path)
    stored = home.deliveries[0].path
    stored.write_bytes(stored.read_bytes().replace(b"1", b"2", 1))
    with pytest.raises(CheckFailed, match=stored.name):
        verdicts.verify(home)
    assert "Repaired" in cli("add", "accidents", exports[0].path).out
    assert stored.read_bytes() == exports[0].path.read_bytes()


def test_decisions_are_recorded_and_the_latest_counts(cli, home, exports):
    cli("add", "accidents", exports[0].path)
    cli("withdraw", exports[0].path.name)
    assert verdicts.in_use(home.refreshed()) == []
    cli("accept", exports[0].path.name, "--reason", "it was right")
    cli("redate", exports[0].path.name, "2021-07-24")
    assert [each.released for each in verdicts.in_use(home.refreshed())] == [date(2021, 7, 24)]
    assert [(entry["action"], entry.get("reason")) for entry in home.raw.decisions.entries()] == [
        ("withdraw", ""),
        ("accept", "it was right"),
        ("redate", None),
    ]


def test_the_inbox_takes_finished_files_and_sets_refused_ones_aside(home, exports, monkeypatch):
    monkeypatch.setattr(inbox, "_WATCH_SECONDS", 0)
    folder = home.inbox("accidents")
    folder.mkdir(parents=True)
    shutil.copy(exports[0].path, folder / "whole.csv")
    shutil.copy(exports[1].path, folder / "download.csv.part")
    (folder / "wrong.csv").write_text("a,b\n1,2\n")
    with (folder / "copying.csv").open("wb") as copy:
        copy.write(b"".join(exports[1].path.read_bytes().splitlines(keepends=True)[:20]))
        copy.flush()
        [refusal] = inbox.take(home)
    assert [delivery.name for delivery in home.deliveries] == ["whole.csv"]
    assert sorted(path.name for path in folder.iterdir()) == ["copying.csv", "download.csv.part"]
    assert "wrong.csv" in refusal.title
    assert [path.read_text() for path in home.inbox("refused").rglob("wrong.csv")] == ["a,b\n1,2\n"]


def test_a_file_that_just_changed_is_not_finished(home, exports):
    home.inbox("accidents").mkdir(parents=True)
    shutil.copy2(exports[0].path, home.inbox("accidents"))
    assert (len(inbox.waiting(home)), inbox.finished(home, inbox.QUIET_SECONDS)) == (1, [])


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
@pytest.mark.parametrize("dates", [(None, None), (None, date.today()), (date.today(), None)])
def test_unless_both_were_given_a_date_the_file_added_later_comes_later(home, exports, order, dates):
    for number, released in zip(order, dates, strict=True):
        intake.add(home, "accidents", [exports[number].path], released)
    first, second = home.deliveries
    assert [first.name, second.name] == [exports[number].path.name for number in order]
    assert first.order < second.order


def test_files_of_one_command_or_one_given_date_are_one_release(home, exports):
    intake.add(home, "accidents", [exports[0].path, exports[1].path])
    for export in exports[2:]:
        intake.add(home, "accidents", [export.path], date(2020, 1, 1))
    assert [each.order for each in home.deliveries] == [(date(2020, 1, 1), 0)] * 2 + [(date.today(), 0)] * 2


def test_the_inbox_keeps_the_order_of_coming_whatever_the_names(home, exports, monkeypatch):
    monkeypatch.setattr(inbox, "_WATCH_SECONDS", 0)
    folder = home.made(home.inbox("accidents"))
    first = shutil.copy(exports[0].path, folder / "release.csv")
    second = shutil.copy(exports[1].path, folder / "correction.csv")
    while second.stat().st_ctime_ns == first.stat().st_ctime_ns:  # the file system's clock is coarse
        second.touch()
    inbox.take(home)
    assert [(each.name, each.arrival) for each in home.deliveries] == [("release.csv", 0), ("correction.csv", 1)]


def test_a_delivery_stored_without_its_arrival_opens(home, exports):
    [(delivery, _)] = intake.add(home, "accidents", [exports[0].path], date(2020, 1, 1)).added
    path = delivery.path.parents[1] / "delivery.json"
    record = json.loads(path.read_text())
    path.write_text(json.dumps({key: record[key] for key in record.keys() - {"arrival", "is_dated"}}))
    assert home.deliveries == [delivery]


def test_simultaneous_adds_of_one_file_all_succeed(home, exports, monkeypatch):
    reader, all_have_looked = intake.reader_of("accidents"), threading.Barrier(4)
    reading = reader.read(exports[0].path, intake.ReadOptions())
    monkeypatch.setattr(reader, "read", lambda *_: (all_have_looked.wait(60), reading)[1])
    with ThreadPoolExecutor(4) as pool:
        taken = list(pool.map(lambda _: intake.add(home.refreshed(), "accidents", [exports[0].path]), range(4)))
    assert sorted((len(each.added), len(each.known)) for each in taken) == [(0, 1)] * 3 + [(1, 0)]
    assert len(home.deliveries) == 1


def test_a_new_home_is_private(cli, home, exports):
    cli("add", "accidents", exports[0].path)
    assert stat.S_IMODE(home.root.stat().st_mode) == 0o700
