"""The accidents year by year, for trends and rates."""

from collections.abc import Sequence

import pandas as pd

from modeling.analysis.reporting import reporting_years
from orchestration.warehouse.database import Warehouse

OF_SOURCES = "where list_contains($1::varchar[], source)"


def years_of(warehouse: Warehouse, sources: Sequence[str]) -> pd.DataFrame:
    """How complete each year of these sources is."""
    dates = "occurred_year as year, month(occurred_on) as month"

    return reporting_years(
        warehouse.query(f"select {dates} from fct_accidents {OF_SOURCES}", [sources]),
        # Sources have release dates of their own, so the delay is that of the largest.
        warehouse.query(
            "from fct_releases where source = "
            f"(select mode(source order by source) from fct_accidents {OF_SOURCES}) order by all",
            [sources],
        ),
    )


def yearly_counts(warehouse: Warehouse, sources: Sequence[str]) -> pd.DataFrame:
    """The accidents by year and by every variable."""
    variables = warehouse.query("select name from derived.variables order by name")["name"]
    columns = ", ".join(f'"{name}"' for name in variables)
    counts = f"select occurred_year as year, {columns}, count(*) as accidents from fct_accidents {OF_SOURCES}"
    return warehouse.query(f"{counts} group by all order by all", [sources])
