"""Opens ERA5 NetCDF files lazily, as the old and the new Climate Data Store write them, and looks up points."""

import re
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
    is_merged: bool
    """Whether wind and waves share one set of axes, on which the coarser has empty rows, columns or hours."""

    def at(self, points: pd.DataFrame) -> pd.DataFrame:
        """`value`, `gap` in seconds and `preliminary` of the nearest cell and hour, for the points that have one."""
        name, times = str(self.values.name), _seconds(self.values["time"].to_numpy())
        wanted = _seconds(points["utc_time"].to_numpy())
        in_time = _nearest(times, wanted)[1] <= MAX_GAP_SECONDS
        points, wanted = points[in_time], wanted[in_time]
        axes = [self.values[axis].to_numpy().astype(float) for axis in AXES[1:]]
        rows, columns = self._own_grid(axes) if self.is_merged and len(points) else (np.arange(len(a)) for a in axes)
        latitudes, longitudes = axes[0][rows], axes[1][columns]
        row, north = _nearest(latitudes, points["latitude"].to_numpy(float))
        laps = np.concatenate([longitudes % 360 + lap for lap in (-360, 0, 360)])
        column, east = _nearest(laps, points["longitude"].to_numpy(float) % 360)
        unread = (north <= _reach(latitudes, name)) & (east <= _reach(longitudes, name))
        found = pd.DataFrame({"value": np.nan, "gap": np.inf, "preliminary": False}, points.index)
        for hour, gap in _hours_by_nearness(times, wanted)[: None if self.is_merged else 1]:
            tried = unread & (gap <= MAX_GAP_SECONDS)
            cells = np.column_stack([hour, rows[row], columns[column % len(columns)]])[tried]
            found.loc[tried, "value"] = self._read(cells)
            found.loc[tried, "gap"] = gap[tried]
            found.loc[tried, "preliminary"] = self.preliminary[hour[tried]]
            unread &= found["value"].isna().to_numpy()
        return found.dropna()

    def _own_grid(self, axes: list[np.ndarray]) -> list[np.ndarray]:
        """The rows and columns of the regular grid through the cells that have values. Its land is part of it."""
        hours = range(self.values.sizes["time"])
        filled = np.any([self.values[hour].notnull() for hour in {*hours[:3], *hours[-3:]}], axis=0)
        used = [axes[0][filled.any(axis=1)], axes[1][filled.any(axis=0)]]
        if not filled.any():
            return [np.arange(len(axis)) for axis in axes]
        step = min(np.diff(np.unique(each)).min(initial=np.inf) for each in used)
        if min(map(len, used)) < 3:  # too few to tell a coarse grid from land between them
            step = min(step, GRID_STEP[str(self.values.name)])
        steps = [(axis - each[0]) / step for axis, each in zip(axes, used, strict=True)]
        on_grid = [np.abs(each - each.round()) < 0.01 for each in steps]
        return [np.flatnonzero(on | np.isin(axis, each)) for on, axis, each in zip(on_grid, axes, used, strict=True)]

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
            preliminary = np.broadcast_to(version == PRELIMINARY_VERSION, values.sizes["time"])
            yield Field(values.transpose(*AXES), preliminary, "swh" in dataset and len(dataset.data_vars) > 1)


def refuse_means(field: Field, path: Path) -> None:
    """A mean would pass for the weather of the hour that it is stamped with. Often only the times show it."""
    said, times = field.values.attrs, pd.DatetimeIndex(field.values["time"])
    step_type = said.get("GRIB_stepType")
    is_said = (
        step_type not in (None, "instant")
        or re.search(r"time: (?!point)", said.get("cell_methods", ""))
        or "time_shift" in field.values["time"].attrs
    )
    days = times.normalize()
    is_daily = len(times) > 1 and days.is_unique and ((times == days).all() or (times.minute != 0).all())
    is_monthly = days.nunique() > 1 and np.diff(days.unique().sort_values()).min() >= np.timedelta64(28, "D")
    if is_said or is_daily or (is_monthly and step_type is None):
        raise InputError(
            f"{path.name} is not hourly: {field.values.name} holds daily or monthly means, or only each midnight, "
            "which cannot be told from them. Download 'ERA5 hourly data on single levels', every third hour or more."
        )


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


def _hours_by_nearness(times: np.ndarray, wanted: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """For the nearest three times in turn, its index and how far off it is. Of two as near, the later is first."""
    order = np.argsort(times, kind="stable")
    around = np.searchsorted(times[order], wanted)[:, None] + np.array([1, 0, -1, -2])
    hours = order[around.clip(0, len(times) - 1)]
    gaps = np.where((around >= 0) & (around < len(times)), np.abs(times[hours] - wanted[:, None]), np.inf)
    ranks = np.argsort(gaps, axis=1, kind="stable")[:, :3]
    return list(zip(np.take_along_axis(hours, ranks, 1).T, np.take_along_axis(gaps, ranks, 1).T, strict=True))


def _reach(axis: np.ndarray, name: str) -> float:
    """Half a cell, with room for coordinates stored in single precision."""
    steps = np.diff(np.unique(axis))
    return (steps.min() if len(steps) else GRID_STEP[name]) / 2 + 1e-4
