"""GeNIe's XDSL. In its tables the last parent varies fastest; pyAgrum 3.3 reads and writes them the other way round."""

import re
from xml.etree.ElementTree import Element

import numpy as np

from modeling.errors import ModelError
from modeling.network.definition import Definition
from modeling.network.formats.parts import Draft, add_element, numbers, parse_xml, positions, render_xml, table_rows

VARIABLE = STATE = re.compile(r"[A-Za-z]\w*", re.ASCII)


def parse(content: bytes) -> Definition:
    draft, root = Draft(), parse_xml(content)
    if root.find("dynamic") is not None:
        raise ModelError("This is a dynamic network. Unroll it in GeNIe, and save that.")
    by_agrum = any(genie.get("app", "").startswith("aGrUM") for genie in root.iter("genie"))
    if by_agrum and any(len((parents.text or "").split()) > 1 for parents in root.iter("parents")):
        raise ModelError("pyAgrum orders XDSL tables unlike GeNIe, so this file is ambiguous. Save it as .bif or .net.")
    nodes = [(node.get("id", ""), node) for node in root.findall("nodes/*")]
    for name, node in nodes:
        if node.tag not in ("cpt", "deterministic", "noisymax"):
            raise ModelError(
                f"{name} is of the kind {node.tag}. Change its type to 'Chance - General' in GeNIe, and save."
            )
        draft.declare(name, (state.get("id", "") for state in node.findall("state")))
    for name, node in nodes:
        parents = node.findtext("parents", "").split()
        if node.tag == "noisymax":
            draft.tables[name] = _noisy_max(name, node, draft.link(name, parents))
            continue
        results = node.findtext("resultingstates", "").split()
        certain = " ".join(str(int(state == result)) for result in results for state in draft.states[name])
        draft.define(name, parents, node.findtext("probabilities", certain))
    return draft.finish()


def _noisy_max(name: str, node: Element, shape: tuple[int, ...]) -> np.ndarray:
    """Each parent, and a leak, draws a state on its own; the node takes the one that is listed first.

    `strengths` lists each parent's states from the strongest cause to the one without effect. `parameters` has a
    distribution for each in that order, and then the leak's.
    """
    *sizes, states = shape
    strengths = numbers(name, node.findtext("strengths", ""), sum(sizes))
    draws = numbers(name, node.findtext("parameters", ""), (sum(sizes) + 1) * states).reshape(-1, states)
    if not (draws.min() >= 0 and np.allclose(draws.sum(axis=1), 1, atol=1e-3)):
        raise ModelError(f"The parameters of {name} are not probabilities that sum to 1.")
    this_or_later = np.cumsum(draws[:, ::-1], axis=1)[:, ::-1]
    joint, start = this_or_later[-1], 0
    for size in sizes:
        order, own = strengths[start : start + size], this_or_later[start : start + size]
        if sorted(order) != list(range(size)):
            raise ModelError(f"The strengths of {name} do not list each state of a parent once.")
        joint, start = joint[..., np.newaxis, :] * own[order.argsort()], start + size
    return np.abs(np.diff(joint, append=0))


def render(network: Definition, note: str) -> str:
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
