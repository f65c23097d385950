"""Names that a format cannot hold are respelt, and a comment in the file keeps the originals for our own reader."""

import json
import re
import unicodedata
from collections.abc import Sequence

from modeling.errors import ModelError
from modeling.network.definition import Definition

_MARK = "Original names:"
_SIGNS = {"<=": "le", ">=": "ge", "≤": "le", "≥": "ge", "<": "lt", ">": "gt", "+": "plus", "%": "percent"}


def make_legal(network: Definition, variable: re.Pattern, state: re.Pattern) -> tuple[Definition, str, list[str]]:
    """The network with names that match the patterns, the comment for its file, and a sentence for each change."""
    names = dict(zip(network.variables, _respell(network.variables, variable), strict=True))
    states = {name: _respell(labels, state) for name, labels in network.states.items()}
    originals, changes = {}, []
    for name, labels in network.states.items():
        changed = {new: old for new, old in zip(states[name], labels, strict=True) if new != old}
        if changed or names[name] != name:
            originals[names[name]] = [name, changed]
        if names[name] != name:
            changes.append(f"The variable {name!r} is written as {names[name]}.")
        changes += [f"The state {old!r} of {name} is written as {new}." for new, old in changed.items()]
    # An XML comment cannot hold two hyphens.
    note = f"{_MARK} {json.dumps(originals)}".replace("-", r"\u002d") if originals else "Written by Highsea"
    return _renamed(network, names, states), note, changes


def restore(network: Definition, content: bytes) -> Definition:
    comment = re.search(rb"(?://|%|<!--) " + _MARK.encode() + rb" (\{[^\r\n]*\})", content)
    if comment is None:
        return network
    names, states = {name: name for name in network.variables}, dict(network.states)
    try:
        for name, (original, changed) in json.loads(comment[1]).items():
            if name in names:
                names[name], states[name] = str(original), [changed.get(label, label) for label in states[name]]
    except (ValueError, TypeError, AttributeError):
        raise ModelError(f"The comment '{_MARK}' is damaged. Delete that line to read the names as written.") from None
    if len(set(names.values())) < len(names):
        raise ModelError(f"The comment '{_MARK}' gives two variables one name. Delete that line.")
    return _renamed(network, names, states)


def _renamed(network: Definition, names: dict[str, str], states: dict[str, list[str]]) -> Definition:
    return Definition(
        {names[name]: labels for name, labels in states.items()},
        {names[name]: [names[parent] for parent in parents] for name, parents in network.parents.items()},
        {names[name]: table for name, table in network.tables.items()},
    )


def _respell(names: Sequence[str], legal: re.Pattern) -> list[str]:
    taken = {name for name in names if legal.fullmatch(name)}
    spellings = []
    for name in names:
        spelling = name
        if not legal.fullmatch(name):
            spelling = stem = _identifier(name, legal)
            number = 1
            while spelling in taken:
                number += 1
                spelling = f"{stem}_{number}"
            taken.add(spelling)
        spellings.append(spelling)
    return spellings


def _identifier(name: str, legal: re.Pattern) -> str:
    text = re.sub(r"^-(?=\d)", "minus_", name)
    for sign, word in _SIGNS.items():
        text = text.replace(sign, f" {word} ")
    text = "_".join(re.findall("[A-Za-z0-9]+", unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()))
    return text if text[:1].isalpha() and legal.fullmatch(text) else f"x_{text}"
