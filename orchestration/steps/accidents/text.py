"""Writes what the narratives and reports say into the warehouse."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

import pandas as pd

from nlp.pipeline.findings import Findings
from orchestration.warehouse.database import Warehouse

_NAMED_FILES = 10


def mine_texts(warehouse: Warehouse, read: Callable[[Sequence[str]], tuple[list[Findings], int]]) -> dict[str, Any]:
    """Find the factors, causal relations and stated weather in every narrative and report.

    `read` gives the findings of texts, and how many of them were not in its cache.
    """
    rows = warehouse.query("select distinct text_hash, text from int_texts order by text_hash")
    findings_in_order, newly_read = read(list(rows["text"]))
    found = dict(zip(rows["text_hash"], findings_in_order, strict=True))
    summary = pd.DataFrame(found.values(), columns=["accident_type", "wind_speed", "wave_height", "nodes", "unread"])
    warehouse.write("derived.text_findings", summary.assign(text_hash=list(found)))
    for table, rows_of in (("derived.text_factors", _factor_rows), ("derived.text_relations", _relation_rows)):
        records = [{"text_hash": key, **row} for key, findings in found.items() for row in rows_of(findings)]
        warehouse.write(table, pd.DataFrame(records))
    return {
        "texts": len(found),
        "newly read": newly_read,
        "not English or too long": int(summary["unread"].count()),
        **_report_facts(warehouse),
    }


def _factor_rows(findings: Findings) -> Iterator[dict[str, Any]]:
    for factor, state in findings["states"].items():
        if state:
            agreeing = (e for e in findings["evidence"] if e["factor"] == factor and e["denied"] == (state != "cited"))
            yield {"factor": factor, "state": state, "sentence": next((e["sentence"] for e in agreeing), None)}


def _relation_rows(findings: Findings) -> Iterator[dict[str, Any]]:
    for relation in findings["relations"]:
        words = {name: value for name, value in relation.items() if not name.endswith("_nodes")}
        for cause, effect in product(relation["cause_nodes"] or [""], relation["effect_nodes"] or [""]):
            yield {**words, "cause_node": cause or None, "effect_node": effect or None}


def _report_facts(warehouse: Warehouse) -> dict[str, Any]:
    reports = warehouse.query("select file_name, unread, accident_id from fct_reports order by file_name")
    unread = reports.dropna(subset="unread")
    named = {
        "reports not read": [
            f"{name} ({why})" for name, why in zip(unread["file_name"], unread["unread"], strict=True)
        ],
        "reports not linked": list(reports["file_name"][reports["accident_id"].isna()]),
    }
    return {fact: f"{len(names)}: {', '.join(names[:_NAMED_FILES])}" for fact, names in named.items() if names}
