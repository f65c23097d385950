"""`raw/`: every delivery byte for byte, and the decisions taken about them. Only ever added to."""

import shutil
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any, Literal

from orchestration.errors import InputError
from orchestration.home.files import digest, file_hash, staged, visible, write_atomically, write_json
from orchestration.home.journal import Journal, now, read_record

FORMAT = 1
KINDS = ("accidents", "ships", "inspections", "ports", "weather", "reports", "ais", "exposure")

Decision = Literal["accept", "withdraw"]


@dataclass(frozen=True)
class ReadOptions:
    """What the user said about a file that its content cannot tell."""

    mapping: Path | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Delivery:
    id: str
    kind: str
    path: Path
    sha256: str
    released: date
    layout: str
    source: str
    options: ReadOptions = ReadOptions()
    synthetic: bool = False
    decision: Decision | None = None
    reason: str | None = None
    is_dated: bool = True
    """Whether its release date was given. If not, it is the day of adding."""
    arrival: int = 0
    """Its place among the releases of that day."""

    @property
    def order(self) -> tuple[date, int]:
        """A later one revises an earlier one. Files of equal order are parts of one release."""
        return self.released, self.arrival

    @property
    def name(self) -> str:
        return self.path.name


def delivery_id(kind: str, sha256: str, options: ReadOptions) -> str:
    """The same bytes read the same way are one delivery, whatever the file is called and whenever it comes."""
    how = [options.mapping and file_hash(options.mapping), options.date_order, *filter(None, [options.encoding])]
    return digest([kind, sha256, *how])


class RawStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.decisions = Journal(folder / "decisions")
        self.alerts = folder / "alerts"

    def deliveries(self) -> list[Delivery]:
        """All deliveries with the latest decision on each, the oldest release first."""
        found = {folder.name: _load(folder) for folder in visible(self.folder / "deliveries")}
        for entry in self.decisions.entries():
            if known := found.get(entry["delivery"]):
                if entry["action"] == "redate":
                    day = date.fromisoformat(entry["released"])
                    found[known.id] = replace(known, released=day, is_dated=True, arrival=0)
                else:
                    found[known.id] = replace(known, decision=entry["action"], reason=entry["reason"])
        return sorted(found.values(), key=lambda delivery: (delivery.order, delivery.id))

    def keep(self, delivery: Delivery) -> Delivery:
        """Copy a delivery in from where its `path` points, and return it as stored."""
        folder = self.folder / "deliveries" / delivery.id
        with staged(folder) as draft:
            (draft / "data").mkdir(parents=True)
            _copy_checked(delivery.path, draft / "data" / delivery.name, delivery.sha256)
            if delivery.options.mapping:
                shutil.copyfile(delivery.options.mapping, draft / "mapping.toml")
            write_json(draft / "delivery.json", _record(delivery))
        return _load(folder)

    def repair(self, delivery: Delivery, original: Path, options: ReadOptions) -> None:
        """Put the original bytes back in place of damaged ones."""
        with staged(delivery.path) as draft:
            _copy_checked(original, draft, delivery.sha256)
        if options.mapping:
            write_atomically(self.folder / "deliveries" / delivery.id / "mapping.toml", options.mapping.read_bytes())

    def decide(self, delivery: Delivery, action: Decision, reason: str) -> None:
        self.decisions.add(delivery=delivery.id, file=delivery.name, action=action, reason=reason)

    def redate(self, delivery: Delivery, released: date) -> None:
        self.decisions.add(delivery=delivery.id, file=delivery.name, action="redate", released=released)


def is_whole(delivery: Delivery) -> bool:
    """Whether the stored file and its mapping still are what was delivered."""
    return (
        delivery.path.is_file()
        and file_hash(delivery.path) == delivery.sha256
        and delivery_id(delivery.kind, delivery.sha256, delivery.options) == delivery.id
    )


def _copy_checked(source: Path, target: Path, sha256: str) -> None:
    shutil.copyfile(source, target)
    if file_hash(target) != sha256:
        raise InputError(f"{source} changed while it was being read. Add it again when it is complete.")


def _record(delivery: Delivery) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "kind": delivery.kind,
        "file": delivery.name,
        "sha256": delivery.sha256,
        "released": delivery.released,
        "is_dated": delivery.is_dated,
        "arrival": delivery.arrival,
        "added": now(),
        "layout": delivery.layout,
        "source": delivery.source,
        "date_order": delivery.options.date_order,
        "encoding": delivery.options.encoding,
        "synthetic": delivery.synthetic,
    }


def _load(folder: Path) -> Delivery:
    record = read_record(folder / "delivery.json", f"move {folder} away and add its file again")
    if record["format"] > FORMAT:
        raise InputError(f"{folder} was stored by a newer Highsea (format {record['format']}). Upgrade to open it.")
    mapping = folder / "mapping.toml"
    return Delivery(
        id=folder.name,
        kind=record["kind"],
        path=folder / "data" / record["file"],
        sha256=record["sha256"],
        released=date.fromisoformat(record["released"]),
        layout=record["layout"],
        source=record["source"],
        options=ReadOptions(mapping if mapping.exists() else None, record["date_order"], record.get("encoding")),
        synthetic=record["synthetic"],
        is_dated=record.get("is_dated", True),  # both keys are optional in format 1
        arrival=record.get("arrival", 0),
    )
