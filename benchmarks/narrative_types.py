"""How well the type of an accident is read from its narrative, on years that the classifier has not seen.

python -m benchmarks.narrative_types HOME
"""

import argparse
from pathlib import Path

import duckdb
import pandas as pd

from benchmarks.text import print_figures
from modeling.accidents.narrative_type import learnt_types
from nlp.lexicon.concepts import load_lexicon
from nlp.pipeline.miner import Miner

HELD_OUT_YEARS = range(2015, 2021)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path, help="a home that has been run on GISIS's exports")
    with duckdb.connect(parser.parse_args().home / "warehouse.duckdb", read_only=True) as warehouse:
        rows = warehouse.sql(
            "select occurred_year as year, narrative, accident_type from fct_accidents "
            "where narrative is not null and accident_type is not null "
            "and not list_contains(from_narrative, 'accident_type') order by accident_id"
        ).df()
    scored = rows[rows["year"].isin(HELD_OUT_YEARS)]
    findings = Miner(load_lexicon()).read(scored["narrative"])
    rules = pd.Series([each["accident_type"] for each in findings], scored.index)
    learnt = pd.concat(
        learnt_types(rows["narrative"], rows["accident_type"].where(rows["year"] < year), rows["year"] == year)
        for year in HELD_OUT_YEARS
    ).reindex(scored.index)
    answers = {"the rules alone": rules, "the classifier alone": learnt, "the rules, then it": rules.fillna(learnt)}
    print_figures(
        {
            f"Type right in {len(scored):,} narratives, by {name}": (types == scored["accident_type"]).mean()
            for name, types in answers.items()
        }
    )


if __name__ == "__main__":
    main()
