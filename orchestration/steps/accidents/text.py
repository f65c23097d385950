"""Writes what the narratives and reports say into the warehouse."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product
from typing import Any

import pandas as pd

from nlp.grammar.language import is_english_text
from nlp.pipeline.conclusions import concluded
from nlp.pipeline.findings import Findings, Statement
from orchestration.home.variables import built_in
from orchestration.warehouse.database import Warehouse

Row = dict[str, Any]

_NAMED_FILES = 10


def mine_texts(warehouse: Warehouse, read: Callable[[Sequence[str]], tuple[list[Findings], int]]) -> dict[str, Any]:
    """Find the factors, causal relations and stated weather in every narrative and report.

    `read` gives the findings of texts, and how many of them were not in its cache.
    """
    rows = warehouse.query("select distinct text_hash, text, conclusions, verdicts from int_texts order by text_hash")
    reports = {
        row.text_hash: [
            Statement(text, verdict or None) for text, verdict in zip(row.conclusions, row.verdicts, strict=True)
        ]
        for row in rows.dropna(subset="conclusions").itertuples()
    }
    findings, newly_read = read([*rows["text"], *(each.text for report in reports.values() for each in report)])
    in_order = iter(findings)
    found = dict(zip(rows["text_hash"], in_order, strict=False))
    for key, statements in reports.items():
        found[key] = concluded(found[key], statements, list(islice(in_order, len(statements))))

    summary = pd.DataFrame(found.values(), columns=["accident_type", "wind_speed", "wave_height", "nodes", "unread"])
    warehouse.write("derived.text_findings", summary.assign(text_hash=list(found)))
    for table, rows_of in _ROWS.items():
        records = [{"text_hash": key, **row} for key, each in found.items() for row in rows_of(each)]
        warehouse.write(table, pd.DataFrame(records))
    return {
        "texts": len(found),
        "newly read": newly_read,
        "not English or too long": int(summary["unread"].count()),
        **_report_facts(warehouse),
    }


def learn_types(warehouse: Warehouse) -> dict[str, Any]:
    """For each narrative without a recorded type of accident, the type that was recorded for narratives like it."""
    from modeling.accidents.narrative_type import learnt_types

    rows = warehouse.query(
        "select accident_id, min(text) as narrative, min(value) as recorded from int_texts "
        "left join (select accident_id, value from int_accident_values where field = 'accident_type') "
        "using (accident_id) where source != 'reports' group by all order by all"
    ).set_index("accident_id")
    # A source that keeps its own types must not lend them to another.
    recorded = rows["recorded"].where(rows["recorded"].isin(built_in()["accident_type"].states))
    readable = rows["narrative"][rows["recorded"].isna()].map(is_english_text).astype(bool)
    types = learnt_types(rows["narrative"], recorded, readable.reindex(rows.index, fill_value=False))
    warehouse.write("derived.learnt_types", types.rename("accident_type").reset_index())
    return {"narratives with a type": int(recorded.count()), "types learnt": len(types)}


def _factor_rows(findings: Findings) -> Iterator[Row]:
    own = [each for each in findings["evidence"] if not each["mentioned"]]
    first = {(each["factor"], each["denied"]): each["sentence"] for each in reversed(own)}
    for factor, state in findings["states"].items():
        if state:
            is_ruled_out, sentence = factor in findings["ruled_out"], first.get((factor, state != "cited"))
            yield {"factor": factor, "state": state, "is_ruled_out": is_ruled_out, "sentence": sentence}


def _evidence_rows(findings: Findings) -> Iterator[Row]:
    for position, each in enumerate(findings["evidence"], 1):
        if each["mentioned"] and each["denied"]:  # neither a mention nor the board's finding
            continue
        start = each["sentence"].find(each["words"])
        yield {
            "position": position,
            "role": "mentioned" if each["mentioned"] else "denied" if each["denied"] else "cited",
            "words_start": start,
            "words_end": start + len(each["words"]),
            **{name: value for name, value in each.items() if name not in ("mentioned", "denied")},
        }


def _conclusion_rows(findings: Findings) -> Iterator[Row]:
    return ({"position": position, **each} for position, each in enumerate(findings["verdicts"], 1))


def _relation_rows(findings: Findings) -> Iterator[Row]:
    for relation in findings["relations"]:
        words = {name: value for name, value in relation.items() if not name.endswith("_nodes")}
        for cause, effect in product(relation["cause_nodes"] or [""], relation["effect_nodes"] or [""]):
            yield {**words, "cause_node": cause or None, "effect_node": effect or None}


_ROWS = {
    "derived.text_factors": _factor_rows,
    "derived.text_evidence": _evidence_rows,
    "derived.text_conclusions": _conclusion_rows,
    "derived.text_relations": _relation_rows,
}


def _report_facts(warehouse: Warehouse) -> dict[str, Any]:
    reports = warehouse.query(
        "select file_name, unread, accident_id, has_conclusions is false as is_silent from fct_reports order by 1"
    )
    unread = reports.dropna(subset="unread")
    named = {
        "reports not read": [
            f"{name} ({why})" for name, why in zip(unread["file_name"], unread["unread"], strict=True)
        ],
        "reports without conclusions": list(reports["file_name"][reports["is_silent"]]),
        "reports not linked": list(reports["file_name"][reports["accident_id"].isna()]),
    }
    return {fact: f"{len(names)}: {', '.join(names[:_NAMED_FILES])}" for fact, names in named.items() if names}
