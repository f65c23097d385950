"""Which rows of a mapped table are one accident."""

from hashlib import sha256

import numpy as np
import pandas as pd

# What a table may give only in the first of an accident's rows, as it does with merged cells.
SHARED = ["reference", "occurred_on", "occurred_year", "local_time", "latitude", "longitude", "event", "place"]
SAME_CASE = pd.Timedelta(days=31)  # so far apart may the dates of one case be, if nothing else differs
COLLISION = r"(?i)[ck]ol+i[sz]|abord"


def continued(text: pd.DataFrame, has_ship: pd.Series) -> pd.DataFrame:
    """A row with a ship, but nothing on when, where or what, is another ship of the accident in its `first_row`."""
    continues = has_ship & text[SHARED].isna().all(axis="columns")
    # A gap in the rows is a blank or broken line, which may have begun another accident.
    starts = ~continues | (text.index.diff() != 1)
    first = text.index.to_series().where(starts).ffill().astype("int64")
    return text.assign(**text.loc[first, SHARED].set_axis(text.index), first_row=first)


def case_numbers(records: pd.DataFrame, has_ship: pd.Series) -> pd.Series:
    """Each row's case number, or that of another ship in its accident.

    A number that the file uses again gets its year, as `N1@2020`, or if need be its month or day.
    dbt does so between files.
    """
    numbers, days = records["reference"], records["occurred_on"]
    if numbers.hasnans:
        occasions = numbers.groupby(_occasions(records).where(has_ship))
        numbers = numbers.fillna(occasions.transform("first").where(occasions.transform("nunique") == 1))
    years = days.dt.year.fillna(records["occurred_year"]).astype("Int64")
    dates = days.fillna(pd.to_datetime(years.astype("str"), format="%Y", errors="coerce"))
    event = records["event"].str.lower().str.extract(r"(\w+)", expand=False)  # its first word, since wordings vary
    particulars = records[["latitude", "longitude"]].replace(0, np.nan).round(1).assign(event=event)

    def is_reused(*keys: pd.Series) -> pd.Series:
        by_case = [numbers.str.replace(r"^0*(\d+?)(\.0)?$", r"\1", regex=True), *keys]
        span = dates.groupby(by_case).transform("max") - dates.groupby(by_case).transform("min")
        differs = particulars.groupby(by_case).transform("nunique").gt(1).any(axis="columns")
        # With the same position and event, it is one accident with a wrong date.
        is_placed = particulars["latitude"].notna().groupby(by_case).transform("all").eq(True)
        return ((span > SAME_CASE) & ~is_placed) | ((span > pd.Timedelta(days=1)) & differs)

    periods, reused = years.astype("str"), is_reused() & years.notna()
    for finer in ("%Y-%m", "%Y-%m-%d"):
        periods = periods.mask(is_reused(periods) & days.notna(), days.dt.strftime(finer))
    return numbers.mask(reused, numbers + "@" + periods)


def named_by_content(records: pd.DataFrame, has_ship: pd.Series) -> pd.Series:
    """References for a table without case numbers, which a later release of the same rows repeats."""
    names = pd.Series([sha256(row.encode()).hexdigest()[:12] for row in records["delivered"]], records.index)
    # Equal rows are one accident only if they say enough: a table of years and kinds has many equal rows.
    is_placed = records["latitude"].notna() & records["occurred_on"].notna()
    is_particular = records["narrative"].notna() | is_placed & (has_ship | records["local_time"].notna())
    repeat = names.groupby(names).cumcount().mask(is_particular, 0)
    names = names.mask(repeat > 0, names + "-" + (repeat + 1).astype("str"))
    return names.groupby(_occasions(records).where(has_ship)).transform("min").fillna(names)


def _occasions(records: pd.DataFrame) -> pd.Series:
    """A number for each day, time, place and event. Only for a collision will the time or the place alone do."""
    is_timed, is_placed = records["local_time"].notna(), records[["latitude", "place"]].notna().any(axis="columns")
    is_collision = records["event"].str.contains(COLLISION)
    is_exact = (is_timed & is_placed) | (is_collision & (is_timed | records["latitude"].notna()))
    key = ["occurred_on", "local_time", "latitude", "longitude", "place", "event"]
    has_day = records["occurred_on"].notna() & records["date_precision"].ne("month")
    # Each ship may report its own position.
    near = {
        axis: records[axis].mask(is_collision & is_timed, records[axis].round(1)) for axis in ("latitude", "longitude")
    }
    return records.assign(**near).groupby(key, dropna=False).ngroup().where(is_exact & has_day)
