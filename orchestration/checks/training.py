"""Checks the table that the accident model learns from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd
from great_expectations.expectations import ExpectColumnDistinctValuesToBeInSet

from orchestration.checks.expect import Check, example_lines, few_rows, has_columns, has_rows, run_checks
from orchestration.checks.finding import Finding
from orchestration.checks.limits import share_of

# A little past the oldest and largest ships afloat, half way round the globe, and the worst weather on record.
HIGHEST = {"ship_age": 200, "gross_tonnage": 600_000, "port_distance": 10_810, "wind_speed": 115, "wave_height": 35}
COVERAGE = "`highsea status` shows what each variable covers, and the words that no vocabulary knows."
TRACE = "`highsea trace REFERENCE` shows where a value came from, and corrections.csv in the home overrides it."


def check_training_table(frame: pd.DataFrame, states: Mapping[str, Sequence[str]]) -> list[Finding]:
    needed = ["accident_id", "reference", "occurred_on", *states, *HIGHEST]
    shape = [
        has_rows("not_empty", len(frame), "accidents", "Add accidents, or set training.since to an earlier year."),
        has_columns("columns", list(frame.columns), needed, "Run `highsea run` to build the warehouse again.", True),
    ]
    findings = run_checks(shape)
    if any(finding.blocks for finding in findings):
        return findings
    return findings + run_checks(list(_value_checks(frame, states)))


def _value_checks(frame: pd.DataFrame, states: Mapping[str, Sequence[str]]) -> Iterator[Check]:
    known = frame[["severity", "accident_type"]].notna()
    yield has_rows("outcome_known", known.any(axis="columns").sum(), "accidents with a type or a severity", COVERAGE)
    graded = has_rows("severity_known", known["severity"].sum(), "accidents with a severity", COVERAGE)
    yield replace(graded, warning=graded.error, error=None)  # a source without severities still teaches the type
    keys = frame[["reference", "accident_id", "occurred_on"]]
    broken = keys["accident_id"].duplicated() | keys["accident_id"].isna()
    what = "accidents with a missing or repeated accident_id"
    yield few_rows("one_row_an_accident", keys, broken, what, warn_over=0, fail_over=0, advice=TRACE)
    for variable, declared in states.items():
        yield _declared_states(frame[["reference", variable]].dropna(subset=variable), variable, list(declared))
    for variable, highest in HIGHEST.items():
        rows = frame[["reference", variable]].dropna(subset=variable)
        yield few_rows(
            f"range_of_{variable}",
            rows,
            ~rows[variable].between(0, highest),
            f"accidents with a {variable} outside 0 to {highest:,}",
            warn_over=0,
            fail_over=share_of(len(rows), 0.01, at_least=2),
            advice=TRACE,
        )


def _declared_states(rows: pd.DataFrame, variable: str, declared: list[str]) -> Check:
    name, values = f"states_of_{variable}", rows[variable].astype("str")
    return Check(
        name,
        values.drop_duplicates(),
        warning=None,
        error=ExpectColumnDistinctValuesToBeInSet(column=name, value_set=declared),
        expected=f"only {', '.join(declared)}",
        observed=", ".join(sorted(set(values))) or "no values",
        advice=f"Map these words to a declared state in vocabularies/ in the home. {TRACE}",
        examples=lambda: example_lines(rows[~values.isin(declared)]),
    )
