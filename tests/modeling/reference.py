"""Random networks, and answers by enumeration that share no code with the kernel."""

import numpy as np

from modeling.network import Network


def random_network(seed, variables=7, most_parents=3, most_states=4, zeros=0.0, fewest_states=2):
    """The variables are not declared parents first, and parents are in no particular order."""
    generator = np.random.default_rng(seed)
    names = [f"v{number}" for number in generator.permutation(variables)]
    states = {name: [f"s{i}" for i in range(generator.integers(fewest_states, most_states + 1))] for name in names}
    parents, tables = {}, {}
    for place, name in enumerate(names):
        parents[name] = [names[i] for i in generator.permutation(place)[: generator.integers(most_parents + 1)]]
        table = generator.dirichlet(np.ones(len(states[name])), [len(states[parent]) for parent in parents[name]])
        table[(generator.random(table.shape) < zeros) & (table < table.max(axis=-1, keepdims=True))] = 0
        tables[name] = table / table.sum(axis=-1, keepdims=True)
    return Network(dict(sorted(states.items())), parents, tables)


def weighted_joint(network, evidence):
    """The whole joint distribution times the findings' likelihoods, not normalised."""
    axis = {name: number for number, name in enumerate(network.variables)}
    operands = []
    for name, table in network.tables.items():
        operands += [table, [axis[member] for member in (*network.parents[name], name)]]
    for name, finding in evidence.items():
        weights = finding if isinstance(finding, dict) else dict.fromkeys(np.atleast_1d(finding), 1.0)
        operands += [np.array([weights.get(state, 0.0) for state in network.states[name]]), [axis[name]]]
    return np.einsum(*operands, list(axis.values()))


def enumerated(network, names, evidence):
    joint = weighted_joint(network, evidence)
    marginal = np.einsum(joint, range(joint.ndim), [network.variables.index(name) for name in names])
    return marginal / marginal.sum()


def with_gaps(frame, share, seed=0):
    return frame.mask(np.random.default_rng(seed).random(frame.shape) < share)
