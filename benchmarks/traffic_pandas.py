"""The features of a day of AIS in plain pandas: the benchmark's peer, and the tests' independent answer."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from orchestration.home.product import DBT_PROJECT

KEY = ["period_start", "cell_y", "cell_x"]
COLUMNS = ["mmsi", "basedatetime", "lat", "lon", "sog", "cog", "vesseltype", "cargo"]
HEADERS = {
    "noaa": ["MMSI", "BaseDateTime", "LAT", "LON", "SOG", "COG", "VesselType", "Cargo"],
    "noaa_2025": ["mmsi", "base_date_time", "latitude", "longitude", "sog", "cog", "vessel_type", "cargo"],
    "danish": ["MMSI", "# Timestamp", "Latitude", "Longitude", "SOG", "COG", "Ship type", "Cargo type"],
}


def features(path, cell=0.1, hours=2, limit=0.5, layout="noaa", engine="c"):
    header, times = HEADERS[layout], "%d/%m/%Y %H:%M:%S" if layout == "danish" else "ISO8601"
    dates = {"parse_dates": [header[1]], "date_format": times}  # Arrow reads ISO times by itself, and sooner
    reports = pd.read_csv(path, usecols=header, engine=engine, **(dates if engine == "c" or layout == "danish" else {}))
    reports = reports.rename(columns=dict(zip(header, COLUMNS, strict=True)))
    reports = reports[reports["mmsi"].between(10_000_000, 989_999_999)]
    positions = _clean(reports)
    positions["slot"] = positions["basedatetime"].dt.floor("10min")
    positions["period_start"] = positions["basedatetime"].dt.floor(f"{hours}h")
    positions["cell_y"] = np.floor(positions["lat"] / cell + 1e-9).astype(int)
    positions["cell_x"] = np.floor(positions["lon"] / cell + 1e-9).astype(int)

    visits = positions.groupby([*KEY, "mmsi"])["sog"].agg(speed="mean", positions="size").reset_index()
    visits = visits.join(_ships(reports), on="mmsi")
    visits = visits.assign(
        ships=1, ships_stopped=visits["speed"].round(6) < 0.5, ships_under_way=visits["speed"].round(6) >= 0.5
    )
    sums = ["positions", "ships", "ships_stopped", "ships_under_way", "open_flags", *(f"hazard_{c}" for c in "abcd")]
    cells = visits.groupby(KEY)
    table = cells[sums].sum().assign(mean_speed=cells["speed"].mean(), tanker_cargo_share=cells["is_freight"].mean())
    middle = (table.index.get_level_values("cell_y") + 0.5) * cell
    table["density"] = table["ships"] / (3600 * cell**2 * np.cos(np.radians(middle)))

    moving = _snapshots(positions)
    table["median_distance"] = _median_distances(moving)
    table["encounters"] = _encounters(moving, limit).reindex(table.index, fill_value=0)
    return table.reset_index()


def _offsets(lat_a, lon_a, lat_b, lon_b):
    return ((lon_b - lon_a + 180) % 360 - 180) * 60 * np.cos(np.radians((lat_a + lat_b) / 2)), (lat_b - lat_a) * 60


def _clean(reports):
    rows = reports.loc[reports["lat"].abs() <= 90, ["mmsi", "basedatetime", "lat", "lon", "sog", "cog"]]
    rows = rows.drop_duplicates(["mmsi", "basedatetime"]).sort_values(["mmsi", "basedatetime"], ignore_index=True)
    same_ship = rows["mmsi"].diff() == 0
    east, north = _offsets(rows["lat"].shift(), rows["lon"].shift(), rows["lat"], rows["lon"])
    miles, hours = np.hypot(east, north), rows["basedatetime"].diff().dt.total_seconds() / 3600
    far = same_ship & (miles > 60 * (hours + 1 / 60))
    usable = same_ship & ~far & (hours <= 2)
    rows["sog"] = rows["sog"].where(rows["sog"] < 102.3, (miles / hours).where(usable).round(1))
    bearing = (np.degrees(np.arctan2(east, north)) % 360).where(usable & (miles > 0)).round(1)
    rows["cog"] = rows["cog"].where(rows["cog"] < 360, bearing)

    def later(flags, steps):
        return flags.shift(-steps, fill_value=False)

    first_is_off = ~same_ship & later(far, 1) & later(same_ship, 2) & ~later(far, 2)
    last_is_off = far & ~later(same_ship, 1) & later(same_ship, -1) & ~later(far, -1)
    return rows[~(far & later(far, 1) | first_is_off | last_is_off)]


def _ships(reports):
    codes = reports.groupby("mmsi")[["vesseltype", "cargo"]].last()
    if pd.api.types.is_string_dtype(codes["vesseltype"].dtype):
        words = pd.read_csv(DBT_PROJECT / "seeds/ais_type_words.csv", index_col="word")["code"]
        codes = codes.apply(lambda column: column.astype("str").str.lower().map(words))
    codes = codes.replace(0, np.nan)
    declaring = [23, 24, *(family + category for family in (40, 60, 70, 80, 90) for category in (1, 2, 3, 4))]
    hazard = (codes % 10).where(codes.isin(declaring)).min(axis=1)
    flags = pd.read_csv(DBT_PROJECT / "seeds/maritime_identification_digits.csv")
    open_mids = flags.merge(pd.read_csv(DBT_PROJECT / "seeds/open_registers.csv")).query("listed_to.isna()")["mid"]
    return pd.DataFrame(
        {
            "is_freight": codes["vesseltype"].between(70, 89).astype(float).where(codes["vesseltype"].notna()),
            "open_flags": (codes.index // 1_000_000).isin(open_mids),
            **{f"hazard_{name}": hazard == number for number, name in enumerate("abcd", 1)},
        }
    )


def _snapshots(positions):
    last = positions.drop_duplicates(["mmsi", "slot"], keep="last")
    last = last[last["sog"].between(0.5, 60) & last["cog"].notna()]
    hours = 1 / 6 - (last["basedatetime"] - last["slot"]).dt.total_seconds() / 3600
    east, north = last["sog"] * np.sin(np.radians(last["cog"])), last["sog"] * np.cos(np.radians(last["cog"]))
    lon = last["lon"] + east * hours / 60 / np.cos(np.radians(last["lat"]))
    return last.assign(east=east, north=north, lat=last["lat"] + north * hours / 60, lon=lon).reset_index(drop=True)


def _median_distances(moving):
    ships = moving[[*KEY, "slot", "mmsi", "lat", "lon"]].assign(order=moving["mmsi"] * 48271 % 65521)
    ships = ships.sort_values(["order", "mmsi"]).groupby([*KEY, "slot"]).head(40)
    pairs = ships.merge(ships, on=[*KEY, "slot"]).query("mmsi_x < mmsi_y")
    pairs["miles"] = np.hypot(*_offsets(pairs["lat_x"], pairs["lon_x"], pairs["lat_y"], pairs["lon_y"]))
    return pairs.groupby(KEY)["miles"].median()


def _encounters(moving, limit):
    near = []
    for _, ships in moving.groupby("slot"):
        lat, lon = np.radians(ships["lat"]), np.radians(ships["lon"])
        points = 3438 * np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
        reach = 1.05 * (2 * ships["sog"].max() / 6 + limit)
        near.append(ships.index.to_numpy()[KDTree(points).query_pairs(reach, output_type="ndarray")])
    a, b = (moving.iloc[side].reset_index(drop=True) for side in np.concatenate(near).T)
    east, north = _offsets(a["lat"], a["lon"], b["lat"], b["lon"])
    closing_east, closing_north = b["east"] - a["east"], b["north"] - a["north"]
    closing = closing_east**2 + closing_north**2
    tcpa = -(east * closing_east + north * closing_north) / closing
    cpa = np.hypot(east + closing_east * tcpa, north + closing_north * tcpa)
    close = (closing >= 1) & tcpa.between(0, 1 / 6, "left") & (cpa < limit)
    pair = {"one": a["mmsi"][close], "other": b["mmsi"][close]}
    return pd.concat([side.loc[close, KEY].assign(**pair) for side in (a, b)]).drop_duplicates().groupby(KEY).size()
