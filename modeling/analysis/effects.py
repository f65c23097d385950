"""What the target would be under each state of other variables, by the model and in the matching rows."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from modeling.analysis.intervals import disagrees
from modeling.analysis.question import Question


def joints(question: Question, names: Iterable[str]) -> dict[str, np.ndarray]:
    """Each variable's joint distribution with the target, among the cases in which it is recorded."""
    found = {}
    for group in question.by_counting(names):
        # One propagation for each state of the target serves every variable.
        evidence = question.posed(group)
        posterior = question.network.posteriors(evidence, [question.target])[question.target]
        possible = np.flatnonzero(posterior)
        suppositions = [evidence | {question.target: question.states[index]} for index in possible]
        for name, beliefs in question.network.posteriors_each(suppositions, group).items():
            joint = np.zeros((len(question.model.variables[name].recorded), len(question.states)))
            joint[:, possible] = beliefs.T[: len(joint)] * posterior[possible]
            found[name] = joint / max(joint.sum(), 1e-300)
    return found


def state_effects(question: Question, names: Iterable[str]) -> dict[str, list[dict[str, Any]]]:
    """For each variable's states, less those ruled out: the share, the target's posterior, and the matching rows."""
    effects = {}
    for name, joint in joints(question, names).items():
        shares = joint.sum(axis=1)
        posteriors = (joint / shares.clip(1e-300)[:, None]).tolist()
        chances = [posterior[question.index] for posterior in posteriors]
        states, rows = question.model.variables[name].recorded, _in_the_rows(question, name, chances)
        effects[name] = [
            {
                "state": state,
                "share": share,
                "probability": posterior[question.index],
                "posterior": dict(zip(question.states, posterior, strict=True)),
                **seen,
            }
            for state, share, posterior, seen in zip(states, shares.tolist(), posteriors, rows, strict=True)
            if share > 0
        ]
    return effects


def _in_the_rows(question: Question, name: str, chances: list[float]) -> list[dict[str, Any]]:
    """`observed` is the matching rows' share of the followed state. A state is `unknown` if no row at all has it."""
    if question.cases is None:
        return [{"matches": None, "observed": None, "disagrees": False, "unknown": False} for _ in chances]
    cases = question.cases.about([name])
    matching = cases.matching(question.conditions)
    anywhere = cases.counts(name, cases.informative(question.target))
    graded = cases.joint_counts(name, question.target, matching).sum(axis=1).tolist()
    weighted = cases.joint_counts(name, question.target, matching, weighted=True)
    shares = (weighted[:, question.index] / weighted.sum(axis=1).clip(1e-300)).tolist()
    is_hidden = not cases.counts(name).any() and question.model.variables[name].role != "text"
    return [
        {
            "matches": None if is_hidden else matches,
            "observed": share if rows else None,
            "disagrees": not question.interventions and disagrees(chance, share, rows),
            "unknown": not (is_hidden or ever),
        }
        for matches, ever, rows, share, chance in zip(
            cases.counts(name, matching).tolist(), anywhere.tolist(), graded, shares, chances, strict=True
        )
    ]
