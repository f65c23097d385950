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
# Among ships with like numbers, having an age must not tell who is on the list of dismantled ships.
DISMANTLED = f"""
    select
        ships.imo in (select imo from int_ship_year_estimates) as "has an estimate",
        ships.imo in (select imo from stg_ships__register where source = 'dismantled') as dismantled,
        count(*) as accidents,
        avg((severity = 'very_serious')::int) as "very serious",
        avg((links.year_built is not null and not list_contains(hindsight, 'ship_age'))::int) as "age known, unmarked"
    {SUBJECTS} and ships.imo < 9250000
    group by 1, 2 order by 1, 2
"""
DETENTIONS = "psc_with_imo/tokyomou_detention_list_2026-06.csv"


def real_home(data, folder):
    home = Home(folder)
    add(home, "accidents", [data / "gisis_legacy"], date(2021, 7, 24))
    add(home, "accidents", [data / "gisis/export_2026-01_years_2011-2023.csv"], date(2026, 1, 15))
    add(home, "ships", [data / "ships", data / "more_ships"], date(2026, 1, 15))
    add(home, "inspections", [data / DETENTIONS], date(2026, 7, 1))
    materialize(home, "fct_accidents", "int_ship_links")
    return home


def year_estimates(home, data):
    """The estimates beside the years in the Tokyo MoU's detention list, for ships that no register dates."""
    listed = pd.read_csv(data / DETENTIONS).dropna(subset="IMO No.").drop_duplicates("IMO No.")
    years = listed.set_index("IMO No.")["Year of build"].str[-4:].astype(float)
    estimates = database.Warehouse(home).query(
        "from int_ship_year_estimates anti join (from stg_ships__register where year_built > 0) using (imo)"
    )
    errors = (estimates["year_built"] - estimates["imo"].map(years)).abs().dropna()
    ranges = np.where(estimates["imo"][errors.index] < 9_250_000, "below 9250000", "from 9250000")
    return errors.groupby(ranges).agg(ships="size", mean_error="mean", largest="max").reset_index(names="IMO numbers")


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
        coverage, dismantled = database.Warehouse(home).query(COVERAGE), database.Warehouse(home).query(DISMANTLED)
        for table in (coverage, dismantled, year_estimates(home, data), name_rule(home)):
            print(table.astype(object).to_markdown(index=False, floatfmt=".3f"), end="\n\n")


if __name__ == "__main__":
    main()
