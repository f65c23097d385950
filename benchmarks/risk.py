"""The back-test of a home's forecasts, and the CPU time of its risk commands: python -m benchmarks.risk HOME."""

import resource
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pandas as pd

from benchmarks.measuring import HIGHSEA, print_frame, print_table
from highsea import open_home
from modeling.bundles import Bundle, read_bundle, write_bundle
from modeling.risk.forecast import backtest, backtest_scores
from modeling.risk.outcomes import with_outcomes
from orchestration.home import Home
from orchestration.readers.measures import EXAMPLE

COMMANDS = ["rates", "rates --outcome deaths", "forecast --by sea_area", "risk", f"appraise {EXAMPLE}"]


def tenfold(bundle):
    tables = dict(bundle.tables)
    for name in ("accidents", "ships"):
        rows = tables[name]
        tables[name] = pd.concat(rows.assign(accident_id=rows["accident_id"] + f"-{copy}") for copy in range(10))
    return replace(bundle, tables=tables)


def earlier_years(home):
    """A bundle of the years that the study leaves out, in which GISIS grades most accidents."""
    rows = open_home(home).sql("select occurred_year as year, * from fct_accidents where year between 1997 and 2010")
    years = pd.DataFrame({"year": range(1997, 2011), "very_serious": 1.0, "loss_of_life": 0.0, "total_loss": 0.0})
    return Bundle("risk", None, tables={"accidents": with_outcomes(rows), "years": years})


def print_backtest(title, tested):
    """With the standard error of the gap between its error and the three-year mean's."""
    gaps = (tested["mean"] - tested["actual"]).abs() - (tested["three_year_mean"] - tested["actual"]).abs()
    doubt = gaps.groupby([tested["outcome"], tested["by"]], sort=False).sem().to_numpy()
    print_frame(title, pd.DataFrame(backtest_scores(tested)).assign(standard_error=doubt), ".2f")


def cpu_seconds(*arguments):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([*HIGHSEA, *map(str, arguments)], check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


if __name__ == "__main__":
    real = Home(Path(sys.argv[1])).registry("risk").find("champion")
    print_backtest("Back-test", backtest(read_bundle(real)))
    print_backtest("Back-test on 1997-2010", backtest(earlier_years(sys.argv[1])))
    with tempfile.TemporaryDirectory() as folder:
        write_bundle(Path(folder), tenfold(read_bundle(real)))
        rows = [
            [
                command.split(" /")[0],
                *(min(cpu_seconds(*command.split(), "--model", at) for _ in range(2)) for at in (real, folder)),
            ]
            for command in COMMANDS
        ]
    print_table(["Command", "CPU seconds", "With ten times the accidents"], rows, ".2f")
