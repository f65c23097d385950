"""From stored files to the landing tables: each kind's deliveries with their checks, the inbox, and their rows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import dagster as dg

from orchestration.checks.descriptions import DELIVERY
from orchestration.checks.finding import Finding
from orchestration.definitions import inputs
from orchestration.definitions.active_run import ActiveRun
from orchestration.definitions.metadata import check_result, table
from orchestration.definitions.specs import DECLARATIONS, code_version, table_specs
from orchestration.home import Home
from orchestration.home.files import digest
from orchestration.home.raw import KINDS
from orchestration.operations import alerts
from orchestration.operations import inbox as inbox_folder
from orchestration.steps.deliveries import landing
from orchestration.steps.deliveries.readings import reading_of
from orchestration.steps.deliveries.verdicts import Verdict, in_use, judge
from orchestration.warehouse import dbt

_READING = ("orchestration/readers", "orchestration/steps/deliveries")
_NONE_REFUSED = "Every file from the inbox could be read. A refused one fails this until it is deleted."


@dg.multi_asset(
    specs=[
        dg.AssetSpec(
            inputs.deliveries(kind),
            deps=[inputs.raw(kind), inputs.own_file("expectations")],
            description=f"The deliveries of {kind}, checked. A quarantined one is kept but not used; the others go on.",
            code_version=code_version(*_READING, "orchestration/checks", *DECLARATIONS),
            group_name="deliveries",
            kinds={"python", "greatexpectations"},
        )
        for kind in KINDS
    ],
    check_specs=[
        dg.AssetCheckSpec("expectations", asset=inputs.deliveries(kind), description=DELIVERY[kind]) for kind in KINDS
    ],
    can_subset=True,
)
def check_deliveries(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Iterator[Any]:
    with run.working(context):
        verdicts = judge(run.home)
    for kind in KINDS:
        key, own = inputs.deliveries(kind), [each for each in verdicts if each.delivery.kind == kind]
        if key in context.selected_asset_keys:
            files = [_listed(run.home, each) for each in own]
            shown = {"dagster/row_count": sum(each["rows"] or 0 for each in files), "files": table(files)}
            # A quarantined file makes nothing stale until it is withdrawn: a champion may have been learnt from it.
            settled = [each.delivery for each in own if each.state != "quarantined"]
            yield run.result(key, digest([(each.id, each.order, each.decision) for each in settled]), shown)
        if dg.AssetCheckKey(key, "expectations") in context.selected_asset_check_keys:
            yield check_result(key, "expectations", [finding for each in own for finding in _open_findings(each)])


@dg.asset(
    deps=[inputs.REFUSED, inputs.own_file("expectations"), *map(inputs.raw, KINDS), *map(inputs.deliveries, KINDS)],
    code_version=code_version("orchestration/operations/inbox.py"),
    group_name="deliveries",
    check_specs=[dg.AssetCheckSpec("nothing_refused", asset="inbox", description=_NONE_REFUSED)],
)
def inbox(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Iterator[Any]:
    """Raises the alerts on new files. It fails the run that refuses or quarantines one, but holds nothing else up."""
    open_verdicts = [each for each in judge(run.home) if each.failed and each.delivery.decision is None]
    raised = [*run.outcome.refusals, *run.outcome.alert(*map(alerts.delivery_alert, open_verdicts))]
    yield check_result(context.asset_key, "nothing_refused", inbox_folder.refusals(run.home))
    if errors := [alert for alert in raised if alert.level == "error"]:
        run.waiting.add(context.asset_key)
        raise dg.Failure("\n\n".join(f"{alert.title}\n{alert.body}" for alert in errors), allow_retries=False)
    yield run.result(context.asset_key, context.run.run_id, {"refused": len(inbox_folder.refused(run.home))})


def assets(home: Home) -> list[dg.AssetsDefinition]:
    kinds = landing.kinds_by_table(dbt.sources(home))
    specs = [
        spec
        for name, read in kinds.items()
        for spec in table_specs(home, [name], deps=map(inputs.deliveries, read), code=_READING, group="landing")
    ]

    @dg.multi_asset(specs=specs, can_subset=True)
    def load_deliveries(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Iterator[Any]:
        """The rows of the deliveries in use, as their readers gave them."""
        stale = run.to_compute(context)
        with run.working(context):
            tables = {name: kinds[name] for name in (".".join(key.path) for key in stale)}
            landing.load(run.warehouse, tables, in_use(run.home), partial(reading_of, run.home))
        yield from (run.table_result(key, {}) for key in stale)
        yield from run.unchanged(context.selected_asset_keys - set(stale)).values()

    return [check_deliveries, inbox, load_deliveries]


def _listed(home: Home, verdict: Verdict) -> dict[str, Any]:
    each = verdict.delivery
    rows = reading_of(home, each, only=()).records if verdict.is_used else None
    return {"file": each.name, "released": each.released, "state": verdict.state, "rows": rows, "id": each.id}


def _open_findings(verdict: Verdict) -> list[Finding]:
    """Each with its file. The first that failed has the command that settles it."""
    delivery = verdict.delivery
    remedy = alerts.remedy(delivery.id, verdict.state)
    return [
        replace(
            each,
            check=f"{delivery.name}, {each.check}",
            advice=f"{each.advice} {remedy}".strip() if each in verdict.failed[:1] else each.advice,
        )
        for each in (verdict.findings or [] if delivery.decision is None else [])
    ]
