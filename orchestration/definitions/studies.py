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


def optional_asset(name: str, check: str, meaning: str, **spec: Any) -> Callable[..., dg.AssetsDefinition]:
    """An asset with one check, of which neither has a result while its input is missing. `dg.asset` would fail then."""

    def decorate(compute: Callable[..., Iterator[Any]]) -> dg.AssetsDefinition:
        return dg.multi_asset(
            name=name,
            specs=[dg.AssetSpec(name, description=compute.__doc__, **spec)],
            check_specs=[dg.AssetCheckSpec(check, asset=name, description=meaning)],
            can_subset=True,
        )(compute)

    return decorate


def model_asset(
    study: Study, *, reads: Iterable[str], code: Iterable[str], inputs: Iterable[dg.AssetKey] | None = None
) -> Callable[..., dg.AssetsDefinition]:
    """The asset that publishes a study. `reads` names its tables and other assets.

    A change to any input of the study renews it. With `inputs`, the others do so only if they change those tables.
    """
    shared = [
        "orchestration/report",
        "orchestration/steps/publish.py",
        *(f"modeling/{each}" for each in _SHARED_MODELING),
    ]
    return optional_asset(
        study.asset,
        "gate",
        "The new version is fit to be champion. If not, it is kept as a challenger and the champion stays.",
        deps=[*keys_of(*reads), *(inputs_of(study) if inputs is None else inputs)],
        code_version=code_version(study.code, *code, *shared),
        group_name=group_of(study),
        kinds={"python"},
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
    registry, key, stored, missing = run.home.registry(study.name), dg.AssetKey(study.asset), None, None
    if run.to_compute(context):
        run.require_current_inputs(context)
        with run.working(context):
            try:
                stored = publish.publish(run.home, study, learn, also)
            except MissingInput as error:
                missing = error
    if missing:
        yield not_run(key, run, study, missing)
    if missing or not registry.latest():
        return
    run.record.missing_inputs.pop(study.name, None)
    stored = stored or read_bundle(registry.folder / str(registry.latest()))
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
    if context.selected_asset_keys:
        yield run.result(key, str(stored.version), shown)
    if context.selected_asset_check_keys:
        yield check_result(key, "gate", [gate])


def not_run(key: dg.AssetKey, run: ActiveRun, study: Study, missing: MissingInput) -> Any:
    """The asset stays unmaterialised, and an observation says what it needs."""
    run.record.missing_inputs[study.name] = str(missing)
    run.waiting.add(key)
    return dg.AssetObservation(key, f"Not run: {missing}", metadata={"missing input": str(missing)})
