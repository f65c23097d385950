"""The Bayesian Interchange Format."""

import re
from itertools import product
from math import prod

import numpy as np

from modeling.errors import ModelError
from modeling.network.definition import Definition
from modeling.network.formats.blocks import QUOTED, blocks, statements, unquoted, words
from modeling.network.formats.parts import Draft, numbers, table_rows

_NAME = r"(?!(?:network|variable|probability|property|type|discrete|default|table)$)(?:[A-Za-z_][\w.-]*|\d+_\w*)"
VARIABLE = re.compile(_NAME, re.ASCII)
STATE = re.compile(rf"{_NAME}|\d+", re.ASCII)


def parse(content: bytes) -> Definition:
    draft = Draft()
    found = blocks(content, comment=r"//.*|/\*[\s\S]*?(?:\*/|\Z)")
    for line, heading, body in sorted(found, key=lambda block: block[1].startswith("probability")):
        try:
            if variable := re.fullmatch(r"variable\s+(.+)", heading):
                _declare(draft, unquoted(variable[1]), body)
            elif family := re.fullmatch(r"probability\s*\((.*\w.*)\)", heading, re.DOTALL):
                _define(draft, family[1].strip(), body)
            elif not heading.startswith("network"):
                raise ModelError(f"{heading[:40]!r} starts no network, variable or probability block.")
        except ModelError as error:
            raise ModelError(f"Line {line}: {error}") from None
    return draft.finish()


def render(network: Definition, note: str) -> str:
    lines = [f"// {note}", "network highsea {", "}"]
    for name, states in network.states.items():
        lines += [f"variable {name} {{", f"  type discrete [ {len(states)} ] {{ {', '.join(states)} }};", "}"]
    for name, parents in network.parents.items():
        rows = table_rows(network.tables[name], ", ")
        if parents:
            given = product(*(network.states[parent] for parent in parents))
            lines.append(f"probability ( {name} | {', '.join(parents)} ) {{")
            lines += [f"  ({', '.join(states)}) {row};" for states, row in zip(given, rows, strict=True)]
        else:
            lines += [f"probability ( {name} ) {{", f"  table {rows[0]};"]
        lines.append("}")
    return "\n".join(lines) + "\n"


def _names(text: str, expected: int) -> list[str]:
    """Commas are optional, so spaces separate too; but some programs write names with spaces unquoted."""
    found = words(text)
    return found if len(found) == expected else [unquoted(part.strip()) for part in text.split(",")]


def _declare(draft: Draft, name: str, body: str) -> None:
    declared = re.search(rf"type\s+discrete\s*\[\s*(\d{{1,9}})\s*\]\s*\{{((?:{QUOTED}|[^}}])*+)\}}", body)
    if not declared:
        raise ModelError(f"{name} has no 'type discrete [ n ] {{ states }}'; only discrete variables are read.")
    states = _names(declared[2], int(declared[1]))
    if len(states) != int(declared[1]):
        raise ModelError(f"{name} declares {declared[1]} states and lists {len(states)}.")
    draft.declare(name, states)


def _define(draft: Draft, family: str, body: str) -> None:
    members = [part.strip() for part in re.split("[|,]", family)]
    name, *parents = members if set(members) <= draft.states.keys() else words(family)
    shape = draft.link(name, parents)
    codes = [{state: code for code, state in enumerate(draft.states[parent])} for parent in parents]
    table, filled = np.zeros(shape), np.zeros(shape[:-1], bool)
    default = None
    for statement in statements(body):
        if statement.startswith("table"):  # Here the variable's own state varies slowest.
            values = numbers(name, statement.removeprefix("table").replace(",", " "), prod(shape))
            table[...], filled[...] = values.reshape(shape[-1], -1).T.reshape(shape), True
        elif statement.startswith("default"):
            default = numbers(name, statement.removeprefix("default").replace(",", " "), shape[-1])
        elif statement.startswith("("):
            given, _, row = statement[1:].rpartition(")")
            try:
                place = tuple(code[state] for code, state in zip(codes, _names(given, len(parents)), strict=True))
            except (KeyError, ValueError):
                raise ModelError(f"({given}) in the table of {name} are not states of {', '.join(parents)}.") from None
            if filled[place]:
                raise ModelError(f"The table of {name} has two rows for ({given}).")
            table[place], filled[place] = numbers(name, row.replace(",", " "), shape[-1]), True
        elif not statement.startswith("property"):
            raise ModelError(f"Cannot read {statement[:40]!r} in the table of {name}.")
    if default is not None:
        table[~filled] = default
    elif not filled.all():
        lacking = np.unravel_index(filled.argmin(), filled.shape)
        given = ", ".join(draft.states[parent][code] for parent, code in zip(parents, lacking, strict=True))
        raise ModelError(f"The table of {name} has no row for ({given}).")
    draft.tables[name] = table
