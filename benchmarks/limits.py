"""Tries each limit of docs/limits.md with the real command, under a cap on memory and time.

A synthetic input just past a limit must be refused with exit code 2 and a message that names the limit. One within it
must finish. The exit code is 1 if any trial fails.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable
from contextlib import chdir, closing
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks import limit_inputs as inputs
from benchmarks.measuring import HIGHSEA, megabytes, print_table
from modeling.analysis.worst import MOST_EXTENDED
from modeling.inference import layout
from modeling.network import checking, formats
from modeling.network.formats.parts import MAX_FILE_CELLS
from modeling.tsets.table import MOST_COLUMNS, MOST_TARGET_STATES
from nlp.lexicon.concepts import MAX_ALL_SPELLINGS, MAX_EXTENSION_BYTES
from nlp.lexicon.patterns import MAX_SPELLINGS
from nlp.pipeline.findings import MAX_CHARACTERS
from orchestration.readers import elicitation, reports
from orchestration.readers.era5 import MAX_UNPACKED_BYTES
from orchestration.readers.tables import grid, workbook, write
from orchestration.readers.tables.unpack import MAX_BYTES, MAX_TOML_CHARACTERS
from orchestration.tools import learn
from orchestration.web.app import LOOPBACK
from orchestration.web.casebook import MOST_ROWS

MEMORY_CAP = 6 * 2**30
SECONDS_TO_FINISH, SECONDS_TO_REFUSE = 120, 15  # of CPU, so that a busy machine fails no trial
ENVIRONMENT = os.environ | {"HIGHSEA_HOME": "home", "PYTHONPATH": str(Path(__file__).parents[1])}
# A fresh small parent, because a child's peak memory starts at its parent's.
_CAPPED = """
import json, resource, subprocess, sys
memory, seconds = map(int, sys.argv[1:3])
resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
done = subprocess.run(sys.argv[3:], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, timeout=10 * seconds)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([done.returncode, done.stderr, used.ru_utime + used.ru_stime, used.ru_maxrss]))
"""


class Limit(NamedTuple):
    name: str
    write: Callable[[int], list[str]]
    size: int | None
    within: tuple[int, ...] = ()
    """The sizes that must finish, where not the limit itself: that is too slow, or the input cannot meet it exactly."""
    past: int = 0
    """The size to refuse, where not the limit and one."""

    @property
    def sizes(self):
        return [*(self.within or [self.size]), *([self.past or self.size + 1] if self.size else [])]


MIB = 2**20
LIMITS = [
    Limit("Bytes of CSV", inputs.csv_bytes, MAX_BYTES),
    Limit("Bytes of CSV in gzip", inputs.gzip_bytes, MAX_BYTES),
    Limit("Bytes of CSV in ZIP", inputs.zip_bytes, MAX_BYTES),
    Limit("Bytes of Parquet, unpacked", inputs.parquet_bytes, MAX_BYTES, (MAX_BYTES - MIB,), MAX_BYTES + MIB),
    Limit("Bytes of a workbook, unpacked", inputs.workbook_bytes, MAX_BYTES, (MAX_BYTES - MIB,), MAX_BYTES + MIB),
    Limit("Rows of a register", inputs.ship_rows, grid.MAX_ROWS),
    Limit("Rows of inspections", inputs.inspection_rows, grid.MAX_ROWS),
    Limit("Rows that are all rejected", inputs.rejected_rows, grid.MAX_ROWS, (100_000, 500_000)),
    Limit("Rows of accidents", inputs.accident_rows, grid.MAX_ROWS, (100_000, 500_000)),
    Limit("Cells of a table", inputs.table_cells, grid.MAX_CELLS),
    Limit("Columns of a table", inputs.table_columns, grid.MAX_COLUMNS),
    Limit("Characters in place of a date", inputs.date_characters, None, (9_999_900,)),
    Limit("Cells of a workbook", inputs.workbook_cells, workbook.MAX_WORKBOOK_CELLS),
    Limit("Cells up to a stray one", inputs.stray_cell, workbook.MAX_WORKBOOK_CELLS),
    Limit("Rows written to a sheet", inputs.written_rows, write.SHEET_ROWS, (10_000, 50_000)),
    Limit("Characters written to a cell", inputs.written_characters, write.CELL_CHARACTERS),
    Limit("Characters of a mapping", inputs.mapping_characters, MAX_TOML_CHARACTERS),
    Limit("Cells of experts' answers", inputs.answer_cells, elicitation.MAX_CELLS, (elicitation.MAX_CELLS - 50,)),
    Limit("Bytes of a report", inputs.report_bytes, reports.MAX_BYTES),
    Limit("Pages of a report", inputs.report_pages, reports.MAX_PAGES),
    Limit("Characters of a report", inputs.report_characters, MAX_CHARACTERS),
    Limit("Bytes of a lexicon", inputs.lexicon_bytes, MAX_EXTENSION_BYTES),
    Limit("Spellings of a pattern", inputs.lexicon_spellings, MAX_SPELLINGS),
    Limit("Spellings of all patterns", inputs.lexicon_all_spellings, MAX_ALL_SPELLINGS, (180_000,)),
    Limit("Bytes of ERA5 in ZIP", inputs.weather_bytes, MAX_UNPACKED_BYTES, (100 * MIB, 500 * MIB)),
    Limit("Bytes of a network file", inputs.network_bytes, formats.MAX_FILE_BYTES, (5 * MIB, 25 * MIB)),
    Limit("Variables of a network", inputs.network_variables, checking.MAX_VARIABLES),
    Limit("States of a variable", inputs.network_states, layout.MAX_STATES),
    Limit("Cells of a variable's table", inputs.network_table, checking.MAX_TABLE_CELLS),
    Limit("Cells of a network file", inputs.network_cells, MAX_FILE_CELLS, (MAX_FILE_CELLS - 2**21,)),
    Limit("Cells of cliques", inputs.clique_cells, layout.MAX_CELLS, (106**4,), 108**4),
    Limit("Combinations to extend", inputs.worst_combinations, MOST_EXTENDED, (MOST_EXTENDED - 102,)),
    Limit("Scenarios (no limit)", inputs.scenarios, None, (1_000, 10_000)),
    Limit("Cells to learn from", inputs.learnt_cells, learn.MAX_CELLS),
    Limit("Columns to learn from", inputs.learnt_columns, MOST_COLUMNS),
    Limit("States of a target", inputs.learnt_states, MOST_TARGET_STATES),
]


def capped(seconds, arguments):
    """The exit code, messages, CPU seconds and peak memory of a command in the working folder."""
    command = [sys.executable, "-c", _CAPPED, str(MEMORY_CAP), str(seconds), *HIGHSEA, *arguments]
    return json.loads(subprocess.check_output(command, env=ENVIRONMENT))


def trial(limit, size):
    """A row of the table, which ends in `yes` if the command did as it should."""
    is_past = limit.size is not None and size > limit.size
    with TemporaryDirectory() as folder, chdir(folder):
        code, message, seconds, peak = capped(SECONDS_TO_REFUSE if is_past else SECONDS_TO_FINISH, limit.write(size))
    passed = code == 2 and _names(message, limit.size) if is_past else code == 0
    if not passed:
        print(f"{limit.name}, {size:,}: exit code {code}. {message[-500:]}", file=sys.stderr)
    outcome = {0: "done", 2: "refused"}.get(code, "crashed or over a cap")
    return [limit.name, size, outcome, seconds, round(megabytes(peak)), "yes" if passed else "NO"]


def _names(message, size):
    spellings = [f"{size:,}", f"{size / 10**6:g} MB", f"{size / MIB:g} MiB", f"{size / 2**30:g} GiB"]
    return any(spelling in message for spelling in spellings)


def request_trials():
    """Rows for the explorer's API, which refuses with status 400. It must still answer afterwards."""
    requests = [
        ("Bytes of a request's address", 60_000, "query?x=" + "x" * 60_000, 200),
        ("Bytes of a request's address", 100_000, "query?x=" + "x" * 100_000, 400),
        ("Rows asked of the API", MOST_ROWS + 1, f"matches?limit={MOST_ROWS + 1}", 400),
        ("A plain request afterwards", 0, "query", 200),
    ]
    with TemporaryDirectory() as folder, chdir(folder):
        command = [*HIGHSEA, "explore", "--port", "0", "--model", inputs.bif({"a": 2, "b": 2}, {"b": ["a"]})]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT) as server:
            try:
                port = int(re.search(r":(\d+)/", server.stdout.readline())[1])
                for name, size, path, expected in requests:
                    with closing(HTTPConnection(LOOPBACK, port, timeout=60)) as connection:
                        connection.request("GET", f"/api/{path}")
                        status = connection.getresponse().status
                    yield [name, size, f"status {status}", "", "", "yes" if status == expected else "NO"]
            finally:
                server.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="try only the inputs whose names hold one of these")
    words = parser.parse_args().words or [""]
    chosen = [limit for limit in LIMITS if any(word in limit.name for word in words)]
    rows = [trial(limit, size) for limit in chosen for size in limit.sizes]
    if any(word in "request" for word in words):
        rows += request_trials()
    print_table(["Input", "Size", "Outcome", "CPU s", "Peak MB", "As it should"], rows, floats=".1f")
    sys.exit(any(row[-1] != "yes" for row in rows))


if __name__ == "__main__":
    main()
