"""A network as a pgmpy model."""

from pgmpy.factors.discrete import TabularCPD
from pgmpy.models import DiscreteBayesianNetwork

from modeling.network.definition import Definition


def to_pgmpy(network: Definition) -> DiscreteBayesianNetwork:
    model = DiscreteBayesianNetwork()
    model.add_nodes_from(network.variables)
    model.add_edges_from(network.arcs)
    for name, table in network.tables.items():
        parents = network.parents[name]
        model.add_cpds(
            TabularCPD(
                name,
                table.shape[-1],
                table.reshape(-1, table.shape[-1]).T.copy(),
                evidence=list(parents) or None,
                evidence_card=list(table.shape[:-1]) or None,
                state_names={member: list(network.states[member]) for member in (name, *parents)},
            )
        )
    model.check_model()
    return model
