"""The day-by-day store of AIS: deliveries split into reports by day, and each day's results.

Every folder is named after all that went into it and appears in one step. So work that is done is never redone,
and any number of processes or machines can fill the store at once.
"""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from pyarrow import parquet

from orchestration.errors import InputError
from orchestration.home.files import digest, remove, visible
from orchestration.home.product import code_hash
from orchestration.home.raw import Delivery
from orchestration.home.settings.traffic import Traffic
from orchestration.readers.ais.by_day import UNREADABLE
from orchestration.steps.traffic import day_queries
from orchestration.steps.traffic.cluster import run_each
from orchestration.steps.traffic.tasks import READER, Day, compute_days, split_delivery, work_hash

if TYPE_CHECKING:
    from distributed import Client

BATCH_BYTES = 8 << 20
"""Days this small together are worked out in one go, which gives the same results as one by one."""


class DayStore:
    def __init__(self, root: Path, deliveries: Iterable[Delivery], settings: Traffic) -> None:
        self.root, self.settings = root, settings
        reader = code_hash(*READER)
        self.reports = {delivery: root / "reports" / f"{delivery.id}-{reader}" for delivery in deliveries}

    def split(self, client: "Client | None" = None) -> None:
        """Write the reports of each new delivery by day."""
        run_each(
            client,
            split_delivery,
            [(delivery, folder) for delivery, folder in self.reports.items() if not folder.exists()],
        )

    @cached_property
    def days(self) -> list[Day]:
        """Every day with reports, oldest first. Call `split` before."""
        reports: dict[str, dict[str, Path]] = defaultdict(dict)
        for delivery, folder in self.reports.items():
            for part in visible(folder):
                reports[part.name][delivery.id] = part
        reports.pop(UNREADABLE, None)
        recipe = [work_hash(), day_queries.variables(self.settings), self.settings.region]
        return [
            Day(name, files, self.root / "days" / f"{name}-{digest([recipe, sorted(files)])}")
            for name, files in sorted(reports.items())
        ]

    def build(self, client: "Client | None" = None, only: Sequence[str] | None = None) -> list[Day]:
        """Bring the days up to date, and return those that were not."""
        self.split(client)
        pending = [day for day in self.days if not day.folder.exists() and (only is None or day.name in only)]
        run_each(client, partial(compute_days, settings=self.settings), list(_batches(pending)))
        if lost := [day.name for day in pending if not day.folder.exists()]:
            raise InputError(f"The workers' results for {lost[0]} are not in {self.root}. They must share that folder.")
        return pending

    def files(self, output: str, days: Iterable[Day] | None = None) -> list[str]:
        return [str(path) for day in (self.days if days is None else days) for path in visible(day.folder / output)]

    def latest(self, output: str, max_rows: int) -> list[Day]:
        """The last days whose output has no more rows than this in all, but at least one that has any."""
        rows = 0
        for taken, day in enumerate(reversed(self.days)):
            more = sum(parquet.read_metadata(path).num_rows for path in self.files(output, [day]))
            if rows and rows + more > max_rows:
                return self.days[-taken:]
            rows += more
        return self.days

    def unreadable_files(self, delivery: Delivery) -> list[str]:
        return [str(path) for path in visible(self.reports[delivery] / UNREADABLE)]

    def prune(self) -> None:
        """Remove what withdrawn deliveries and earlier settings left, and the drafts of processes long dead."""
        current = {*self.reports.values(), *(day.folder for day in self.days)}
        for path in self.root.glob("*/*"):
            if path not in current and (not path.name.startswith(".") or time.time() - path.stat().st_mtime > 86_400):
                remove(path)


def _batches(days: Sequence[Day]) -> Iterator[list[Day]]:
    batch: list[Day] = []
    filled = 0
    for day in days:
        size = sum(path.stat().st_size for _, path in day.files("reports"))
        if batch and filled + size > BATCH_BYTES:
            yield batch
            batch, filled = [], 0
        batch.append(day)
        filled += size
    if batch:
        yield batch
