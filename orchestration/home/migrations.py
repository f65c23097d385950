"""Brings what an earlier Highsea stored up to date. It runs under the home's lock, and does nothing a second time."""

from contextlib import suppress

from orchestration.home.files import read_json, visible, write_json
from orchestration.home.journal import read_record
from orchestration.home.registry import Registry
from orchestration.home.studies import Study


def spell_out_rollback(registry: Registry, study: Study) -> None:
    """A rollback used to keep only a hash of the data that it holds for. The version with that hash lists the data."""
    for path in visible(registry.history.folder)[-1:]:
        entry = read_record(path)
        if entry["action"] != "rollback" or "holds_for" in entry:
            return
        entry["holds_for"] = None
        for version in registry.versions():
            with suppress(OSError, ValueError, KeyError):  # a damaged version tells nothing
                inputs = read_json(registry.folder / version / "inputs.json")
                if inputs["data"] == entry["data"]:
                    entry["holds_for"] = study.data_of(inputs)
        write_json(path, entry)
