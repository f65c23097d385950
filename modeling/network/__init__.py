"""Discrete Bayesian networks with named variables and states."""

from modeling.network.evidence import Evidence
from modeling.network.network import Network

__all__ = ["Evidence", "Network"]
