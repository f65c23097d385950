"""GeNIe's XDSL. In its tables the last parent varies fastest; pyAgrum 3.3 reads and writes them the other way round."""

import re
from xml.etree.ElementTree import Element

from modeling.errors import ModelError
from modeling.network.formats.parts import Draft, add_element, parse_xml, positions, render_xml, table_rows
from modeling.network.network import Network

VARIABLE = STATE = re.compile(r"[A-Za-z]\w*", re.ASCII)


def parse(content: bytes) -> Network:
    draft, root = Draft(), parse_xml(content)
    if root.find("dynamic") is not None:
        raise ModelError("This is a dynamic network. Unroll it in GeNIe, and save that.")
    by_agrum = any(genie.get("app", "").startswith("aGrUM") for genie in root.iter("genie"))
    if by_agrum and any(len((parents.text or "").split()) > 1 for parents in root.iter("parents")):
        raise ModelError("pyAgrum orders XDSL tables unlike GeNIe, so this file is ambiguous. Save it as .bif or .net.")
    nodes = [(node.get("id", ""), node) for node in root.findall("nodes/*")]
    for name, node in nodes:
        if node.tag not in ("cpt", "deterministic"):
            raise ModelError(f"{name} is a {node.tag} node. Change its type to 'Chance - General' in GeNIe, and save.")
        draft.declare(name, (state.get("id", "") for state in node.findall("state")))
    for name, node in nodes:
        results = node.findtext("resultingstates", "").split()
        certain = " ".join(str(int(state == result)) for result in results for state in draft.states[name])
        draft.define(name, node.findtext("parents", "").split(), node.findtext("probabilities", certain))
    return draft.finish()


def render(network: Network, note: str) -> str:
    root = Element("smile", version="1.0", id="highsea", numsamples="10000", discsamples="10000")
    nodes = add_element(root, "nodes")
    genie = add_element(add_element(root, "extensions"), "genie", version="1.0", app="Highsea", name="highsea")
    add_element(genie, "comment", note)  # The network's description: a reader of XML drops XML comments.
    for name, (x, y) in positions(network).items():  # Parents first, which readers of this format rely on.
        node = add_element(nodes, "cpt", id=name)
        for state in network.states[name]:
            add_element(node, "state", id=state)
        if network.parents[name]:
            add_element(node, "parents", " ".join(network.parents[name]))
        add_element(node, "probabilities", " ".join(table_rows(network.tables[name])))

        drawn = add_element(genie, "node", id=name)
        add_element(drawn, "name", name)
        add_element(drawn, "interior", color="e5f6f7")
        add_element(drawn, "outline", color="000080")
        add_element(drawn, "font", color="000000", name="Arial", size="8")
        add_element(drawn, "position", f"{x} {y} {x + 130} {y + 50}")
    return render_xml(root, note)
