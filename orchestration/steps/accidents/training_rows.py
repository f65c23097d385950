"""Gathers from the warehouse all that the accident model is learnt from."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

import pandas as pd

from modeling.accidents.rows import training_tables
from modeling.accidents.study import read_expert
from modeling.bundles import Bundle
from orchestration.errors import InputError
from orchestration.home.raw import Delivery
from orchestration.home.settings.training import Training
from orchestration.home.variables import Declaration
from orchestration.readers.tables import read_toml_text
from orchestration.steps.accidents.years import yearly_counts, years_of
from orchestration.warehouse.database import Warehouse
from orchestration.warehouse.states import describe, flag_codes

MAIN_SOURCE = "gisis"
ENOUGH_OF_MAIN = 200  # Graded accidents; with fewer, a fuller source makes the better model.


def gather(
    warehouse: Warehouse,
    settings: Training,
    variables: Mapping[str, Declaration],
    deliveries: Sequence[Delivery],
    expert_file: Path,
) -> Bundle:
    """A bundle without a model yet: the tables, and in the document `recipe` all else that shapes one."""
    sources = sources_of(warehouse, settings)
    used = [sources["used"]]
    of_used = "list_contains($1::varchar[], source)"
    accidents = warehouse.query(
        f"from fct_accidents where {of_used} and occurred_year between $2 and $3 and $4 in ('all', waters) "
        "order by accident_id",
        [*used, *settings.years, settings.cohort],
    )
    ships = warehouse.query("from fct_accident_ships order by accident_id, ship_no")
    ships = ships[ships["accident_id"].isin(accidents["accident_id"])]
    declared = describe({**variables, **_source_variable(sources["used"])}, accidents, ships)
    has_expert = expert_file.is_file() and expert_file.stat().st_size > 0
    expert = read_expert(read_toml_text(expert_file) if has_expert else None, declared, str(expert_file))
    releases = [each.released for each in deliveries if each.source in sources["used"]]
    recipe = {
        "variables": declared,
        "flags": flag_codes(),
        "expert": expert.model_dump(mode="json"),
        "last_full_year": max(((day + timedelta(days=1)).year - 1 for day in releases), default=0),
        "half_life": settings.half_life,
        "sources": sources,
    }
    # A report that is linked to no accident speaks for none of the sources, and so for all.
    readable = f"(accident_id is null or accident_id in (select accident_id from fct_accidents where {of_used}))"
    readable += " and coalesce(year(occurred_on) <= $2, true)"
    until = [*used, settings.years[1]]
    tables = {
        **training_tables(accidents, ships, declared),
        "relations": warehouse.query(
            f"from fct_causal_relations where cause_node != effect_node and {readable} order by all", until
        ),
        "mentions": warehouse.query(f"from fct_text_mentions where {readable} order by all", until),
        "trends": yearly_counts(warehouse, sources["used"]),
        "years": years_of(warehouse, sources["used"]),
        "deliveries": warehouse.query("from fct_deliveries where kind = 'accidents' order by all"),
        "coverage": warehouse.query("from fct_coverage order by all"),
    }
    return Bundle("accidents", None, {"recipe": recipe}, tables)


def facts(bundle: Bundle) -> dict[str, Any]:
    sources = bundle.documents["recipe"]["sources"]
    return {
        "sources": ", ".join(sources["used"]),
        "held apart": ", ".join(f"{name} ({count:,})" for name, count in sources["held_apart"].items()),
        "causal relations": len(bundle.tables["relations"]),
    }


def _source_variable(sources: Sequence[str]) -> dict[str, Declaration]:
    labels = {source: source for source in sources}
    meaning = "The database that reported the accident"
    source = Declaration("source", "category", "reporting", "Source", meaning, tuple(sources), labels)
    return {"source": source} if len(sources) > 1 else {}


def sources_of(warehouse: Warehouse, settings: Training) -> dict[str, Any]:
    """Databases differ in what they report, so by default the model learns from one and the others are held apart."""
    found: pd.DataFrame = warehouse.query(
        "select source, count(*) as accidents, "
        "count(coalesce(severity, loss_of_life, total_loss, injury, pollution)) as graded from fct_accidents "
        "where occurred_year between ? and ? group by all order by graded desc, accidents desc, source",
        list(settings.years),
    ).set_index("source")
    until = f" up to {settings.until}" if settings.until else ""
    for source in settings.sources:
        if source not in found.index:
            raise InputError(
                f"training.sources names '{source}', which has no accidents since {settings.since}{until}. "
                f"The home has {', '.join(found.index) or 'none'}."
            )
    default = [MAIN_SOURCE] if found["graded"].get(MAIN_SOURCE, 0) >= ENOUGH_OF_MAIN else found.index[:1]
    used = sorted(set(settings.sources or default))
    return {"used": used, "held_apart": found["accidents"].drop(used).to_dict()}
