"""Numbers and dates as people write them, settled for a whole column at a time.

A cell that is no number or date comes back empty; `left_out` lists those.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

import numpy as np
import pandas as pd

from orchestration.errors import InputError

PLAIN_NUMBER = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?"
# One mark before exactly three digits: 1.234 and 1,234 are each about one, or over a thousand.
EITHER_WAY = r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}"
LARGEST_THOUSANDS = "250"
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

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
# Hours ahead of UTC.
ZONES = {
    **{"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3},
    **{"sgt": 8, "hkt": 8, "awst": 8, "jst": 9, "kst": 9, "acst": 9.5, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13},
    **{"edt": -4, "est": -5, "cdt": -5, "mdt": -6, "pdt": -7, "akdt": -8, "akst": -9, "hst": -10},
}
# Most of these name several zones. A reporter would write the one of the place.
LOCAL_CLOCK = ("lt", "local", "hrs", "bst", "cst", "ist", "pst", "ast", "mst")
ZONE = "|".join([*ZONES, *LOCAL_CLOCK])
TIME = re.compile(
    r"(?:^|[\sT,]+)(?P<hour>\d{1,2}):(?P<minute>\d\d?)(?::(?P<second>\d\d?)(?:[.,]\d+)?)?\s*(?P<half>[ap])??\.?m??\.?"
    rf"\s*\(?(?P<zone>{ZONE})?\s*(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?\)?$",
    re.IGNORECASE,
)
WITHOUT_COLON = re.compile(  # after a date, as in 2020-06-01 0300Z
    rf"((?:\d{{4}}|[-/.]\d\d)[ T]\d\d)(\d\d\s*(?:{ZONE}))$", re.IGNORECASE
)
LONGEST_TIME = 60
YEAR_FIRST = re.compile(r"(\d{4})[-/. ](\d{1,2})[-/. ](\d{1,2})\.?Z?|(\d{4})(\d\d)(\d\d)")
YEAR_LAST = re.compile(r"(\d{1,2})([-/. ]) ?(\d{1,2})\2 ?(\d{4}|\d\d)\.?")
SERIAL = re.compile(r"\d{5}([.,]\d+)?")
SERIAL_EPOCH = datetime(1899, 12, 30)
LAST_SHORT_YEAR = 49  # 49 is 2049 and 50 is 1950; fixed, so that results do not depend on the clock


def parse_numbers(column: pd.Series, whole: bool = False) -> pd.Series:
    """Floats from text, with either decimal mark, grouped thousands, and a minus in any usual form.

    `1,234` and `1.234` follow the column's other values, then the file's. With `whole` (tonnage, years, counts) they
    are thousands. Otherwise a point is decimal, and a comma is an error that asks for a plain spelling. Hardly a
    ship has over 250,000 tons, so `320.125` is whole only beside a decimal comma; `159.187` is whole only in a column
    that writes all its thousands so.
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
            if whole and not marks and mark == (column.attrs.get("decimal_mark") or "."):
                small = affected & texts.str.fullmatch(r"\d{3}\D\d{3}")
                if not small.equals(affected) and not texts[plain].str.fullmatch(r"\d{4,}").any():
                    small &= texts >= LARGEST_THOUSANDS
                texts[small], affected = texts[small].str.replace(mark, ".", regex=False), affected & ~small
            texts[affected] = texts[affected].str.replace(mark, "." if decimal else "", regex=False)
    numbers = np.append(texts.astype("float64[pyarrow]").to_numpy("float64", na_value=np.nan), np.nan)
    numbers[np.isinf(numbers)] = np.nan
    return pd.Series(numbers[codes], column.index, name=column.name)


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


def parse_dates(column: pd.Series, order: str | None = None) -> pd.Series:
    """Dates, with the time of day if there is one, as written; `parse_offsets` gives their zones.

    `order` is "dmy" or "mdy". Without it, the column must show its order: by a day over 12, or by dots (31.01.2024).
    """
    codes, distinct = pd.factorize(column.astype("str"))
    parts = [_split_time(WITHOUT_COLON.sub(r"\1:\2", unicodedata.normalize("NFKC", text).strip())) for text in distinct]
    year_last = {text: m for text, (date, _) in zip(distinct, parts, strict=True) if (m := YEAR_LAST.fullmatch(date))}
    day_first = _is_day_first(year_last, order, column)
    moments = [day + (time or timedelta()) if (day := _date(date, day_first)) else None for date, time in parts]
    return pd.Series(np.array([*moments, None], "datetime64[s]")[codes], column.index, name=column.name)


def parse_times(column: pd.Series) -> pd.Series:
    """Times of day (`14:30`, `2:30:00 PM`, `14.30`, `1430`, or the end of a date and time) as time since midnight."""

    def parse(text: str) -> timedelta | None:
        text = _with_colon(text)
        return _split_time(text)[1] if _find_time(text) else None

    codes, distinct = pd.factorize(column.astype("str"))
    return pd.Series(np.array([*map(parse, distinct), None], "timedelta64[s]")[codes], column.index, name=column.name)


def parse_offsets(column: pd.Series) -> pd.Series:
    """How far ahead of UTC each time says that it is: `03:00Z`, `0300 UTC`, `11:00+08:00`. Empty without a zone."""

    def parse(text: str) -> timedelta | None:
        match = _find_time(_with_colon(text))
        if not match or not ((zone := (match["zone"] or "").lower()) in ZONES or match["sign"]):
            return None
        offset = timedelta(hours=int(match["hours"] or 0), minutes=int(match["minutes"] or 0))
        return timedelta(hours=ZONES.get(zone, 0)) + (-offset if match["sign"] == "-" else offset)

    codes, distinct = pd.factorize(column.astype("str"))
    return pd.Series(np.array([*map(parse, distinct), None], "timedelta64[s]")[codes], column.index, name=column.name)


def _with_colon(time: str) -> str:
    time = WITHOUT_COLON.sub(r"\1:\2", time)
    return re.sub(r"^(\d{1,2})[.h]?(\d\d)(?:\.\d\d)?(?=$|\s*[A-Za-z(])", r"\1:\2", time.strip())


def _find_time(text: str) -> re.Match[str] | None:
    # Only near the end, since the search takes the square of a long cell's length.
    return TIME.search(text, max(0, len(text) - LONGEST_TIME))


def _split_time(text: str) -> tuple[str, timedelta | None]:
    """The date's text and the time of day: zero if none is written, None if it is impossible."""
    match = _find_time(text)
    if not match:
        return text, timedelta()
    hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"].lower() == "p" else 0)
    possible = (hour < 24 and minute < 60 and second < 60) or (hour, minute, second) == (24, 0, 0)
    return text[: match.start()], timedelta(hours=hour, minutes=minute, seconds=second) if possible else None


def _is_day_first(dates: dict[str, re.Match[str]], order: str | None, column: pd.Series) -> bool:
    shown: dict[str, str] = {}
    for text, match in dates.items():
        first, second = int(match[1]), int(match[3])
        if min(first, second) <= 12 < max(first, second) <= 31:
            shown.setdefault("dmy" if first > 12 else "mdy", text)
    if len(shown) == 2:
        raise InputError(
            f"{locate(column, shown['dmy'])} has the day first, but '{shown['mdy']}' the month. "
            "Write the column's dates one way, best as 2024-01-31."
        )
    if order and shown and order not in shown:
        raise InputError(f"{locate(column, *shown.values())} does not fit the date order {order}. Give the other one.")
    if order or shown:
        return order == "dmy" or "dmy" in shown
    for text, match in dates.items():
        if match[2] != "." and int(match[1]) != int(match[3]):
            raise InputError(
                f"{locate(column, text)} can have the day or the month first, and no other date settles it. "
                "Give --date-order dmy or --date-order mdy, or write dates as 2024-01-31."
            )
    return True


def _date(text: str, day_first: bool) -> datetime | None:
    if SERIAL.fullmatch(text):
        return SERIAL_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    if match := YEAR_FIRST.fullmatch(text):
        year, month, day = filter(None, match.groups())
    elif match := YEAR_LAST.fullmatch(text):
        day, month, year = match.group(1, 3, 4) if day_first else match.group(3, 1, 4)
    else:
        words = re.findall(r"[a-z]{3,}", text.lower())
        months = [number for number, name in enumerate(MONTHS, 1) for word in words if name.startswith(word)]
        numbers = re.findall(r"\d+", text)
        if len(months) != 1 or len(numbers) != 2:
            return None
        day, year = numbers if len(numbers[0]) <= 2 else reversed(numbers)
        month = str(months[0])
    try:
        century = 0 if len(year) > 2 else 2000 if int(year) <= LAST_SHORT_YEAR else 1900
        return datetime(century + int(year), int(month), int(day))
    except (ValueError, OverflowError):
        return None
