"""XMLBIF 0.3."""

import re
from xml.etree.ElementTree import Element

from modeling.errors import ModelError
from modeling.network.definition import Definition
from modeling.network.formats.parts import Draft, add_element, parse_xml, positions, render_xml, table_rows

# Readers trim and condense white space, and XML has no control characters.
_WORD = r"[^\s\x00-\x1f\ud800-\udfff\ufffe\uffff]+"
VARIABLE = STATE = re.compile(f"{_WORD}(?: {_WORD})*")


def parse(content: bytes) -> Definition:
    draft, root = Draft(), parse_xml(content)
    for variable in root.findall("NETWORK/VARIABLE"):
        name, kind = variable.findtext("NAME", "").strip(), variable.get("TYPE", "nature")
        if kind in ("decision", "utility"):
            raise ModelError(f"{name} is a {kind} node; only chance nodes are read.")
        draft.declare(name, _texts(variable, "OUTCOME"))
    for table in root.findall("NETWORK/DEFINITION"):
        draft.define(table.findtext("FOR", "").strip(), _texts(table, "GIVEN"), table.findtext("TABLE", ""))
    return draft.finish()


def render(network: Definition, note: str) -> str:
    root = Element("BIF", VERSION="0.3")
    body = add_element(root, "NETWORK")
    add_element(body, "NAME", "highsea")
    places = positions(network)
    for name, states in network.states.items():
        variable = add_element(body, "VARIABLE", TYPE="nature")
        add_element(variable, "NAME", name)
        for state in states:
            add_element(variable, "OUTCOME", state)
        add_element(variable, "PROPERTY", f"position = {places[name]}")
    for name, parents in network.parents.items():
        definition = add_element(body, "DEFINITION")
        add_element(definition, "FOR", name)
        for parent in parents:
            add_element(definition, "GIVEN", parent)
        add_element(definition, "TABLE", " ".join(table_rows(network.tables[name])))
    return render_xml(root, note)


def _texts(element: Element, tag: str) -> list[str]:
    return [(child.text or "").strip() for child in element.findall(tag)]
