"""The dbt models as assets, their tests as asset checks, and the published copy of all tables."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import dagster as dg
from dagster_dbt import DagsterDbtTranslator, dbt_assets

from orchestration.definitions.active_run import ActiveRun
from orchestration.definitions.history import Lineage
from orchestration.definitions.inputs import group_of
from orchestration.definitions.interruptions import as_keyboard_interrupt
from orchestration.definitions.specs import code_version, key_of
from orchestration.errors import CheckFailed
from orchestration.home import Home
from orchestration.home.files import digest
from orchestration.home.studies import ACCIDENTS, STUDIES
from orchestration.warehouse import dbt


def assets(home: Home, steps: Sequence[dg.AssetsDefinition]) -> list[dg.AssetsDefinition]:
    """Each side study's models are built apart, so that they can fail alone."""
    manifest = _with_described_tests(dbt.manifest(home))
    by_study: dict[str, list[str]] = {}
    for node in manifest["nodes"].values():
        if node["resource_type"] in ("model", "seed") and node["config"]["materialized"] != "ephemeral":
            by_study.setdefault(_study_of(node), []).append(node["name"])
    models = [_models(manifest, study, names) for study, names in by_study.items()]
    lineage = Lineage([*steps, *models])
    # dbt works in two stages: before and after the Python steps that read its tables and write others.
    first = lineage.upstream(key for key, spec in lineage.specs.items() if spec.group_name in ("places", "text"))

    def regrouped(spec: dg.AssetSpec) -> dg.AssetSpec:
        is_cleaning = spec.key in first and spec.group_name == "fusion"
        return spec.replace_attributes(group_name="cleaning") if is_cleaning else spec

    tables = {key for key, spec in lineage.specs.items() if "duckdb" in spec.kinds and "parquet" not in spec.kinds}
    last = tables.difference(*(lineage.parents[key] for key in tables))

    @dg.asset(deps=last, code_version=code_version("orchestration/warehouse"), group_name="published", kinds={"duckdb"})
    def warehouse(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Any:
        """`warehouse.duckdb` in the home: a copy of all tables, which people can open while the next is built."""
        run.require_current_inputs(context)
        with run.working(context):
            run.warehouse.publish()
        return run.result(context.asset_key, context.run.run_id, {"path": dg.MetadataValue.path(run.home.warehouse)})

    return [*(each.map_asset_specs(regrouped) for each in models), warehouse]


class _Translator(DagsterDbtTranslator):
    def __init__(self, manifest: Mapping[str, Any]) -> None:
        super().__init__()
        self._nodes, self._children = manifest["nodes"], manifest["child_map"]

    def get_asset_key(self, dbt_resource_props: Mapping[str, Any]) -> dg.AssetKey:
        return key_of(".".join(filter(None, [dbt_resource_props.get("source_name"), dbt_resource_props["name"]])))

    def get_group_name(self, dbt_resource_props: Mapping[str, Any]) -> str:
        if dbt_resource_props["resource_type"] == "seed":
            return "vocabularies"
        study = STUDIES[_study_of(dbt_resource_props)]
        return "fusion" if study is ACCIDENTS else group_of(study)

    def get_code_version(self, dbt_resource_props: Mapping[str, Any]) -> str:
        """dagster-dbt's own looks at the model's file alone, and would miss a changed macro, contract or test."""
        node = dbt_resource_props
        parents = [self._nodes.get(name) for name in node.get("depends_on", {}).get("nodes", [])]
        inlined = [
            self.get_code_version(each) for each in parents if each and each["config"]["materialized"] == "ephemeral"
        ]
        tests = [self._nodes[name] for name in self._children.get(node["unique_id"], []) if name.startswith("test.")]
        checks = sorted((test["unique_id"], test["raw_code"]) for test in tests)
        own = [node.get("checksum"), node["config"], node["columns"]]
        return digest([own, inlined, checks, code_version("dbt_project/macros")])


def _with_described_tests(manifest: Mapping[str, Any]) -> dict[str, Any]:
    """dagster-dbt takes a check's description from the test's `meta`."""
    nodes = dict(manifest["nodes"])
    for name, test in nodes.items():
        if test["resource_type"] == "test":
            generic = test.get("test_metadata") or {"name": test["name"], "kwargs": {}}
            given = [f"{key}: `{value}`" for key, value in generic["kwargs"].items() if key != "model"]
            description = test["description"] or "; ".join([f"The dbt test `{generic['name']}`", *given])
            nodes[name] = {**test, "meta": {"description": description}}
    return {**manifest, "nodes": nodes}


def _study_of(node: Mapping[str, Any]) -> str:
    return next((tag for tag in node["tags"] if tag in STUDIES), ACCIDENTS.name)


def _models(manifest: dict[str, Any], study: str, names: list[str]) -> dg.AssetsDefinition:
    name = f"dbt_{group_of(STUDIES[study])}"

    @dbt_assets(manifest=manifest, name=name, select=" ".join(names), dagster_dbt_translator=_Translator(manifest))
    def models(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Iterator[Any]:
        checks = {
            spec.metadata["dagster_dbt/unique_id"]: spec.key
            for spec in context.assets_def.check_specs
            if spec.key in context.selected_asset_check_keys
        }
        selected = [key for key in run.lineage.order if key in context.selected_asset_keys]
        stale = run.to_compute(context) if selected else list({check.asset_key for check in checks.values()})
        work = f"dbt: build and test {len(stale)} table{'s' * (len(stale) != 1)}" if stale else "dbt: nothing is stale"
        with run.working(context, work):
            with as_keyboard_interrupt():
                results = dbt.build(run.home, [key.path[-1] for key in stale]) if stale else []
            built = {key_of(result.node.name) for result in results if result.status == "success"}
            unchanged = run.unchanged(set(selected).difference(stale))
            for key in selected:
                if key in built or key in unchanged:
                    yield run.table_result(key, {}) if key in built else unchanged[key]
            tested = {result.node.unique_id: result for result in results}
            for test, check in checks.items():
                # A test that had failed would have made its table stale.
                result = tested.get(test)
                if result.status != "skipped" if result else check.asset_key not in stale:
                    yield dg.AssetCheckResult(
                        asset_key=check.asset_key,
                        check_name=check.name,
                        passed=not result or result.status == "pass",
                        metadata={"failing rows": result.failures or 0} if result else {"unchanged": True},
                    )
            if problems := dbt.problems(results):
                raise CheckFailed("\n".join(problems))

    return models
