"""The user's own suites: files in the home's `expectations/`, as Great Expectations saves them."""

import json
from collections.abc import Iterator, Mapping

import pandas as pd
from great_expectations.exceptions import GreatExpectationsError
from great_expectations.expectations import Expectation
from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

from orchestration.checks.expect import Suite, named
from orchestration.checks.own_files import suites_for
from orchestration.errors import InputError

_KEYS = ["row", "reference", "imo"]
_COLUMN_KEYWORDS = ("column", "column_A", "column_B", "column_list")


def own_suites(user_files: Mapping[str, bytes], subject: str, rows: pd.DataFrame) -> Iterator[Suite]:
    for name, content in suites_for(user_files, subject).items():
        try:
            # Not ExpectationSuite(**saved), which logs an expectation that it does not know and goes on without it.
            saved = [ExpectationConfiguration(**each) for each in json.loads(content)["expectations"]]
            expectations = [_described(each, f"{name}, number {at}", rows) for at, each in enumerate(saved, start=1)]
        except (GreatExpectationsError, KeyError, TypeError, ValueError) as error:
            said = " ".join(str(error).split())
            raise InputError(f"{name} is not a suite as Great Expectations 1 saves it, in JSON: {said}") from None
        yield Suite(name, rows, expectations)


def _described(saved: ExpectationConfiguration, check: str, rows: pd.DataFrame) -> Expectation:
    expectation, keywords = saved.to_domain_obj(), saved.kwargs
    spelt_out = f"{saved.type}({', '.join(f'{key}={value!r}' for key, value in keywords.items())})"
    columns = pd.Series([keywords[key] for key in _COLUMN_KEYWORDS if key in keywords], dtype=object).explode().tolist()
    advice = "This is a check of your own. If the data is right, change it."
    if not set(columns) <= set(rows):
        advice = f"These rows have the columns {', '.join(rows)}."
    is_by_row = hasattr(expectation, "mostly")
    described = named(
        check,
        expectation.description or spelt_out,
        "rows fail" if is_by_row else "observed",
        advice,
        shown=[*dict.fromkeys([*_KEYS, *columns])] if is_by_row else [],
    )
    return expectation.copy(update=described | {"severity": expectation.severity, "id": None})
