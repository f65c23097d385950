"""A proposer's measures, from TOML or a table with a row for each, and an example of both."""

import math
import re
import tomllib
from collections.abc import Iterator
from dataclasses import MISSING, fields
from pathlib import Path
from typing import Any

import pandas as pd

from modeling.risk.measures import LOWERS, RANGES, Measure
from orchestration.errors import InputError
from orchestration.home.files import write_atomically
from orchestration.readers.tables import header_key, read_table, read_toml_text, write_table
from orchestration.readers.values import parse_numbers

EXAMPLE = Path(__file__).with_name("measures_example.toml")
KEYS = [field.name for field in fields(Measure) if field.name not in ("place", "lines")]
NEEDED = [field.name for field in fields(Measure) if field.default is MISSING]
LISTS = ("accident_types", "flags", "ship_types")
SHARES = ("reduction", "discount_rate")
# Any other unknown entry may be a misspelt cost.
REMARKS = re.compile(r"(?i)(note|remark|comment|description|source)s?")
OF_CHINA = re.compile(r"(?i)(hong kong|maca[ou]|taiwan), china")  # IMO's names for one flag, which read as two
MOST_MEASURES, LONGEST_LIFE, LARGEST = 20, 100, 1e12

Entry = tuple[str, dict[str, Any], dict[str, str]]
"""Where a measure begins, its values, and where each of those is."""


def read_measures(path: Path, encoding: str | None = None) -> tuple[list[Measure], float | None]:
    """The measures, and the file's own threshold if it has one."""
    entries = list(_from_toml(path) if path.suffix.lower() == ".toml" else _from_table(path, encoding))
    if not 1 <= len(entries) <= MOST_MEASURES:
        raise InputError(
            f"{path.name} has {len(entries):,} measures, and the limit is 1 to {MOST_MEASURES}. "
            "`highsea appraise FILE --example` writes an example."
        )
    measures: dict[str, Measure] = {}
    threshold = None
    for place, values, lines in entries:
        read = {
            key: _value(key, value, lines.get(key, place))
            for key, value in values.items()
            if not REMARKS.fullmatch(key)
        }
        if (own := read.pop("threshold", threshold)) != threshold and threshold:
            raise InputError(f"{lines['threshold']}: all measures are ranked against one threshold.")
        threshold = own
        if absent := [key for key in NEEDED if key not in read]:
            raise InputError(f"{place}: the measure lacks {', '.join(absent)}.")
        if not {"initial_cost", "yearly_cost"} & set(read):
            raise InputError(f"{place}: the measure lacks initial_cost or yearly_cost. If it is free, write 0.")
        if read["name"] in measures:
            raise InputError(f"{lines.get('name', place)}: another measure is named '{read['name']}' too.")
        measures[read["name"]] = Measure(**read, place=place, lines=tuple(lines.items()))
    return list(measures.values()), threshold


def write_example(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} exists, and is not overwritten. Name a new file.")
    if path.suffix.lower() == ".toml":
        return write_atomically(path, EXAMPLE.read_bytes())
    rows = [
        {
            key: (", " if key in LISTS else " to ").join(map(str, value)) if isinstance(value, list) else value
            for key, value in values.items()
        }
        for _, values, _ in _from_toml(EXAMPLE)
    ]
    return write_table(pd.DataFrame(rows, columns=[*KEYS, "threshold"], dtype=object), path)


def _from_toml(path: Path) -> Iterator[Entry]:
    text = read_toml_text(path)
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path.name} is not valid TOML: {error}.") from None
    # tomllib keeps no positions.
    sections: list[dict[str, str]] = [{}]
    for number, line in enumerate(text.split("\n"), 1):
        if re.match(r"\s*\[\[\W*measure\W*\]\]", line):
            sections.append({"": f"{path.name}, line {number}"})
        elif found := re.match(r"""\s*\[*["']?([\w -]+?)["']?\s*[=\]]""", line):
            sections[-1].setdefault(found[1], f"{path.name}, line {number}")
    listed = document.pop("measure", [])
    is_list = isinstance(listed, list) and all(isinstance(each, dict) for each in listed)
    for key in [*(document.keys() - {"threshold"}), *["measure"] * (not is_list)]:
        place = next((lines[key] for lines in sections if key in lines), path.name)
        raise InputError(f"{place}: '{key}' is out of place. Begin each measure with the line [[measure]].")
    for number, values in enumerate(listed, 1):
        lines = sections[0] | (sections[number] if len(sections) == len(listed) + 1 else {})
        yield lines.get("", f"{path.name}, measure {number}"), document | values, lines


def _from_table(path: Path, encoding: str | None) -> Iterator[Entry]:
    table = read_table(path, [*KEYS, "threshold"], encoding=encoding)
    for reject in table.rejects:
        raise InputError(f"{path.name}, row {reject.row}: {reject.reason}.")
    for row, cells in table.frame.head(MOST_MEASURES + 1).iterrows():
        place, values = f"{path.name}, row {row}", cells.dropna().to_dict()
        yield place, values, dict.fromkeys(values, place)


def _value(key: str, value: Any, place: str) -> Any:
    try:
        return _parsed(key, value)
    except ValueError as error:
        raise InputError(f"{place}: {key} = {value!r} {error}.") from None


def _parsed(key: str, value: Any) -> Any:
    if key not in (*KEYS, "threshold"):
        raise ValueError(f"is not an entry of a measure. Those are {', '.join(KEYS)} and notes")
    if key in LISTS:
        names = value if isinstance(value, list) else re.split(r"[,;]", OF_CHINA.sub(r"\1", str(value)))
        return tuple(filter(None, (str(name).strip() for name in names)))
    if key == "name":
        if not str(value).strip():
            raise ValueError("is empty")
        return " ".join(str(value).split())
    if key == "lowers":
        if not (choice := {header_key(name): name for name in LOWERS}.get(header_key(str(value)))):
            raise ValueError(f"is none of {', '.join(LOWERS)}")
        return choice
    low, high = _range(value, is_share=key in SHARES)
    if key == "reduction" and high > 1:
        raise ValueError("is over 100%. Write a share, such as 0.2 or '20%'")
    if key == "discount_rate" and high > 0.5:
        raise ValueError("is over 50%. Write a share, such as 0.05 or '5%'")
    if key in RANGES:
        return low, high
    most = LONGEST_LIFE if key == "lifetime" else LARGEST
    if low != high or low % 1 or not 1 <= low <= most:
        raise ValueError(f"is not one whole number from 1 to {most:,.0f}")
    return int(low)


def _range(value: Any, is_share: bool) -> tuple[float, float]:
    ends = value if isinstance(value, list) else [value]
    if isinstance(value, str):
        ends = re.split(r"\s+to\s+|(?<=[\d%])\s*[-–]\s*(?=[\d.$€£¥])", value.strip())
    in_percent = is_share and any(str(end).endswith("%") for end in ends)
    numbers = [_number(end, is_share) / (100 if in_percent else 1) for end in ends]
    if not 1 <= len(numbers) <= 2 or not all(map(math.isfinite, numbers)):
        raise ValueError("is not a number, or a range such as [10, 20] or '10 to 20'")
    if min(numbers) < 0 or max(numbers) > LARGEST:
        raise ValueError("is negative" if min(numbers) < 0 else f"is over the limit of {LARGEST:,.0f}")
    if numbers[0] > numbers[-1]:
        raise ValueError("has its high end first")
    return numbers[0], numbers[-1]


def _number(end: Any, is_share: bool) -> float:
    if not isinstance(end, str):
        return float(str(end)) if type(end) in (int, float) else math.nan  # as text, a huge whole number is infinite
    # A share has no thousands, and money no thousandths.
    text = end.removesuffix("%").replace(",", ".").strip() if is_share else end.strip(" $€£¥")
    if is_share and re.fullmatch(r"\d+\.\d{3}", text):
        return float(text)
    return float(parse_numbers(pd.Series([text], dtype="str"), whole=not is_share).iloc[0])
