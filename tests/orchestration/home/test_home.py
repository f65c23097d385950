import subprocess
import sys

import pytest

from orchestration.errors import CheckFailed, InputError
from orchestration.home import Home
from orchestration.home.files import staged, write_atomically


def with_settings(home, text):
    write_atomically(home.root / "highsea.toml", text)
    return home.refreshed()


def test_the_option_outranks_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("HIGHSEA_HOME", str(tmp_path / "a"))
    assert (Home().root.name, Home(tmp_path / "b").root.name) == ("a", "b")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[training]\nsinse = 2012", r"training\.sinse.*since"),
        ("[trainig]", "trainig"),
        ("[training]\nsince = 'then'", r"training\.since"),
        ("[training", "line 1|end of document"),
    ],
)
def test_a_wrong_setting_is_named(home, text, named):
    with pytest.raises(InputError, match=named):
        _ = with_settings(home, text).settings


def test_channel_secrets_are_in_no_record_and_no_error(home):
    settings = with_settings(home, "[alerts]\nchannels = ['json://127.0.0.1/s3cret']").settings
    assert "s3cret" not in f"{settings!r} {settings.recorded()}"
    for wrong in ("channels = 'json://127.0.0.1/s3cret'", "channels = ['nothing://s3cret']"):
        with pytest.raises(InputError, match=r"alerts\.channels") as refusal:
            _ = with_settings(home, f"[alerts]\n{wrong}").settings
        assert "s3cret" not in str(refusal.value)


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(tmp_path):
    target = tmp_path / "file"
    target.write_text("old")
    with pytest.raises(OSError, match="full"), staged(target) as draft:
        draft.write_text("ne")
        raise OSError("full")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_lock_stops_a_second_process_and_dies_with_its_holder(home):
    hold = "from orchestration.home import Home\nwith Home().locked(): print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", hold], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(CheckFailed, match="Another run"), home.locked():
            pass
        holder.kill()
    with home.locked():
        assert holder.returncode == -9
