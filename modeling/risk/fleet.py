"""A fleet's ship-years, with the accidents of the ships that it covers."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from modeling.analysis.reporting import spans
from modeling.analysis.wording import listed, words
from modeling.bundles import Bundle
from modeling.errors import ModelError
from modeling.network.labels import listing, meaning
from modeling.risk.outcomes import OUTCOMES

NO_EXPOSURE = "Rates need the number of ships. Add it with `highsea add exposure FILE`, then call `highsea run`."
SCOPES = {
    **dict.fromkeys(("unctad", "merchant"), "seagoing merchant ships of 100 GT and more"),
    "table": "all ships of the flags and types that it lists, of any size",
    "register": "the ships that it lists",
}
SIZEABLE = 0.0005  # of a fleet; 50 of the world's ships
FLAGS_DIFFER = "Flags differ in how fully they report, so a high rate may mean good reporting, and a low one poor."


@dataclass(frozen=True)
class Fleet:
    name: str
    exposure: pd.DataFrame
    """`ship_years` by `year`, `flag` and `ship_type`, in the years asked for."""
    latest: pd.DataFrame
    """The same in the last year that has a count."""
    ships: pd.DataFrame
    """A row for each of its ships in an accident, with the outcomes. One ship of an accident bears its deaths."""
    seen: pd.DataFrame
    """For each year and outcome, the share of its cases that the data shows."""
    left_out: dict[str, int]
    """For each outcome, the accidents of these years that are none of this fleet's."""
    notes: tuple[str, ...]
    is_counted: bool = True
    """False for a part that the count of ships does not tell from the rest. It then has the exposure of both."""

    def knows(self, column: str) -> bool:
        return column == "year" or bool(self.exposure[column].notna().any())

    def ship_years_seen(self, outcome: str) -> pd.Series:
        """Each row's ship-years, less the part whose cases are not reported or not recorded."""
        return self.exposure["ship_years"] * self.exposure["year"].map(self.seen[outcome])

    def only(self, chosen: Mapping[str, Collection[str]]) -> "Fleet":
        """The ships with one of the chosen values in each column."""
        parts = {name: getattr(self, name) for name in ("exposure", "latest", "ships")}
        for name, rows in parts.items():
            for column, values in chosen.items():
                if values and (name == "ships" or self.knows(column)):
                    rows = rows[rows[column].isin(values)]
            parts[name] = rows
        return replace(self, **parts, is_counted=all(self.knows(column) for column in chosen if chosen[column]))

    def spelt(self, column: str, values: Collection[str], bundle: Bundle) -> list[str]:
        """The fleet's own names for flags or types as someone wrote them."""
        known = sorted((self.exposure if self.knows(column) else self.ships)[column].dropna().unique())
        names = spellings(bundle, column, known)
        for value in values:
            if meaning(value) not in names:
                raise ModelError(f"The fleet has no {column.replace('_', ' ')} '{value}'. It has {listing(known)}.")
        return [names[meaning(value)] for value in values]


def open_fleet(
    bundle: Bundle,
    outcome: str,
    split: Collection[str] = (),
    since: int | None = None,
    until: int | None = None,
    name: str | None = None,
) -> Fleet:
    """The largest fleet that is split by these columns, in the years that have both its size and the outcome."""
    if outcome not in OUTCOMES:
        raise ModelError(f"'{outcome}' is no outcome. Choose from {', '.join(OUTCOMES)}.")
    years = bundle.tables["years"].set_index("year")
    name, notes = _choose(bundle.tables["exposure"], split, name, years.index[years[outcome] > 0], (since, until))
    counts = bundle.tables["exposure"].query("fleet == @name")
    disputed = counts["year"][counts["ship_years"].isna()]
    counts = counts.dropna(subset="ship_years")
    both = years.index.intersection(counts["year"].unique()).union(disputed.unique())
    both = both if len(both) else years.index
    if since and until and since > until:
        raise ModelError(f"The first year, {since}, is after the last, {until}.")
    asked = pd.RangeIndex(since or min(both.min(), until or both.min()), (until or max(both.max(), since or 0)) + 1)
    problems = years["problem"].reindex(asked).mask(~asked.isin(years.index), "outside the study's accident data")
    problems = problems.mask(problems.isna() & (years[outcome] == 0), f"without a record of {OUTCOMES[outcome]}")
    problems = problems.mask(problems.isna() & ~asked.isin(counts["year"]), "without a count of ships")
    notes += [f"Left out as {problem}: {spans(which)}." for problem, which in problems.groupby(problems).groups.items()]
    if len(disputed := disputed[disputed.isin(asked)]):
        notes.append(
            f"Files that were added together give different numbers of ships for {spans(disputed)}; those ships are "
            "left out. `highsea withdraw` the wrong file."
        )
    if len(revised := counts["year"][counts["is_revised"] & counts["year"].isin(asked)]):
        notes.append(f"Files overlap in {spans(revised)} and differ; the later release's numbers of ships are used.")
    used = asked[problems.isna()]
    if used.empty:
        raise ModelError(" ".join([f"No year has both {OUTCOMES[outcome]} and a count of ships.", *notes]))
    exposure = counts[counts["year"].isin(used)]
    if broken := listed([label(bundle, *each) for each in _with_gaps(exposure)], 3):
        notes.append(f"Some years have no count for {broken}, whose accidents in those years are left out.")
    accidents = bundle.tables["accidents"].query("year in @used")
    ships = bundle.tables["ships"].query("fleet == @name").drop(columns="fleet")
    ships = ships.merge(accidents[["accident_id", "year", "accident_type", *OUTCOMES]], on="accident_id")
    is_first = ~ships["accident_id"].duplicated()  # the subject, if it is of the fleet
    ships = ships.assign(
        is_first=is_first, deaths=ships["deaths"] * is_first, total_loss=ships["total_loss"] * ships["is_subject"]
    )
    theirs = (ships[list(OUTCOMES)] > 0).groupby(ships["accident_id"]).any().sum()
    left_out = ((accidents[list(OUTCOMES)] > 0).sum() - theirs).to_dict()
    latest = counts[counts["year"] == counts["year"].max()]
    scope = f"The fleet counts {SCOPES[name.split('_')[0]]}."
    if counts["is_undated"].any():
        scope += " Its register has no dates: if it lists only ships still afloat, the rates are too low."
    return Fleet(name, exposure, latest, ships, years.loc[used], left_out, (*bundle.notes, scope, *notes))


def spellings(bundle: Bundle, column: str, states: Collection[str]) -> dict[Any, str]:
    """The state that each way of writing one means."""
    names = bundle.documents["names"].get(column, {})
    return {meaning(word): state for state in states for word in (state, *names.get(state, ()))}


def label(bundle: Bundle, column: str | None, group: object) -> str:
    """A flag as its country's name, and any other group in words."""
    return bundle.documents["names"].get(column, {}).get(group, [words(group)])[0]


def _with_gaps(exposure: pd.DataFrame) -> list[tuple[str, str]]:
    """The flags and types that lack a year. The very smallest come and go, as they gain or lose their last ship."""
    found = []
    for column in ("flag", "ship_type"):
        sizes = exposure.groupby([column, "year"])["ship_years"].sum().unstack()
        is_sizeable = sizes.mean(axis=1) >= SIZEABLE * sizes.sum().mean()
        found += [(column, group) for group in sizes.index[sizes.isna().any(axis=1) & is_sizeable]]
    return found


def _choose(
    exposure: pd.DataFrame, split: Collection[str], name: str | None, years: pd.Index, asked: tuple[int | None, ...]
) -> tuple[str, list[str]]:
    """Counts that overlap are never added up: one serves, and the others are named."""
    if exposure.empty:
        raise ModelError(NO_EXPOSURE)
    if name and name not in set(exposure["fleet"]):
        raise ModelError(f"There is no fleet '{name}'. Choose from {listing(exposure['fleet'].unique())}.")
    fitting = exposure[exposure["fleet"] == name] if name else exposure
    for column in split:
        if (fitting := fitting[fitting[column].notna()]).empty:
            words = " and ".join(split).replace("_", " ")
            raise ModelError(f"The count of ships is not split by {words}. Add one that is: `highsea add exposure`.")
    in_time = fitting["year"].isin(years) & fitting["year"].between(asked[0] or 0, asked[1] or 9999)
    sizes = (fitting["ship_years"] * in_time).groupby(fitting["fleet"]).sum().sort_values(ascending=False)
    others = [f"{other} ({spans(fitting['year'][fitting['fleet'] == other])})" for other in sizes.index[1:]]
    return sizes.index[0], [
        f"This count of ships is {sizes.index[0]}. Others, not added to it: {listing(others)}."
    ] if others else []
