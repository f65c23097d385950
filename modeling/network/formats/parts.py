"""What the formats have in common: a network collected declaration by declaration, and tables as text."""

import re
from collections.abc import Iterable, Sequence
from math import prod
from xml.etree import ElementTree

import numpy as np
import orjson

from modeling.decoding import encoding_of
from modeling.errors import ModelError
from modeling.network.checking import table_shape
from modeling.network.definition import Definition
from modeling.network.labels import unknown_variable

MAX_FILE_CELLS = 2**26  # With BIF's default rows, a few lines can declare any number.


class Draft:
    def __init__(self) -> None:
        self.states: dict[str, list[str]] = {}
        self.parents: dict[str, list[str]] = {}
        self.tables: dict[str, np.ndarray] = {}
        self.cells = 0

    def declare(self, name: str, states: Iterable[str]) -> None:
        if name in self.states:
            raise ModelError(f"{name} is declared twice.")
        self.states[name] = list(states)

    def link(self, name: str, parents: Sequence[str]) -> tuple[int, ...]:
        """Returns the shape of the table."""
        for member in (name, *parents):
            if member not in self.states:
                raise unknown_variable(member, self.states)
        if name in self.parents:
            raise ModelError(f"{name} has two tables.")
        self.parents[name] = list(parents)
        shape = table_shape(self.states, name, parents)
        self.cells += prod(shape)
        if self.cells > MAX_FILE_CELLS:
            raise ModelError(f"The tables have over the limit of {MAX_FILE_CELLS:,} cells in all. Remove arcs.")
        return shape

    def define(self, name: str, parents: Sequence[str], text: str) -> None:
        """In `text` the variable's own state varies fastest, then the last parent's."""
        shape = self.link(name, parents)
        self.tables[name] = numbers(name, text, prod(shape)).reshape(shape)

    def finish(self) -> Definition:
        if not self.states:
            raise ModelError("The file declares no variables. Is it the format that its suffix says?")
        return Definition(self.states, self.parents, self.tables)


def numbers(name: str, text: str, expected: int) -> np.ndarray:
    try:
        values = np.array(text.split(), dtype=float)
    except ValueError as error:
        raise ModelError(f"In the table of {name}: {error}.") from None
    if len(values) != expected:
        raise ModelError(f"The table of {name} has {len(values):,} numbers where {expected:,} are needed.")
    return values


def table_rows(table: np.ndarray, separator: str = " ") -> list[str]:
    """A line for each combination of parents, with all the digits needed to read back the same numbers."""
    rows = np.ascontiguousarray(table.reshape(-1, table.shape[-1]))
    text = orjson.dumps(rows, option=orjson.OPT_SERIALIZE_NUMPY).decode()  # ten times as fast as `repr`
    return text[2:-2].replace(",", separator).split(f"]{separator}[")


def parse_xml(content: bytes) -> ElementTree.Element:
    declared = re.match(rb"<\?xml[^>]*encoding=.([\w-]+)", content)
    try:
        return ElementTree.fromstring(content.decode(declared[1].decode() if declared else encoding_of(content)))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise ModelError(f"This is not well-formed XML: {error}.") from None


def add_element(
    parent: ElementTree.Element, tag: str, text: str | None = None, **attributes: str
) -> ElementTree.Element:
    element = ElementTree.SubElement(parent, tag, attributes)
    element.text = text
    return element


def render_xml(root: ElementTree.Element, note: str) -> str:
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {note} -->\n{ElementTree.tostring(root, "unicode")}\n'


def positions(network: Definition) -> dict[str, tuple[int, int]]:
    """Where an editor should draw each variable: in rows, below its parents."""
    depths: dict[str, int] = {}
    filled: dict[int, int] = {}
    places = {}
    for name in network.parents_first:
        depth = depths[name] = 1 + max((depths[parent] for parent in network.parents[name]), default=-1)
        filled[depth] = filled.get(depth, -1) + 1
        places[name] = (40 + 170 * filled[depth], 40 + 120 * depth)
    return places
