"""Causal statements in reports, as a prior on arcs."""

import numpy as np
import pandas as pd

from modeling.network.graph import Arc
from modeling.tsets.problem import TextSupport

MOST_LOG_ODDS = 6.0  # Text can carry an arc on which the data is silent, but not one that the data speaks against.


def text_support(relations: pd.DataFrame, mentions: pd.DataFrame) -> dict[Arc, TextSupport]:
    """Counts the documents that state each arc, however often they repeat it.

    Two nodes that are often mentioned together will often be joined by some sentence. So the count is set against
    that of the documents that mention both, times the rate at which any such pair is stated as cause and effect.
    The prior is the Poisson log-likelihood ratio of the excess. A shortfall counts for nothing: silence is not "no".
    """
    stated = relations[["document_id", "cause_node", "effect_node"]].dropna().drop_duplicates()
    stated = stated[stated["cause_node"] != stated["effect_node"]]
    if stated.empty:
        return {}
    named = pd.concat([mentions[["document_id", "node"]], stated.melt("document_id", value_name="node")])
    named = named.dropna(subset=["document_id", "node"])
    (documents_at, ids), (nodes_at, nodes) = pd.factorize(named["document_id"]), pd.factorize(named["node"])
    is_named = np.zeros((len(ids), len(nodes)))
    is_named[documents_at, nodes_at] = 1
    together = is_named.T @ is_named
    rate = len(stated) / (together.sum() - together.trace())
    support = {}
    for arc, documents in stated.groupby(["cause_node", "effect_node"]).size().items():
        expected = float(rate * together[nodes.get_loc(arc[0]), nodes.get_loc(arc[1])])
        # One more document on each side, so that a single statement about two rare nodes proves little.
        excess = (documents + 1) * np.log((documents + 1) / (expected + 1)) - (documents - expected)
        log_odds = min(float(excess), MOST_LOG_ODDS) if documents > expected else 0.0
        support[arc] = TextSupport(int(documents), expected, log_odds)
    return support
