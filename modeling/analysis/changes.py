"""What differs between two versions of a model."""

from collections.abc import Iterator, Mapping
from typing import Any

from modeling.analysis.question import ask
from modeling.analysis.tracked import evaluate_scenarios, stored_scenarios
from modeling.bundles import Bundle, Variable
from modeling.errors import ModelError


def compare(old: Bundle, new: Bundle) -> dict[str, Any]:
    """Data, settings, variables, arcs, cut points, metrics, outcomes and tracked scenarios, from `old` to `new`.

    The scenarios are those stored with `new`, or else with `old`, asked of both.
    """
    variables = [bundle.model.variables if bundle.model else {} for bundle in (old, new)]
    arcs = [bundle.model.network.arcs if bundle.model else [] for bundle in (old, new)]
    shared = [name for name in variables[1] if name in variables[0]]
    return {
        "old": old.version,
        "new": new.version,
        "notes": list(dict.fromkeys([*old.notes, *new.notes])),
        "data": {
            "rows": {"old": rows_of(old), "new": rows_of(new)},
            "deliveries": _added_and_removed(_deliveries(old), _deliveries(new)),
        },
        "settings": _differing(_settings(old), _settings(new)) if _settings(old) and _settings(new) else [],
        "variables": _added_and_removed(list(variables[0]), list(variables[1])),
        "arcs": _added_and_removed(*([list(arc) for arc in each] for each in arcs)),
        "cut_points": _differing(*(_cuts({name: each[name] for name in shared}) for each in variables)),
        "metrics": _paired(_headline(old), _headline(new)),
        "outcomes": _paired(_outcomes(old), _outcomes(new)),
        "scenarios": _scenarios(old, new),
    }


def _added_and_removed(old: list[Any], new: list[Any]) -> dict[str, list[Any]]:
    return {"added": [item for item in new if item not in old], "removed": [item for item in old if item not in new]}


def _paired(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [{"name": name, "old": old.get(name), "new": new.get(name)} for name in {**new, **old}]


def _differing(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [pair for pair in _paired(old, new) if pair["old"] != pair["new"]]


def rows_of(bundle: Bundle) -> int | None:
    """How many cases it learnt from. Where the training rows are a sample, each stands for several."""
    if "training" not in bundle.tables:
        return None
    weights = bundle.documents.get("study", {}).get("weights")
    return round(bundle.tables["training"][weights].sum()) if weights else len(bundle.tables["training"])


def _deliveries(bundle: Bundle) -> list[dict[str, str]]:
    deliveries = bundle.documents.get("inputs", {}).get("deliveries", ())
    return [{key: delivery[key] for key in ("id", "kind", "file", "released")} for delivery in deliveries]


def _settings(bundle: Bundle) -> dict[str, Any]:
    """Settings by their dotted names, the user's files by a short hash, and the product's version."""
    inputs = bundle.documents.get("inputs", {})
    files = {name: sha256[:8] for name, sha256 in inputs.get("user_files", {}).items()}
    product = {"Highsea version": inputs["product"]["version"]} if "product" in inputs else {}
    return dict(_leaves(bundle.documents.get("settings", {}))) | files | product


def _leaves(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, list(value) if isinstance(value, tuple) else value


def _cuts(variables: Mapping[str, Variable]) -> dict[str, list[Any]]:
    """A number's edges; a grouped name's members, state by state; otherwise the states."""
    cuts: dict[str, list[Any]] = {}
    for name, variable in variables.items():
        cuts[name] = list(variable.states if variable.edges is None else variable.edges)
        for member, state in sorted(variable.groups.items()):
            cuts.setdefault(f"{name}={state}", []).append(member)
    return cuts


def _headline(bundle: Bundle) -> dict[str, float]:
    headline = bundle.documents.get("metrics", {}).get("headline") or {}
    return {name: value for name, value in headline.items() if isinstance(value, int | float)}


def _outcomes(bundle: Bundle) -> dict[str, float]:
    if not (bundle.model and bundle.model.targets):
        return {}
    question = ask(bundle)
    return dict(
        zip((f"{question.target}={state}" for state in question.states), question.posterior.tolist(), strict=True)
    )


def _scenarios(old: Bundle, new: Bundle) -> list[dict[str, Any]]:
    try:
        scenarios = stored_scenarios(new) or stored_scenarios(old)
    except ModelError:  # the report names the fault in the file; the other changes still stand
        return []
    before, after = (
        {item["name"]: item["answer"] and item["answer"]["probability"] for item in evaluate_scenarios(each, scenarios)}
        for each in (old, new)
    )
    return _paired(before, after)
