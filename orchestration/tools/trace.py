"""One accident, from its delivered rows to its final values, read from the published warehouse."""

import json
from typing import Any

from duckdb import DuckDBPyConnection

from orchestration.errors import InputError
from orchestration.home import Home
from orchestration.warehouse.database import published

Rows = list[dict[str, Any]]

NAMED = """
    select distinct accident_id from int_reference_groups
    where upper($1) in (upper(reference), upper(source || ':' || reference))
    order by all
"""
SECTIONS = {
    "references": """
        select source, reference, merge_rule, reject_reason from int_reference_groups
        where accident_id = $1 order by reference_no
    """,
    "records": """
        select source, records.reference, released, file_name, delivery, "row", landed.delivered
        from int_reference_groups
        inner join int_accident_records as records using (source, reference)
        inner join landing.accident_records as landed using (delivery, "row")
        where accident_id = $1 order by records.record_no
    """,
    "corrections": """
        select record, field, old, new, rule from corrections where accident_id = $1 order by all
    """,
    "values": """
        select fused.* exclude (accident_id), released, sentences.sentence
        from fct_accident_values as fused
        left join landing.deliveries using (delivery)
        left join (
            select factor, min(sentence) as sentence from fct_text_factors
            where accident_id = $1 and state = 'cited' group by all
        ) as sentences on field = factor and fused.source = 'narrative'
        where accident_id = $1 order by ship_no, field
    """,
    "doubtful": """
        select if(accident_id = $1, other_accident_id, accident_id) as accident_id, days_apart, miles_apart, doubt
        from fct_doubtful_pairs as pairs
        where $1 in (pairs.accident_id, other_accident_id) order by all
    """,
}


def trace(home: Home, reference: str) -> dict[str, Any]:
    """`reference` may be any of an accident's, also a merged or rejected one, alone or as source:reference."""
    with published(home) as connection:
        found = [row["accident_id"] for row in rows_of(connection, NAMED, reference.strip())]
        if not found:
            raise InputError(
                f"No accident has the reference '{reference}'. Give it as its source writes it. "
                "If its file was added after the last run, call `highsea run`. "
                "`highsea status` shows quarantined files."
            )
        if len(found) > 1:
            raise InputError(f"'{reference}' names accidents in several sources. Give one of {', '.join(found)}.")
        sections = {name: rows_of(connection, query, found[0]) for name, query in SECTIONS.items()}
    for record in sections["records"]:
        record["delivered"] = json.loads(record["delivered"] or "{}")
    return {"accident_id": found[0], **sections}


def rows_of(connection: DuckDBPyConnection, query: str, parameter: str) -> Rows:
    return connection.sql(query, params=[parameter]).to_arrow_table().to_pylist()
