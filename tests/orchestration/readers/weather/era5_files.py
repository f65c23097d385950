"""Synthetic ERA5 files in the layouts of both Climate Data Stores."""

import zipfile

import numpy as np
import pandas as pd
import xarray as xr

START = pd.Timestamp("2020-03-01")
PACKED = {"dtype": "int16", "scale_factor": 0.001, "add_offset": 5.0, "_FillValue": -32767}


def grid(latitudes=(55, 54.75, 54.5), longitudes=(-0.25, 0, 0.25), hours=range(4), **variables):
    """Each variable is a constant, or an array over time, latitude and longitude."""
    axes = {
        "time": START + pd.to_timedelta(list(hours), "h"),
        "latitude": list(latitudes),
        "longitude": list(longitudes),
    }
    shape = [len(values) for values in axes.values()]
    data = {
        name: (list(axes), np.full(shape, values, "float32"), {"units": "m" if name == "swh" else "m s**-1"})
        for name, values in variables.items()
    }
    return xr.Dataset(data, axes)


def write_new(path, dataset, version="0001"):
    versions = ("valid_time", [version] * dataset.sizes["time"])
    chunked = {name: {"zlib": True, "chunksizes": [-(-size // 3) for size in dataset[name].shape]} for name in dataset}
    dataset = dataset.rename(time="valid_time").assign_coords(number=0, expver=versions)
    dataset.to_netcdf(path, engine="netcdf4", encoding=chunked)
    return path


def write_old(path, dataset):
    encoding = dict.fromkeys(dataset.data_vars, PACKED) | {
        "time": {"units": "hours since 1900-01-01", "dtype": "int32"}
    }
    dataset.to_netcdf(path, format="NETCDF3_64BIT", engine="netcdf4", encoding=encoding)
    return path


def write_zip(path, **streams):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for stream, dataset in streams.items():
            member = write_new(path.with_name(f"data_stream-{stream}_stepType-instant.nc"), dataset)
            archive.write(member, member.name)
            member.unlink()
    return path
