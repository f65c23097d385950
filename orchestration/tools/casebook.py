"""The warehouse's accidents as people read them: those that meet some findings and words, and all about one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Any

from modeling.analysis.findings import allowed_states
from modeling.analysis.question import Question
from modeling.bundles import Variable
from orchestration.errors import InputError
from orchestration.home import Home
from orchestration.tools.trace import rows_of, trace
from orchestration.warehouse.database import published

if TYPE_CHECKING:
    import pandas as pd

MOST_WORDS = 20
Clause = tuple[str, list[Any]]

# All that an accident can be looked up by: its references, merged ones too, and the names and numbers of its ships.
NAMED = """
    select accidents.*, strip_accents(lower(concat_ws(' | ', references_, ships))) as _names
    from accidents
    left join (
        select accident_id, string_agg(reference, ' | ') as references_ from fct_accident_references group by all
    ) using (accident_id)
    left join (
        select accident_id, string_agg(concat_ws(' | ', name, imo, mmsi), ' | ') as ships
        from fct_accident_ships group by all
    ) using (accident_id)
"""
PARTS = {
    "accident": "from fct_accidents where accident_id = $1",
    "ships": "from fct_accident_ships where accident_id = $1 order by ship_no",
    "evidence": "from fct_text_evidence where accident_id = $1 order by factor, source, reference, position",
    "reports": "from fct_reports where accident_id = $1 order by file_name",
    "conclusions": "from fct_report_conclusions where accident_id = $1 order by file_name, position",
}


@dataclass(frozen=True)
class Search:
    question: Question
    words: str = ""
    since: date | None = None
    until: date | None = None


def find_accidents(home: Home, search: Search, columns: Sequence[str] | None = None) -> "pd.DataFrame":
    """The latest first, but those that the words name come before those whose narrative only holds them."""
    words = re.sub(r"\bimo\W*(?=\d{7}\b)", "", search.words.lower()).split()
    if len(words) > MOST_WORDS:
        raise InputError(f"Search by at most {MOST_WORDS} words. For a whole description, use Similar.")
    with published(home) as connection:
        own, of_ships = (connection.table(name).columns for name in ("fct_accidents", "fct_accident_ships"))
        findings = _findings(search.question, own)
        accidents, ship_values = _by_ship([findings.pop(name) for name in of_ships if name in findings], own, of_ships)
        conditions, values = _joined(
            " and ", [("true", []), *_dates(search), *findings.values(), *map(_holding, words)]
        )
        named = "contains(_names, strip_accents(?)) desc, " if words else ""
        return connection.execute(
            f"with accidents as ({accidents}) "
            f"select {', '.join(_quoted(name) for name in own if columns is None or name in columns)} "
            f"from ({NAMED if words else 'from accidents'}) where {conditions} "
            f"order by {named}occurred_on desc, accident_id",
            [*ship_values, *values, *[" ".join(words)] * bool(words)],
        ).df()


def accident_file(home: Home, reference: str) -> dict[str, Any]:
    """What `trace` gives, and the accident's final row, its ships, the evidence for its factors and its reports."""
    traced = trace(home, reference)
    with published(home) as connection:
        parts = {name: rows_of(connection, sql, traced["accident_id"]) for name, sql in PARTS.items()}
    if not parts["accident"]:
        reasons = "; ".join(each["reject_reason"] for each in traced["references"] if each["reject_reason"])
        raise InputError(f"{reference} is not among the accidents: {reasons or 'it was left out'}.")
    return {**traced, **parts, "accident": parts["accident"][0]}


def _dates(search: Search) -> Iterator[Clause]:
    if search.since:
        yield "occurred_on >= ?", [search.since]
    if search.until:
        yield "occurred_on <= ?", [search.until]


def _findings(question: Question, own: Sequence[str]) -> dict[str, Clause]:
    clauses = {}
    for name, finding in question.conditions.items():
        if name not in own:
            raise InputError(f"The warehouse no longer has {name}. Call `highsea run` to bring the model up to date.")
        variable, states = question.model.variables[name], allowed_states(finding)
        if len(states) < len(variable.recorded):
            clauses[name] = _in_states(_quoted(name), variable, states, question.members.get(name))
    return clauses


def _by_ship(clauses: list[Clause], own: Sequence[str], of_ships: Sequence[str]) -> Clause:
    """The accidents in which one ship meets all these findings, each with the particulars of that ship."""
    if not clauses:
        return "from fct_accidents", []
    conditions, values = _joined(" and ", clauses)
    particulars = "".join(f", ships.{_quoted(name)} as {_quoted(name)}" for name in of_ships if name in own)
    return (
        f"select fct_accidents.* replace (ships.name as ship_name{particulars}) from fct_accidents join ("
        f"from fct_accident_ships where {conditions} "
        "qualify row_number() over (partition by accident_id order by is_subject desc, ship_no) = 1"
        ") as ships using (accident_id)"
    ), values


def _in_states(column: str, variable: Variable, states: list[str], members: Sequence[str] | None) -> Clause:
    if members:
        return f"{column} in ?", [list(members)]
    return _joined(" or ", [_in_state(column, variable, state) for state in states])


def _in_state(column: str, variable: Variable, state: str) -> Clause:
    if variable.edges is not None:
        bounds, position = [float("-inf"), *variable.edges, float("inf")], variable.states.index(state)
        return f"({column} >= ? and {column} < ?)", bounds[position : position + 2]
    if state == variable.other:
        elsewhere = [name for name, group in variable.groups.items() if group != state]
        return f"{column} not in ?", [[*elsewhere, *(each for each in variable.states if each != state)]]
    return f"{column} in ?", [[state, *(name for name, group in variable.groups.items() if group == state)]]


def _holding(word: str) -> Clause:
    """A word is found at the start of one: "ice" finds "iced", not "office"."""
    text = "concat_ws(' ', _names, strip_accents(lower(narrative)))"
    return f"regexp_matches({text}, '(^|[^\\pL\\pN])' || regexp_escape(strip_accents(?)))", [word]


def _joined(word: str, clauses: list[Clause]) -> Clause:
    return f"({word.join(sql for sql, _ in clauses)})", [value for _, values in clauses for value in values]


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
