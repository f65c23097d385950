"""Taking files in. All are read before any is stored, so a refusal leaves the home as it was."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from orchestration.errors import InputError, UnknownLayout
from orchestration.home import Home
from orchestration.home.files import file_hash
from orchestration.home.raw import KINDS, Delivery, ReadOptions, delivery_id, is_whole
from orchestration.readers.mapping import check_fields
from orchestration.readers.reading import Reading
from orchestration.steps.deliveries.readings import keep_reading, reader_of

_NOTES = ("readme", "source", "license", "licence")  # text about a folder's files, which would pass for a report


@dataclass
class Intake:
    added: list[tuple[Delivery, Reading]] = field(default_factory=list)
    known: list[tuple[Path, Delivery]] = field(default_factory=list)
    """Files that the home already had, and as which delivery."""
    repaired: list[Delivery] = field(default_factory=list)
    skipped: list[tuple[Path, str]] = field(default_factory=list)


def add(
    home: Home,
    kind: str,
    paths: Sequence[Path],
    released: date | None = None,
    options: ReadOptions = ReadOptions(),  # noqa: B008 (frozen)
    synthetic: bool = False,
) -> Intake:
    if kind not in KINDS:
        raise InputError(f"'{kind}' is not a kind of data. Choose from {', '.join(KINDS)}.")
    intake = Intake()
    day = released or date.today()
    stored = {delivery.id for delivery in home.raw.deliveries()}
    new: dict[str, tuple[Delivery, Reading]] = {}
    repeats: list[tuple[Path, str]] = []
    for path, in_folder in _data_files(kind, paths, intake):
        sha256 = file_hash(path)
        identity = delivery_id(kind, sha256, options)
        if identity in stored or identity in new:
            repeats.append((path, identity))
            continue
        try:
            reading = reader_of(kind).read(path, options)
        except UnknownLayout as error:
            if not in_folder:
                raise
            intake.skipped.append((path, str(error)))
            continue
        if kind == "accidents" and options.mapping:
            check_fields(options.mapping, reading, home.variables)
        delivery = Delivery(identity, kind, path, sha256, day, reading.layout, reading.source, options, synthetic)
        new[identity] = replace(delivery, is_dated=released is not None), reading
    if not new and not repeats:
        reasons = "".join(f"\n  {path.name}: {reason}" for path, reason in intake.skipped)
        raise InputError(f"Found no {kind} file in {', '.join(map(str, paths))}.{reasons}")

    with home.cache_lock("intake"):
        _store(home, list(new.values()), repeats, options, intake)
    return intake


def _store(
    home: Home,
    new: list[tuple[Delivery, Reading]],
    repeats: list[tuple[Path, str]],
    options: ReadOptions,
    intake: Intake,
) -> None:
    """Looks at the home again, since another `add` may have stored the same files while these were read."""
    before = home.raw.deliveries()
    stored = {delivery.id: delivery for delivery in before}
    for delivery, reading in new:
        if delivery.id in stored:
            repeats.append((delivery.path, delivery.id))
            continue
        stored[delivery.id] = home.raw.keep(replace(delivery, arrival=_arrival(delivery, before)))
        keep_reading(home, delivery, reading)
        intake.added.append((stored[delivery.id], reading))
    for path, identity in repeats:
        if is_whole(stored[identity]):
            intake.known.append((path, stored[identity]))
        else:
            home.raw.repair(stored[identity], path, options)
            intake.repaired.append(stored[identity])


def _arrival(delivery: Delivery, before: Sequence[Delivery]) -> int:
    """Files that were given one date are one release, in whatever order they come. Otherwise the later `add` wins."""
    same_day = [other for other in before if (other.kind, other.released) == (delivery.kind, delivery.released)]
    if not same_day:
        return 0
    last = same_day[-1]
    return last.arrival if delivery.is_dated and last.is_dated else last.arrival + 1


def _data_files(kind: str, paths: Sequence[Path], intake: Intake) -> Iterator[tuple[Path, bool]]:
    """Each file to read, and whether it was only found in a folder."""
    suffixes = tuple(reader_of(kind).SUFFIXES)
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        if not path.is_dir():
            yield path, False
            continue
        for found in sorted(entry for entry in path.rglob("*") if entry.is_file()):
            is_hidden = any(part.startswith((".", "~$")) for part in found.relative_to(path).parts)
            if is_hidden or found.stem.lower() in _NOTES or not found.name.lower().endswith(suffixes):
                intake.skipped.append((found, "not a data file"))
            else:
                yield found, True
