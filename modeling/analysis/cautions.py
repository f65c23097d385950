"""What must be said beside a figure: that the data cannot tell, that a link runs backwards, or who reports."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from modeling.analysis.effects import joints
from modeling.analysis.findings import allowed_states
from modeling.analysis.intervals import Z_95
from modeling.analysis.question import Question, adverse_state, ask
from modeling.analysis.wording import listed, percent, sentence_case

if TYPE_CHECKING:
    import pandas as pd

# Two states of 100 rows each, which can show a difference of 14 points. With fewer, finding none says nothing.
ENOUGH_TO_COMPARE = 50
LEAST_DIFFERENCE = 0.03
ROLE_WARNINGS = {
    "reporting": "{} largely reflects who reports what: some administrations report only their worst accidents. A "
    "higher share here does not mean less safe ships.",
    "response": "{} is a response: it follows the worse accidents, and does not cause them.",
}


class Caveats(NamedTuple):
    answered: bool
    """False if no row at all has one of the findings, and so no figure may be shown."""
    unknown: dict[str, str]
    warnings: list[str]


def on_findings(question: Question, beside: Iterable[str] = ()) -> Caveats:
    """What every analysis says of the question's findings, and of the variables that it varies `beside` them."""
    names, unseen = list(dict.fromkeys([*question.conditions, *beside])), {}
    if cases := question.cases:
        for name, finding in question.conditions.items():
            if cases.counts(name).any() and not cases.resting_on(name, finding, question.target):
                unseen[name] = never_seen(question, name, allowed_states(finding))
    unknown = cannot_tell(question, names) | unseen
    roles = {question.say.title(name): question.model.variables[name].role for name in names}
    said = [ROLE_WARNINGS[role].format(title) for title, role in roles.items() if role in ROLE_WARNINGS]
    return Caveats(not unseen, unknown, [*unknown.values(), *pooled(question), *said])


def on_table(question: Question, frame: "pd.DataFrame") -> list[str]:
    """What the data cannot tell about the findings in a table that is to be scored."""
    if question.training is None:
        return []
    used = [name for name in question.variables if name in frame and name != question.target and frame[name].count()]
    said = cannot_tell(question, used)
    for name in used:
        variable, counts = question.model.variables[name], question.training.about([name]).counts(name)
        if counts.any() and not counts.all():
            given = set(variable.encode(name, frame[name]).unique())
            if unseen := [state for state in np.array(variable.recorded)[counts == 0] if state in given]:
                said[name] = never_seen(question, name, unseen) + " Rows with it get only the model's guess."
    return list(said.values())


def cannot_tell(question: Question, names: Iterable[str]) -> dict[str, str]:
    """The variables whose bearing on the target is unknown, each with the reason and what would mend it.

    That is so where the rows are too few to compare any two states, and the model's differences lie within chance.
    """
    if question.training is None:
        return {}
    plain, counts = ask(question, question.target), {}
    for name in names:
        cases = question.training.about([name, question.target])
        seen = cases.counts(name, cases.informative(question.target))
        if name != question.target and len(seen) > 1 and cases.counts(name).any() and _pair(seen) < ENOUGH_TO_COMPARE:
            counts[name] = seen
    unknown = {}
    for name, joint in joints(plain, counts).items():
        seen = counts[name]
        chances, overall = (joint / joint.sum(axis=1, keepdims=True).clip(1e-300))[seen > 0], joint.sum(axis=0)
        noise = Z_95 * np.sqrt(overall * (1 - overall) / max(_pair(seen), 1e-9))
        if len(chances) < 2 or (np.ptp(chances, axis=0) <= noise).all():
            unknown[name] = _too_few(question, name, seen)
    return unknown


def absent(question: Question) -> dict[str, str]:
    """The same for those with too little data to be in the model at all. All with one remedy share a sentence."""
    remedies = {name: _remedy(question, name) for name in question.model.absent}
    alike: dict[str, list[str]] = {}
    for name, remedy in remedies.items():
        alike.setdefault(remedy, []).append(question.say.name(name))
    return {
        name: f"Unknown: the training data has too few values of {listed(alike[remedy])}.{remedy}"
        for name, remedy in remedies.items()
    }


def never_seen(question: Question, name: str, states: Iterable[str]) -> str:
    said, cases = question.say.findings({name: list(states)}), question.training
    unit = cases.about([name]).unit if cases else "row"
    return f"Unknown: no training {unit} has {said}, so the data gives no figure.{_remedy(question, name)}"


def pooled(question: Question) -> list[str]:
    """Where a finding names a member of a group, such as a rare flag: that, and what its own rows show."""
    named = []
    for name, members in question.members.items():
        states = allowed_states(question.evidence[name])
        if sum(group in states for group in question.model.variables[name].groups.values()) > len(members):
            named += members
    if not named or (cases := question.cases) is None:
        return []
    own = cases.counts(question.target, cases.matching(question.conditions) & cases.naming(question.members))
    return [
        f"The answer is for a group, as {listed(named)} alone has too few {cases.unit}s. Of its {own.sum():,} that "
        f"match, {own[question.index]:,} were “{question.say.state(question.target, question.state)}”."
    ]


def against_direction(question: Question, names: Iterable[str]) -> dict[str, str]:
    """For each factor that is declared harmful but goes with a lower chance of the adverse state: that, and why."""
    if question.state != adverse_state(question.bundle, question.target):
        return {}
    harmful = {name: states for name in names if name != question.target and (states := _harmful(question, name))}
    others = {name: finding for name, finding in question.evidence.items() if name not in harmful}
    asked = ask(question, question.target, others, question.interventions)
    sentences = {}
    for name, joint in joints(asked, [name for name in harmful if name not in question.interventions]).items():
        is_harmful = np.isin(question.model.variables[name].recorded, harmful[name])
        sides = joint[is_harmful].sum(axis=0), joint[~is_harmful].sum(axis=0)
        with_it, without = (side[question.index] / max(side.sum(), 1e-300) for side in sides)
        if all(side.sum() > 0 for side in sides) and with_it < without - LEAST_DIFFERENCE:
            sentences[name] = (
                f"{sentence_case(question.say.findings({name: harmful[name]}))} goes with a lower chance of "
                f"{question.say.findings({question.target: question.state})} ({percent(with_it, 0)} against "
                f"{percent(without, 0)}), though it is known to do harm. That is no protection"
                f"{_explanation(asked, name, harmful[name])}."
            )
    return sentences


def _pair(counts: np.ndarray) -> float:
    """The rows that a comparison of the two commonest states is worth."""
    second, first = np.sort(counts)[-2:]
    return float(first * second / max(first + second, 1))


def _too_few(question: Question, name: str, counts: np.ndarray) -> str:
    say, variable = question.say, question.model.variables[name]
    unit = question.training.about([name]).unit if question.training else "row"
    commonest = int(counts.argmax())
    rest = int(counts.sum() - counts[commonest])
    nearly = f"but {rest:,} of " * bool(rest)
    has_gaps = question.training is None or counts.sum() < len(question.training) / 2
    thin = f"it is known for only {counts.sum():,}" if has_gaps else f"no state has more than {counts.max():,}"
    few = (
        f"it is “{say.state(name, variable.recorded[commonest])}” in all {nearly}the {unit}s that have it"
        if counts[commonest] > 10 * rest
        else f"{thin} {unit}s"
    )
    return (
        f"Unknown: the data cannot tell whether {say.name(question.target)} depends on {say.name(name)}, as {few}. "
        f"That is not the same as no effect.{_remedy(question, name) if has_gaps else ''}"
    )


def _remedy(question: Question, name: str) -> str:
    model = question.model
    filled_by = model.variables[name].filled_by if name in model.variables else model.filled_by.get(name)
    return f" It would be filled by {filled_by}." if filled_by else ""


def _harmful(question: Question, name: str) -> list[str]:
    """The states that the expert file calls adverse. A failing that a text cites is one by its nature."""
    variable = question.model.variables[name]
    if variable.role == "text":
        return ["cited"]
    expert: dict[str, Any] = question.bundle.documents.get("recipe", {}).get("expert", {})
    other_outcomes = set(question.model.targets) - {question.target}
    for direction in expert.get("directions", ()):
        if direction["cause"] == name and direction["effect"] not in other_outcomes:
            ends = {"highest": variable.recorded[-1:], "lowest": variable.recorded[:1]}
            adverse = ends[direction["adverse"]] if isinstance(direction["adverse"], str) else direction["adverse"]
            return [state for state in variable.recorded if state in adverse]
    return []


def _explanation(question: Question, name: str, harmful: list[str]) -> str:
    """The state that is commoner with the factor and, being milder, accounts for most of the difference."""
    variables, say = question.model.variables, question.say
    rest = [state for state in variables[name].recorded if state not in harmful]
    between = [
        other
        for other in question.variables
        if variables[other].role in ("condition", "event")
        and other not in (name, question.target, *question.conditions)
    ]
    with_it, without = (
        ask(question, question.target, question.evidence | {name: states}, question.interventions).beliefs(between)
        for states in (harmful, rest)
    )
    best, sentence = -LEAST_DIFFERENCE / 4, ": it shows which accidents are reported with it"
    for other, joint in joints(question, between).items():
        chances = joint[:, question.index] / joint.sum(axis=1).clip(1e-300)
        parts = (with_it[other] - without[other]).clip(0) * (chances - joint[:, question.index].sum())
        if parts.min() < best:
            best, code = parts.min(), int(parts.argmin())
            common = say.findings({other: variables[other].recorded[code]})
            sentence = (
                f": {percent(with_it[other][code], 0)} of those have {common}, against "
                f"{percent(without[other][code], 0)} of the others, and there the chance is {percent(chances[code], 0)}"
            )
    return sentence
