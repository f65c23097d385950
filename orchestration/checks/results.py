"""What Great Expectations found, in words and example rows."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from great_expectations.core import ExpectationValidationResult

EXAMPLES = 5


def observed(result: ExpectationValidationResult, what: str) -> str:
    found, details = result.result, result.result.get("details") or {}
    if crashed := crashes(result):
        return f"It could not be checked. {crashed[0].removeprefix('Error: ')}"
    if "element_count" in found:
        judged = found["element_count"] - (found.get("missing_count") or 0)
        return f"{found['unexpected_count']:,} of {judged:,} {what}"
    if mismatched := details.get("mismatched"):
        return _columns(mismatched, result["expectation_config"]["kwargs"].get("exact_match", True))
    if shifts := _shifts(details):
        return f"{what}: {shifts[0]}"
    if isinstance(value := found.get("observed_value"), int | float):
        return f"{value:,.10g} {what}"
    values = found.get("partial_unexpected_list") or value
    return ", ".join(map(_cell, values)) if isinstance(values, list) else str(values or "otherwise")


def examples(result: ExpectationValidationResult, rows: pd.DataFrame, shown: Sequence[str]) -> list[str]:
    """The rows that failed, or the first rows if the expectation is about them all."""
    if shifts := _shifts(result.result.get("details") or {}):
        return shifts[:EXAMPLES]
    failed = result.result.get("partial_unexpected_index_list")
    records = (rows.loc[failed] if failed else rows).filter(shown).head(EXAMPLES).to_dict("records")
    return [", ".join(f"{name}: {_cell(value)}" for name, value in record.items()) for record in records if record]


def _cell(value: Any) -> str:
    shown = f"{value:.10g}" if isinstance(value, float) else str(value).removesuffix(" 00:00:00")
    return "(empty)" if pd.isna(value) is True else " ".join(shown.split())[:80]


def crashes(result: ExpectationValidationResult) -> list[str]:
    """Great Expectations gives one account, or one for each metric that it could not compute."""
    info = result.exception_info or {}
    accounts = [info] if "raised_exception" in info else info.values()
    return [account["exception_message"] for account in accounts if account["raised_exception"]]


def _columns(mismatched: dict[str, list[str]], is_exact: bool) -> str:
    said = {"no column": mismatched.get("missing"), "the new column": is_exact and mismatched.get("unexpected")}
    return "; ".join(f"{words} {', '.join(names)}" for words, names in said.items() if names)


def _shifts(details: dict[str, Any]) -> list[str]:
    """The categories of a distribution beside their usual shares, the one that moved most first."""
    now, usual = (details.get(f"{side}_partition", {}) for side in ("observed", "expected"))
    if "values" not in now:
        return []
    shares = sorted(zip(now["values"], now["weights"], usual["weights"], strict=True), key=lambda s: -abs(s[1] - s[2]))
    return [f"'{value}' is {share:.0%}, usually {before:.0%}" for value, share, before in shares]
