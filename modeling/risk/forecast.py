"""A year's accidents, from the years before it: the level so far, with negative binomial intervals."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import nbdtrik

from modeling.analysis.reporting import spans
from modeling.analysis.wording import listed
from modeling.bundles import Bundle
from modeling.errors import ModelError
from modeling.risk.fleet import label
from modeling.risk.levels import Level, level_after
from modeling.risk.outcomes import OUTCOMES

FORECAST = ("very_serious", "loss_of_life", "total_loss")
GROUPS = ("sea_area", "accident_type", "ship_type")
FEWEST_YEARS, FURTHEST = 2, 10
COVERAGE = 0.8


@dataclass(frozen=True)
class History:
    """One outcome's counts, with a row for each year that can be used and a column for each group."""

    counts: pd.DataFrame
    seen: pd.Series

    @classmethod
    def of(cls, bundle: Bundle, outcome: str, by: str | None = None) -> "History":
        accidents, seen = bundle.tables["accidents"], bundle.tables["years"].set_index("year")[outcome]
        cases = accidents[accidents[outcome] > 0]
        groups = cases[by] if by else pd.Series("all", cases.index)
        counts = cases.groupby(["year", groups]).size().unstack(fill_value=0)
        return cls(counts.reindex(seen.index[seen > 0], fill_value=0), seen[seen > 0])

    def before(self, year: int) -> "History":
        return History(self.counts[self.counts.index < year], self.seen[self.seen.index < year])

    def level(self) -> Level:
        """The total sets the level, and the groups share it out. So what moves the total moves them all."""
        years, counts = self.seen.index.to_numpy(), self.counts.to_numpy()
        totals = counts.sum(axis=1, keepdims=True)
        whole = level_after(years, totals, self.seen.to_numpy())
        if counts.shape[1] == 1:
            return whole
        shares = level_after(years, counts, totals + 0.5)
        variance = (1 + whole.variance) * (1 + shares.variance) - 1
        return Level(whole.mean * shares.mean / shares.mean.sum(), variance, whole.drift + shares.drift)

    def is_outlasted(self, other: "History") -> bool:
        return self.seen.index[-1] in other.seen.index[:-1] and not other.counts.empty

    def growth(self, very_serious: "History") -> Any:
        """Since its last year, a consequence moves with each group's very serious accidents, and stays among them."""
        if not self.is_outlasted(very_serious):
            return 1
        now, then = (
            pd.Series(each.level().mean, each.counts.columns).reindex(self.counts.columns)
            for each in (very_serious, very_serious.before(self.seen.index[-1] + 1))
        )
        return (now / np.maximum(then, self.level().mean)).fillna(1).to_numpy()

    def forecast(self, year: int, scale: Any = 1) -> pd.DataFrame:
        """`mean`, `low` and `high` for each group."""
        level = self.level()
        mean, shape = level.mean * scale, 1 / (level.variance + (year - self.seen.index[-1] - 1) * level.drift)
        # Quantiles of the distribution made continuous, which hold the nearest to 80% that whole numbers allow.
        tails, chance = np.array([[1 - COVERAGE], [1 + COVERAGE]]) / 2, shape / (shape + mean)
        low, high = nbdtrik(tails, shape, chance)
        low = np.where(chance**shape < tails[0], np.round(low) + 1, 0)
        return pd.DataFrame({"mean": mean, "low": low, "high": np.maximum(np.round(high), low)}, self.counts.columns)


def forecast(bundle: Bundle, year: int | None = None, by: str | None = None) -> dict[str, Any]:
    """Each outcome in `year`, from earlier years alone; by default the year after the last that has accidents."""
    if by and by not in GROUPS:
        raise ModelError(f"A forecast cannot go by '{by}'. Choose from {', '.join(GROUPS)}.")
    years = bundle.tables["years"].set_index("year")
    year = int(years.index[-1] + 1) if year is None else year
    result: dict[str, Any] = {"year": year, "by": by, **dict.fromkeys(FORECAST), "notes": [*bundle.notes]}
    very_serious = History.of(bundle, "very_serious").before(year)
    very_serious_groups = History.of(bundle, "very_serious", by).before(year)
    for outcome in FORECAST:
        whole = History.of(bundle, outcome)
        history = whole.before(year)
        if len(history.seen) < FEWEST_YEARS or year > history.seen.index[-1] + FURTHEST:
            continue
        if history.is_outlasted(very_serious):
            last = history.seen.index[-1]
            result["notes"].append(
                f"{OUTCOMES[outcome].capitalize()} are recorded until {last}, and taken to have moved with very "
                "serious accidents since."
            )
        history = History(history.counts.reindex(columns=["all"], fill_value=0), history.seen)
        result[outcome] = _rows(bundle, None, history.forecast(year, history.growth(very_serious)))[0] | {
            "from_years": spans(history.seen.index),
            "history": (whole.counts.sum(axis=1) / whole.seen).to_dict(),
        }
        if by and (groups := History.of(bundle, outcome, by).before(year)).counts.size:
            forecasts = groups.forecast(year, groups.growth(very_serious_groups))
            result[outcome]["groups"] = _rows(bundle, by, forecasts.sort_values("mean", ascending=False))
    if not any(result[outcome] for outcome in FORECAST):
        known = spans(years.index[years[list(FORECAST)].any(axis=1)]) or "none"
        raise ModelError(
            f"{year} cannot be forecast. That needs {FEWEST_YEARS} earlier years with severities or consequences, the "
            f"last at most {FURTHEST} years before. The years that can be used are: {known}."
        )
    if lacking := [OUTCOMES[outcome] for outcome in FORECAST if not result[outcome]]:
        result["notes"].append(f"Too few years before {year} record {listed(lacking)} to forecast them.")
    left_out = years[years.index < year].groupby("problem").groups
    result["notes"] += [f"Left out as {problem}: {spans(which)}." for problem, which in left_out.items()]
    if by:
        result["notes"].append(f"Accidents whose {by.replace('_', ' ')} is not recorded count only in the total.")
    return result


def backtest(bundle: Bundle) -> pd.DataFrame:
    """Each past year forecast from those before it, in all and by area, beside two plain rules."""
    parts = []
    for outcome in FORECAST:
        for by in (None, "sea_area"):
            history = History.of(bundle, outcome, by)
            for year in history.seen.index[3:] if history.counts.size else []:
                past, seen = history.before(year), history.seen[year]
                rates = past.counts.div(past.seen, axis="index") * seen
                rules = {"last_year": rates.iloc[-1], "three_year_mean": rates.iloc[-3:].mean()}
                tested = past.forecast(year, seen).assign(actual=history.counts.loc[year], **rules)
                tested = tested[past.counts.any() | (by is None)].rename_axis("group").reset_index()
                parts.append(tested.assign(outcome=outcome, by=by or "all", year=year))
    columns = ["outcome", "by", "year", "group", "actual", "mean", "low", "high", "last_year", "three_year_mean"]
    return pd.concat(parts, ignore_index=True)[columns] if parts else pd.DataFrame(columns=columns)


def backtest_scores(tested: pd.DataFrame) -> list[dict[str, Any]]:
    """How often the intervals held, and each rule's mean absolute error."""
    return [
        {
            "outcome": outcome,
            "by": by,
            "forecasts": len(rows),
            "held": rows["actual"].between(rows["low"], rows["high"]).mean(),
            "error": (rows["mean"] - rows["actual"]).abs().mean(),
            **{rule: (rows[rule] - rows["actual"]).abs().mean() for rule in ("last_year", "three_year_mean")},
        }
        for (outcome, by), rows in tested.groupby(["outcome", "by"], sort=False)
    ]


def _rows(bundle: Bundle, by: str | None, forecasts: pd.DataFrame) -> list[dict[str, Any]]:
    return [
        {"group": group, "name": label(bundle, by, group), "mean": mean, "interval": [int(low), int(high)]}
        for group, mean, low, high in forecasts.itertuples()
    ]
