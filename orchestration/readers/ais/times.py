"""The times of AIS reports, as Unix seconds. A block of a file has thousands of clock times but one or two dates."""

from contextlib import suppress
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.errors import InputError
from orchestration.readers.ais.cells import distinct, floats
from orchestration.readers.values import YEAR_LAST, ZONES, parse_dates

DAY_SECONDS = 86_400
EARLIEST, LATEST = pd.Timestamp("2000").timestamp(), pd.Timestamp("2100").timestamp()
SPREADSHEET_EPOCH = pd.Timestamp("1899-12-30").timestamp()

COMPACT = r"^(20\d{6}|20\d\d-\d\d-\d\d)[T_ -]?(\d\d)(\d\d)(\d\d)?(\D|$)"
YEAR_AT_END = r"^(\pL.*?) (\d\d?:\d\d.*) (20\d\d)$"  # as Unix's `date` and Java write it
NUMBER = r"^\d+([.,]\d*)?$"
DATE_AND_CLOCK = (
    r"(?i)^(?P<date>.+?)[T_, ]+(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d)?(?:[.,]\d+)?)? *"
    rf"(?:(?P<half>[AP])\.?M\.?)? *(?:Z\b)?[(\[]?(?P<zone>{'|'.join(ZONES)})? *"
    r"(?:(?P<sign>[+-])(?P<offset_hours>\d\d?):?(?P<offset_minutes>\d\d)?(?: +[A-Z]+)?)?[)\]]?$"
)


def unix_seconds(column: pa.Array, date_order: str | None) -> np.ndarray:
    """NaN for a cell that is not a date with a time of day, or is before 2000."""
    if pa.types.is_timestamp(column.type):
        seconds = floats(column.cast(pa.timestamp("s"), safe=False).cast(pa.int64()))
    else:
        text, codes = distinct(column)
        seconds = _from_text(text, date_order).take(codes)
    return np.where((seconds >= EARLIEST) & (seconds < LATEST), seconds, np.nan)


def _from_text(text: pa.Array, date_order: str | None) -> np.ndarray:
    with suppress(pa.ArrowInvalid):
        text[:1].cast(pa.timestamp("s"))  # to fail at once: Arrow would first write an error for every cell
        if (pc.min(pc.binary_length(text)).as_py() or 0) > len("2024-01-31"):
            return floats(text.cast(pa.timestamp("s")).cast(pa.int64()))
    text = pc.replace_substring_regex(text, COMPACT, r"\1 \2:\3:\4\5")
    text = pc.replace_substring_regex(text, YEAR_AT_END, r"\1 \3 \2")
    return np.fmax(_from_numbers(text), _from_clocks(text, date_order))


def _from_numbers(text: pa.Array) -> np.ndarray:
    """Unix time in seconds or in thousandths down to nanoseconds, or a spreadsheet's days. No two ranges overlap."""
    digits = pc.if_else(pc.match_substring_regex(text, NUMBER), text, None)
    number = floats(pc.replace_substring(digits, ",", "."))
    readings = [np.floor(number / 1000**power) for power in range(4)]
    if (number % 1 > 0).any():  # else they are days without a time
        readings.append(np.rint(number * DAY_SECONDS) + SPREADSHEET_EPOCH)
    return np.select([(each >= EARLIEST) & (each < LATEST) for each in readings], readings, np.nan)


def _from_clocks(text: pa.Array, date_order: str | None) -> np.ndarray:
    found = pc.extract_regex(text, DATE_AND_CLOCK)
    parts = dict(zip(found.type.names, found.flatten(), strict=True))
    hour, minute, second, offset_hours, offset_minutes = (
        floats(pc.utf8_lpad(parts[name], 1, "0"))
        for name in ("hour", "minute", "second", "offset_hours", "offset_minutes")
    )
    half, sign = (pc.utf8_upper(parts[name]).to_numpy(zero_copy_only=False) for name in ("half", "sign"))
    hour = np.where((half != "") & (hour <= 12), hour % 12 + 12 * (half == "P"), hour)
    clock = np.where((hour < 24) & (minute < 60) & (second < 60), hour * 3600 + minute * 60 + second, np.nan)
    offset = np.where(sign == "-", -60, 60) * (offset_hours * 60 + offset_minutes)
    zone = pc.index_in(pc.utf8_lower(parts["zone"]), pa.array(ZONES))
    offset += 3600 * floats(pa.array(ZONES.values()).take(zone).fill_null(0))
    dates, codes = distinct(parts["date"].fill_null(""))
    written = dates.to_pylist()
    order = date_order or _order_shown(written, np.bincount(codes))
    return np.array([_midnight(date, order) for date in written]).take(codes) + clock - offset


def _order_shown(dates: list[str], counts: np.ndarray) -> str | None:
    """Whether the day or the month comes first, if most of a block's dates are such as 31/01/2024."""
    numeric = {at: found for at, date in enumerate(dates) if (found := YEAR_LAST.fullmatch(date)) and found[2] != "."}
    if counts[list(numeric)].sum() <= counts.sum() / 2:
        return None
    usual = numeric[max(numeric, key=counts.__getitem__)]  # so that a damaged line settles nothing
    if max(int(usual[1]), int(usual[3])) <= 12:
        raise InputError(
            f"The date '{usual[0]}' can have the day or the month first. Give --date-order dmy or --date-order mdy."
        )
    return "dmy" if int(usual[1]) > 12 else "mdy"


@lru_cache(maxsize=4096)
def _midnight(date: str, order: str | None) -> float:
    if not order and (numeric := YEAR_LAST.fullmatch(date)):
        if numeric[2] != ".":
            return np.nan
        order = "dmy"
    try:
        [day] = parse_dates(pd.Series([date]), order)
    except InputError:
        raise InputError(f"The date '{date}' is not in the order {order}. Give the right --date-order.") from None
    return np.nan if pd.isna(day) else day.timestamp()
