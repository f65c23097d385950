"""A network's variables and arcs as plain SVG, which is how it shows in a notebook."""

from collections.abc import Mapping, Sequence
from html import escape

from modeling.network.layout import Box, Sheet, lay_out

SHEET = Sheet(columns=5, box_width=130, column_gap=56, margin=36)
LETTERS = 20


def sketch(parents: Mapping[str, Sequence[str]], parents_first: Sequence[str]) -> str:
    arcs = [(parent, child) for child in parents_first for parent in parents[child]]
    layout = lay_out([Box(name, "", 24) for name in parents_first], arcs, SHEET)
    paths = (
        f'<path d="{path}" fill="none" stroke="#76869a" marker-end="url(#head)"/>' for path in layout.arcs.values()
    )
    boxes = (
        f'<g transform="translate({box.x},{box.y})"><title>{escape(box.name)}</title>'
        f'<rect width="{SHEET.box_width}" height="{box.height}" rx="3" fill="#e3e9ee" stroke="#9aa7b3"/>'
        f'<text x="6" y="16">{escape(box.name[:LETTERS])}</text></g>'
        for box in layout.boxes
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{layout.width}" height="{layout.height}" '
        'font-family="Arial, sans-serif" font-size="11"><marker id="head" refX="7" refY="4" markerWidth="8" '
        'markerHeight="8" orient="auto"><path d="M0,1L8,4L0,7z" fill="#76869a"/></marker>'
        f"{''.join([*paths, *boxes])}</svg>"
    )
