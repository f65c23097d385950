"""Which years the accident data covers, and how much of each has been reported so far."""

import numpy as np
import pandas as pd

# States report to the IMO when an investigation ends, which often takes over a year.
YEARS_FILLING_IN = 2
YEARS_TO_SETTLE = 5
SHORTEST_SPAN = 0.25  # years between two releases; less shows too little growth to measure
FEWEST_RECORDS = 5  # a download that ends on 1 January does not cover that year
ENOUGH_REPORTED = 0.8


def reporting_years(accidents: pd.DataFrame, releases: pd.DataFrame) -> pd.DataFrame:
    """A row for each `year`: the share `reported` so far, if it can be told, and the `problem` that bars its use.

    `accidents` have a `year` and perhaps a `month`. `releases` has a row for each day `released` and `year` that it
    covers, with the `records` that it held and the accidents `known` by then.
    """
    counts = accidents["year"].dropna().astype(int).value_counts()
    counts = counts.reindex(range(counts.index.min(), counts.index.max() + 1) if len(counts) else [], fill_value=0)
    releases = releases.assign(age=_age(releases["released"], releases["year"]))
    age = releases.groupby("year")["age"].max().reindex(counts.index)
    pairs, is_lacking = _pairs(releases), _lacking(accidents, counts)
    curve = _delay_curve(pairs)
    if curve.empty:
        age = age.clip(upper=_thinning_out(accidents, counts) - counts.index.to_series())
    reported = pd.Series(np.where(age < YEARS_FILLING_IN, np.nan, 1.0), counts.index)
    if len(curve):
        measured = (age >= curve.index[0]) | (age >= YEARS_FILLING_IN)
        reported = reported.mask(measured, np.interp(age, [*curve.index, YEARS_TO_SETTLE], [*curve, 1]))
    if (pairs["age_now"] - pairs["age"]).min() > YEARS_FILLING_IN:
        # Reports may come faster than they did so long ago, and then allowing for that delay would make up a rise.
        settled = counts.where((age >= YEARS_TO_SETTLE) & ~is_lacking).ffill()
        reported = reported.clip(lower=(counts / settled).clip(upper=1))
    problem = pd.Series(None, counts.index, dtype="str").mask(~(reported >= ENOUGH_REPORTED), "still filling in")
    is_lacking &= problem.isna()
    years = {
        "accidents": counts,
        "reported": reported.mask(is_lacking),
        "problem": problem.mask(is_lacking, "not wholly in the data"),
    }
    return pd.DataFrame(years).rename_axis("year").reset_index()


def usable(years: pd.DataFrame) -> pd.Series:
    """The share reported, by year; 0 for a year that must not be used."""
    years = years.set_index("year")
    return years["reported"].where(years["problem"].isna(), 0.0)


def spans(years: "pd.Index | pd.Series | list[int]") -> str:
    """Years as people write them, with a dash for each run."""
    ordered = np.unique(np.asarray(years, int))
    runs = np.split(ordered, np.flatnonzero(np.diff(ordered) > 1) + 1) if len(ordered) else []
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _age(released: pd.Series, year: pd.Series) -> pd.Series:
    """Years from the end of `year` to the release."""
    days = pd.to_datetime(released)
    return days.dt.year + days.dt.day_of_year / 366 - (year + 1)


def _pairs(releases: pd.DataFrame) -> pd.DataFrame:
    """What was known of a year at some age, beside what is known now.

    Habits of reporting change, so each whole year of age is judged by the latest release that was that young.
    """
    latest = releases.sort_values("age").groupby("year")[["age", "known"]].last()
    pairs = releases[releases["records"] >= FEWEST_RECORDS].join(latest.add_suffix("_now"), on="year")
    pairs = pairs[(pairs["age_now"] - pairs["age"] >= SHORTEST_SPAN) & (pairs["age"] < YEARS_TO_SETTLE)]
    return pairs.sort_values("released").groupby(np.floor(pairs["age"])).tail(1)


def _delay_curve(pairs: pd.DataFrame) -> pd.Series:
    """The share reported by each age, as an insurer's chain ladder finds it, from the oldest age to the youngest."""
    ages, shares = [float(YEARS_TO_SETTLE)], [1.0]
    for pair in pairs.sort_values("age", ascending=False).itertuples():
        span = min(pair.age_now - pair.age, 1)  # growth seen over less than a year is carried on to a whole one
        later = np.interp(max(pair.age_now, pair.age + 1), ages, shares)
        shares.insert(0, min(later * (pair.known / pair.known_now) ** (1 / span), shares[0]))
        ages.insert(0, pair.age)
    return pd.Series(shares[:-1], ages[:-1], dtype=float)


def _thinning_out(accidents: pd.DataFrame, counts: pd.Series) -> float:
    """The last year, if its months hold under half the accidents of those before; else infinity.

    Such a download was made while that year's reports were coming in, whatever date it was added with.
    """
    last = counts.index[counts >= FEWEST_RECORDS].max()
    months = accidents["month"][accidents["year"] == last].max()
    expected = counts.get(last - 1, 0) * months / 12
    return last if pd.notna(expected) and expected >= 40 and counts[last] < expected / 2 else np.inf


def _lacking(accidents: pd.DataFrame, counts: pd.Series) -> pd.Series:
    """Years with far fewer accidents than chance allows, or with months that are empty only in that year."""
    typical = np.median(np.repeat(counts, counts)) if len(counts) else 0
    months = accidents.groupby(["year", "month"]).size().unstack(fill_value=0).reindex(counts.index, fill_value=0)
    empty = (months == 0).astype(float) @ (months.sum() / months.to_numpy().sum())
    missed = months.sum(axis=1) * empty / (1 - empty).clip(lower=1e-9)
    return ((counts < typical / 4) & (typical >= 20)) | ((empty > 0.1) & (missed > 10))
