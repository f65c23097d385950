"""When a mapped accident happened, by the clock of its place."""

from zoneinfo import ZoneInfo

import pandas as pd

from orchestration.readers.dates import parse_dates, parse_offsets, parse_times
from orchestration.readers.geography.clock import to_local
from orchestration.readers.geography.sphere import on_globe


def local_clock(
    text: pd.DataFrame, places: pd.DataFrame, date_order: str | None, time_zone: ZoneInfo | None
) -> pd.DataFrame:
    """`occurred_on` and `local_time`. A time in a zone is converted, if a position tells to which."""
    written = parse_dates(text["occurred_on"], date_order)
    days = written.dt.normalize()
    times = parse_times(text["local_time"]).fillna(written - days)
    # Midnight is what forms and spreadsheets put for an unknown time.
    times = times.where(times > pd.Timedelta(0))
    moments = days + times
    utc = moments - parse_offsets(text["local_time"]).fillna(parse_offsets(text["occurred_on"]))
    if time_zone:
        # An hour that a clock change repeats is taken as summer time.
        zoned = moments.dt.tz_localize(time_zone, ambiguous=True, nonexistent="shift_forward")
        utc = utc.fillna(zoned.dt.tz_convert(None))
    known = utc.dt.year.between(1900, 2100) & on_globe(places["latitude"], places["longitude"])
    local = pd.Series(to_local(utc[known].to_numpy(), *places[known].to_numpy().T), utc.index[known])
    days[known], times[known] = local.dt.normalize(), local - local.dt.normalize()
    clock = (pd.Timestamp(0) + times).dt.strftime("%H:%M:%S").astype("str")
    return pd.DataFrame({"occurred_on": days, "local_time": clock})
