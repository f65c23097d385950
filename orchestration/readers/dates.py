"""Dates and times as people write them, settled for a whole column at a time. Any other cell comes back empty."""

import re
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.errors import InputError
from orchestration.readers.values import locate

DAY_SECONDS = 86_400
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
# Arrow's patterns. These first bring other spellings into the last one's form.
RESPELLINGS = {
    r"^(20\d{6}|20\d\d-\d\d-\d\d)[T_ -]?(\d\d)(\d\d)(\d\d)?(\D|$)": r"\1 \2:\3:\4\5",
    rf"(?i)((?:\d{{4}}|[-/.]\d\d)[ T]\d\d)(\d\d *(?:{ZONE}))$": r"\1:\2",  # 1.6.2020 0300Z
    r"^(\pL.*?) (\d\d?:\d\d.*) (20\d\d)$": r"\1 \3 \2",  # as Unix's `date` and Java write it
}
DATE_AND_TIME = (
    r"(?i)^(?P<date>.+?)[\sT_,]+(?P<hour>\d\d?)[:.](?P<minute>\d\d?)(?:[:.](?P<second>\d\d?)?(?:[.,]\d+)?)? *"
    rf"(?:(?P<half>[ap])\.?m?)??\.? *(?:Z\b)??[(\[]?(?P<zone>{ZONE})? *"
    r"(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?: +[A-Z]+|\[[\w/]+)?)?[)\]]?$"
)
TIME_ALONE = r"^(\d\d?)(?:[.h]?(\d\d)(?:\.\d\d)?($| *[A-Za-z(])|:)"
YEAR_FIRST = re.compile(r"(\d{4})[-/. ](\d{1,2})[-/. ](\d{1,2})\.?Z?|(\d{4})(\d\d)(\d\d)")
YEAR_LAST = re.compile(r"(\d{1,2})([-/. ]) ?(\d{1,2})\2 ?(\d{4}|\d\d)\.?")
SERIAL = re.compile(r"\d{5}([.,]\d+)?")
SERIAL_EPOCH = datetime(1899, 12, 30)
LAST_SHORT_YEAR = 49  # 49 is 2049 and 50 is 1950; fixed, so that results do not depend on the clock


def parse_dates(column: pd.Series, order: str | None = None) -> pd.Series:
    """Dates, with the time of day if there is one, as written; `parse_offsets` gives their zones.

    `order` is "dmy" or "mdy". Without it, the column must show its order: by a day over 12, or by dots (31.01.2024).
    """
    codes, distinct = pd.factorize(column.astype("str"))
    parts = split_times(pa.array(distinct))
    dates = parts["date"].tolist()
    year_last = {text: m for text, date in zip(distinct, dates, strict=True) if (m := YEAR_LAST.fullmatch(date))}
    day_first = _is_day_first(year_last, order, column)
    days = np.array([_date(date, day_first) for date in dates], "datetime64[s]")
    moments = days + parts["seconds"].fillna(0).to_numpy("timedelta64[s]")
    return pd.Series(np.append(moments, np.datetime64("NaT", "s"))[codes], column.index, name=column.name)


def parse_days(column: pd.Series, order: str | None = None) -> pd.Series:
    """The days as written. A database keeps a day as midnight in UTC, and may show that in a zone to the west."""
    written = parse_dates(column, order)
    utc = written - parse_offsets(column)
    return written.mask(utc == utc.dt.normalize(), utc).dt.normalize()


def parse_times(column: pd.Series) -> pd.Series:
    """Times of day (`14:30`, `2:30:00 PM`, `14.30`, `1430`, or the end of a date and time) as time since midnight."""
    return _of_times(column, "seconds")


def parse_offsets(column: pd.Series) -> pd.Series:
    """How far ahead of UTC each time says that it is: `03:00Z`, `0300 UTC`, `11:00+08:00`. Empty without a zone."""
    return _of_times(column, "offset")


def _of_times(column: pd.Series, part: str) -> pd.Series:
    codes, distinct = pd.factorize(column.astype("str"))
    dated = pc.replace_substring_regex(pa.array(distinct.str.strip()), TIME_ALONE, r"- \1:\2\3")
    seconds = np.append(split_times(dated)[part], np.nan)
    return pd.Series(seconds[codes].astype("timedelta64[s]"), column.index, name=column.name)


def split_times(text: pa.Array) -> pd.DataFrame:
    """Each text's `date`, its time of day and its zone's `offset` in `seconds`, and whether its clock `is_local`."""
    text = pc.utf8_trim_whitespace(pc.utf8_normalize(text.fill_null(""), "NFKC"))
    for pattern, form in RESPELLINGS.items():
        text = pc.replace_substring_regex(text, pattern, form)
    found = pc.extract_regex(text, DATE_AND_TIME)
    parts = dict(zip(found.type.names, found.flatten(), strict=True))
    hour, minute, second, hours, minutes = (
        pc.utf8_lpad(parts[name], 1, "0").cast(pa.float64()).to_numpy(zero_copy_only=False)
        for name in ("hour", "minute", "second", "hours", "minutes")
    )
    half, sign, zone = (pc.utf8_lower(parts[name]).fill_null("").to_pandas() for name in ("half", "sign", "zone"))
    hour = np.where((half != "") & (hour <= 12), hour % 12 + 12 * (half == "p"), hour)
    seconds = hour * 3600 + minute * 60 + second
    of_zone = zone.map(ZONES).astype("float64") * 3600
    offset = of_zone.fillna(0) + np.where(sign == "-", -60, 60) * (hours * 60 + minutes)
    return pd.DataFrame(
        {
            "date": pc.coalesce(parts["date"], text).to_pandas(),
            "seconds": np.where((seconds <= DAY_SECONDS) & (minute < 60) & (second < 60), seconds, np.nan),
            "offset": offset.where(of_zone.notna() | (sign != "")),
            "is_local": zone.isin(LOCAL_CLOCK),
        }
    )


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
        return SERIAL_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * DAY_SECONDS))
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
