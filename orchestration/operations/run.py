"""What happens around the steps of any run, whoever starts it: the lock, the inbox, the warehouse link and alerts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from orchestration.home import Home
from orchestration.home.files import PARTIAL_PREFIX, digest, remove
from orchestration.home.registry import STUDIES
from orchestration.operations import alerts, inbox
from orchestration.operations.alerts import Alert
from orchestration.operations.progress import Progress
from orchestration.steps.deliveries.verdicts import judge, verify
from orchestration.steps.inputs import fingerprint

if TYPE_CHECKING:
    from orchestration.operations.build import Build


@dataclass
class Run:
    home: Home
    alerts: list[Alert] = field(default_factory=list)
    """Those that this run was the first to raise."""
    unsent: list[str] = field(default_factory=list)
    build: "Build | None" = None

    def start_building(self, *, afresh: bool = False) -> "Build":
        from orchestration.operations.build import Build

        self.build = Build(self.home, afresh=afresh)
        return self.build


@contextmanager
def open_run(home: Home, *, unattended: bool = False) -> Iterator[Run]:
    """An unattended run waits for the lock; any other stops with a message."""
    with home.locked(wait=unattended):
        run = Run(home.refreshed())
        try:
            _sweep_drafts(home)
            run.alerts += inbox.take(home, unattended=unattended)
            yield run
            if run.build:
                _finish(run, run.build)
        except Exception as error:
            alerts.record(run.home, [alerts.failure_alert(run.home, "the run", str(error))])
            raise
        finally:
            run.unsent = alerts.send(run.home)


def is_up_to_date(home: Home) -> bool:
    """Whether a run would change nothing. Stored files are still verified, since damage is news too."""
    progress = Progress.read(home)
    if not progress.complete or progress.fingerprint != fingerprint(home) or home.thorough > progress.thorough:
        return False
    verify(home)
    if home.settings.weather.fetch and not home.offline:
        from orchestration.steps.accidents.weather import has_pending

        if has_pending(home):
            return False
    published = [facts["study"] for facts in progress.done.values() if "version" in facts]
    is_linked = home.warehouse.is_symlink() and home.warehouse.exists()
    return is_linked and all(_has_whole_models(home, study) for study in published)


def _has_whole_models(home: Home, study: str) -> bool:
    from modeling.bundles import read_bundle
    from modeling.errors import ModelError

    registry = home.registry(study)
    try:
        return bool(read_bundle(registry.alias if registry.champion() else registry.folder / str(registry.latest())))
    except ModelError:
        return False


def _finish(run: Run, build: "Build") -> None:
    from orchestration.warehouse import database

    home, progress, graph = run.home, build.progress, build.graph
    if build.is_built(name for name in graph.models if not graph.side_study(name)):
        database.publish(home)
    raised = [
        *(alerts.delivery_alert(v) for v in judge(home, check_new=False) if v.failed and v.delivery.decision is None),
        *_model_alerts(progress),
        *(alerts.failure_alert(home, step, message) for step, message in progress.failures.items()),
    ]
    run.alerts += alerts.record(home, raised)
    progress.complete = not progress.failures and build.is_built(graph.reads)
    progress.save(home)


def _model_alerts(progress: Progress) -> Iterator[Alert]:
    for facts in progress.done.values():
        if "refusal" in facts:
            study, version = facts["study"], facts["version"]
            title = f"The {study} model {version} did not become champion"
            yield Alert(digest([study, version]), "error", title, facts["refusal"])


def _sweep_drafts(home: Home) -> None:
    """Remove what killed runs left. Drafts in `raw/` stay: an `add` may be writing one now."""
    for folder in [home.root, home.build, *(home.registry(study).folder for study in STUDIES)]:
        for draft in folder.glob(f"{PARTIAL_PREFIX}*"):
            remove(draft)
