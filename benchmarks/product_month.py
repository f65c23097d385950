"""A month's runs on the real files, beside those of another checkout. See docs/figures/product.md."""

import os
import resource
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.measuring import EXPORT, HIGHSEA, RELEASES, data_parser, print_table

AIS = "ais/NYHarbor_2020_12_first_week.csv.gz"
FIRST = "First run"


def runs(checkout, data, folder):
    """The wall and CPU seconds of each run, by what came before it."""
    home = folder / "home"

    def highsea(*arguments):
        start, used = time.perf_counter(), cpu_of_children()
        command = [*HIGHSEA, *map(str, arguments), "--home", home]
        subprocess.run(command, cwd=checkout, env=environment, check=True, capture_output=True)
        return time.perf_counter() - start, cpu_of_children() - used

    # Both get compiled bytecode, as after an install.
    environment = os.environ | {"PYTHONPATH": str(checkout), "PYTHONDONTWRITEBYTECODE": ""}
    for path, released in RELEASES.items():
        if path != EXPORT:
            highsea("add", "accidents", data / path, "--released", released)
    highsea("add", "ships", data / "ships", "--released", "2025-05-08")
    highsea("add", "ais", data / AIS, "--released", "2021-08-01")
    yield FIRST, highsea("run")
    highsea("add", "accidents", data / EXPORT, "--released", RELEASES[EXPORT])
    yield "One new release", highsea("run")
    yield "Nothing new", highsea("run")
    (home / "highsea.toml").write_text("[traffic]\nlevels = 5\n")
    yield "A traffic setting", highsea("run")
    highsea("add", "ais", next_day(data / AIS, folder / "day.csv"))
    yield "A new day of AIS", highsea("run")


def next_day(week, path):
    """The week's first day again, moved to its end."""
    reports = pd.read_csv(week, dtype=str)
    day = reports[reports["BaseDateTime"].str.startswith("2020-12-01")]
    day.assign(BaseDateTime=day["BaseDateTime"].str.replace("12-01", "12-08")).to_csv(path, index=False)
    return path


def cpu_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main():
    parser = data_parser(__doc__)
    parser.add_argument("--against", type=Path, required=True, help="a checkout that runs in this environment")
    options = parser.parse_args()
    data, rows = options.data.resolve(), {}
    with TemporaryDirectory() as ours, TemporaryDirectory() as theirs:
        # In turns, so that a change in the machine's load meets both.
        both = runs(Path(__file__).parents[1], data, Path(ours)), runs(options.against.resolve(), data, Path(theirs))
        for (name, (wall, cpu)), (_, (other_wall, other_cpu)) in zip(*both, strict=True):
            first = rows[FIRST][1] if rows else wall
            rows[name] = [name, wall, wall / first, other_wall, wall / other_wall, cpu, other_cpu]
    header = ["Run", "Seconds", "Of a first run", "The other's", "Ratio", "CPU seconds", "The other's"]
    print_table(header, rows.values(), ".2f")


if __name__ == "__main__":
    main()
