"""What the assets of all studies share: publishing through the gate, and saying what input is missing."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import dagster as dg

from modeling.bundles import Bundle, read_bundle
from orchestration.definitions.active_run import ActiveRun, Facts
from orchestration.definitions.inputs import group_of, inputs_of
from orchestration.definitions.metadata import check_result, plain_metadata, table
from orchestration.definitions.specs import code_version, keys_of
from orchestration.errors import MissingInput
from orchestration.home.files import digest
from orchestration.home.studies import Study
from orchestration.operations.alerts import Alert
from orchestration.steps import publish

_SHARED_MODELING = ("analysis", "bundles", "inference", "learning", "network", "tsets", "validation")


def model_asset(study: Study, *, reads: Iterable[str], code: Iterable[str]) -> Callable[..., dg.AssetsDefinition]:
    """`dg.asset`, with what follows from the study's declaration. `reads` names its tables and other assets."""
    shared = [
        "orchestration/report",
        "orchestration/steps/publish.py",
        *(f"modeling/{each}" for each in _SHARED_MODELING),
    ]
    gate = "The new version is fit to be champion. If not, it is kept as a challenger and the champion stays."
    return dg.asset(
        name=study.asset,
        deps=[*keys_of(*reads), *inputs_of(study)],
        code_version=code_version(study.code, *code, *shared),
        group_name=group_of(study),
        kinds={"python"},
        check_specs=[dg.AssetCheckSpec("gate", asset=study.asset, description=gate)],
        output_required=False,
    )


def publish_model(
    context: dg.AssetExecutionContext,
    run: ActiveRun,
    study: Study,
    learn: Callable[[], Bundle],
    facts: Callable[[Bundle], Facts],
    also: Iterable[str] = (),
) -> Iterator[Any]:
    """Learn and publish the study unless its version is current. `facts` picks what the UI shows of a bundle."""
    registry, missing = run.home.registry(study.name), None
    if run.to_compute(context):
        run.require_current_inputs(context)
        with run.working(context):
            try:
                publish.publish(run.home, study, learn, also)
            except MissingInput as error:
                missing = error
    if missing:
        yield not_run(context, run, study, missing)
        return
    run.record.missing_inputs.pop(study.name, None)
    stored = read_bundle(registry.folder / str(registry.latest()))
    gate = publish.gate_finding(run.home, stored)
    if not gate.passed:
        title = f"The {study.name} model {stored.version} did not become champion"
        run.outcome.alert(
            Alert(digest([study.name, stored.version]), "error", title, f"{gate.observed}\n{gate.advice}")
        )
    used = stored.documents["inputs"]
    shown = {
        **plain_metadata({"version": stored.version, **facts(stored), "notes": " ".join(stored.notes)}),
        "report": dg.MetadataValue.path(registry.folder / str(stored.version) / "report.html"),
        "deliveries": table(
            [{name: each[name] for name in ("kind", "file", "released")} for each in used["deliveries"]]
        ),
        "own files": ", ".join(used["user_files"]) or "none",
    }
    yield run.result(context.asset_key, str(stored.version), shown)
    yield check_result(context.asset_key, "gate", [gate])


def not_run(context: dg.AssetExecutionContext, run: ActiveRun, study: Study, missing: MissingInput) -> Any:
    """The asset stays unmaterialised, and an observation says what it needs."""
    run.record.missing_inputs[study.name] = str(missing)
    run.waiting.add(context.asset_key)
    return dg.AssetObservation(context.asset_key, f"Not run: {missing}", metadata={"missing input": str(missing)})
