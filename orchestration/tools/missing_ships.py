"""The accidents' ships that lack a tonnage or a year built, in the plain register layout."""

from typing import TYPE_CHECKING

from orchestration.home import Home
from orchestration.warehouse.database import published

if TYPE_CHECKING:
    import pandas as pd

# A ship without an IMO number gets a row for the day of each accident: on that day alone, name and flag identify it.
# Known values are repeated only where they hold for all of a ship's accidents, since the file is added back.
# There is no column for class: today's, looked up and dated so, would tell what followed the accident.
MISSING_SHIPS = """
with ships as (
    select
        reported.* replace (
            coalesce(reported.gross_tonnage, links.gross_tonnage) as gross_tonnage,
            coalesce(reported.year_built, if(links.year_built_estimated, null, links.year_built)) as year_built
        ),
        links.imo as number,
        accidents.occurred_on,
        accidents.reference
    from int_accident_ships as reported
    inner join int_ship_links as links using (accident_id, ship_no)
    inner join int_accidents as accidents using (accident_id)
    where number is not null or occurred_on is not null and (mmsi is not null or name is not null and flag is not null)
)
select
    number as imo,
    if(number is null, min(mmsi), null) as mmsi,
    arg_max(name, (occurred_on, reference)) as name,
    if(min(flag) = max(flag), min(flag), null) as flag,
    if(min(ship_type) = max(ship_type), min(ship_type), null) as ship_type,
    if(min(gross_tonnage) = max(gross_tonnage), min(gross_tonnage), null) as gross_tonnage,
    if(min(year_built) = max(year_built), min(year_built), null) as year_built,
    min(occurred_on)::varchar as valid_from,
    if(number is null, min(occurred_on), null)::varchar as valid_to,
    string_agg(reference, ' ' order by occurred_on, reference) as accidents
from ships
group by number, if(number is null, (accident_id, ship_no), null)
having count(gross_tonnage) < count(*) or count(year_built) < count(*)
order by number is null, max(occurred_on) desc nulls last, number, name, accidents
"""


def missing_ships(home: Home) -> "pd.DataFrame":
    """Ships with an IMO number first, as they are easy to find, and the latest accidents first."""
    with published(home) as connection:
        return connection.execute(MISSING_SHIPS).df()
