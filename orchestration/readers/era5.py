"""Opens ERA5 NetCDF files lazily, as the old and the new Climate Data Store write them, and looks up points."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import xarray as xr

from orchestration.errors import InputError, UnknownLayout

METRES_A_SECOND = {"m s**-1", "m s-1", "m/s"}
UNITS = {"u10": METRES_A_SECOND, "v10": METRES_A_SECOND, "swh": {"m"}}
GRID_STEP = {"u10": 0.25, "v10": 0.25, "swh": 0.5}
AXES = ("time", "latitude", "longitude")
PRELIMINARY_VERSION = 5
MAX_GAP_SECONDS = 90 * 60  # so that a download of every third hour still covers the day
MAX_UNPACKED_BYTES = 20 * 2**30
# netCDF4 reads the lost part of a cut-off NetCDF3 file as zeros, which unpack to plausible weather. SciPy refuses it.
ENGINES = {b"CDF\x01": "scipy", b"CDF\x02": "scipy", b"\x89HDF": "netcdf4"}
ADVICE = "Download it again from the Climate Data Store, in NetCDF format."


@dataclass(frozen=True)
class Field:
    """One variable over time, latitude and longitude, still on disk. `preliminary` has a flag for each time."""

    values: xr.DataArray
    preliminary: np.ndarray

    def at(self, points: pd.DataFrame) -> pd.DataFrame:
        """`value`, `gap` in seconds and `preliminary` of the nearest cell and hour, for the points that have one."""
        name, times = str(self.values.name), self.values["time"].to_numpy()
        latitudes, longitudes = (self.values[axis].to_numpy().astype(float) for axis in AXES[1:])
        hour, gap = _nearest(_seconds(times), _seconds(points["utc_time"].to_numpy()))
        in_time = gap <= MAX_GAP_SECONDS
        points, hour, gap = points[in_time], hour[in_time], gap[in_time]
        row, north = _nearest(latitudes, points["latitude"].to_numpy(float))
        laps = np.concatenate([longitudes % 360 + lap for lap in (-360, 0, 360)])
        column, east = _nearest(laps, points["longitude"].to_numpy(float) % 360)
        inside = (north <= _reach(latitudes, name)) & (east <= _reach(longitudes, name))
        cells = np.column_stack([hour, row, column % len(longitudes)])[inside]
        found = {"value": self._read(cells), "gap": gap[inside], "preliminary": self.preliminary[hour[inside]]}
        return pd.DataFrame(found, points.index[inside]).dropna()

    def _read(self, cells: np.ndarray) -> np.ndarray:
        """Reads each compressed chunk that is needed once, or else an hour at a time, and only around the cells."""
        chunks = self.values.encoding.get("preferred_chunks", {})
        hours = chunks.get("valid_time", chunks.get("time", 1))
        block = [hours, *(chunks.get(axis, self.values.sizes[axis]) for axis in AXES[1:])]
        values = np.empty(len(cells))
        for wanted in pd.DataFrame(cells // block).groupby([0, 1, 2]).indices.values():
            first, last = cells[wanted].min(axis=0), cells[wanted].max(axis=0)
            box = self.values.variable[tuple(map(slice, first, last + 1))].to_numpy()
            values[wanted] = box[tuple((cells[wanted] - first).T)]
        return values


@contextmanager
def open_era5(path: Path) -> Iterator[list[xr.Dataset]]:
    """The file's dataset, or one for each member of a ZIP, since waves come on a grid of their own."""
    with ExitStack() as stack:
        try:
            members = _unpack(path, Path(stack.enter_context(TemporaryDirectory()))) if _is_zip(path) else [path]
            datasets = [stack.enter_context(_open(member, path)) for member in members]
        except InputError:
            raise
        except (OSError, ValueError, IndexError, TypeError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"{path.name} is cut off or damaged ({error}). {ADVICE}") from error
        yield [_with_standard_axes(dataset, path) for dataset in datasets]


def fields(dataset: xr.Dataset, path: Path) -> Iterator[Field]:
    """The dataset's wind and wave variables. The old store keeps final and preliminary data side by side."""
    for name in [name for name in UNITS if name in dataset]:
        variable = dataset[name]
        if (unit := variable.attrs.get("units")) not in UNITS[name]:
            raise InputError(f"{path.name}: {name} is in {unit!r}, not in ERA5's {min(UNITS[name])!r}. {ADVICE}")
        versions = [variable]
        if "expver" in variable.dims:
            versions = [variable.isel(expver=version) for version in range(variable.sizes["expver"])]
        for values in versions:
            if set(values.dims) != set(AXES):
                raise InputError(
                    f"{path.name}: {name} runs over {', '.join(map(str, values.dims))}, not over {', '.join(AXES)}. "
                    "Download the product type 'reanalysis' on single levels."
                )
            version = values["expver"].to_numpy().astype(int) if "expver" in values.coords else 0
            yield Field(values.transpose(*AXES), np.broadcast_to(version == PRELIMINARY_VERSION, values.sizes["time"]))


def _signature(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4)


def _is_zip(path: Path) -> bool:
    return _signature(path) == b"PK\x03\x04"


def _unpack(path: Path, folder: Path) -> list[Path]:
    with zipfile.ZipFile(path) as archive:
        # macOS adds a "._" twin of each file to the archives that it makes.
        members = [m for m in archive.infolist() if m.filename.endswith(".nc") and "/._" not in f"/{m.filename}"]
        if not members:
            raise UnknownLayout(f"{path.name} is a ZIP archive without a .nc file. {ADVICE}")
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise InputError(f"{path.name} unpacks to over {MAX_UNPACKED_BYTES >> 30} GiB. Unzip it and add its files.")
        targets = [folder / f"{number}.nc" for number in range(len(members))]
        for member, target in zip(members, targets, strict=True):
            with archive.open(member) as packed, target.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
    return targets


def _open(member: Path, path: Path) -> xr.Dataset:
    signature = _signature(member)
    if signature not in ENGINES:
        what = {b"": "is empty", b"GRIB": "is in GRIB format"}.get(signature, "is not a NetCDF file")
        raise InputError(f"{path.name} {what}. {ADVICE}")
    return xr.open_dataset(member, engine=ENGINES[signature], cache=False, decode_timedelta=False)


def _with_standard_axes(dataset: xr.Dataset, path: Path) -> xr.Dataset:
    if "valid_time" in dataset.dims:
        dataset = dataset.drop_vars("time", errors="ignore").rename(valid_time="time")
    if lacking := [axis for axis in AXES if axis not in dataset.coords or not dataset[axis].size]:
        raise UnknownLayout(f"{path.name} is not an ERA5 file: it has no {' or '.join(lacking)}. {ADVICE}")
    if dataset["time"].dtype.kind != "M":
        raise InputError(f"{path.name}: its times are not dates of the ordinary calendar. {ADVICE}")
    # A selection of one point or one hour leaves that axis as a scalar.
    dataset = dataset.expand_dims([axis for axis in AXES if dataset[axis].ndim == 0])
    return dataset.squeeze([name for name, size in dataset.sizes.items() if size == 1 and name not in AXES])


def _seconds(times: np.ndarray) -> np.ndarray:
    return (times - np.datetime64("1970-01-01")) / np.timedelta64(1, "s")


def _nearest(axis: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The index of the nearest value on an axis in any order, and how far off it is (NaN for NaN)."""
    order = np.argsort(axis, kind="stable")
    ordered = axis[order]
    index = order[np.searchsorted((ordered[1:] + ordered[:-1]) / 2, wanted, side="right")]
    return index, np.abs(axis[index] - wanted)


def _reach(axis: np.ndarray, name: str) -> float:
    """Half a cell, with room for coordinates stored in single precision."""
    steps = np.diff(np.unique(axis))
    return (steps.min() if len(steps) else GRID_STEP[name]) / 2 + 1e-4
