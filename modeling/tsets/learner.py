"""Everything that is learnt from one set of training rows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from modeling.bundles import UNRECORDED, Model
from modeling.learning.estimators import Counted
from modeling.learning.parameters import fit_parameters
from modeling.network import Network
from modeling.network.graph import Arc, parents_from_arcs
from modeling.tsets.counting import with_counting
from modeling.tsets.estimator import PairedSoftmax
from modeling.tsets.expert import Unrecorded
from modeling.tsets.problem import Problem, Training
from modeling.tsets.score import SoftmaxEvidence
from modeling.tsets.search import Search
from modeling.tsets.states import settle_states

EM_ITERATIONS = 60
EM_TOLERANCE = 2e-3
HIDDEN_TOLERANCE = 1e-6  # With a hidden variable, EM starts on a plateau.
M_STEP_SHARE = 0.01  # Of the gain at which EM stops. A more exact M-step only costs time.
LEAST_GAIN = 0.01
# What a flag or an area tells of the type of accident drifts, so it is shrunk harder. Chosen up to 2020.
DRIFT_CAUTION = 2.0


class Learner:
    def __init__(self, problem: Problem, training: Training) -> None:
        self.problem, self.training = problem, training
        self.variables = settle_states(problem, training.frame)
        self.sizes = {name: len(variable.states) for name, variable in self.variables.items()}
        self.certainties = [each for each in problem.certainties if {each.parent, each.child} <= self.sizes.keys()]
        self.recorded = self._encoded(training.frame)
        """Each row's states, with its gaps left empty."""
        filled = {name: UNRECORDED for name, variable in self.variables.items() if variable.has_unrecorded}
        self.states = self.recorded.fillna(filled)
        self.founding = [arc for arc in problem.founding() if set(arc) <= self.sizes.keys()]
        bases = parents_from_arcs(self.sizes, self.founding)
        self.evidence = SoftmaxEvidence(self.states, training.weights, bases)
        recorded = SoftmaxEvidence(self.recorded, training.weights, bases) if filled else None
        gaps = {name: self.recorded[name].isna().to_numpy() for name in filled}
        self.search = Search(problem, self.sizes, self.evidence, training.text, recorded=recorded, gaps=gaps)

    def _encoded(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A value that contradicts a certainty, as an analyst's correction may, is not learnt from."""
        states = pd.DataFrame({name: each.encode(name, frame[name]) for name, each in self.variables.items()})
        for parent, state, child, possible, _ in self.certainties:
            states[child] = states[child].where((states[parent] != state) | states[child].isin(possible))
        return states

    @cached_property
    def arcs(self) -> list[Arc]:
        return self.search.connected(self.chosen)

    @cached_property
    def chosen(self) -> list[Arc]:
        return self.search.chosen()

    def model(self, arcs: Sequence[Arc] | None = None) -> Model:
        """With the arcs of TSETS, unless others are given."""
        absent = tuple(name for name in self.problem.variables if name not in self.variables)
        model = Model(self.fit(self.arcs if arcs is None else arcs), self.variables, self.problem.outcomes, absent)
        ships = self.training.ships
        return model if ships is None else with_counting(model, self.states, self.training.weights, ships)

    def fit(self, arcs: Sequence[Arc]) -> Network:
        """Softmax tables for any structure, by EM."""
        network = Network.uniform({name: variable.states for name, variable in self.variables.items()}, arcs)
        assumed = {
            name: unrecorded
            for name, unrecorded in self.problem.expert.assumptions().items()
            if list(network.parents.get(name, ())) == [unrecorded.given]
        }
        for name, unrecorded in assumed.items():
            network = network.with_table(name, [unrecorded.given], self._assumed_table(name, unrecorded))
        ridges = {
            arc: ridge * (DRIFT_CAUTION if arc[0] == self.problem.event and child not in self.problem.outcomes else 1)
            for child, parents in network.parents.items()
            for arc, ridge in self.search.recorded.ridges(child, parents).items()
        }
        tolerance = EM_TOLERANCE if all(each.observed for each in self.variables.values()) else HIDDEN_TOLERANCE
        least_gain = max(LEAST_GAIN, M_STEP_SHARE * tolerance * self.training.weights.sum())
        return fit_parameters(
            network,
            self.states,
            EM_ITERATIONS,
            tolerance,
            weights=self.training.weights,
            estimator=PairedSoftmax(
                ridges, self.problem.outcomes, least_gain, self._possible(network), self.search.gaps
            ),
            fixed=assumed,
            start="data",
            skip_barren=True,
            accelerate=True,
        )

    def _possible(self, network: Network) -> dict[str, np.ndarray]:
        masks: dict[str, np.ndarray] = {}
        for parent, state, child, possible, _ in self.certainties:
            if parent in network.parents[child]:
                mask = np.isin(network.states[child], possible) | (np.array(network.states[parent]) != state)[:, None]
                shape = [self.sizes[name] if name == parent else 1 for name in network.parents[child]]
                masks[child] = masks.get(child, True) & mask.reshape(*shape, -1)
        return masks

    def _assumed_table(self, name: str, unrecorded: Unrecorded) -> np.ndarray:
        """Recorded values count as they are; each gap is spread evenly over the range that the expert file gives.

        EM would fill the gaps in the image of the recorded values, which is wrong where only some kinds get recorded.
        """
        given = self.variables[unrecorded.given]
        rows, columns = (self.states[each].cat.codes.to_numpy() for each in (unrecorded.given, name))
        counts = np.zeros((len(given.states) + 1, self.sizes[name] + 1))  # The code of a gap, -1, is the last place.
        np.add.at(counts, (rows, columns), self.training.weights)
        bounds = np.array([-np.inf, *(self.variables[name].edges or ()), np.inf])
        for state, (low, high) in unrecorded.ranges.items():
            row = given.states.index(given.state(unrecorded.given, state))
            counts[row, :-1] += counts[row, -1] * np.diff(bounds.clip(low, high)) / (high - low)
        return Counted(pseudo_count=0.5)(name, [unrecorded.given], counts[:-1, :-1]).table

    def records(self, resamples: int) -> list[dict[str, Any]]:
        """What each source said of each arc, judged on recorded values alone.

        An arc that those would not keep, or that points against the causal order, is there only to carry
        which values get recorded.
        """
        search = Search(self.problem, self.sizes, self.search.recorded, self.training.text)
        strengths = self.strengths(resamples)
        parents, records = parents_from_arcs(self.sizes, self.arcs), []
        for arc in ((parent, child) for child, others in parents.items() for parent in others):
            kept_by = "required" if arc in search.required else "score" if arc in self.chosen else "connection"
            tells_gaps = any(self.variables[name].has_unrecorded for name in arc)
            is_unearned = tells_gaps and search.gain(arc, parents[arc[1]]) + search.log_prior(arc) <= 0
            if kept_by == "score" and (is_unearned or arc not in self.search.allowed):
                kept_by = "recording"
            records.append(search.record(arc, self._gain(arc, parents[arc[1]]), kept_by, strengths.get(arc, 0.0)))
        return records

    def _gain(self, arc: Arc, parents: Sequence[str]) -> float:
        """A founding arc would add nothing to a base that holds it, so it is taken out of that first."""
        (parent, child), evidence = arc, self.search.recorded
        if arc in self.founding:
            bases = parents_from_arcs(self.sizes, [other for other in self.founding if other != arc])
            evidence = SoftmaxEvidence(self.recorded, self.training.weights, bases)
        others = [other for other in parents if other != parent]
        return evidence(child, [*others, parent]) - evidence(child, others)

    def strengths(self, resamples: int) -> dict[Arc, float]:
        """For each arc, the share of bootstrap resamples in which the search chooses it. No arc is required."""
        optional = [advice for advice in self.problem.expert.arcs if advice.status != "required"]
        expert = self.problem.expert.model_copy(update={"arcs": optional})
        free = replace(self.problem, expert=expert, allowed=self.search.candidates, certainties=())
        generator, weights = np.random.default_rng(0), self.training.weights
        strengths: dict[Arc, float] = {}
        for _ in range(resamples):
            evidence = SoftmaxEvidence(self.recorded, generator.poisson(weights).astype(float))
            for arc in Search(free, self.sizes, evidence, self.training.text, for_inference=False).chosen():
                strengths[arc] = strengths.get(arc, 0) + 1
        return {arc: count / resamples for arc, count in strengths.items()}
