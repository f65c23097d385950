"""The suites for the table that the accident model learns from."""

from collections.abc import Iterator, Mapping
from typing import Any

import great_expectations.expectations as gxe
import pandas as pd

from orchestration.checks.expect import Suite, named, tolerating, validate
from orchestration.checks.finding import Finding
from orchestration.checks.limits import share_of
from orchestration.checks.own import own_suites
from orchestration.checks.own_files import TRAINING

KEYS = ["accident_id", "reference", "occurred_on"]
COVERAGE = "`highsea status` shows what each variable covers, and the words that no vocabulary knows."
TRACE = "`highsea trace REFERENCE` shows where a value came from, and corrections.csv in the home overrides it."


def check_training_table(
    frame: pd.DataFrame, variables: Mapping[str, Mapping[str, Any]], user_files: Mapping[str, bytes] | None = None
) -> list[Finding]:
    findings = validate([_shape(frame, [*KEYS, *variables])])
    if any(finding.blocks for finding in findings):
        return findings
    frame = frame.reset_index(drop=True)
    outcomes = frame[[name for name, each in variables.items() if each["group"] == "outcome"]]
    rows = frame[[*KEYS, *variables]].assign(
        outcomes_known=outcomes.count(axis="columns"),
        harms_known=outcomes.drop(columns="accident_type").count(axis="columns"),
    )
    expectations = [*_accidents(), *_values(rows, variables)]
    return findings + validate([Suite(TRAINING, rows, expectations), *own_suites(user_files or {}, TRAINING, frame)])


def _shape(frame: pd.DataFrame, needed: list[str]) -> Suite:
    advice = "Add accidents, or set training.since to an earlier year."
    has_rows = gxe.ExpectTableRowCountToBeBetween(
        min_value=1, **named("not_empty", "some accidents", "accidents", advice, level="error")
    )
    advice = "Run `highsea run` to build the warehouse again."
    has_columns = gxe.ExpectTableColumnsToMatchSet(
        column_set=needed,
        exact_match=False,
        **named("columns", "a column for each variable", "columns", advice, level="error"),
    )
    return Suite("shape", frame, [has_rows, has_columns])


def _accidents() -> Iterator[gxe.Expectation]:
    yield gxe.ExpectColumnValuesToBeUnique(
        column="accident_id",
        **named("one_row_an_accident", "one row an accident", "rows share an id", TRACE, level="error", shown=KEYS),
    )
    yield gxe.ExpectColumnSumToBeBetween(
        column="outcomes_known",
        min_value=1,
        **named("outcome_known", "some accidents with a known outcome", "known outcomes", COVERAGE, level="error"),
    )
    # Only a warning: a source that tells of no harm still teaches the type.
    yield gxe.ExpectColumnSumToBeBetween(
        column="harms_known",
        min_value=1,
        **named("severity_known", "some accidents with a severity or a consequence", "such values", COVERAGE),
    )


def _values(rows: pd.DataFrame, variables: Mapping[str, Mapping[str, Any]]) -> Iterator[gxe.Expectation]:
    for name, declared in {name: each["states"] for name, each in variables.items() if each["states"]}.items():
        advice = f"Map these words to a declared state in vocabularies/ in the home. {TRACE}"
        yield gxe.ExpectColumnDistinctValuesToBeInSet(
            column=name,
            value_set=list(declared),
            **named(f"states_of_{name}", f"only {', '.join(declared)}", "states", advice, level="error"),
        )
    for name, (lowest, highest) in {name: each["bounds"] for name, each in variables.items() if each["bounds"]}.items():
        known = rows[name].count()
        yield gxe.ExpectColumnValuesToBeBetween(
            column=name,
            min_value=lowest,
            max_value=highest,
            **tolerating(
                f"range_of_{name}",
                f"accidents with a {name} outside {lowest:,} to {highest:,}",
                of=known,
                warn_over=0,
                fail_over=share_of(known, 0.01, at_least=2),
                advice=TRACE,
                shown=["reference", name],
            ),
        )
