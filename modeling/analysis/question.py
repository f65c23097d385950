"""What every analysis starts from: a model, a target, findings and interventions."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from modeling.analysis.cases import Cases
from modeling.bundles import Bundle, Model
from modeling.errors import ModelError
from modeling.network import Network
from modeling.network.labels import meaning

Findings = Mapping[str, Any] | Iterable[str]


@dataclass(frozen=True)
class Question:
    bundle: Bundle
    model: Model
    target: str
    state: str
    """The target's state of interest, for analyses that follow one probability."""
    evidence: dict[str, Any]
    interventions: dict[str, str]
    cases: Cases | None
    """The training rows, which a network file lacks."""

    @cached_property
    def network(self) -> Network:
        """The model's network after the interventions."""
        return self.model.network.do(self.interventions) if self.interventions else self.model.network

    @cached_property
    def posterior(self) -> np.ndarray:
        return self.network.posteriors(self.evidence, [self.target])[self.target]

    @property
    def states(self) -> list[str]:
        return list(self.network.states[self.target])

    @property
    def index(self) -> int:
        return self.states.index(self.state)

    @property
    def conditions(self) -> dict[str, Any]:
        """What a training row must have, to be like this question."""
        return {**self.evidence, **self.interventions}

    def heading(self) -> dict[str, Any]:
        """The question as it was understood, with which every result begins."""
        return {
            "target": self.target,
            "state": self.state,
            "probability": float(self.posterior[self.index]),
            "given": self.evidence,
            "do": self.interventions,
            "assumption": _assumption(self.interventions, self.bundle),
            "notes": list(self.bundle.notes),
        }


def ask(
    source: Bundle | Model | Network | Question,
    target: str | None = None,
    given: Findings = (),
    do: Findings = (),
    state: str | None = None,
) -> Question:
    """Pose a question. Findings are a mapping as `Model.evidence` takes it, or texts such as `ship_type=tanker,bulk`.

    The target defaults to the main outcome, and the state to the study's adverse one, if it names one. Of a question
    given as the source, only the model and its training rows are kept, which saves reading them again.
    """
    bundle, cases = (source.bundle, source.cases) if isinstance(source, Question) else _opened(source)
    model = model_of(bundle)
    target = variable_name(model, target) if target else (model.targets or model.network.parents_first[::-1])[0]
    outcome = model.variable(target)
    state = state or bundle.documents.get("study", {}).get("adverse", {}).get(target) or _notable_state(model, target)
    evidence, interventions = model.evidence(_parsed(model, given)), model.evidence(_parsed(model, do))
    for name, setting in interventions.items():
        if not model.variables[name].intervenable:
            raise ModelError(f"{name} describes how a case was recorded, so setting it changes nothing. Observe it.")
        if not isinstance(setting, str):
            raise ModelError(f"An intervention sets {name} to one state.")
        if name in evidence:
            raise ModelError(f"{name} is both observed and set. Choose one.")
    return Question(bundle, model, target, outcome.state(target, state), evidence, interventions, cases)


def model_of(bundle: Bundle) -> Model:
    if bundle.model is None:
        raise ModelError(f"The {bundle.study} study has no network to ask.")
    return bundle.model


def unit_of(bundle: Bundle) -> str:
    """What one training row is, such as an accident."""
    return bundle.documents.get("study", {}).get("unit", "row")


def varied(question: Question, changes: Findings) -> Question:
    """The question with some findings replaced or added. A variable that it sets is set to the new state."""
    changed = _parsed(question.model, changes)
    do = {name: changed.get(name, state) for name, state in question.interventions.items()}
    given = question.evidence | {name: finding for name, finding in changed.items() if name not in do}
    return ask(question, question.target, given, do, question.state)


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


def _opened(source: Bundle | Model | Network) -> tuple[Bundle, Cases | None]:
    if not isinstance(source, Bundle):
        return Bundle("network", Model.of(source) if isinstance(source, Network) else source), None
    return source, Cases(source, model_of(source)) if "training" in source.tables else None


def _notable_state(model: Model, target: str) -> str:
    """Of two states, "yes" or else the rarer is the event. Of more, the rarest is usually a remainder."""
    states, prior = model.network.states[target], model.network.posteriors({}, [target])[target]
    if len(states) != 2:
        return states[prior.argmax()]
    return next((state for state in states if state.casefold() in ("yes", "true", "1")), states[prior.argmin()])


def _parsed(model: Model, findings: Findings) -> Mapping[str, Any]:
    if isinstance(findings, Mapping):
        return {variable_name(model, name): finding for name, finding in findings.items()}
    parsed = {}
    for name, value in (split_setting(model, text) for text in findings):
        if name in parsed:
            raise ModelError(f"{name} is given twice. For either of two states, write {name}=FIRST,SECOND.")
        parsed[name] = _finding(model, name, value)
    return parsed


def _finding(model: Model, name: str, text: str) -> Any:
    variable = model.variable(name)
    if text in variable.states or text in variable.groups:
        return text
    if variable.edges is not None:
        text = _without_unit(name, variable.unit, text)
    parts = [part.strip() for part in text.split("|" if "|" in text else ",")]
    if not all(parts):
        raise ModelError(f"{name}={text} has an empty state.")
    if stray := next((part for part in parts[1:] if part.partition("=")[0] in model.variables and "=" in part), None):
        raise ModelError(f"{stray} is no state of {name}. Give each variable a --given of its own.")
    if all(part in variable.states or ":" not in part for part in parts):
        return parts if len(parts) > 1 else text
    try:
        return {label.strip(): float(weight) for label, weight in (part.rsplit(":", 1) for part in parts)}
    except ValueError:
        raise ModelError(f"Write the likelihoods in {name}={text} as STATE:NUMBER,STATE:NUMBER.") from None


def _without_unit(name: str, unit: str, text: str) -> str:
    """A number may carry the variable's own unit. One that could be read in two ways is refused."""
    text = re.sub(rf"(?<=\d)\s*{re.escape(unit)}$", "", text, flags=re.IGNORECASE)
    if re.fullmatch(r"[-+\d.]+(,[\d.]+)+", text):
        raise ModelError(f"{name}={text} could be one number or several. Write a number without commas, as in 1234.5.")
    if unit == "GT" and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):  # as much of the world writes thousands
        raise ModelError(
            f"{name}={text} could be {text.replace('.', '')} or about {float(text):.0f}. Write one of those."
        )
    return text


def _assumption(interventions: Mapping[str, str], bundle: Bundle) -> str | None:
    if not interventions:
        return None
    return (
        f"Setting {', '.join(interventions)} is read as an action. The answer is its effect only if the arcs point "
        "from cause to effect and no common cause is missing from the network."
    ) + (" It holds among reported accidents, not for the chance of having one." * (bundle.study == "accidents"))
