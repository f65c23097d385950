"""Facts and findings as Dagster shows them. They quote delivered text, which must not become Markdown."""

import re
import string
from collections.abc import Mapping, Sequence
from typing import Any

import dagster as dg

from orchestration.checks.finding import Finding


def plain_metadata(facts: Mapping[str, Any]) -> dict[str, Any]:
    cells = {name: _cell(value) for name, value in facts.items() if value not in (None, "")}
    return {name: float(f"{cell:.5g}") if isinstance(cell, float) else cell for name, cell in cells.items()}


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
    filled = [{name: cell for name, cell in row.items() if any(each[name] for each in rows)} for row in rows]
    return dg.AssetCheckResult(
        asset_key=asset,
        check_name=name,
        passed=not failed,
        severity=dg.AssetCheckSeverity("ERROR" if any(each.blocks for each in failed) else "WARN"),
        description="\n".join(f"- {_escaped(f'{each.check}: {each.observed}')}" for each in failed) or None,
        metadata={"checked": len(findings), "failed": table(filled)},
    )


def _escaped(text: str) -> str:
    return re.sub(f"([{re.escape(string.punctuation)}])", r"\\\1", " ".join(text.split()))


def _cell(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    return value if isinstance(value, int | float | dg.MetadataValue) else "" if value is None else str(value)
