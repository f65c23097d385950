"""Where, when and why a fleet's accidents happened, in words."""

from collections.abc import Iterator
from typing import Any

from modeling.analysis.wording import Words, listed, percent, percent_range

MOST_NAMED = 3
# With some thirty groups, one would stand out by chance alone, so a group must also be well above the fleet.
NOTABLE_RATIO = 1.25
SMALLEST_YEAR = 0.1
"""Of the largest. A year in which only a few of the ships are known is not compared."""
SHIPS = {
    "ship_type": "ships of the type “{}”",
    "ship_age": "ships aged {}",
    "gross_tonnage": "ships of {}",
    "open_flag": "ships {}in an open register",
    "iacs_class": "ships {}classed by a member of IACS",
    "detained": "ships {}detained in the year before",
}


def where_when_why(circumstances: dict[str, Any], learnt: dict[str, int], say: Words) -> Iterator[str]:
    counts = circumstances["accidents"]
    areas, waters, hours, kinds = (counts.get(name) for name in ("sea_area", "waters", "time_of_day", "cause"))
    if areas or waters:
        yield f"Where. {_commonest(areas, 'sea areas')} {_commonest(waters, 'waters')}".strip()
    yield f"When. {_years(circumstances['by_year'])} {_commonest(hours, 'times of day')}".strip()
    if kinds:
        yield f"What happened. {_commonest(kinds, 'types')}"
    rate = learnt["accidents"] / learnt["ship_years"]
    high = [
        (group["rate"], f"{_ships(name, group['group'], say)} ({percent(group['rate'], 2)} a year)")
        for name, groups in circumstances["by_ship"].items()
        for group in groups
        if group["interval"][0] > rate and group["rate"] > NOTABLE_RATIO * rate
    ]
    if high:
        groups = listed([words for _, words in sorted(high, reverse=True)[:MOST_NAMED]])
        yield f"Why. Accidents were clearly more common among {groups}. These are signs, and need not be causes."
    else:
        yield "Why. No type, age or size of ship had clearly more accidents than the whole fleet."


def rates_section(circumstances: dict[str, Any], say: Words) -> dict[str, Any]:
    named = [
        *(
            (f"{say.title(name)}: {say.state(name, group['group'])}", group)
            for name, groups in circumstances["by_ship"].items()
            for group in groups
        ),
        *((f"Year: {group['group']}", group) for group in circumstances["by_year"]),
    ]
    return {
        "title": "Which ships had accidents, and when",
        "text": "These are counts of the years learnt from, not forecasts.",
        "rows": [
            {
                "Ships": name,
                "Ship-years": group["ship_years"],
                "With an accident": group["accidents"],
                "Share": percent(group["rate"], 2),
                "95% interval": percent_range(group["interval"]),
            }
            for name, group in named
        ],
    }


def _ships(name: str, state: str, say: Words) -> str:
    return SHIPS[name].format({"yes": "", "no": "not "}.get(state, say.state(name, state)))


def _commonest(counts: list[list[Any]] | None, what: str) -> str:
    if not counts:
        return ""
    total = sum(count for _, count in counts)
    shares = [f"{label} ({percent(count / total, 0)})" for label, count in counts[:MOST_NAMED]]
    return f"The commonest {what} were {listed(shares)}, of {total:,} accidents where this is known."


def _years(years: list[dict[str, Any]]) -> str:
    largest = max(year["ship_years"] for year in years)
    years = [year for year in years if year["ship_years"] >= SMALLEST_YEAR * largest]
    if len(years) == 1:
        return f"Only {years[0]['group']} has enough ships, so years cannot be compared."
    best, worst = (pick(years, key=lambda year: year["rate"]) for pick in (min, max))
    verdict = "more than chance would give" if worst["interval"][0] > best["interval"][1] else "which may be chance"
    return (
        f"The share of ships with an accident ran from {percent(best['rate'], 2)} in {best['group']} to "
        f"{percent(worst['rate'], 2)} in {worst['group']}, {verdict}."
    )
