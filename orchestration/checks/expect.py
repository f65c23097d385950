"""Runs checks as Great Expectations suites, in one context that lives in memory and reports to nobody."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import great_expectations as gx
import pandas as pd
from great_expectations.core.batch_definition import BatchDefinition
from great_expectations.data_context.types.base import (
    DataContextConfig,
    InMemoryStoreBackendDefaults,
    ProgressBarsConfig,
)
from great_expectations.expectations import (
    Expectation,
    ExpectColumnDistinctValuesToContainSet,
    ExpectColumnSumToBeBetween,
)

from orchestration.checks.finding import Finding, Level

EXAMPLES = 5

Bounds = tuple[int, int]


@dataclass(frozen=True)
class Check:
    """Values, and the expectations on the column of the check's name that holds them.

    Whatever fails `error` fails `warning` too. Either may be None: the check then has only the other level.
    """

    name: str
    values: pd.Series
    warning: Expectation | None
    error: Expectation | None
    expected: str
    observed: str
    advice: str
    examples: Callable[[], list[str]] = list


def count_between(name: str, bounds: Bounds | None) -> Expectation | None:
    """An expectation on how many rows are marked. It costs a fifth of one that goes row by row."""
    return ExpectColumnSumToBeBetween(column=name, min_value=bounds[0], max_value=bounds[1]) if bounds else None


def few_rows(
    name: str,
    rows: pd.DataFrame,
    marked: pd.Series,
    what: str,
    *,
    warn_over: int,
    fail_over: int | None,
    advice: str,
    usual: float | None = None,
) -> Check:
    """Expects few of the rows to be marked. `what` describes such rows, and `usual` is their share so far."""
    warn_over = warn_over if fail_over is None else min(warn_over, fail_over)
    allowed = f"at most {min(warn_over, len(rows)):,}" if warn_over else "none"
    return Check(
        name,
        marked.astype(float),
        warning=count_between(name, (0, warn_over)),
        error=count_between(name, None if fail_over is None else (0, fail_over)),
        expected=f"{allowed} of {len(rows):,} {what}" + ("" if usual is None else f" (usually {usual:.0%})"),
        observed=f"{marked.sum():,} of {len(rows):,} {what}",
        advice=advice,
        examples=lambda: example_lines(rows[marked.to_numpy(bool)]),
    )


def has_rows(name: str, count: int, what: str, advice: str) -> Check:
    """Expectations on values pass when there are none, so emptiness is asked about by itself."""
    expectation = ExpectColumnSumToBeBetween(column=name, min_value=1)
    return Check(name, pd.Series([count]), None, expectation, f"some {what}", f"{count:,} {what}", advice)


def has_columns(name: str, columns: Sequence[str], needed: Sequence[str], advice: str, is_error: bool) -> Check:
    expectation = ExpectColumnDistinctValuesToContainSet(column=name, value_set=list(needed))
    lacking = [column for column in needed if column not in columns]
    return Check(
        name,
        pd.Series(columns, dtype="str"),
        warning=None if is_error else expectation,
        error=expectation if is_error else None,
        expected=f"the columns {', '.join(needed)}",
        observed=f"no column {', '.join(lacking)}" if lacking else "all of them",
        advice=advice,
    )


def example_lines(rows: pd.DataFrame) -> list[str]:
    def cell(value: object) -> str:
        shown = f"{value:.10g}" if isinstance(value, float) else str(value).removesuffix(" 00:00:00")
        return "(empty)" if pd.isna(value) else " ".join(shown.split())[:80]

    records = rows.head(EXAMPLES).to_dict("records")
    return [", ".join(f"{name}: {cell(value)}" for name, value in record.items()) for record in records]


def run_checks(checks: Sequence[Check]) -> list[Finding]:
    """One suite for all checks, and a second only for the error limits of those that failed the first."""
    frame = pd.DataFrame({check.name: check.values.reset_index(drop=True) for check in checks})
    failed = _failures(frame, [check.warning or check.error for check in checks])
    errors = _failures(frame, [check.error for check in checks if check.name in failed])
    findings = []
    for check in checks:
        passed = check.name not in failed
        is_error = check.error is not None if passed else check.name in errors
        details = ([], "") if passed else (check.examples(), check.advice)
        level: Level = "error" if is_error else "warning"
        findings.append(Finding(check.name, passed, level, check.expected, check.observed, *details))
    return findings


def _failures(frame: pd.DataFrame, expectations: list[Expectation | None]) -> set[str]:
    """The columns whose expectation is not met."""
    if not any(expectations):
        return set()
    suite = gx.ExpectationSuite("checks", expectations=[each for each in expectations if each])
    results = _batches().get_batch({"dataframe": frame}).validate(suite).results
    return {result["expectation_config"]["kwargs"]["column"] for result in results if not result.success}


@cache
def _batches() -> BatchDefinition:
    config = DataContextConfig(
        store_backend_defaults=InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        analytics_enabled=False,
        progress_bars=ProgressBarsConfig(globally=False),
    )
    context = gx.get_context(project_config=config, mode="ephemeral")
    asset = context.data_sources.add_pandas("highsea").add_dataframe_asset("checked")
    return asset.add_batch_definition_whole_dataframe("whole")
