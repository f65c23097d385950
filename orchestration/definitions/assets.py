"""One asset for each output of a step."""

from collections.abc import Iterator, Mapping
from typing import Any

import dagster as dg

from orchestration.checks.finding import Finding
from orchestration.operations.alerts import describe
from orchestration.operations.build import EXPECTED_ERRORS, Build, FailedFindings
from orchestration.operations.graph import Graph
from orchestration.steps.step import Facts, Step

CHECK = "expectations"


def key_of(name: str) -> dg.AssetKey:
    return dg.AssetKey(name.split("."))


def step_assets(step: Step, graph: Graph) -> dg.AssetsDefinition:
    checks = [dg.AssetCheckSpec(CHECK, asset=key_of(output)) for output in step.writes if step.check]

    @dg.multi_asset(
        name=step.name,
        specs=[_spec(step, output, graph) for output in step.writes],
        check_specs=checks,
        can_subset=True,
        required_resource_keys={"build"},
    )
    def assets(context: dg.AssetExecutionContext) -> Iterator[Any]:
        build: Build = context.resources.build
        try:
            facts = build.run_step(step)
        except FailedFindings as failure:
            yield from _check_results(context, failure.facts)
            raise dg.Failure(str(failure)) from None
        except EXPECTED_ERRORS as error:
            raise dg.Failure(str(error)) from None
        if error_of_side_study := build.errors.get(step.name):
            context.log.error(f"{step.name} failed, and its tables are left empty.", exc_info=error_of_side_study)
        # An output that lacks its input is reported with that fact, never skipped: Dagster's in-process executor
        # waits for ever when one step is skipped and another has failed.
        for output, found in facts.items():
            if key_of(output) in context.selected_asset_keys:
                yield dg.MaterializeResult(asset_key=key_of(output), metadata=metadata(found))
        yield from _check_results(context, facts)

    return assets


def metadata(facts: Facts) -> dict[str, Any]:
    plain = {name: getattr(value, "tolist", lambda value=value: value)() for name, value in facts.items()}
    return {
        "dagster/row_count" if name == "rows" else name: value if isinstance(value, int | float) else str(value)
        for name, value in plain.items()
        if name != "findings" and value is not None
    }


def _spec(step: Step, output: str, graph: Graph) -> dg.AssetSpec:
    table = graph.sources.get(output)
    reads = graph.reads[output].intersection(step.lineage.get(output, step.reads))
    return dg.AssetSpec(
        key_of(output),
        deps=[key_of(name) for name in sorted(reads)],
        description=f"{table['description'].strip()}\n\n{step.description}" if table else step.description,
        kinds={"python", "duckdb"} if table else {"python"},
        metadata={"dagster/column_schema": _schema(table)} if table else {},
    )


def _schema(table: Mapping[str, Any]) -> dg.TableSchema:
    columns = table["columns"].values()
    return dg.TableSchema([dg.TableColumn(each["name"], each["data_type"], each["description"]) for each in columns])


def _check_results(context: dg.AssetExecutionContext, facts: dict[str, Facts]) -> Iterator[dg.AssetCheckResult]:
    for output, found in facts.items():
        if "findings" in found and dg.AssetCheckKey(key_of(output), CHECK) in context.selected_asset_check_keys:
            findings: list[Finding] = found["findings"]
            failed = [finding for finding in findings if not finding.passed]
            yield dg.AssetCheckResult(
                asset_key=key_of(output),
                check_name=CHECK,
                passed=not failed,
                severity=dg.AssetCheckSeverity("ERROR" if any(each.blocks for each in failed) else "WARN"),
                # As text, not Markdown: the examples quote delivered rows.
                metadata={"checked": len(findings), "failed": len(failed)}
                | {finding.check: dg.MetadataValue.text(describe(finding)) for finding in failed},
            )
