"""What the real registers add to the GISIS accidents, and how far their links and estimates can be trusted."""

from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.stats import beta

from benchmarks.measuring import data_parser
from orchestration.definitions.execute import materialize
from orchestration.home import Home
from orchestration.operations.intake import add
from orchestration.warehouse import database, dbt

SUBJECTS = """
    from int_ship_links as links
    join int_accident_ships as ships using (accident_id, ship_no)
    join fct_accidents as accidents using (accident_id)
    where ships.is_subject and year(occurred_on) between 2011 and 2023
"""
COVERAGE = f"""
    select
        count(*) as accidents,
        avg((link_method is not null)::int) as "in a register",
        avg((ships.gross_tonnage is not null)::int) as "tonnage, reported",
        avg((coalesce(ships.gross_tonnage, links.gross_tonnage) is not null)::int) as "tonnage, with registers",
        avg((links.year_built is not null)::int) as "age known",
        avg(year_built_estimated::int) as "age estimated",
        min(year(occurred_on) - links.year_built) as "least age"
    {SUBJECTS}
"""
# Of the kinds and ages that the Equasis lists cover.
SURVIVORS = f"""
    select
        if(list_contains(hindsight, 'gross_tonnage'), 'in Equasis', 'not in Equasis') as ships,
        count(*) as accidents,
        avg((severity = 'very_serious')::int) as "very serious",
        avg((accident_type in ('sinking', 'capsizing'))::int) as "sank or capsized"
    {SUBJECTS} and year(occurred_on) < 2020 and ships.imo >= 9300000
        and ships.ship_type in ('bulk_carrier', 'container')
    group by 1 order by 1
"""


def real_home(data, folder):
    home = Home(folder)
    add(home, "accidents", [data / "gisis_legacy"], date(2021, 7, 24))
    add(home, "accidents", [data / "gisis/export_2026-01_years_2011-2023.csv"], date(2026, 1, 15))
    add(home, "ships", [data / "ships"], date(2020, 12, 1))
    materialize(home, "fct_accidents", "int_ship_links")
    return home


def year_estimates(home):
    """The median of the nearest numbers, worked out apart from the SQL and in every range, sound or not."""
    known = (
        database.Warehouse(home)
        .query("select imo, max(year_built) from stg_ships__register group by 1 order by 1")
        .dropna()
    )
    numbers, years = known.to_numpy("int64").T
    accidents = database.Warehouse(home).query(
        f"select ships.imo, year(occurred_on) as year {SUBJECTS} and ships.imo > 0"
    )

    def estimate(imo, skip):
        return np.median(years[np.argsort(abs(numbers - imo), kind="stable")[skip : skip + 9]])

    rows = []
    for name, low, high in [("below 9250000", 0, 9_249_999), ("from 9250000", 9_250_000, 9_999_999)]:
        inside, ships = (numbers >= low) & (numbers <= high), accidents[accidents["imo"].between(low, high)]
        errors = [abs(estimate(imo, 1) - year) for imo, year in zip(numbers[inside], years[inside], strict=True)]
        unbuilt = [estimate(imo, 0) > year + 1 for imo, year in ships.to_numpy()]
        rows.append([name, len(errors), np.mean(errors), len(ships), np.mean(unbuilt)])
    header = ["IMO numbers", "registered ships", "mean error, years", "accidents", "built over a year after it"]
    return pd.DataFrame(rows, columns=header)


def name_rule(home):
    """Hide every reported IMO number, link again, and compare. This changes the home's build file."""
    with database.Warehouse(home).connect() as connection:
        connection.execute("create table hidden as from int_accident_ships where imo is not null")
        connection.execute("update int_accident_ships set imo = null")
    assert not dbt.problems(dbt.build(home, "int_ship_links"))
    counts = database.Warehouse(home).query(
        """
        select
            count(*) as hidden,
            count(*) filter (
                hidden.gross_tonnage is not null
                and hidden.imo in (select imo from stg_ships__register where gross_tonnage is not null)
            ) as "with a tonnage on both sides",
            count(links.imo) as linked,
            count(*) filter (links.imo = hidden.imo) as "right"
        from hidden join int_ship_links as links using (accident_id, ship_no)
        """,
    )
    right, linked = counts.loc[0, ["right", "linked"]]
    return counts.assign(precision=right / linked, **{"95% lower bound": beta.ppf(0.05, right, linked - right + 1)})


def main():
    data = data_parser(__doc__).parse_args().data
    with TemporaryDirectory() as folder:
        home = real_home(data, Path(folder))
        coverage, survivors = database.Warehouse(home).query(COVERAGE), database.Warehouse(home).query(SURVIVORS)
        for table in (coverage, survivors, year_estimates(home), name_rule(home)):
            print(table.astype(object).to_markdown(index=False, floatfmt=".3f"), end="\n\n")


if __name__ == "__main__":
    main()
