"""Where, when and why a fleet's accidents happened, in words."""

from collections.abc import Iterator
from typing import Any

from modeling.analysis.wording import Words, listed, percent

MOST_NAMED = 3
# With some thirty groups, one would stand out by chance alone, so a group must also be well above the fleet.
NOTABLE_RATIO = 1.25


def where_when_why(circumstances: dict[str, Any], learnt: dict[str, int], say: Words) -> Iterator[str]:
    counts = circumstances["accidents"]
    places = [_commonest(counts.get(name), what) for name, what in [("sea_area", "area"), ("waters", "kind of waters")]]
    if any(places):
        yield f"Where: {' '.join(filter(None, places))}"
    yield f"When: {_years(circumstances['by_year'])} {_commonest(counts.get('time_of_day'), 'hour')}".strip()
    if kinds := _commonest(counts["cause"], "type"):
        yield f"What happened: {kinds}"
    rate = learnt["accidents"] / learnt["ship_years"]
    high = [
        (group["rate"], f"{say.findings({name: group['group']})} ({percent(group['rate'], 2)} a year)")
        for name, groups in circumstances["by_ship"].items()
        for group in groups
        if group["interval"][0] > rate and group["rate"] > NOTABLE_RATIO * rate
    ]
    if high:
        groups = listed([words for _, words in sorted(high, reverse=True)[:MOST_NAMED]])
        yield f"Why: accidents were clearly more common with {groups}. These are signs, and need not be causes."
    else:
        yield "Why: no type, age or size of ship had clearly more accidents than the whole fleet."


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
                "95% interval": " to ".join(percent(end, 2) for end in group["interval"]),
            }
            for name, group in named
        ],
    }


def _commonest(counts: list[list[Any]] | None, what: str) -> str:
    if not counts:
        return ""
    total = sum(count for _, count in counts)
    shares = [f"{label} {percent(count / total, 0)}" for label, count in counts[:MOST_NAMED]]
    return f"Of the {total:,} accidents with a known {what}: {', '.join(shares)}."


def _years(years: list[dict[str, Any]]) -> str:
    if len(years) == 1:
        return f"All are of {years[0]['group']}."
    best, worst = (pick(years, key=lambda year: year["rate"]) for pick in (min, max))
    verdict = "more than chance would give" if worst["interval"][0] > best["interval"][1] else "which may be chance"
    return (
        f"The yearly share ran from {percent(best['rate'], 2)} in {best['group']} to "
        f"{percent(worst['rate'], 2)} in {worst['group']}, {verdict}."
    )
