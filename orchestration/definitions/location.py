"""All definitions of one home. Dagster's UI loads them through `for_ui`."""

import warnings
from collections.abc import Iterator

import dagster as dg

from orchestration.definitions import automation, traffic
from orchestration.definitions.assets import key_of, step_assets
from orchestration.definitions.dbt_assets import model_assets
from orchestration.definitions.groups import groups_of
from orchestration.definitions.instance import process_tag
from orchestration.home import Home
from orchestration.operations.build import Build
from orchestration.operations.graph import Graph
from orchestration.operations.run import open_run
from orchestration.warehouse import dbt


def definitions(home: Home) -> dg.Definitions:
    @dg.resource(description="The home's lock and build file, for the length of a run.")
    def build(context: dg.InitResourceContext) -> Iterator[Build]:
        if context.instance and context.run_id:
            context.instance.add_run_tags(context.run_id, process_tag())
        with open_run(home, unattended=True) as run:
            yield run.start_building()

    warnings.simplefilter("ignore", dg.BetaWarning)  # they are for us, who pin Dagster, not for users
    graph = Graph(home)
    assets = [*(step_assets(step, graph) for step in graph.steps), *model_assets(dbt.manifest(home), graph)]
    groups = {key_of(name): group for name, group in groups_of(graph).items()}
    assets = [each.with_attributes(group_names_by_key={key: groups[key] for key in each.keys}) for each in assets]
    core = dg.Definitions(
        assets=assets,
        jobs=automation.jobs(assets),
        schedules=[automation.monthly_schedule(home)],
        sensors=[automation.inbox_sensor(home)],
        resources={"build": build},
        executor=dg.in_process_executor,  # DuckDB has one writer, and the imports are paid once
    )
    return dg.Definitions.merge(core, traffic.definitions(home))


@dg.definitions
def for_ui() -> dg.Definitions:
    return definitions(Home())
