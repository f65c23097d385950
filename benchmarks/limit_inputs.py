"""Synthetic inputs of a given size. Each function writes one to the working folder and returns the command for it."""

import gzip
import zipfile
from itertools import combinations, pairwise, product
from math import isqrt
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import xarray as xr

from modeling.human_error.factors import QUESTIONS
from orchestration.demo.accidents.world import imo_number
from orchestration.readers.gisis.layouts import CURRENT
from orchestration.readers.tables import write_table

SENTENCE = "The vessel ran aground because the officer of the watch was asleep and the lookout had left the bridge. "


def saved(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def bif(states, parents, name="network.bif"):
    """A network of uniform tables, given each variable's number of states."""
    lines = [
        f"variable {each} {{ type discrete [ {count} ] {{ {', '.join(f's{n}' for n in range(count))} }}; }}"
        for each, count in states.items()
    ]
    for each, count in states.items():
        family = f"{each} | {', '.join(parents[each])}" if parents.get(each) else each
        lines.append(f"probability ( {family} ) {{ default {', '.join([repr(1 / count)] * count)}; }}")
    return saved(name, "\n".join(lines))


def score(file, out="out.parquet"):
    return ["score", file, "--target", "b", "--out", out, "--model", bif({"a": 2, "b": 2}, {"b": ["a"]})]


def _text_of_bytes(size):
    """The costliest kind: Windows line ends, and one emoji."""
    row = f"s0,{SENTENCE * 5}\r\n".encode()
    text = "a,note\r\ns1,⚓🚢".encode()
    rows, rest = divmod(size - len(text) - 2, len(row))
    return text + b"x" * rest + b"\r\n" + row * rows


def csv_bytes(size):
    return score(saved("table.csv", _text_of_bytes(size)))


def gzip_bytes(size):
    return score(saved("table.csv.gz", gzip.compress(_text_of_bytes(size), 1)))


def zip_bytes(size):
    with zipfile.ZipFile("table.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("table.csv", _text_of_bytes(size))
    return score("table.zip")


def parquet_bytes(size):
    """One name, which the file stores once, in every row."""
    rows = size // 1012  # with its offset, and the IMO number
    names = pa.DictionaryArray.from_arrays(np.zeros(rows, "int32"), ["N" * 1000])
    table = pa.table({"imo": np.full(rows, 9074729), "note": names, "flag": pa.nulls(rows)})
    pyarrow.parquet.write_table(table, "table.parquet", store_schema=False)
    return ["add", "ships", "table.parquet"]


def _workbook(rows):
    """Written as XML, since a library would take longer than the command. `rows` has each row's number and cells."""
    book = openpyxl.Workbook()
    book.save("blank.xlsx")
    packing = {"compression": zipfile.ZIP_DEFLATED, "compresslevel": 1}
    with zipfile.ZipFile("blank.xlsx") as blank, zipfile.ZipFile("table.xlsx", "w", **packing) as archive:
        sheet = "xl/worksheets/sheet1.xml"
        for member in set(blank.namelist()) - {sheet}:
            archive.writestr(member, blank.read(member))
        body = "".join(f'<row r="{number}">{cells}</row>' for number, cells in rows)
        archive.writestr(sheet, f"<worksheet><sheetData>{body}</sheetData></worksheet>")
    return "table.xlsx"


def _cells(*texts):
    return "".join(f'<c t="str"><v>{text}</v></c>' for text in texts)


def workbook_bytes(size):
    row = _cells("s0", "x" * 5_000)
    return score(_workbook([(1, _cells("a", "note")), *((n, row) for n in range(2, size // (len(row) + 22) + 2))]))


def workbook_cells(count):
    row = _cells("s0") + "<c><v>1.5</v></c>" * 49
    header = _cells("a", *(f"x{n}" for n in range(49)))
    return score(_workbook([(1, header), *((n, row) for n in range(2, -(-count // 50) + 1))]))


def stray_cell(count):
    """A small table, and one cell far below it."""
    header = _cells("imo", "flag", *(f"x{n}" for n in range(48)))
    return ["add", "ships", _workbook([(1, header), (2, _cells(9074729, "NOR")), (-(-count // 50), _cells("end"))])]


def _numbers(count):
    return np.resize([imo_number(700_000 + stem) for stem in range(min(count, 200_000))], count)


def _days(count):
    return np.resize(np.arange("2001-01-01", "2023-12-31", dtype="datetime64[D]").astype(str), count)


def ship_rows(count):
    ships = {"imo": _numbers(count), "gross_tonnage": np.arange(count) % 99_000 + 100, "valid_from": _days(count)}
    write_table(pd.DataFrame(ships).assign(name="SYNTHETIC", flag="NOR", ship_type="tanker"), "table.csv")
    return ["add", "ships", "table.csv"]


def inspection_rows(count):
    inspections = pd.DataFrame({"imo": _numbers(count), "date": _days(count)})
    write_table(inspections.assign(deficiency_codes="07115;10111", detained="no"), "table.csv")
    return ["add", "inspections", "table.csv"]


def accident_rows(count):
    same = dict.fromkeys(CURRENT, "1") | {"Ships involved": "SYNTHETIC (IMO 9074729)", "Casualty event": "Collision"}
    same |= {"Coordinates": "27° 57.00' N 82° 27.00' W", "Casualty severity": "Marine casualty"}
    own = {"Reference": np.char.add("C", np.arange(count).astype(str)), "Occurrence date and time": _days(count)}
    write_table(pd.DataFrame(same | own), "table.csv")
    return ["add", "accidents", "table.csv"]


def date_characters(count):
    """A long cell where a date belongs, which a pattern could try at every place."""
    rows = f'9074729,2020-01-01,,no\n9074729,"1{", " * (count // 2)}x",,no\n'
    return ["add", "inspections", saved("table.csv", f"imo,date,deficiency_codes,detained\n{rows}")]


def rejected_rows(count):
    return ["add", "ships", saved("table.csv", "imo,flag\n9074729,NOR\n" + "1,NOR\n" * (count - 1))]


def table_cells(count):
    header = "imo,flag," + ",".join(f"x{n}" for n in range(98))
    return ["add", "ships", saved("table.csv", f"{header}\n" + f"9074729,NOR{',12' * 98}\n" * -(-count // 100))]


def table_columns(count):
    header = "a" + "".join(f",x{n}" for n in range(count - 1))
    return score(saved("table.csv", f"{header}\n" + f"s0{',12' * (count - 1)}\n" * 200))


def written_rows(count):
    return score(saved("table.csv", "a\n" + "s0\n" * count), "out.xlsx")


def written_characters(count):
    return score(saved("table.csv", f"a,note\ns0,{'x' * count}\n"), "out.xlsx")


def mapping_characters(count):
    text = 'source = "own"\n[columns]\nimo = "imo"\nflag = "flag"\n[values.flag]\n'
    text += "".join(f'w{n:07} = "NOR"\n' for n in range((count - len(text)) // 17))
    mapping = saved("map.toml", text.ljust(count))
    return ["add", "ships", saved("table.csv", "imo,flag\n9074729,w0000001\n"), "--mapping", mapping]


def answer_cells(count):
    experts = -(-count // (len(QUESTIONS) + 2)) - 1
    rows = [("Code", *(f"E{n}" for n in range(experts))), ("weight", *[1] * experts)]
    rows += [(code.replace(">", "&gt;"), *["low"] * experts) for code in QUESTIONS]
    return ["elicit", _workbook((number, _cells(*row)) for number, row in enumerate(rows, 1))]


def _pdf(pages, size=0):
    stream = f"BT /F 6 Tf 9 700 Td 9 TL {f'({SENTENCE}) Tj T* ' * 8}ET"
    page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F 3 0 R>>>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {pages}/Kids[{' '.join(f'{6 + n} 0 R' for n in range(pages))}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        f"<</Length {size}>>stream\n{'x' * size}\nendstream",  # as a picture would be
        *[page] * pages,
    ]
    numbered = "".join(f"{number} 0 obj\n{body}\nendobj\n" for number, body in enumerate(objects, 1))
    return f"%PDF-1.4\n{numbered}trailer<</Root 1 0 R>>\n%%EOF"


def report_bytes(size):
    return ["extract", saved("report.pdf", _pdf(1, size - len(_pdf(1)) - len(str(size)) + 1)), "--json"]


def report_pages(count):
    return ["extract", saved("report.pdf", _pdf(count)), "--json"]


def report_characters(count):
    text = "".join(SENTENCE.replace("vessel", f"vessel {n}") for n in range(count // len(SENTENCE)))
    return ["extract", saved("report.txt", text[:count]), "--json"]


def _with_lexicon(text):
    Path("home").mkdir()
    saved("home/lexicon.toml", text)
    return report_characters(1_000)


def lexicon_bytes(size):
    phrases = "".join(f'"tired w{n:06}",' for n in range(size // 16 - 3))
    return _with_lexicon(f"[concepts.fatigue]\nphrases = [{phrases}]".ljust(size))


def lexicon_spellings(count):
    return _with_lexicon(f'[concepts.fatigue]\nphrases = ["tired {"|".join(f"w{n}" for n in range(count))}"]')


def lexicon_all_spellings(count):
    """Patterns of 1,000 spellings each, beside the shipped ones, which have about 18,000."""
    words = "|".join(f"w{n}" for n in range(1_000))
    patterns = [f"tired{n} @many" for n in range(count // 1_000)]
    return _with_lexicon(f'[lists]\nmany = ["{words}"]\n[concepts.fatigue]\nphrases = {patterns}')


def weather_bytes(size):
    """A ZIP of hourly global grids. Past 1 GiB, only the size that its directory declares is that large."""
    hours = size // (4 * 721 * 1440) if size <= 2**30 else 1
    axes = {"valid_time": pd.date_range("2020", periods=hours, freq="h"), "latitude": np.linspace(90, -90, 721)}
    axes["longitude"] = np.arange(1440) / 4
    wind = xr.DataArray(np.ones((hours, 721, 1440), "float32"), axes, attrs={"units": "m s**-1"})
    wind.to_dataset(name="u10").to_netcdf("wind.nc")
    with zipfile.ZipFile("era5.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write("wind.nc")
        if size > 2**30:
            archive.getinfo("wind.nc").file_size = size
    return ["add", "weather", "era5.zip"]


def query(network, target, *given):
    return ["query", target, "--model", network, "--json", *(f"--given={each}=s0" for each in given)]


def network_bytes(size):
    """One table, a row to a line."""
    row = f" {1 / 3!r}, {2 / 3!r};\n"
    side = isqrt(size // (len(row) + 14))
    text = Path(bif({"a": side, "b": side, "c": 2}, {})).read_text().rpartition("\n")[0]
    rows = "".join(f"(s{a}, s{b}){row}" for a, b in product(range(side), repeat=2))
    return query(saved("network.bif", f"{text}\nprobability ( c | a, b ) {{\n{rows}}}".ljust(size)), "a", "c")


def network_variables(count):
    names = [f"v{n}" for n in range(count)]
    return query(bif(dict.fromkeys(names, 2), {b: [a] for a, b in pairwise(names)}), names[0], names[-1])


def network_states(count):
    return query(bif({"a": count, "b": 2}, {"b": ["a"]}), "a", "b")


def network_table(cells):
    return query(bif({"a": -(-cells // 2**13), "b": 2**12, "c": 2}, {"c": ["a", "b"]}), "c")


def network_cells(cells):
    children = [f"c{n}" for n in range(-(-cells // 2**21))]
    states = {"a": 2**10, "b": 2**10, **dict.fromkeys(children, 2)}
    return query(bif(states, dict.fromkeys(children, ("a", "b"))), "a", *children)


def clique_cells(cells):
    """Four variables, each two of which have an observed child, so that they form one clique."""
    roots = "abcd"
    children = {one + other: [one, other] for one, other in combinations(roots, 2)}
    states = dict.fromkeys(roots, round(cells**0.25)) | dict.fromkeys(children, 2)
    return query(bif(states, children), "a", *children)


def worst_combinations(count):
    """As many pairs of conditions, each to be extended by a third."""
    states = {"t": 2, "a": 100, "b": -(-(count - 200) // 102), "c": 2}
    return ["scenarios", "t", "--worst", "3", "--min-share", "0", "--model", bif(states, {"t": ["a"]}), "--json"]


def scenarios(count):
    text = "".join(f'[[scenario]]\nname = "n{n}"\ntarget = "b"\ngiven = {{ a = "s0" }}\n' for n in range(count))
    network = bif({"a": 2, "b": 2}, {"b": ["a"]})
    return ["scenarios", "b", "--file", saved("scenarios.toml", text), "--model", network, "--json"]


def _learn(rows, columns, states=2):
    random = np.random.default_rng(0)
    cells = random.integers(3, size=(rows, columns - 1))
    target = np.char.add(
        "t", ((cells[:, 0] + random.integers(states, size=rows) * (cells[:, 1] > 0)) % states).astype(str)
    )
    write_table(pd.DataFrame(cells).add_prefix("x").assign(y=target), "table.csv")
    return ["learn", "table.csv", "--target", "y", "--out", "model"]


def learnt_columns(count):
    return _learn(500, count)


def learnt_states(count):
    return _learn(2_000, 5, count)


def learnt_cells(count):
    return _learn(-(-count // 32), 32)
