"""The resources of runs that Dagster's UI or daemon starts."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dagster as dg

from orchestration.definitions import interruptions
from orchestration.definitions.active_run import RETRAIN, ActiveRun
from orchestration.definitions.history import Lineage
from orchestration.definitions.instance import quick_history
from orchestration.home import Home
from orchestration.operations import inbox
from orchestration.operations.run import open_run


class HomeResource(dg.ConfigurableResource):
    """The home without its lock, for work that may go on beside a retrain."""

    path: str

    def create_resource(self, context: dg.InitResourceContext) -> Any:
        home = Home(self.path)
        assert context.run
        interruptions.show_alive(home, context.run.run_id)
        return home


class RunResource(dg.ConfigurableResource):
    """Waits for the home's lock, takes in the inbox, and sends the alerts at the end."""

    home: dg.ResourceDependency[Home]
    lineage: dg.ResourceDependency[Lineage]

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Any]:
        assert context.instance and context.run
        if (stored := context.instance.get_run_by_id(context.run.run_id)) and stored.is_finished:
            yield None  # Dagster's command line starts the resources once more, to hand back the run's outputs
            return
        is_retrain = context.run.job_name == RETRAIN
        if is_retrain:
            inbox.wait_for_arrivals(self.home)
        try:
            with open_run(self.home, unattended=True) as run, quick_history():
                run.alert(*(inbox.left_out(self.home) if is_retrain else []))
                active = ActiveRun(run, context.instance, context.run.run_id, self.lineage)
                with active.warehouse.connect():
                    yield active
                active.finish()
        except Exception:
            interruptions.mark_as_explained(context.instance, context.run.run_id)  # it has raised its own alert
            raise
