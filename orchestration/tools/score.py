"""Scores a table a part at a time, so that memory does not grow with its rows."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from modeling.analysis.cautions import on_table
from modeling.analysis.question import Question
from modeling.bundles import Model, Variable
from modeling.errors import ModelError
from orchestration.errors import InputError
from orchestration.readers.columns import NOT_KNOWN
from orchestration.readers.tables import Table, read_parts, write_parts
from orchestration.readers.values import parse_answers, parse_numbers, parse_tonnages

# The reader's reasons for rows that are no cases at all. Any other reject is a case that would go without a score.
NO_CASES = ("a row of units", "a row of totals")


def score_file(question: Question, file: Path, out: Path, encoding: str | None = None) -> dict[str, Any]:
    """Write the rows of `file` with a column `p_STATE` for each state. A fault in any row leaves no output."""
    model, target = question.model, question.target
    unsupported: Counter[str] = Counter()
    warnings: list[str] = []
    result: dict[str, Any] = {"rows": 0, "target": target, "out": str(out), "left_out": []}

    def scored_parts() -> Iterator[pd.DataFrame]:
        for table in read_parts(file, expect=list(model.variables), encoding=encoding):
            assert table.typed is not None
            for reject in table.rejects:
                if reject.reason not in NO_CASES:
                    raise InputError(f"{file.name}, row {reject.row}: {reject.reason}. Mend or remove it.")
                result["left_out"].append({"row": reject.row, "reason": reject.reason})
            findings = _findings(model, target, table, file.name)
            try:
                scores = model.predict_proba(findings, target).add_prefix("p_")
            except ModelError as error:
                raise InputError(f"{file.name}: {error}") from None
            if taken := [name for name in scores if name in table.typed]:
                raise InputError(f"{file.name} already has a column {taken[0]}. Rename or remove it.")
            unsupported.update({name: _beyond_span(findings[name], model.variables[name]) for name in findings})
            warnings.extend(on_table(question, findings))
            unused = [str(shown) for shown, name in zip(table.typed, table.frame, strict=True) if name not in findings]
            result.update(used=list(findings), unused=unused, reading=table.notes)
            # An empty row is a case of which nothing is known, unless the cases have more than findings, such as names.
            is_case = table.frame.notna().any(axis="columns") | table.frame.columns.isin(list(model.variables)).all()
            has_sheets = table.frame.attrs["sheets"] and "sheet" not in table.typed
            scored = table.typed.assign(**({"sheet": table.sheets} if has_sheets else {}), **scores)
            result["rows"] += int(is_case.sum())
            yield scored[is_case]

    write_parts(scored_parts(), out, question.bundle.notes)
    return result | {"unsupported": dict(+unsupported), "warnings": list(dict.fromkeys(warnings))}


def _findings(model: Model, target: str, table: Table, file_name: str) -> pd.DataFrame:
    offered = [name for name in model.variables if name != target]
    used = [name for name in offered if name in table.frame]
    if not used:
        raise InputError(f"No column of {file_name} is a variable to predict from. Use {', '.join(offered)}.")
    binned = [name for name in used if model.variables[name].edges is not None]
    asked = [name for name in used if set(model.variables[name].recorded) == {"no", "yes"}]
    answers = {name: parse_answers(table.frame[name]).fillna(table.frame[name]) for name in asked}
    return table.frame[used].assign(**answers, **{name: _numbers(table, name) for name in binned})


def _numbers(table: Table, name: str) -> pd.Series:
    """The column's numbers. `unknown` and the like are gaps; other words may name a state, which the model judges."""
    assert table.typed is not None
    column, stored = table.frame[name], table.typed.iloc[:, table.frame.columns.get_loc(name)]
    parse = parse_tonnages if name == "gross_tonnage" else parse_numbers
    numbers = parse(stored if pd.api.types.is_numeric_dtype(stored) else column)
    words = column.notna() & numbers.isna()
    words[words] = ~column[words].str.fullmatch(NOT_KNOWN)
    return numbers.astype(object).mask(words, column) if words.any() else numbers


def _beyond_span(column: pd.Series, variable: Variable) -> int:
    if not variable.span:
        return 0
    numbers = pd.to_numeric(column, errors="coerce")
    return int(((numbers < variable.span[0]) | (numbers > variable.span[1])).sum())
