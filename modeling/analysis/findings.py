"""Findings as people type them: `ship_type=tanker,bulk`, `gross_tonnage=1,200 GT`, or a state as a page shows it."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from modeling.analysis.wording import Words, state_words
from modeling.bundles import Model
from modeling.errors import ModelError
from modeling.network.labels import meaning

Findings = Mapping[str, Any] | Iterable[str]

_THOUSANDS = r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?"


def parse_findings(model: Model, findings: Findings) -> Mapping[str, Any]:
    """By variable, as `Model.evidence` takes them."""
    if isinstance(findings, Mapping):
        return {variable_name(model, name): finding for name, finding in findings.items()}
    parsed = {}
    for name, value in (split_setting(model, text) for text in findings):
        if name in parsed:
            raise ModelError(f"{name} is given twice. For either of two states, write {name}=FIRST,SECOND.")
        parsed[name] = _finding(model, name, value)
    return parsed


def variable_name(model: Model, text: str) -> str:
    """The variable that `text` names, whatever its case, and with spaces for underscores."""
    alike = (
        [] if text in model.variables else [n for n in (*model.variables, *model.absent) if meaning(n) == meaning(text)]
    )
    name = alike[0] if len(alike) == 1 else text
    if name not in model.variables and "=" in name:
        raise ModelError(f"Name a variable here, not '{name}'. A finding goes after --given.")
    model.variable(name)
    return name


def split_setting(model: Model, text: str) -> tuple[str, str]:
    """NAME and VALUE, either of which may itself hold an equals sign."""
    known = [name for name in model.variables if text.startswith(f"{name}=")]
    head = max(known, key=len, default=text.partition("=")[0])
    name, value = head.strip(), text[len(head) + 1 :].strip()
    if not name or not value:
        raise ModelError(f"Write '{text}' as NAME=VALUE.")
    return variable_name(model, name), value


def allowed_states(finding: Any) -> list[str]:
    """The states that a finding does not rule out."""
    if isinstance(finding, Mapping):
        return [state for state, weight in finding.items() if weight > 0]
    return list(finding) if isinstance(finding, list | tuple | set | frozenset) else [finding]


def _finding(model: Model, name: str, text: str) -> Any:
    variable, labelled = model.variable(name), _states_by_label(model, name)
    if text in variable.states or text in variable.groups:
        return text
    if meaning(text) in labelled:
        return labelled[meaning(text)]
    if all(meaning(part) in labelled for part in text.split(" or ")):
        return [labelled[meaning(part)] for part in text.split(" or ")]
    if variable.edges is not None:
        text = _plain_number(name, variable.unit, text)
    parts = [part.strip() for part in text.split("|" if "|" in text else ",")]
    if not all(parts):
        raise ModelError(f"{name}={text} has an empty state.")
    if stray := next((part for part in parts[1:] if part.partition("=")[0] in model.variables and "=" in part), None):
        raise ModelError(f"{stray} is no state of {name}. Give each variable a --given of its own.")
    parts = [part if part in variable.states else labelled.get(meaning(part), part) for part in parts]
    if all(part in variable.states or ":" not in part for part in parts):
        return parts if len(parts) > 1 else parts[0]
    try:
        return {label.strip(): float(weight) for label, weight in (part.rsplit(":", 1) for part in parts)}
    except ValueError:
        raise ModelError(f"Write the likelihoods in {name}={text} as STATE:NUMBER,STATE:NUMBER.") from None


def _states_by_label(model: Model, name: str) -> dict[object, str]:
    """Each state under its label, with and without the unit. A grouped name keeps its own meaning."""
    variable, say = model.variables[name], Words(model.variables)
    return {
        meaning(label): state
        for state in variable.recorded
        for label in (say.state(name, state), state_words(state, name), f"{state_words(state, name)} {variable.unit}")
        if not variable.member(label)
    }


def _plain_number(name: str, unit: str, text: str) -> str:
    """A number may carry the variable's unit, and commas as our labels do. One that reads in two ways is refused."""
    text = re.sub(rf"(?<=\d)\s*{re.escape(unit)}$", "", text, flags=re.IGNORECASE)
    if re.fullmatch(_THOUSANDS, text):
        return text.replace(",", "")
    if re.fullmatch(r"[-+\d.]+(,[\d.]+)+", text):
        raise ModelError(f"{name}={text} could be one number or several. Write a number without commas, as in 1234.5.")
    if unit == "GT" and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):  # as much of the world writes thousands
        raise ModelError(
            f"{name}={text} could be {text.replace('.', '')} or about {float(text):.0f}. Write one of those."
        )
    return text
