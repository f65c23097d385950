"""The times of AIS reports, as Unix seconds. A block of a file has thousands of clock times but one or two dates."""

from contextlib import suppress
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.errors import InputError
from orchestration.readers.ais.cells import distinct, floats
from orchestration.readers.dates import DAY_SECONDS, SERIAL_EPOCH, YEAR_LAST, parse_dates, split_times

EARLIEST, LATEST = pd.Timestamp("2000").timestamp(), pd.Timestamp("2100").timestamp()
NUMBER = r"^\d+([.,]\d*)?$"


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
    return np.fmax(_from_numbers(text), _from_clocks(text, date_order))


def _from_numbers(text: pa.Array) -> np.ndarray:
    """Unix time in seconds or in thousandths down to nanoseconds, or a spreadsheet's days. No two ranges overlap."""
    digits = pc.if_else(pc.match_substring_regex(text, NUMBER), text, None)
    number = floats(pc.replace_substring(digits, ",", "."))
    readings = [np.floor(number / 1000**power) for power in range(4)]
    if (number % 1 > 0).any():  # else they are days without a time
        readings.append(np.rint(number * DAY_SECONDS) + pd.Timestamp(SERIAL_EPOCH).timestamp())
    return np.select([(each >= EARLIEST) & (each < LATEST) for each in readings], readings, np.nan)


def _from_clocks(text: pa.Array, date_order: str | None) -> np.ndarray:
    parts = split_times(text)
    clock = parts["seconds"] - parts["offset"].fillna(0).mask(parts["is_local"])
    codes, dates = pd.factorize(parts["date"].where(clock.notna(), ""))
    order = date_order or _order_shown(list(dates), np.bincount(codes))
    return np.array([_midnight(date, order) for date in dates]).take(codes) + clock.to_numpy()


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
