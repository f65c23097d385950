"""What stands behind one variable or one arc."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from modeling.analysis import cautions
from modeling.analysis.intervals import FEW_ROWS
from modeling.analysis.question import Question, adverse_state, ask, model_of
from modeling.bundles import UNRECORDED, Bundle
from modeling.network import Network
from modeling.network.graph import Arc

MOST_SENTENCES = 20


class Influence(NamedTuple):
    bits: float
    """What the parent tells about the child once the other parents are known."""
    chances: np.ndarray
    """The child's distribution under each state of the parent, with the other parents left as they are."""


def describe_variable(source: Bundle | Question, name: str) -> dict[str, Any]:
    """A variable's states and neighbours, and how often, and until when, it was observed."""
    question = ask(source, name)
    variable, cases, arcs = question.model.variables[name], question.cases, shown_arcs(question.bundle)
    counts = cases.counts(name).tolist() if cases else [None] * len(question.states)
    return {
        "name": name,
        "label": question.say.title(name),
        "description": variable.description,
        "group": variable.group,
        "unit": variable.unit,
        "edges": variable.edges,
        "span": variable.span,
        "intervenable": variable.intervenable,
        "observed": sum(counts) if cases else None,
        "rows": len(cases) if cases else None,
        "last_year": variable.last_year,
        "unknown": cautions.cannot_tell(ask(question), [name]).get(name),
        "states": [
            {
                "state": state,
                "label": question.say.state(name, state),
                "probability": chance,
                "rows": count,
                "members": sorted(member for member, group in variable.groups.items() if group == state != member),
            }
            for state, chance, count in zip(question.states, question.posterior.tolist(), counts, strict=True)
        ],
        "parents": [parent for parent, child in arcs if child == name],
        "children": [child for parent, child in arcs if parent == name],
    }


def shown_arcs(bundle: Bundle) -> list[Arc]:
    """Not those that only tell what gets recorded, or count the ships."""
    model = model_of(bundle)
    recording = {
        (arc["parent"], arc["child"]) for arc in bundle.documents.get("arcs", ()) if arc["kept_by"] == "recording"
    }
    return [arc for arc in model.network.arcs if arc not in recording and model.variables[arc[1]].role != "counting"]


def describe_arcs(source: Bundle | Question) -> list[dict[str, Any]]:
    """Each arc's influence in the network, what each source said of it, and the sentences that speak for it."""
    question = ask(source)
    bundle, found = question.bundle, influences(question.network)
    sources = {(arc["parent"], arc["child"]): arc for arc in bundle.documents.get("arcs", ())}
    sentences: dict[Arc, dict[str, dict[str, str]]] = {}
    if "relations" in bundle.tables:
        relations = bundle.tables["relations"].filter(
            ["cause_node", "effect_node", "sentence", "reference", "accident_id"]
        )
        for row in relations.astype("str").fillna("").to_dict("records"):
            arc = row.pop("cause_node"), row.pop("effect_node")
            sentences.setdefault(arc, {}).setdefault(row["sentence"], {"accident_id": ""} | row)
    return [
        {
            "parent": arc[0],
            "child": arc[1],
            "influence": found[arc].bits,
            "direction": _direction(question, arc, found[arc].chances),
            "sources": sources.get(arc),
            "sentences": list(islice(sentences.get(arc, {}).values(), MOST_SENTENCES)),
        }
        for arc in shown_arcs(bundle)
    ]


def _direction(question: Question, arc: Arc, chances: np.ndarray) -> dict[str, Any] | None:
    """The child's state that the parent moves most, and the parent's states under which it is least and most likely.

    None if fewer than two of the parent's states have enough rows to quote.
    """
    causes, effects = (question.model.variables[name].recorded for name in arc)
    chances = chances[: len(causes), : len(effects)]
    chances = chances / chances.sum(axis=1, keepdims=True).clip(1e-300)
    quoted = np.arange(len(causes))
    if question.training and all((cases := question.training.about(arc)).counts(name).any() for name in arc):
        quoted = np.flatnonzero(cases.joint_counts(*arc, np.ones(len(cases), bool)).sum(axis=1) >= FEW_ROWS)
    if len(quoted) < 2:
        return None
    adverse = adverse_state(question.bundle, arc[1])
    moved = np.ptp(chances[quoted], axis=0).round(9)[::-1]  # of two states, the later is the event
    effect = effects.index(adverse) if adverse in effects else len(effects) - 1 - int(moved.argmax())
    low, *_, high = quoted[chances[quoted, effect].argsort()]
    ends = {"low": low, "high": high}
    return {"state": effects[effect]} | {
        end: {"state": causes[code], "probability": float(chances[code, effect])} for end, code in ends.items()
    }


@lru_cache(maxsize=1)
def influences(network: Network) -> dict[Arc, Influence]:
    return {arc: found for child in network.variables for arc, found in _family_influences(network, child)}


def _family_influences(network: Network, child: str) -> Iterator[tuple[Arc, Influence]]:
    """Among the cases in which both ends are recorded, since gaps that go together are no influence."""
    parents, table = network.parents[child], network.tables[child]
    if not parents:
        return
    by_size = np.argsort(table.shape[:-1], kind="stable")  # a joint costs a propagation for each row of its last axis
    weights = network.joint([parents[axis] for axis in by_size]).transpose(by_size.argsort())[..., None]
    table = table * _is_recorded(network, child)
    weights = weights * table.sum(axis=-1, keepdims=True)
    table = table / table.sum(axis=-1, keepdims=True).clip(1e-300)
    for axis, parent in enumerate(parents):
        known = np.moveaxis(np.moveaxis(weights, axis, -1) * _is_recorded(network, parent), -1, axis)
        family = known * table
        possible, others = family > 0, family.sum(axis=axis, keepdims=True)
        without = np.broadcast_to(others / others.sum(axis=-1, keepdims=True).clip(1e-300), family.shape)
        bits = max(0.0, float((family[possible] * np.log2(table[possible] / without[possible])).sum()))
        held = known.sum(axis=axis, keepdims=True) * table
        yield (parent, child), Influence(bits, np.einsum(held, range(held.ndim), [axis, held.ndim - 1]))


def _is_recorded(network: Network, name: str) -> np.ndarray:
    return np.array(network.states[name]) != UNRECORDED
