"""Fusing accidents: what the rules do to the real GISIS files, and the time to read and merge them as they grow."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from benchmarks.measuring import EXPORT, RELEASES, cpu_seconds, data_parser, print_frame
from orchestration.definitions.execute import materialize
from orchestration.home import Home
from orchestration.operations import intake
from orchestration.readers import accidents
from orchestration.readers.reading import ReadOptions
from orchestration.warehouse import database, dbt

MARTS = ["fct_accidents", "fct_doubtful_pairs", "corrections", *database.SUMMARY_TABLES]
MODELS = ["staging.accidents", "intermediate.accidents", "marts.accidents", "marts.audit"]
FACTS = {
    "Records": "select sum(records) as records, sum(loaded) loaded, sum(merged) merged, sum(rejected) rejected "
    "from fct_deliveries where kind = 'accidents'",
    "Accidents": """
        select source, count(*) as accidents, count(*) filter (occurred_year > 2010) as since_2011,
            round(avg((accident_type is not null)::int) filter (occurred_year > 2010), 3) as type_known_since_2011
        from int_accidents group by all order by all""",
    "Open sea, 2014-22": """
        select 'The export, by its first-listed ship' as counted, count(*) as accidents,
            round(avg((ship_type is not distinct from 'fishing')::int), 3) as fishing
        from int_accident_records inner join int_record_ships using (record_no)
        where file_name like 'export_2026%' and location = 'Open sea' and year(occurred_on) between 2014 and 2022
            and ship_no = 1
        union all
        select 'fct_accidents', count(*), round(avg((ship_type is not distinct from 'fishing')::int), 3)
        from fct_accidents where source = 'gisis' and waters = 'open_sea' and occurred_year between 2014 and 2022""",
    "Positions in both layouts": """
        with positions as (
            select layout, reference, arg_max([latitude, longitude], record_no) as degrees
            from int_accident_records where source = 'gisis' and latitude is not null group by all
        )
        select count(*) as "references", round(avg(
            (greatest(abs(one.degrees[1] - other.degrees[1]), abs(one.degrees[2] - other.degrees[2])) <= 0.001)::int
        ), 3) as same
        from positions as one inner join positions as other using (reference) where one.layout < other.layout""",
    "Pairs of references": """
        select one.source || ', ' || other.source as sources, is_merged, rule, count(*) as pairs
        from int_reference_pairs
        inner join int_references as one on one_no = one.reference_no
        inner join int_references as other on other_no = other.reference_no
        group by all order by all""",
    "Corrections": """
        select rule, string_agg(distinct field, ', ' order by field) as fields, count(distinct record) as records
        from corrections where source = 'gisis' and field != 'reference' group by all order by all""",
    "Unknown words": """
        select field, count(*) as wordings, sum(records) as records from fct_unknown_values group by 1 order by 1""",
    # A ship that had an accident on its own has a tonnage beyond doubt, against which the choice can be checked.
    "The described ship of legacy records with several ships": """
        with alone as (
            select imo, median(gross_tonnage) as tonnage from int_reference_ships
            where ships = 1 and source = 'gisis' group by all having tonnage is not null
        )
        select ships.slot = chosen.slot as was_chosen, count(distinct (described.reference, imo_ships.imo)) as ships,
            count(distinct (described.reference, imo_ships.imo))
                filter (abs(ln(described.gross_tonnage / tonnage)) < 0.03) as with_that_tonnage
        from int_record_ships as described
        inner join int_record_ship_slots as chosen using (record_no, ship_no)
        inner join int_reference_ships as ships using (source, reference)
        inner join alone as imo_ships on ships.imo = imo_ships.imo
        where ship_no = 0 and ships.ships > 1 and described.gross_tonnage is not null
        group by all order by all""",
}
# Each copy is three days earlier: as many more accidents in the same years and seas, with as many duplicates.
COPIES = """
    create or replace table landing.{table} as
    select originals.* replace ("row" + 1000000 * copy as "row" {changes})
    from {table}_originals as originals, range({copies}) as copies (copy)
"""
CHANGES = {
    "accident_records": ", reference || '-' || copy as reference, occurred_on - 3 * copy::integer as occurred_on",
    "accident_record_ships": "",
}
SUBJECT_RULES = {
    "Highsea's: a named ship without an IMO number first": "ship_no",
    "The first by name": "upper(ships.name)",
    "The lowest IMO number first": "ships.imo nulls last, ships.name",
}
WITH_SUBJECT = """
    select occurred_year, severity, accident_type, waters, sea_area, ships.ship_type, ships.imo_band, ships.flag
    from fct_accidents inner join fct_accident_ships as ships using (accident_id)
    where source = 'gisis' and occurred_year between 2011 and 2021 and severity is not null
    qualify row_number() over (partition by accident_id order by {order}, ship_no) = 1
    order by accident_id
"""


def severity_loss(frame):
    """Of a logistic regression, each year from 2016 predicted from the earlier ones."""
    years, severity = frame.pop("occurred_year"), frame.pop("severity")
    features = pd.get_dummies(frame, dummy_na=True)
    losses = []
    for year in range(2016, 2022):
        model = LogisticRegression(C=0.3, max_iter=300).fit(features[years < year], severity[years < year])
        is_true = model.classes_ == severity[years == year].to_numpy()[:, None]
        losses += list(-np.log(model.predict_proba(features[years == year])[is_true]))
    return round(float(np.mean(losses)), 3)


def subject_rules(home):
    frames = {
        name: database.Warehouse(home).query(WITH_SUBJECT.format(order=order)) for name, order in SUBJECT_RULES.items()
    }
    rows = [(name, severity_loss(frame)) for name, frame in frames.items()]
    print_frame("The subject ship", pd.DataFrame(rows, columns=["Rule", "Log loss of severity"]))


def reading_speed(data, folder):
    header, body = (data / EXPORT).read_bytes().split(b"\r\n", 1)
    rows = []
    for copies in (1, 10):
        (path := folder / "export.csv").write_bytes(b"\r\n".join([header, *[body] * copies]))
        ours = min(cpu_seconds(accidents.read, path, ReadOptions()) for _ in range(3))
        peer = min(cpu_seconds(pd.read_csv, path, dtype=str, on_bad_lines="skip") for _ in range(3))
        rows.append((accidents.read(path, ReadOptions()).records, round(ours, 2), round(peer, 2)))
    columns = ["Records", "Reading, mending and parsing (s)", "pandas.read_csv alone (s)"]
    print_frame("Reading, CPU time", pd.DataFrame(rows, columns=columns))


def merging_speed(home):
    for table in CHANGES:
        database.Warehouse(home).query(f"create table {table}_originals as from landing.{table}")
    rows = []
    for copies in (0, 1, 3, 10):
        for table, changes in CHANGES.items():
            database.Warehouse(home).query(COPIES.format(table=table, changes=changes, copies=copies))
        start = time.process_time()
        results = dbt.invoke(home, "run", "--select", *MODELS)
        assert not dbt.problems(results), dbt.problems(results)
        seconds = round(time.process_time() - start, 1)
        rows.append(
            (
                *(database.Warehouse(home).describe(name)[0] for name in ("int_accident_records", "fct_accidents")),
                seconds,
            )
        )
    print_frame("The accident models in dbt", pd.DataFrame(rows, columns=["Records", "Accidents", "CPU seconds"]))


def main():
    data = data_parser(__doc__).parse_args().data
    with TemporaryDirectory() as folder:
        reading_speed(data, Path(folder))
        home = Home(Path(folder) / "home")
        for name, released in RELEASES.items():
            intake.add(home, "accidents", [data / name], released)
        intake.add(home, "accidents", [data / "maib", data / "helcom"], max(RELEASES.values()))
        materialize(home, *MARTS)
        for title, query in FACTS.items():
            print_frame(title, database.Warehouse(home).query(query))
        subject_rules(home)
        merging_speed(home)


if __name__ == "__main__":
    main()
