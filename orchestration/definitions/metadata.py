"""Facts and findings as Dagster shows them. None is Markdown, since they quote delivered text."""

from collections.abc import Mapping, Sequence
from typing import Any

import dagster as dg

from orchestration.checks.finding import Finding


def plain_metadata(facts: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _cell(value) for name, value in facts.items() if value not in (None, "")}


def table(rows: Sequence[Mapping[str, Any]]) -> Any:
    records = [dg.TableRecord({name: _cell(value) for name, value in row.items()}) for row in rows]
    if not records:
        return "none"
    return dg.MetadataValue.table(records, dg.TableSchema([dg.TableColumn(name) for name in rows[0]]))


def check_result(asset: dg.AssetKey, name: str, findings: Sequence[Finding]) -> dg.AssetCheckResult:
    failed = [finding for finding in findings if not finding.passed]
    rows = [
        {
            "check": each.check,
            "expected": each.expected,
            "found": each.observed,
            "examples": "; ".join(each.examples),
            "what to do": each.advice,
        }
        for each in failed
    ]
    return dg.AssetCheckResult(
        asset_key=asset,
        check_name=name,
        passed=not failed,
        severity=dg.AssetCheckSeverity("ERROR" if any(each.blocks for each in failed) else "WARN"),
        description=" ".join(f"{each.check}: {each.observed}." for each in failed) or None,
        metadata={"checked": len(findings), "failed": table(rows)},
    )


def _cell(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    return value if isinstance(value, int | float | dg.MetadataValue) else "" if value is None else str(value)
