"""Checks new deliveries and mines their narratives on a second core, while the run loads Dagster and dbt.

It only fills caches. The steps find the work done or do it themselves, so nothing depends on its success.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from orchestration.home import Home
from orchestration.steps.deliveries.verdicts import in_use, judge, verify


@contextmanager
def head_start(home: Home) -> Iterator[None]:
    if all(verdict.state != "unchecked" for verdict in judge(home, check_new=False)):
        yield
        return
    command = [sys.executable, "-P", "-m", __name__, str(home.root)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


def _fill_caches(home: Home) -> None:
    from orchestration.steps.accidents.mining import cached_findings
    from orchestration.steps.deliveries.readings import reading_of

    verify(home)
    tables = [reading_of(home, delivery).tables["accident_records"] for delivery in in_use(home, "accidents")]
    narratives = {text for table in tables if "narrative" in table for text in table["narrative"].dropna()}
    cached_findings(home, sorted(narratives))


if __name__ == "__main__":
    _fill_caches(Home(sys.argv[1]))
