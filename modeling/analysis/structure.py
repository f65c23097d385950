"""What stands behind one variable or one arc."""

from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from modeling.analysis.question import Question, ask, model_of
from modeling.bundles import Bundle
from modeling.network import Network

MOST_SENTENCES = 20


def describe_variable(source: Bundle | Question, name: str) -> dict[str, Any]:
    """A variable's states and neighbours, and how often, and until when, it was observed."""
    question = ask(source, name)
    variable, network, cases = question.model.variables[name], question.network, question.cases
    counts = cases.counts(name).tolist() if cases else [None] * len(variable.states)
    return {
        "name": name,
        "description": variable.description,
        "group": variable.group,
        "unit": variable.unit,
        "edges": variable.edges,
        "span": variable.span,
        "intervenable": variable.intervenable,
        "observed": sum(counts) if cases else None,
        "rows": len(cases) if cases else None,
        "last_year": variable.last_year,
        "states": [
            {
                "state": state,
                "probability": chance,
                "rows": count,
                "members": sorted(member for member, group in variable.groups.items() if group == state != member),
            }
            for state, chance, count in zip(variable.states, question.posterior.tolist(), counts, strict=True)
        ],
        "parents": list(network.parents[name]),
        "children": [child for parent, child in network.arcs if parent == name],
    }


def describe_arcs(bundle: Bundle) -> list[dict[str, Any]]:
    """Each arc's influence in the network, what each source said of it, and the sentences that speak for it."""
    sources = {(arc["parent"], arc["child"]): arc for arc in bundle.documents.get("arcs", ())}
    sentences: dict[tuple[str, str], dict[str, str]] = {}
    if "relations" in bundle.tables:
        relations = bundle.tables["relations"][["cause_node", "effect_node", "sentence", "reference"]]
        for cause, effect, sentence, reference in relations.astype("str").fillna("").itertuples(index=False):
            sentences.setdefault((cause, effect), {}).setdefault(sentence, reference)
    return [
        {
            "parent": arc[0],
            "child": arc[1],
            "influence": bits,
            "sources": sources.get(arc),
            "sentences": [
                {"reference": reference, "sentence": sentence}
                for sentence, reference in islice(sentences.get(arc, {}).items(), MOST_SENTENCES)
            ],
        }
        for arc, bits in influences(model_of(bundle).network).items()
    ]


@lru_cache(maxsize=1)
def influences(network: Network) -> dict[tuple[str, str], float]:
    """For each arc, the bits that the parent tells about the child once the other parents are known."""
    bits = {}
    for child, parents in network.parents.items():
        if not parents:
            continue
        table = network.tables[child]
        by_size = np.argsort(
            table.shape[:-1], kind="stable"
        )  # a joint costs a propagation for each row of its last axis
        family = network.joint([parents[axis] for axis in by_size]).transpose(by_size.argsort())[..., None] * table
        possible = family > 0
        for axis, parent in enumerate(parents):
            others = family.sum(axis=axis, keepdims=True)
            without = np.broadcast_to(others / others.sum(axis=-1, keepdims=True).clip(1e-300), family.shape)
            bits[parent, child] = max(
                0.0, float((family[possible] * np.log2(table[possible] / without[possible])).sum())
            )
    return bits
