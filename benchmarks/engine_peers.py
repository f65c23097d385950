"""The same four jobs in pyAgrum and pgmpy, each done the quickest way that we found, from a DataFrame of labels."""

import tempfile
from pathlib import Path

import numpy as np
import pyagrum
from pgmpy.causal_discovery import HillClimbSearch
from pgmpy.inference import VariableElimination


def findings(frame, target):
    rows = frame.drop(columns=target).to_dict("records")
    return [{name: state for name, state in row.items() if isinstance(state, str)} for row in rows]


class Agrum:
    def __init__(self, network):
        self.network = network
        with tempfile.TemporaryDirectory() as folder:
            network.write(Path(folder) / "network.bifxml")
            self.model = pyagrum.loadBN(str(Path(folder) / "network.bifxml"))

    def querier(self, target):
        inference = pyagrum.LazyPropagation(self.model)
        inference.addTarget(target)

        def query(evidence):
            inference.setEvidence(evidence)
            return inference.posterior(target).tolist()

        return query

    def em(self, frame):
        """One iteration, from the network's tables."""
        learner = pyagrum.BNLearner(frame.fillna("?"), self.model, ["?"])
        learner.useSmoothingPrior(1e-12)  # It refuses a combination of parents that has no cases.
        learner.useEMWithDiffCriterion(1e-30, 0.0)
        learner.EMsetMaxIter(1)
        learnt = learner.learnParameters(self.model)
        assert learner.EMnbrIterations() == 1
        return {
            name: learnt.cpt(name).reorganize([name, *parents[::-1]]).toarray()
            for name, parents in self.network.parents.items()
        }

    def structure(self, frame):
        learner = pyagrum.BNLearner(frame, self.model)
        learner.useGreedyHillClimbing()
        learner.useScoreBIC()
        learner.useNoPrior()
        return [(learner.nameFromId(parent), learner.nameFromId(child)) for parent, child in learner.learnDAG().arcs()]


class Pgmpy:
    """It has no exact EM for scattered gaps: it drops the incomplete rows."""

    def __init__(self, network):
        self.inference = VariableElimination(network.to_pgmpy())

    def querier(self, target):
        return lambda evidence: self.inference.query([target], evidence, show_progress=False).values

    def structure(self, frame):
        search = HillClimbSearch(scoring_method="bic-d", return_type="dag", show_progress=False)
        return list(search.fit(frame.astype("category")).causal_graph_.edges())


def bic(frame, states, arcs):
    """One measure for everybody's graph, in plain pandas."""
    total = 0.0
    for name in states:
        parents = [parent for parent, child in arcs if child == name]
        cells = frame.value_counts([*parents, name])
        rows = cells.groupby(level=parents).transform("sum") if parents else len(frame)
        parameters = np.prod([len(states[parent]) for parent in parents]) * (len(states[name]) - 1)
        total += (cells * np.log(cells / rows)).sum() - np.log(len(frame)) / 2 * parameters
    return total
