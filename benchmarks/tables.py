"""Reading and writing tables beside pandas, which finds no separator, encoding or header and cleans nothing."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.measuring import cpu_seconds
from orchestration.readers.tables import read_table, write_table

read_excel = partial(pd.read_excel, engine="calamine")  # its fastest


def synthetic_table(rows):
    random = np.random.default_rng(0)
    states = pd.array(["low", "normal", "high", None], dtype="str")
    return pd.DataFrame(
        {f"x{n}": states[random.integers(4, size=rows)] for n in range(20)} | {"y": random.random(rows)}
    )


def main():
    results = []
    with TemporaryDirectory() as folder:
        for rows, suffix in [(10_000, ".csv"), (1_000_000, ".csv"), (10_000, ".xlsx")]:
            frame, path = synthetic_table(rows), Path(folder) / f"table{suffix}"
            save, load = (frame.to_csv, pd.read_csv) if suffix == ".csv" else (frame.to_excel, read_excel)
            for work, theirs, ours in [
                ("write", cpu_seconds(save, path, index=False), cpu_seconds(write_table, frame, path)),
                ("read", cpu_seconds(load, path, dtype="str"), cpu_seconds(read_table, path)),
            ]:
                results.append([f"{work} {suffix}", rows, ours, theirs, theirs / ours])
    table = pd.DataFrame(results, columns=["Work", "Rows", "Highsea, CPU s", "pandas, CPU s", "Ratio"])
    print(table.to_markdown(index=False, floatfmt=".2f", intfmt=","))


if __name__ == "__main__":
    main()
