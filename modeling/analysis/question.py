"""What every analysis starts from: a model, a target, findings and interventions."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from modeling.analysis.cases import Cases
from modeling.analysis.findings import Findings, allowed_states, parse_findings, variable_name
from modeling.analysis.wording import Words
from modeling.bundles import Bundle, Model
from modeling.errors import ModelError
from modeling.network import Network

# Why setting a variable of this role from outside would give a false effect.
WHY_NOT_SET = {
    **dict.fromkeys(("reporting", "counting"), "it describes how a case was recorded, so setting it changes nothing"),
    "text": "it is what a writer chose to mention once the outcome was known, and only accidents that happened have a "
    "report. Setting it would show which accidents are written about so, not its effect",
    "response": "it is a response to the accident, and the worse ones get more of it. Setting it would make the "
    "response look harmful",
    "consequence": "it is a consequence, and nothing that the data records follows from it",
}


@dataclass(frozen=True)
class Question:
    bundle: Bundle
    model: Model
    target: str
    state: str
    """The target's state of interest, for analyses that follow one probability."""
    evidence: dict[str, Any]
    interventions: dict[str, str]
    training: Cases | None
    """The training rows, which a network file lacks."""
    members: dict[str, list[str]]
    """For a finding that named members of a group, such as single flags: those."""

    @cached_property
    def network(self) -> Network:
        """The model's network after the interventions."""
        return self.model.network.do(self.interventions) if self.interventions else self.model.network

    @cached_property
    def posterior(self) -> np.ndarray:
        return self.network.posteriors(self.posed(), [self.target])[self.target][: len(self.states)]

    @cached_property
    def cases(self) -> Cases | None:
        """The training rows that this question counts: accidents or, if it is about a ship, the ships involved."""
        return self.training.about([self.target, *self.conditions]) if self.training else None

    @cached_property
    def say(self) -> Words:
        return Words(self.model.variables)

    @property
    def variables(self) -> list[str]:
        """Those that can be asked about."""
        return [name for name in self.network.variables if self.model.variables[name].role != "counting"]

    @property
    def states(self) -> list[str]:
        return list(self.model.variables[self.target].recorded)

    @property
    def index(self) -> int:
        return self.states.index(self.state)

    @property
    def conditions(self) -> dict[str, Any]:
        """What a training row must have, to be like this question."""
        return {**self.evidence, **self.interventions}

    def posed(self, beside: Iterable[str] = (), recorded: Iterable[str] = ()) -> dict[str, Any]:
        """The evidence as the network needs it, with all that a finding on a name `beside` it would imply."""
        return self.evidence | self.model.implied([*self.conditions, *beside], [self.target, *recorded])

    def by_counting(self, names: Iterable[str]) -> list[list[str]]:
        """The names in groups that can share a propagation: those whose findings imply the same."""
        groups: dict[str | None, list[str]] = {}
        for name in names:
            groups.setdefault(self.model.variables[name].implies, []).append(name)
        return list(groups.values())

    def beliefs(self, names: Collection[str] = ()) -> dict[str, np.ndarray]:
        """The posterior of each variable, among the cases in which it is recorded."""
        beliefs = {}
        for group in self.by_counting(names or self.variables):
            counting = {name: found for name, found in self.model.implied((), group).items() if name not in group}
            for name, belief in self.network.posteriors(self.posed() | counting, group).items():
                known = belief[: len(self.model.variables[name].recorded)]
                beliefs[name] = known / max(known.sum(), 1e-300)
        return beliefs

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
    bundle, training = (source.bundle, source.training) if isinstance(source, Question) else _opened(source)
    model = model_of(bundle)
    target = variable_name(model, target) if target else (model.targets or model.network.parents_first[::-1])[0]
    state = model.variable(target).state(target, state or adverse_state(bundle, target) or _notable(model, target))
    typed = parse_findings(model, given)
    evidence, interventions = model.evidence(typed), model.evidence(parse_findings(model, do))
    for name, setting in interventions.items():
        variable = model.variables[name]
        if not variable.intervenable:
            raise ModelError(
                f"{name} cannot be set: {WHY_NOT_SET.get(variable.role, variable.why_not_set)}. Observe it with "
                "--given instead. For what a measure would be worth, use `highsea appraise`."
            )
        if not isinstance(setting, str):
            raise ModelError(f"An intervention sets {name} to one state.")
        if name in evidence:
            raise ModelError(f"{name} is both observed and set. Choose one.")
    members = {name: [model.variables[name].member(each) for each in allowed_states(typed[name])] for name in evidence}
    named = {name: list(filter(None, found)) for name, found in members.items() if all(found)}
    return Question(bundle, model, target, state, evidence, interventions, training, named)


def model_of(bundle: Bundle) -> Model:
    if bundle.model is None:
        raise ModelError(f"The {bundle.study} study has no network to ask.")
    return bundle.model


def unit_of(bundle: Bundle) -> str:
    """What one training row is, such as an accident."""
    return bundle.documents.get("study", {}).get("unit", "row")


def adverse_state(bundle: Bundle, target: str) -> str | None:
    return bundle.documents.get("study", {}).get("adverse", {}).get(target)


def aftermath(question: Question) -> set[str]:
    """What follows from the target, or stands beside it as another consequence, and so explains nothing of it."""
    return set(question.bundle.documents.get("study", {}).get("aftermath", {}).get(question.target, ()))


def varied(question: Question, changes: Findings) -> Question:
    """The question with some findings replaced or added. A variable that it sets is set to the new state."""
    changed = parse_findings(question.model, changes)
    do = {name: changed.get(name, state) for name, state in question.interventions.items()}
    given = question.evidence | question.members | {name: found for name, found in changed.items() if name not in do}
    return ask(question, question.target, given, do, question.state)


def _opened(source: Bundle | Model | Network) -> tuple[Bundle, Cases | None]:
    if isinstance(source, Network):
        source = Model.of(source)
    bundle = source if isinstance(source, Bundle) else getattr(source, "bundle", None) or Bundle("network", source)
    return bundle, Cases(bundle, model_of(bundle)) if "training" in bundle.tables else None


def _notable(model: Model, target: str) -> str:
    """Of two states, "yes" or else the rarer is the event. Of more, the rarest is usually a remainder."""
    states = model.variables[target].recorded
    prior = model.network.posteriors({}, [target])[target][: len(states)]
    if len(states) != 2:
        return states[prior.argmax()]
    return next((state for state in states if state.casefold() in ("yes", "true", "1")), states[prior.argmin()])


def _assumption(interventions: Mapping[str, str], bundle: Bundle) -> str | None:
    if not interventions:
        return None
    return (
        f"Setting {', '.join(interventions)} is read as an action. The answer is its effect only if the arcs point "
        "from cause to effect and no common cause is missing from the network."
    ) + (" It holds among reported accidents, not for the chance of having one." * (bundle.study == "accidents"))
