"""Hugin's NET language."""

import re
from itertools import pairwise

import numpy as np

from modeling.errors import ModelError
from modeling.network.checking import EXACT_ENOUGH
from modeling.network.definition import Definition
from modeling.network.formats.blocks import blocks, statements, words
from modeling.network.formats.parts import Draft, positions, table_rows

_KEYWORDS = "net|node|potential|states|data|experience|class|discrete|continuous|decision|utility|function|instance"
VARIABLE = re.compile(rf"(?!(?:{_KEYWORDS})$)[A-Za-z_]\w*", re.ASCII)
STATE = re.compile(r'(?:(?!["\\])[ -~])+')


def parse(content: bytes) -> Definition:
    draft = Draft()
    for line, heading, body in sorted(blocks(content, "%.*"), key=lambda block: block[1].startswith("potential")):
        pairs = (statement.partition("=") for statement in statements(body))
        fields = {key.strip(): value.strip() for key, _, value in pairs}
        try:
            if node := re.fullmatch(r"(?:discrete\s+)?node\s+(\S+)", heading):
                draft.declare(node[1], _states(fields))
            elif family := re.fullmatch(r"potential\s*\((.*\w.*)\)", heading, re.DOTALL):
                name, *parents = words(family[1])
                if "data" not in fields:
                    raise ModelError(f"The potential of {name} has no data. Generate its table in Hugin, and save.")
                draft.define(name, parents, re.sub("[()]", " ", fields["data"]))
                draft.tables[name] = _normalised(draft.tables[name])
            elif heading != "net":
                raise ModelError(f"Cannot read {heading[:40]!r}: only plain nets of discrete chance nodes are read.")
        except ModelError as error:
            raise ModelError(f"Line {line}: {error}") from None
    return draft.finish()


def render(network: Definition, note: str) -> str:
    lines = [f"% {note}", "net", "{", "  node_size = (130 50);", "}"]
    places = positions(network)
    top = max(y for _, y in places.values()) + 40  # Hugin's y axis points up.
    for name, states in network.states.items():
        x, y = places[name]
        quoted = " ".join(f'"{state}"' for state in states)
        lines += [f"node {name}", "{", f'  label = "{name}";', f"  position = ({x} {top - y});"]
        lines += [f"  states = ({quoted});", "}"]
    for name, parents in network.parents.items():
        nested = [f"({row})" for row in table_rows(network.tables[name])]
        for size in network.tables[name].shape[-2::-1]:
            nested = ["(" + "\n    ".join(nested[start : start + size]) + ")" for start in range(0, len(nested), size)]
        family = f"{name} | {' '.join(parents)}" if parents else name
        lines += [f"potential ( {family} )", "{", f"  data = {nested[0]};", "}"]
    return "\n".join(lines) + "\n"


def _normalised(table: np.ndarray) -> np.ndarray:
    """Hugin saves a table as it was typed, perhaps in percent or counts, and rescales each row when it compiles."""
    totals = table.sum(axis=-1, keepdims=True)
    return table / np.where((totals > 0) & (abs(totals - 1) > EXACT_ENOUGH), totals, 1)


def _states(fields: dict[str, str]) -> list[str]:
    """Numbered and interval nodes may leave their labels empty; an interval node has one value more than states."""
    labels, values = (words(fields.get(key, "()")[1:-1]) for key in ("states", "state_values"))
    if any(labels) or not values:
        return labels
    return [f"{low} - {high}" for low, high in pairwise(values)] if len(values) > len(labels) else values
