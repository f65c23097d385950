"""Everything that is learnt from one set of training rows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from modeling.bundles import Model
from modeling.learning.estimators import Counted
from modeling.learning.parameters import fit_parameters
from modeling.network import Network
from modeling.network.graph import Arc
from modeling.tsets.estimator import LEAST_GAIN, PairedSoftmax
from modeling.tsets.expert import Unrecorded
from modeling.tsets.problem import Problem, Training
from modeling.tsets.score import SoftmaxEvidence
from modeling.tsets.search import Search
from modeling.tsets.states import settle_states

EM_ITERATIONS = 60
EM_TOLERANCE = 2e-3
HIDDEN_TOLERANCE = 1e-6  # With a hidden variable, EM starts on a plateau.
M_STEP_SHARE = 0.01  # Of the gain at which EM stops. A more exact M-step only costs time.


class Learner:
    def __init__(self, problem: Problem, training: Training) -> None:
        self.problem, self.training = problem, training
        self.variables = settle_states(problem, training.frame)
        self.sizes = {name: len(variable.states) for name, variable in self.variables.items()}
        self.states = self.encode(training.frame)
        self.evidence = SoftmaxEvidence(self.states, training.weights)
        self.search = Search(problem, self.sizes, self.evidence, training.text)

    def encode(self, frame: pd.DataFrame) -> pd.DataFrame:
        present = {name: variable for name, variable in self.variables.items() if name in frame}
        return pd.DataFrame({name: each.encode(name, frame[name]) for name, each in present.items()}, frame.index)

    @cached_property
    def chosen(self) -> list[Arc]:
        return self.search.chosen()

    def tsets(self) -> Network:
        return self.fit(self.search.connected(self.chosen))

    def model(self) -> Model:
        absent = tuple(name for name in self.problem.variables if name not in self.variables)
        return Model(self.tsets(), self.variables, self.problem.outcomes, absent)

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
            arc: ridge * self.problem.caution
            for child, parents in network.parents.items()
            for arc, ridge in self.evidence.ridges(child, parents).items()
        }
        tolerance = EM_TOLERANCE if all(each.observed for each in self.variables.values()) else HIDDEN_TOLERANCE
        least_gain = max(LEAST_GAIN, M_STEP_SHARE * tolerance * self.training.weights.sum())
        return fit_parameters(
            network,
            self.states,
            EM_ITERATIONS,
            tolerance,
            weights=self.training.weights,
            estimator=PairedSoftmax(ridges, self.problem.outcomes, least_gain),
            fixed=assumed,
            start="data",
            skip_barren=True,
            accelerate=True,
        )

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

    def strengths(self, resamples: int) -> dict[Arc, float]:
        """For each arc, the share of bootstrap resamples in which the search chooses it. No arc is required."""
        optional = [advice for advice in self.problem.expert.arcs if advice.status != "required"]
        expert = self.problem.expert.model_copy(update={"arcs": optional})
        free = replace(self.problem, expert=expert, allowed=self.search.candidates)
        generator, weights = np.random.default_rng(0), self.training.weights
        strengths: dict[Arc, float] = {}
        for _ in range(resamples):
            evidence = SoftmaxEvidence(self.states, generator.poisson(weights).astype(float))
            for arc in Search(free, self.sizes, evidence, self.training.text, for_inference=False).chosen():
                strengths[arc] = strengths.get(arc, 0) + 1
        return {arc: count / resamples for arc, count in strengths.items()}
