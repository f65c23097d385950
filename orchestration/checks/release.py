"""An accident release beside what earlier releases of its source said."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from orchestration.checks.severity import graded
from orchestration.home import Delivery
from orchestration.readers.reading import Reading

FEWEST_TO_COMPARE = 20
UNKNOWN_DATE = pd.Timestamp("1900-01-01")

TEXT = ["reference", "local_time", "severity", "event", "location", "ship_list", "flag_list", "ship_type_list"]
ALIKE_IN_ALL_LAYOUTS = {"occurred_on", "latitude", "longitude", "severity"}
TYPES = dict.fromkeys(TEXT, "str") | {"occurred_on": "datetime64[s]", "latitude": float, "longitude": float}


@dataclass(frozen=True)
class Release:
    delivery: Delivery
    reading: Reading
    earlier: Sequence[tuple[Delivery, Reading]]

    @cached_property
    def rows(self) -> pd.DataFrame:
        return _compared(self.reading.tables["accident_records"])

    @cached_property
    def records(self) -> pd.DataFrame:
        """One row a reference."""
        return self.rows.dropna(subset="reference").drop_duplicates("reference")

    @cached_property
    def latest(self) -> pd.DataFrame:
        """The latest earlier row of each reference, with the `layout` that it came in."""
        frames = [
            reading.tables["accident_records"].filter(TYPES).drop_duplicates("reference").assign(layout=reading.layout)
            for _, reading in self.earlier
        ]
        if not frames:
            return self.rows[:0].assign(layout="")
        latest = pd.concat(frames).dropna(subset="reference").drop_duplicates("reference", keep="last")
        latest = _compared(latest).assign(layout=latest["layout"].to_numpy())
        return _apart(latest, self.rows) if self.reading.layout == "mapped" else latest

    @cached_property
    def known(self) -> pd.DataFrame:
        """The same, oldest accident first. Dates in the future are emptied, or they would pass for the latest."""
        if not self.earlier:
            return self.latest
        dates = self.latest["occurred_on"]
        known = self.latest.assign(occurred_on=dates.mask(dates > self.last_possible_day))
        return known.sort_values(["occurred_on", "reference"], na_position="first", ignore_index=True)

    @cached_property
    def new(self) -> pd.DataFrame:
        """The records that no earlier release had."""
        return self.records[~self.records["reference"].isin(self.latest["reference"].to_numpy(object))]

    @cached_property
    def before(self) -> pd.DataFrame:
        """What was known of each of `rows`: empty for a new reference."""
        return self.latest.set_index("reference").reindex(self.rows["reference"]).set_axis(self.rows.index)

    @property
    def last_possible_day(self) -> pd.Timestamp:
        """Local dates can be a day ahead of the publisher's."""
        return pd.Timestamp(self.delivery.released) + pd.Timedelta(days=1)

    def comparable(self, known: pd.DataFrame, column: str) -> pd.DataFrame:
        """Those of the known records whose layout words this column as this release's does."""
        layouts = known["layout"]
        return known[layouts.notna() if column in ALIKE_IN_ALL_LAYOUTS else layouts == self.reading.layout]

    def changed(self, *columns: str) -> pd.DataFrame:
        """The rows that say something new in these columns, so that an odd row is reported once."""
        rows = self.rows[list(columns)]
        return (rows[(rows != self.before[list(columns)]).any(axis="columns")] if self.earlier else rows).dropna()


def _apart(earlier: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """Where case numbers start again each year, a number from outside a file's years is of another accident."""
    then = earlier["occurred_on"]
    now = earlier["reference"].map(rows.groupby("reference")["occurred_on"].first()).astype(then.dtype)
    is_other = (
        now.notna() & ~then.dt.year.isin(rows["occurred_on"].dt.year) & (then.dt.day_of_year != now.dt.day_of_year)
    )
    return earlier.assign(reference=earlier["reference"].mask(is_other & then.notna(), lambda number: number + "@"))


def _compared(records: pd.DataFrame) -> pd.DataFrame:
    compared = records.reindex(columns=["row", *TYPES]).astype(TYPES).reset_index(drop=True)
    dates = compared["occurred_on"]
    return compared.assign(occurred_on=dates.where(dates > UNKNOWN_DATE), severity=graded(compared["severity"]))
