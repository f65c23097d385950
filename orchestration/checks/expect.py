"""Validates Great Expectations suites, in one context that lives in memory and reports to nobody.

An expectation's `description` says what is expected, and its `severity` whether a failure is a warning or an error.
Its `meta` has what an alert needs besides; see `named`.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import great_expectations as gx
import pandas as pd
from great_expectations.core import ExpectationValidationResult
from great_expectations.core.batch_definition import BatchDefinition
from great_expectations.data_context.types.base import (
    DataContextConfig,
    InMemoryStoreBackendDefaults,
    ProgressBarsConfig,
)
from great_expectations.expectations import Expectation

from orchestration.checks.finding import Finding, Level
from orchestration.checks.results import crashes, examples, observed


class Suite(NamedTuple):
    name: str
    rows: pd.DataFrame
    expectations: Iterable[Expectation]


def named(
    check: str,
    expected: str,
    what: str,
    advice: str,
    *,
    level: Level = "warning",
    error_at: dict[str, Any] | None = None,
    shown: Sequence[str] = (),
) -> dict[str, Any]:
    """An expectation's keywords. `what` is the thing counted, and `shown` are the columns of example rows.

    `error_at` has wider limits, past which a warning is an error.
    """
    meta = {"check": check, "what": what, "advice": advice, "error_at": error_at, "shown": list(shown)}
    return {"description": expected, "severity": "critical" if level == "error" else "warning", "meta": meta}


def tolerating(
    check: str,
    what: str,
    *,
    of: int,
    warn_over: int,
    fail_over: int | None,
    advice: str,
    shown: Sequence[str],
    usual: float | None = None,
) -> dict[str, Any]:
    """The keywords of an expectation that a few `of` its rows may fail. `usual` is their share so far."""

    def mostly(most: int) -> dict[str, float]:
        return {"mostly": max(0, 1 - (most + 0.5) / max(of, 1))}  # the half keeps rounding from deciding

    warn_over = warn_over if fail_over is None else min(warn_over, fail_over)
    expected = f"{f'at most {warn_over:,}' if warn_over else 'none'} of {of:,} {what}"
    expected += "" if usual is None else f" (usually {usual:.0%})"
    error_at = None if fail_over is None else mostly(fail_over)
    return mostly(warn_over) | named(check, expected, what, advice, error_at=error_at, shown=shown)


def validate(suites: Iterable[Suite]) -> list[Finding]:
    return [finding for suite in suites for finding in _findings(suite)]


def _findings(suite: Suite) -> Iterator[Finding]:
    """What fails is validated again, against its wider limits and with the details, which are dear to gather."""
    # Great Expectations takes milliseconds for each, so those that allow every row to fail are left out.
    expectations: list[Any] = [each for each in suite.expectations if getattr(each, "mostly", 1) > 0]
    first = _results(suite, dict(enumerate(expectations)), "BOOLEAN_ONLY")
    failed = {at: each for at, each in enumerate(expectations) if not first[at].success}
    again = _results(suite, {at: each.copy(update=each.meta["error_at"]) for at, each in failed.items()}, "SUMMARY")
    for at, expectation in enumerate(expectations):
        meta, expected = expectation.meta, expectation.description
        is_critical = expectation.severity.value == "critical"
        if at not in failed:
            yield Finding(meta["check"], True, _level(is_critical or bool(meta["error_at"])), expected, "as expected")
            continue
        result = again[at]
        level = _level((not result.success if meta["error_at"] else is_critical) and not crashes(result))
        found, rows = observed(result, meta["what"]), examples(result, suite.rows, meta["shown"])
        yield Finding(meta["check"], False, level, expected, found, rows, meta["advice"])


def _level(is_error: bool) -> Level:
    return "error" if is_error else "warning"


def _results(suite: Suite, numbered: dict[int, Any], detail: Any) -> dict[int, ExpectationValidationResult]:
    """Great Expectations hashes the whole frame and copies each `meta` dozens of times, so it gets little of both."""
    if not numbered:
        return {}
    rows = suite.rows
    if all(hasattr(each, "column") and not getattr(each, "row_condition", None) for each in numbered.values()):
        rows = rows.filter(sorted({each.column for each in numbered.values()}))
    bare = [each.copy(update={"meta": {"number": at}}) for at, each in numbered.items()]
    batch = _batches().get_batch({"dataframe": rows})
    results = batch.validate(gx.ExpectationSuite(suite.name, expectations=bare), result_format=detail).results
    return {result["expectation_config"]["meta"]["number"]: result for result in results}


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
