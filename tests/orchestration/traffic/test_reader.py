import gzip
import io
import json
import random
import re
import struct
import zipfile
from functools import reduce

import pandas as pd
import pyarrow as pa
import pytest
from pyais import encode_dict
from pyarrow import csv, parquet

from orchestration.errors import InputError, UnknownLayout
from orchestration.readers import ais
from orchestration.readers.ais import delimited, nmea
from orchestration.readers.reading import ReadOptions
from orchestration.readers.values import LOST_DIGITS

NOAA = """MMSI,BaseDateTime,LAT,LON,SOG,COG,Heading,VesselName,IMO,CallSign,VesselType,Cargo
636000001,2024-03-05T10:00:00,55.5,11.25,12.3,271.0,511,"SEA, STAR",IMO9074729,AB1,80.0,81
636000001,2024-03-05T10:10:00,55.5,11.19,12.3,271.0,511,,IMO0000000,,0,
"""
NOAA_2025 = """mmsi,base_date_time,longitude,latitude,sog,cog,heading,vessel_name,imo,call_sign,vessel_type,cargo
636000001,2024-03-05 10:00:00,11.25,55.5,12.3,271.0,,"SEA, STAR",IMO9074729,AB1,80,81
636000001,2024-03-05 10:10:00,11.19,55.5,12.3,271.0,,,,,,
"""
DANISH = """# Timestamp,Type of mobile,MMSI,Latitude,Longitude,SOG,COG,IMO,Callsign,Name,Ship type,Cargo type
05/03/2024 10:00:00,Class A,636000001,55.5,11.25,12.3,271.0,9074729,AB1,"SEA, STAR",Tanker,Category X
05/03/2024 10:10:00,Class A,636000001,55.5,11.19,12.3,271.0,Unknown,Unknown,,Undefined,
"""
TEN_O_CLOCK = int(pd.Timestamp("2024-03-05 10:00").timestamp())


def tagged(seconds, **fields):
    tags = f"s:1,c:{TEN_O_CLOCK + seconds}"
    block = f"\\{tags}*{reduce(int.__xor__, tags.encode()):02X}\\"
    return block + "\n".join(encode_dict({"mmsi": 636000001, **fields}, sentence_type="VDM")) + "\n"


def untagged(text):
    return text[text.index("!") :]


POSITIONS = "".join(
    tagged(at, type=1, lat=55.5, lon=lon, speed=12.3, course=271) for at, lon in [(0, 11.25), (600, 11.19)]
)
STATIC = tagged(5, type=5, imo=9074729, shipname="SEA, STAR", callsign="AB1", ship_type=81)
MESSAGES = [*zip((0, 10), POSITIONS.splitlines(keepends=True), strict=True), (11, STATIC)]
SEMICOLONS = NOAA.replace(",", ";").replace("SEA;", "SEA,").replace(".", ",")
SAME_SHIP = {
    "noaa": NOAA,
    "noaa_2025": NOAA_2025,
    "danish": DANISH,
    "nmea": POSITIONS + "\n" + STATIC,
    "windows": "\ufeff" + DANISH.replace("\n", "\r\n"),
    "titled": "Export\n\n" + NOAA + ",,,,,,,,,,,\n\n",
    "semicolons": SEMICOLONS,
    "offsets": NOAA.replace("T10:00:00", "T12:00:00+02:00").replace("T10:10:00", "T10:10:00.000Z"),
    "grouped_digits": DANISH.replace("9074729", "9 074 729"),
    "signed_course": NOAA.replace("271.0", "-138.6"),
    "spaced": DANISH.replace("Unknown,Unknown,,Undefined,", " Unknown, Unknown, , Undefined, "),
    "utf_16": NOAA_2025.replace(",", "\t").replace("SEA\t", "SEA,").encode("utf-16"),
    "gatehouse": "".join(
        f"$PGHP,1,2024,3,5,10,{minute},0,0,219,,2190000,1,00*00\n{untagged(text)}" for minute, text in MESSAGES
    ),
    "prefixed": "".join(f"2024-03-05 10:{minute:02}:00 {untagged(text)}" for minute, text in MESSAGES),
    "prefixed_unix": "".join(f"{TEN_O_CLOCK + 60 * minute}.25,{untagged(text)}" for minute, text in MESSAGES),
    "suffixed": "".join(untagged(text).replace("\n", f",2024-03-05T10:{minute:02}Z\n") for minute, text in MESSAGES),
    "old_mac": NOAA.replace("\n", "\r"),
    "old_mac_nmea": (POSITIONS + STATIC).replace("\n", "\r"),
    "pasted": NOAA.replace("SEA, STAR", "SEA,\xa0STAR\0").replace("55.5", "５５.５"),
    "no_last_newline": NOAA_2025.rstrip(),
}


def saved(folder, text, name="ais.csv"):
    (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder / name


def assert_is_the_ship(made):
    tracks, (ship,) = made.table("tracks"), made.table("ships").itertuples()
    assert list(tracks["reported_at"].astype(str)) == ["2024-03-05 10:00:00", "2024-03-05 10:10:00"]
    assert tracks[["latitude", "longitude", "speed", "course"]].values.tolist() == [
        [55.5, lon, 12.3, 271] for lon in (11.25, 11.19)
    ]
    assert (ship.name, ship.imo, ship.call_sign, ship.flag, ship.hazard) == ("SEA, STAR", 9074729, "AB1", "LBR", 1)
    assert ship.has_open_flag and ship.is_tanker_or_cargo


@pytest.mark.parametrize("form", SAME_SHIP)
def test_every_layout_and_saved_form_gives_the_same_ship(form, tmp_path, store):
    assert_is_the_ship(store(saved(tmp_path, SAME_SHIP[form])))


def packed(folder, suffix, text):
    path = folder / f"ais.csv{suffix}"
    if suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            header, *lines = text.splitlines(keepends=True)
            archive.writestr("README.txt", "About these files")
            archive.writestr("a.csv", header + lines[0])
            archive.writestr("b.csv.GZ", gzip.compress((header + "".join(lines[1:])).encode()))
    else:
        with pa.output_stream(path) as stream:
            stream.write(text.encode())
    return path


@pytest.mark.parametrize("suffix", [".gz", ".zst", ".zip"])
def test_compressed_files_are_read_and_refused_when_cut_off(suffix, tmp_path, store):
    path = packed(tmp_path, suffix, DANISH)
    assert_is_the_ship(store(path))
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="cut off"):
        ais.read(path, ReadOptions())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (NOAA.splitlines()[0] + "\n", "holds no AIS reports"),
        (NOAA[:-40], "cut off"),
        (NOAA + '"SEA, ST', "cut off"),
        (NOAA + NOAA.splitlines()[2] + '"8', "cut off"),
        (POSITIONS[:-12], "cut off"),
        ("!AIVDM,1,1,,B,15M67FC000G?ufbE`FepT@3n00Sa,0*5C\n", "no time"),
        (NOAA.replace("2024-03-05T", "03/05/2024 "), "03/05/2024.*--date-order"),
        (NOAA.replace("T10:00:00", "").replace("T10:10:00", ""), "no readable time"),
        (NOAA.replace("55.5", "55 30 N"), "decimal degrees"),
        (NOAA.replace("636000001", "6.36E+08"), "lost digits.*Excel"),
    ],
)
def test_unusable_files_are_refused_with_the_cause(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        ais.read(saved(tmp_path, text), ReadOptions())


@pytest.mark.parametrize("content", ["day,transits\n2021-03-01,117\n", gzip.compress(b"not named .gz", mtime=0)])
def test_another_kind_of_file_is_an_unknown_layout(content, tmp_path):
    with pytest.raises(UnknownLayout, match="--mapping"):
        ais.read(saved(tmp_path, content), ReadOptions())


def test_the_date_order_settles_ambiguous_times(tmp_path, store):
    path = saved(tmp_path, NOAA.replace("2024-03-05T", "3/5/2024 "))
    assert_is_the_ship(store(path, options=ReadOptions(date_order="mdy")))


def test_a_mapping_reads_other_columns_and_numbered_ships(tmp_path, store):
    path = saved(tmp_path, f"boat,when,y,x\n7,{TEN_O_CLOCK},55.5,11.25\n")
    columns = 'source = "boats"\n[columns]\nship_number = "boat"\ntime = "when"\nlatitude = "y"\n'
    made = store(path, options=ReadOptions(saved(tmp_path, columns + 'longitude = "x"', "map.toml")))
    assert made.table("tracks")[["mmsi", "latitude"]].values.tolist() == [[7, 55.5]]
    for ending, message in {
        "": "name the column of longitude",
        'longitude = "lon"': "no header with",
        'lon = "x"': "lon",
    }.items():
        with pytest.raises(InputError, match=message):
            ais.read(path, ReadOptions(saved(tmp_path, columns + ending, "map.toml")))


def test_sentinels_become_null(noaa, store):
    made = store(
        noaa([(211000001, 0, 55, 11, 102.3, 360), (211000002, 0, 55, 11, 102.2, -49.6), (211000003, 0, 91, 181)])
    )
    tracks = made.table("tracks")
    assert tracks["speed"].fillna(-1).tolist() == [-1, 102.2] and tracks["course"].isna().all()
    assert made.outcomes() == {"loaded": 2, "no position": 1}


def test_broken_nmea_lines_are_counted(tmp_path, store):
    first, second = STATIC.splitlines(keepends=True)
    station = tagged(0, type=4, mmsi=2190064, lat=56, lon=11)
    text = (
        POSITIONS + second + STATIC + first + POSITIONS.replace("VDM,1,1,,A,1", "VDM,1,1,,A,2", 1) + "noise\n" + station
    )
    expected = {"loaded": 3, "incomplete message": 2, "wrong checksum": 1, "merged": 1, "not an AIS sentence": 1}
    assert store(saved(tmp_path, text)).outcomes() == expected | {"base station": 1}


def static_parts(mmsi, name):
    return encode_dict({"type": 5, "mmsi": mmsi, "shipname": name, "destination": name * 5}, seq_id=3)


@pytest.mark.parametrize("tags", ["g:{part}-2-{ship}", "s:station{ship}", "n:1"])
def test_interleaved_parts_are_told_apart_by_their_tags_or_not_joined(tags, tmp_path, store):
    ships = [static_parts(211000001, "ELM"), static_parts(211000002, "FIR")]
    text = "".join(
        f"\\{tags.format(part=part + 1, ship=ship)},c:{TEN_O_CLOCK}*00\\{ships[ship][part]}\n"
        for part, ship in [(0, 0), (0, 1), (1, 0), (1, 1)]
    )
    made = store(saved(tmp_path, POSITIONS + text))
    if tags == "n:1":
        assert made.outcomes() == {"loaded": 2, "incomplete message": 4}
    else:
        joined = [message.sentence.decode() for message in nmea._messages(enumerate(io.BytesIO(text.encode())), "")]
        assert [(each.shipname, each.destination) for each in joined] == [("ELM", "ELM" * 5), ("FIR", "FIR" * 5)]
        assert made.outcomes() == {"loaded": 4}


def as_geoparquet(table, order="<", crs=None):
    places = zip(table["longitude"].to_pylist(), table["latitude"].to_pylist(), strict=True)
    points = [struct.pack(f"{order}BIdd", order == "<", 1, *place) for place in places]
    geo = {"primary_column": "shape", "columns": {"shape": {"encoding": "WKB", "crs": crs}}}
    table = table.drop_columns(["longitude", "latitude"]).append_column("shape", pa.array(points))
    return table.replace_schema_metadata({"geo": json.dumps(geo)})


@pytest.mark.parametrize("form", [lambda table: table, as_geoparquet, lambda table: as_geoparquet(table, ">")])
def test_parquet_and_geoparquet_give_the_same_ship(form, tmp_path, store):
    parquet.write_table(form(csv.read_csv(saved(tmp_path, NOAA_2025))), path := tmp_path / "day.parquet")
    assert_is_the_ship(store(path))
    with pytest.raises(InputError, match="cut off"):
        ais.read(saved(tmp_path, path.read_bytes()[:-30], "cut.parquet"), ReadOptions())


def test_projected_points_are_refused(tmp_path):
    table = as_geoparquet(csv.read_csv(saved(tmp_path, NOAA_2025)), crs={"type": "ProjectedCRS", "name": "UTM 32N"})
    parquet.write_table(table, path := tmp_path / "day.parquet")
    with pytest.raises(InputError, match=r"UTM 32N.*degrees"):
        ais.read(path, ReadOptions())


@pytest.mark.parametrize(
    ("stated", "unit"), [(120, "tenths"), (22.2, "km/h"), (6.2, "metres a second"), (13.8, "miles an hour")]
)
def test_speeds_in_another_unit_are_refused_until_the_advised_scale_is_given(stated, unit, noaa, store):
    path = noaa([(211000001, 2 * step, round(55 + step * 0.4 / 60, 5), 11, stated, 0) for step in range(12)])
    with pytest.raises(InputError, match=f"disagree with its positions.*{unit}") as refusal:
        ais.read(path, ReadOptions())
    columns = 'source = "a"\n[columns]\ntime = "BaseDateTime"\nmmsi = "MMSI"\nlatitude = "LAT"\nlongitude = "LON"\n'
    advised = re.search(r"speed = \{.*\}", str(refusal.value))[0]
    made = store(path, options=ReadOptions(saved(path.parent, columns + advised, "map.toml")))
    assert made.table("tracks")["speed"].tolist() == pytest.approx([12] * 3, abs=0.11)


def test_a_few_wrong_speeds_do_not_stop_a_file(noaa):
    speeds = {211000001: 12, 211000002: 12, 211000003: 120, 211000004: 102.3}
    reports = [(mmsi, 2 * step, 55 + step * 0.4 / 60, 11, speeds[mmsi], 0) for mmsi in speeds for step in range(12)]
    assert ais.read(noaa(reports), ReadOptions()).records == 48


def test_numbers_that_lost_digits_name_no_ship(noaa, store):
    made = store(noaa([("2.11E+08", 0, 55, 11), ("2.11000007E+08", 0, 55, 11, 0, 0, "ELM", "9.07E+06")]))
    assert made.outcomes() == {"loaded": 1, LOST_DIGITS: 1}
    assert made.table("ships")[["mmsi", "imo"]].fillna(0).values.tolist() == [[211000007, 0]]


def test_the_codes_of_tugs_declare_no_hazardous_cargo(noaa, store):
    codes = [(21, ""), (22, 22), (31, 21), (81, ""), (70, 72)]
    made = store(noaa([(211000001 + at, 0, 55, 11, 0, 0, "", "", *pair) for at, pair in enumerate(codes)]))
    assert made.table("ships")["hazard"].fillna(0).tolist() == [0, 0, 0, 1, 2]


def test_a_flag_is_one_of_convenience_only_while_it_is_listed(noaa, store):
    togo, tonga, years = 671000001, 570000001, 365 * 1440
    made = store(noaa([(mmsi, minutes, 55, 11) for minutes in (-8 * years, 0) for mmsi in (tonga, togo)]))
    assert made.table("ships")["has_open_flag"].tolist() == [True, False, False, True]


def test_a_block_without_a_readable_record_is_counted(tmp_path, store, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 1)
    made = store(saved(tmp_path, NOAA + "x\n" * 2 + ("x" + NOAA.splitlines()[1] + "\n") * 2))
    assert_is_the_ship(made)
    assert made.outcomes() == {"loaded": 2, "wrong number of fields": 2, "no readable MMSI": 2}


@pytest.mark.parametrize("ending", ["", "\n"])
def test_a_last_row_with_too_many_cells_is_a_reject_however_it_ends(ending, tmp_path, store):
    made = store(saved(tmp_path, NOAA + NOAA.splitlines()[1] + ",x" + ending))
    assert made.outcomes() == {"loaded": 2, "wrong number of fields": 1}


def test_an_endless_line_is_not_taken_for_several_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 500)
    with pytest.raises(InputError, match="a line of over 65,536 bytes"):
        ais.read(saved(tmp_path, NOAA + "x," * delimited.LONGEST_LINE + "\n"), ReadOptions())


@pytest.mark.parametrize("block", [500, 1 << 20])
def test_each_particular_is_the_last_that_the_ship_gave(block, noaa, store, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", block)
    chance = random.Random(0)
    sent = [(211000000 + chance.randrange(20), chance.choice(["", "Unknown", f"SHIP {step}"])) for step in range(90)]
    ships = store(noaa([(mmsi, step, 55, 11, 0, 0, name) for step, (mmsi, name) in enumerate(sent)])).table("ships")
    assert ships.set_index("mmsi")["name"].dropna().to_dict() == {mmsi: name for mmsi, name in sent if "SHIP" in name}


@pytest.mark.parametrize("seed", range(4))
def test_damaged_lines_cost_only_themselves(seed, noaa, store, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 3000)
    path, chance = noaa([(211000000 + ship, 0, 55, 11, 0, 0, "NAME") for ship in range(200)]), random.Random(seed)
    lines, damaged = path.read_bytes().splitlines(), sorted(chance.sample(range(1, 200), 12))
    for at in damaged:
        faults = [lines[at][:15], lines[at] + b",x", lines[at].replace(b"NAME", b'"NAME'), b"x" + lines[at]]
        lines[at] = chance.choice([*faults, lines[at].replace(b"2024", b"1970")])
    lines[-1] = lines[-1].replace(b"NAME", b"N\xc6ME")
    made = store(saved(path.parent, b"\n".join(lines)))
    rejects = pd.concat(map(pd.read_parquet, made.unreadable_files(*made.reports)))
    assert sorted(rejects["row"]) == [at + 1 for at in damaged]
    assert set(made.table("tracks")["mmsi"] - 211000000 + 1) == set(range(1, 201)) - set(damaged)


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("name", "ships", "outcomes"),
    [
        ("NYHarbor_2020_06_30_first_hour.csv", 295, {"loaded": 8687, "merged": 2}),
        ("NYHarbor_2020_12_first_week.csv.gz", 140, {"loaded": 172678, "impossible jump": 1}),
        ("noaa_2023_01_11_excerpt.csv", 999, {"loaded": 999, "base station": 1}),
        ("aisdk_2022_10_15_ferry.csv", 1, {"loaded": 730, "merged": 5}),
        ("aisdk_2026_09_05_quirks.csv", 8, {"loaded": 9, "merged": 1, "no position": 2, "base station": 1, "buoy": 1}),
        ("suez_2021_03_positions.csv", 256, {"loaded": 22287 - 455, "merged": 455}),
    ],
)
def test_real_files(name, ships, outcomes, real_data, store):
    made = store(real_data / "ais" / name)
    assert (made.table("tracks")["mmsi"].nunique(), made.outcomes()) == (ships, outcomes)
