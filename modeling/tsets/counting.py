"""The leaf that turns a network of accidents into one of ships."""

from dataclasses import replace

import numpy as np
import pandas as pd

from modeling.bundles import Model, Variable
from modeling.network import Network

EVERY_SHIP = "every_ship"
PRIOR_ROWS = 10.0  # What the mean of a kind of accident counts for, in that of each kind of ship in it.


def with_counting(model: Model, states: pd.DataFrame, weights: np.ndarray, ships: np.ndarray) -> Model:
    """Each row is one of its accident's `ships`, and has that share of its weight.

    So the network is one of accidents, each with a ship picked at random. Evidence whose likelihood is in proportion
    to the number of ships makes each ship count in full.
    """
    of_ship = [name for name, variable in model.variables.items() if variable.of_ship]
    if not of_ship or ships.max() == 1:
        return model
    events = [name for name, variable in model.variables.items() if variable.role == "event"]
    parents = [of_ship[0], (events or model.targets)[0]]
    codes = tuple(states[name].cat.codes.to_numpy() for name in parents)
    accidents, involved = np.zeros((2, *(len(model.variables[name].states) + 1 for name in parents)))
    np.add.at(accidents, codes, weights)  # The code of a gap, -1, is the last place.
    np.add.at(involved, codes, weights * ships)
    usual = (involved.sum(axis=0) + 1) / (accidents.sum(axis=0) + 1)
    mean = ((involved + PRIOR_ROWS * usual) / (accidents + PRIOR_ROWS))[:-1, :-1].round(9)
    chance = mean / (mean.max() + 1)
    leaf = Variable(
        ("no", "yes"),
        group="reporting",
        description="Set it to yes to count every ship involved; unset, each accident counts once",
        label="every ship",
        role="counting",
    )
    network = model.network
    network = Network(
        network.states | {EVERY_SHIP: leaf.states},
        network.parents | {EVERY_SHIP: parents},
        network.tables | {EVERY_SHIP: np.stack([1 - chance, chance], axis=-1)},
    )
    implying = {name: replace(model.variables[name], implies=EVERY_SHIP) for name in of_ship}
    return replace(model, network=network, variables={**model.variables, **implying, EVERY_SHIP: leaf})
