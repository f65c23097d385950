"""Fusing accidents: what the rules do to the real GISIS files, and the time to read and merge them as they grow."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.measuring import EXPORT, RELEASES, cpu_seconds, data_parser, print_frame
from orchestration.definitions.execute import materialize
from orchestration.home import Home
from orchestration.operations import intake
from orchestration.readers import accidents
from orchestration.readers.reading import ReadOptions
from orchestration.warehouse import database, dbt

MARTS = ["fct_accidents", "fct_accident_references", "fct_doubtful_pairs", "corrections", *database.SUMMARY_TABLES]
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
    "Consequences, GISIS, 2011-23": """
        select count(loss_of_life) as "deaths known", avg((loss_of_life = 'yes')::int) as "a death",
            avg((total_loss = 'yes')::int) as "a total loss", avg((pollution = 'yes')::int) as pollution,
            sum(deaths) as dead, count(*) filter (accident_id in (
                select accident_id from corrections where rule like '%makes an accident very serious'
            )) as "raised to very serious"
        from fct_accidents where source = 'gisis' and occurred_year between 2011 and 2023""",
    "Merged references": """
        select merge_rule, count(*) as "references" from fct_accident_references where merge_rule is not null
        group by all order by all""",
    "Doubtful pairs": "select count(*) as pairs from fct_doubtful_pairs",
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
    for copies in (1, 10):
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
        merging_speed(home)


if __name__ == "__main__":
    main()
