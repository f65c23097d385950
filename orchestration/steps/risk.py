"""The risk study, from the marts of accidents and exposure."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from modeling.analysis.wording import words
from modeling.bundles import Bundle
from orchestration.errors import InputError, MissingInput
from orchestration.home.settings.training import Training
from orchestration.home.variables import Declaration
from orchestration.warehouse.database import Warehouse
from orchestration.warehouse.states import flag_codes

OF_STUDY = "from fct_accidents where list_contains($1::varchar[], source) and occurred_year >= $2"
ACCIDENTS = f"""
    select
        accident_id, occurred_year as year, sea_area, accident_type, ship_type,
        severity, loss_of_life, total_loss, deaths
    {OF_STUDY} order by accident_id
"""
SHIPS = f"from fct_exposure_ships semi join ({OF_STUDY}) using (accident_id) order by all"


def facts(bundle: Bundle) -> dict[str, Any]:
    return bundle.documents["metrics"]["headline"]


def assess_risk(
    warehouse: Warehouse, settings: Training, variables: Mapping[str, Declaration], measure_files: Sequence[Path]
) -> Bundle:
    from modeling.risk.study import study
    from orchestration.report.risk import describe
    from orchestration.steps.accidents.training_rows import sources_of
    from orchestration.steps.accidents.years import years_of

    sources = sources_of(warehouse, settings)["used"]
    accidents = warehouse.query(ACCIDENTS, [sources, settings.since])
    if accidents.empty:
        raise MissingInput(f"no accidents since {settings.since}; add some with `highsea add accidents`")
    years = years_of(warehouse, sources)
    bundle = study(
        accidents,
        years[years["year"] >= accidents["year"].min()],
        warehouse.query("from fct_exposure order by all"),
        warehouse.query(SHIPS, [sources, settings.since]),
        _names(variables),
    )
    measures, threshold, problem = _own_measures(measure_files)
    report = describe(bundle, measures, threshold)
    report["limits"] += [problem] * bool(problem)
    stored = {"measures": [asdict(each) for each in measures], "threshold": threshold, "problem": problem}
    return replace(bundle, documents={**bundle.documents, "report": report, "measures": stored})


def _names(variables: Mapping[str, Declaration]) -> dict[str, dict[str, list[str]]]:
    names = {
        name: {state: [variables[name].labels.get(state) or words(state)] for state in variables[name].states}
        for name in ("accident_type", "ship_type", "sea_area")
    }
    names["ship_type"]["other_merchant"] = ["tanker or other merchant ship"]
    return names | {"flag": {code: [_country(aliases), *aliases] for code, aliases in flag_codes().items()}}


def _country(aliases: Sequence[str]) -> str:
    name = next(alias for alias in aliases if len(alias) > 2)  # not its two-letter code
    return " ".join(word if word in ("and", "of", "the", "d") else word.capitalize() for word in name.split())


def _own_measures(files: Sequence[Path]) -> tuple[list[Any], float | None, str | None]:
    """A slip in this file must not hold back the rates."""
    from orchestration.readers.measures import read_measures

    found = [path for path in files if path.is_file()]
    if len(found) != 1:
        names = " or ".join(path.name for path in files)
        return [], None, f"To appraise measures here, keep one file of them in the home, {names}, and run again."
    try:
        return *read_measures(found[0]), None
    except InputError as error:
        return [], None, f"The measures were not appraised. {error}"
