"""Numbers and identifiers as people write them, settled for a whole column at a time.

A cell that is no number comes back empty; `left_out` lists those.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from orchestration.errors import InputError
from orchestration.home.product import DBT_PROJECT

PLAIN_NUMBER = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?"
# One mark before exactly three digits: 1.234 and 1,234 are each about one, or over a thousand.
EITHER_WAY = r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}"
LARGEST_TONNAGE = 250_000
WITH_DECIMAL_MARK = {
    ".": re.compile(r"[+-]?(\d{1,3}(,\d\d)*(,\d{3})+|\d*)(\.\d*)?([eE][+-]?\d+)?"),
    ",": re.compile(r"[+-]?(\d{1,3}(\.\d{3})+|\d*)(,\d*)?([eE][+-]?\d+)?"),
}

PLACEHOLDER_IMOS = (1234567, 1111117, 5555555, 9999993)  # they have the right check digit
IDENTIFIERS = ("imo", "mmsi", "reference")
EXPONENT_FORM = r"^\d(?:[.,](?P<decimals>\d*))?[eE]\+?(?P<exponent>\d{1,2})$"
LOST_DIGITS = "a spreadsheet shortened the number and lost digits; format its column as text and export it again"
DEGREES = re.compile(
    r"(?P<before>[-NSEW])?\s*(?P<degrees>\d{1,3}(?:\.\d+)?)(?:[°º:\s-]+(?P<minutes>\d\d?(?:\.\d+)?)"
    r"(?:['’′:\s-]+(?P<seconds>\d\d?(?:\.\d+)?))?)?[°º'’′\"”″\s]*(?P<after>[NSEW])?",
    re.IGNORECASE,
)


def parse_numbers(column: pd.Series, whole: bool = False) -> pd.Series:
    """Floats from text, with either decimal mark, grouped thousands, and a minus in any usual form.

    `1,234` and `1.234` follow the column's other values, then the file's. With `whole` (money, years, counts) they
    are thousands. Otherwise a point is decimal, and a comma is an error that asks for a plain spelling.
    """
    if pd.api.types.is_numeric_dtype(column):
        return column.astype("float64").replace([np.inf, -np.inf], np.nan)
    codes, distinct = pd.factorize(column.astype("str"))
    texts = pd.Series(distinct, dtype="str")
    odd = ~texts.str.fullmatch(PLAIN_NUMBER)
    texts[odd] = texts[odd].map(_plain_sign_and_digits).astype("str")
    doubtful = texts.str.fullmatch(EITHER_WAY)
    plain = texts.str.fullmatch(PLAIN_NUMBER) & ~doubtful
    marks = _marks(texts[~plain & ~doubtful]) | ({"."} if texts[plain].str.contains(".", regex=False).any() else set())

    other = ~plain & ~doubtful
    texts[other] = texts[other].map(_with_decimal_point).astype("str")
    for mark in ".,":
        affected = doubtful & texts.str.contains(mark, regex=False)
        if affected.any():
            decimal = _is_decimal(mark, marks, whole, column, distinct[affected.argmax()])
            texts[affected] = texts[affected].str.replace(mark, "." if decimal else "", regex=False)
    numbers = np.append(texts.astype("float64[pyarrow]").to_numpy("float64", na_value=np.nan), np.nan)
    numbers[np.isinf(numbers)] = np.nan
    return pd.Series(numbers[codes], column.index, name=column.name)


def parse_tonnages(column: pd.Series) -> pd.Series:
    """Hardly a ship has over 250,000 tons, so `320.125` is whole only beside a decimal comma.

    `159.187` is whole only in a column that writes all its thousands so.
    """
    tons, text = parse_numbers(column, whole=True), column.astype("str")
    doubtful = text.str.fullmatch(EITHER_WAY) & text.str.contains(column.attrs.get("decimal_mark") or ".", regex=False)
    small = doubtful & (tons >= 100_000)
    if not small.any() or _marks(text.dropna().unique()):
        return tons
    if not small.equals(doubtful) and not text.str.fullmatch(r"\d{4,}").any():
        small &= tons >= LARGEST_TONNAGE
    return tons.mask(small, tons / 1000)


def parse_answers(column: pd.Series) -> pd.Series:
    """`yes` or `no`, for the words that the warehouse knows as such."""
    vocabulary = pd.read_csv(DBT_PROJECT / "seeds" / "vocabularies" / "vocabulary.csv", dtype="str", index_col="words")
    return column.str.lower().map(vocabulary.query("field == 'yes_or_no'")["state"].to_dict()).astype("str")


def parse_integers(column: pd.Series) -> pd.Series:
    numbers = parse_numbers(column, whole=True)
    return numbers.where((numbers % 1 == 0) & (numbers.abs() < 2**53)).astype("Int64")


def within(numbers: pd.Series, low: float, high: float) -> pd.Series:
    return numbers.where(numbers.between(low, high))


def first_faults(faults: Mapping[str, pd.Series]) -> pd.Series:
    """For each row that has a fault, the name of its first."""
    found = pd.DataFrame(faults)
    return found[found.any(axis=1)].idxmax(axis=1)


def left_out(given: pd.DataFrame, parsed: pd.DataFrame, rules: Mapping[str, str]) -> pd.DataFrame:
    """`row`, `field`, `old` and `rule` of each filled cell that gave no value, in the fields that have a rule."""
    lost = {field: given[field][parsed[field].isna()].dropna() for field in rules}
    cells = pd.concat(lost, names=["field", "row"]).reset_index(name="old")
    rule = (
        cells["field"]
        .map(rules)
        .mask(cells["field"].isin(IDENTIFIERS) & lost_digits(cells["old"].astype("str")), LOST_DIGITS)
    )
    return cells.assign(rule=rule).astype({"field": "str", "rule": "str"})


def lost_digits(column: pd.Series) -> pd.Series:
    """Which cells are numbers that a spreadsheet has shortened, such as `3.67E+08`."""
    parts = column[column.str.contains(r"\d[eE]\+?\d")].str.extract(EXPONENT_FORM)
    is_short = parts["decimals"].str.len().fillna(0) < parts["exponent"].astype("float64")
    return pd.Series(column.index.isin(parts.index[is_short]), column.index)


def notes_on_digits(fields: pd.DataFrame) -> list[str]:
    """A sentence for each identifier among the fields that has lost digits."""
    lost = [column[lost_digits(column)] for name, column in fields.items() if name in IDENTIFIERS]
    return [
        f"{locate(cells, cells.iloc[0])} identifies nothing ({len(cells):,} such): {LOST_DIGITS}."
        for cells in lost
        if len(cells)
    ]


def parse_identifiers(column: pd.Series) -> pd.Series:
    """Whole numbers of which every digit counts, with or without `IMO` or `MMSI` before them."""
    digits = column.str.replace(r"(?i)^(IMO|MMSI)\W*", "", regex=True)
    return parse_integers(digits.mask(lost_digits(digits)))


def parse_imo_numbers(column: pd.Series) -> pd.Series:
    """IMO numbers that have seven digits and the right check digit, and are no placeholder."""
    numbers = parse_identifiers(column)
    digits = numbers.fillna(0).to_numpy("int64")[:, np.newaxis] // 10 ** np.arange(7) % 10
    checks_out = digits[:, 1:] @ np.arange(2, 8) % 10 == digits[:, 0]
    return within(numbers, 1_000_000, 9_999_999).where(checks_out & ~numbers.isin(PLACEHOLDER_IMOS))


def parse_mmsis(column: pd.Series) -> pd.Series:
    """Ships' MMSIs. A country's digits before six zeros, and one digit nine times, are placeholders."""
    numbers = within(parse_identifiers(column), 200_000_000, 799_999_999)
    return numbers.where((numbers % 1_000_000 > 0) & (numbers % 111_111_111 > 0))


def parse_degrees(column: pd.Series) -> pd.Series:
    """Latitudes or longitudes: signed decimals, `54.5 N`, `54° 30.5' N` or `54 30 30 N`. A mark is always decimal."""

    def parse(text: str) -> float:
        match = DEGREES.fullmatch(text.replace("−", "-").replace(",", "."))
        if not match or max(float(match["minutes"] or 0), float(match["seconds"] or 0)) >= 60:
            return np.nan
        value = float(match["degrees"]) + float(match["minutes"] or 0) / 60 + float(match["seconds"] or 0) / 3600
        return -value if {match["before"], match["after"]} & set("-SWsw") else value

    decimals = parse_numbers(column.str.replace(",", ".").str.replace(r"(\.\d{3})\b", r"\g<1>0", regex=True))
    return decimals.fillna(column[decimals.isna()].map(parse, na_action="ignore").astype("float64"))


def decimal_mark(frame: pd.DataFrame) -> str | None:
    """The decimal mark that the first rows of a text table show, if they agree."""
    cells = set(frame.head(100).to_numpy(object).ravel())
    marks = _marks(cell for cell in cells if isinstance(cell, str) and len(cell) < 25)
    return marks.pop() if len(marks) == 1 else None


def _readings(text: str) -> list[str]:
    """The decimal marks under which the text is a number."""
    if not re.match(r"[+-]?[.,]?\d", text):
        return []
    if re.match(r"[+-]?0[.,]\d+$", text):
        return ["." if "." in text else ","]
    return [mark for mark, pattern in WITH_DECIMAL_MARK.items() if pattern.fullmatch(text)]


def _marks(texts: Iterable[str]) -> set[str]:
    return {readings[0] for readings in map(_readings, texts) if len(readings) == 1}


def _with_decimal_point(text: str) -> str | None:
    readings = _readings(text)
    if not readings:
        return None
    return text.replace(",", "") if readings[0] == "." else text.replace(".", "").replace(",", ".")


def _plain_sign_and_digits(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-").replace("–", "-")
    text = re.sub(r"^\(([\d.,' ]+)\)$|^([\d.,' ]+)-$", r"-\1\2", text)
    text = re.sub(r"(?<=\d)[ '’](?=\d{3}(?!\d))", "", text)
    return text if text.isascii() else ""


def _is_decimal(mark: str, marks: set[str], whole: bool, column: pd.Series, example: str) -> bool:
    if whole and mark not in marks:
        return False
    if len(marks) == 1:
        return mark in marks
    if not marks and column.attrs.get("decimal_mark"):
        return mark == column.attrs["decimal_mark"]
    if mark == "," and not whole:
        raise InputError(
            f"{locate(column, example)} can be {example.replace(',', '')} or {example.replace(',', '.')}. "
            "Write the column with decimal points and without thousands marks."
        )
    return mark == "."


def locate(column: pd.Series, value: str) -> str:
    """The start of a message about a value: its file, first row and column."""
    file = f"{column.attrs['file']}, " if "file" in column.attrs else ""
    row = (column == value).idxmax()
    if sheets := [(title, before) for title, before in column.attrs.get("sheets", {}).items() if before < row]:
        file, row = f"{file}sheet '{sheets[-1][0]}', ", row - sheets[-1][1]
    return f"{file}row {row}, column {column.name}: '{value}'"
