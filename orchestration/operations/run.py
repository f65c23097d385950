"""What happens around any run, whoever starts it: the lock, the inbox and the alerts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from orchestration.errors import Terminated
from orchestration.home import Home
from orchestration.home.files import PARTIAL_PREFIX, remove
from orchestration.home.journal import now
from orchestration.home.studies import STUDIES
from orchestration.operations import alerts, inbox, versions
from orchestration.operations.alerts import Alert
from orchestration.operations.last_run import LastRun
from orchestration.readers.open_meteo.due import is_due
from orchestration.steps.deliveries.verdicts import verify
from orchestration.steps.inputs import fingerprint


@dataclass
class Run:
    home: Home
    alerts: list[Alert] = field(default_factory=list)
    """Those that this run was the first to raise."""
    refusals: list[Alert] = field(default_factory=list)
    """Those of them that are about files in the inbox."""
    errors: list[Exception] = field(default_factory=list)
    unsent: list[str] = field(default_factory=list)

    def alert(self, *raised: Alert) -> list[Alert]:
        """Raise these, and return those that are new."""
        self.alerts += (new := alerts.record(self.home, list(raised)))
        return new


@contextmanager
def open_run(home: Home, *, unattended: bool = False) -> Iterator[Run]:
    """An unattended run waits for the lock; any other stops with a message."""
    with home.locked(wait=unattended):
        run = Run(home.refreshed())
        try:
            _sweep_drafts(home)
            run.refusals = inbox.take(home, unattended=unattended)
            run.alerts += run.refusals
            verify(run.home)
            yield run
        except Exception as error:
            run.alert(alerts.failure_alert(run.home, "the run", str(error)))
            raise
        except Terminated as stop:
            run.alert(interruption_alert(stop.run_id or now(), "The run"))
            raise
        finally:
            run.unsent = alerts.send(run.home)


def interruption_alert(run_id: str, work: str) -> Alert:
    body = f"{work} was stopped before its end. If `highsea ui` does not start it again, call `highsea run`."
    return Alert(run_id, "warning", "A run was interrupted", body)


def is_up_to_date(home: Home) -> bool:
    """Whether a run would change nothing."""
    return LastRun.read(home).fingerprint == fingerprint(home) and not outstanding(home)


def outstanding(home: Home) -> set[str]:
    """The assets that have work to do even if their inputs are unchanged."""
    missing = LastRun.read(home).missing_inputs
    assets = {each.asset for each in STUDIES.values() if each.name not in missing and versions.is_due(home, each)}
    if is_due(home) and not home.offline:
        assets.add("derived/accident_weather")
    if not (home.warehouse.is_symlink() and home.warehouse.exists()):
        assets.add("warehouse")
    return assets


def _sweep_drafts(home: Home) -> None:
    """Remove what killed runs left. Drafts in `raw/` stay: an `add` may be writing one now."""
    for folder in [home.root, home.build, *(home.registry(study).folder for study in STUDIES)]:
        for draft in folder.glob(f"{PARTIAL_PREFIX}*"):
            remove(draft)
