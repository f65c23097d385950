"""The dbt models as assets and their tests as asset checks. Each side study builds apart, so it can fail alone."""

from collections.abc import Iterator, Mapping
from typing import Any

import dagster as dg
from dagster_dbt import DagsterDbtTranslator, dbt_assets

from orchestration.definitions.assets import key_of, metadata
from orchestration.operations.build import EXPECTED_ERRORS, Build
from orchestration.operations.graph import Graph


class _Translator(DagsterDbtTranslator):
    def get_asset_key(self, dbt_resource_props: Mapping[str, Any]) -> dg.AssetKey:
        return key_of(".".join(filter(None, [dbt_resource_props.get("source_name"), dbt_resource_props["name"]])))


def model_assets(manifest: dict[str, Any], graph: Graph) -> list[dg.AssetsDefinition]:
    by_study: dict[str, list[str]] = {}
    for name in graph.models:
        by_study.setdefault(graph.side_study(name) or "accidents", []).append(name)
    return [_assets(manifest, study, names) for study, names in by_study.items()]


def _assets(manifest: dict[str, Any], study: str, names: list[str]) -> dg.AssetsDefinition:
    @dbt_assets(
        manifest=manifest,
        name=f"dbt_{study}",
        select=" ".join(names),
        dagster_dbt_translator=_Translator(),
        required_resource_keys={"build"},
    )
    def models(context: dg.AssetExecutionContext) -> Iterator[Any]:
        build: Build = context.resources.build
        selected = context.selected_asset_keys or {check.asset_key for check in context.selected_asset_check_keys}
        try:
            results = build.run_models(key.path[-1] for key in selected)
            yield from _events(context, build, results)
            build.raise_problems(results)
        except EXPECTED_ERRORS as error:
            raise dg.Failure(str(error)) from None

    return models


def _events(context: dg.AssetExecutionContext, build: Build, results: list[Any]) -> Iterator[Any]:
    checks = {
        spec.metadata["dagster_dbt/unique_id"]: spec.key
        for spec in context.assets_def.check_specs
        if spec.key in context.selected_asset_check_keys
    }
    for result in results:
        name = result.node.name
        if result.status == "success" and key_of(name) in context.selected_asset_keys:
            yield dg.MaterializeResult(asset_key=key_of(name), metadata=metadata(build.progress.done.get(name, {})))
        elif result.status != "skipped" and (check := checks.get(result.node.unique_id)):
            yield dg.AssetCheckResult(
                asset_key=check.asset_key,
                check_name=check.name,
                passed=result.status == "pass",
                metadata={"failing rows": result.failures or 0},
            )
