"""Writes what the narratives and reports say into the warehouse."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import pandas as pd

from nlp.pipeline.findings import Findings
from orchestration.home import Home
from orchestration.steps.accidents.mining import cached_findings
from orchestration.steps.step import Facts, step
from orchestration.warehouse.database import query, write_table

_NAMED_FILES = 10


@step(
    group="text",
    reads=["int_texts", "fct_reports", "own_files"],
    writes=["derived.text_findings", "derived.text_factors", "derived.text_relations"],
)
def mine_text(home: Home) -> Facts:
    """Find the factors, causal relations and stated weather in every narrative and report."""
    rows = query(home, "select distinct text_hash, text from int_texts order by text_hash")
    findings_in_order, newly_read = cached_findings(home, list(rows["text"]))
    found = dict(zip(rows["text_hash"], findings_in_order, strict=True))
    summary = pd.DataFrame(found.values(), columns=["accident_type", "wind_speed", "wave_height", "nodes", "unread"])
    write_table(home, "derived.text_findings", summary.assign(text_hash=list(found)))
    for table, rows_of in (("derived.text_factors", _factor_rows), ("derived.text_relations", _relation_rows)):
        records = [{"text_hash": key, **row} for key, findings in found.items() for row in rows_of(findings)]
        write_table(home, table, pd.DataFrame(records))
    return {
        "texts": len(found),
        "newly read": newly_read,
        "not English or too long": int(summary["unread"].count()),
        **_report_facts(home),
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


def _report_facts(home: Home) -> Facts:
    reports = query(home, "select file_name, unread, accident_id from fct_reports order by file_name")
    unread = reports.dropna(subset="unread")
    named = {
        "reports not read": [
            f"{name} ({why})" for name, why in zip(unread["file_name"], unread["unread"], strict=True)
        ],
        "reports not linked": list(reports["file_name"][reports["accident_id"].isna()]),
    }
    return {fact: f"{len(names)}: {', '.join(names[:_NAMED_FILES])}" for fact, names in named.items() if names}
