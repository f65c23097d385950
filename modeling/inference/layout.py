"""The arrays that the kernel reads and writes. Variables are numbers, and so are their states."""

from typing import NamedTuple

import numpy as np

CODE = np.int16
MAX_STATES = np.iinfo(CODE).max
MISSING = -1
SOFT = -2  # The row's likelihoods hold the finding.
NONE = -1

MAX_CELLS = 2**27  # All the cliques and messages of one row: 1 GB.
MAX_AXES = 28  # A clique of more variables would exceed MAX_CELLS.


def _record(fields: str) -> np.dtype:
    return np.dtype([(field, np.int64) for field in fields.split()], align=True)


# `table` and `likelihood` are offsets; the family (parents, then the variable itself) is members[first:last].
NODE = _record("states table likelihood first last")
MEMBER = _record("variable stride")
SLOT = _record(
    "finding "  # The kind of finding that the plan was made for: 0, MISSING or SOFT.
    "free needed "  # Is it summed over? Does its table count?
    "leader relevant "  # Union-find over the free variables that tables join.
    "rank fill stamp "  # Its place in the elimination order, and notes for finding that.
    "bucket next_table "  # Where its table goes, and the next table there.
    "last step "  # The table's last free variable, and that one's stride.
    "first_table first_message next_message "  # What its bucket holds, as linked lists.
    "width cells wanted "  # Its clique, and whether the backward pass must reach it.
    "clique upward downward "  # Offsets in the pool.
    "value base stride"  # Its state, where the findings slice its table, and its stride in the factor at hand.
)


class Graph(NamedTuple):
    nodes: np.ndarray
    members: np.ndarray
    children_first: np.ndarray
    usual_order: np.ndarray  # An elimination order for a row without findings.


class Scratch(NamedTuple):
    """One thread's working memory."""

    slots: np.ndarray
    scopes: np.ndarray  # Each bucket's variables, in the order of elimination; the first varies fastest.
    order: np.ndarray
    neighbours: np.ndarray
    links: np.ndarray
    offsets: np.ndarray
    pool: np.ndarray


class Task(NamedTuple):
    """What to work out, the same for every row."""

    columns: np.ndarray  # Where each variable's posterior goes in a row of `marginals`, or NONE.
    width: int  # The length of such a row.
    checked: np.ndarray  # Whose findings count even where no wanted posterior depends on them.
    skip_irrelevant: bool  # Leave out what is neither wanted nor checked; the log-likelihood is then partial.
    keep_barren: bool  # Also visit variables with no finding at or below them.


class Rows(NamedTuple):
    """Findings and results, a row each. An array without rows is not used."""

    codes: np.ndarray
    likelihoods: np.ndarray  # May be a single row that holds for all.
    weights: np.ndarray
    uniforms: np.ndarray
    log_likelihood: np.ndarray
    marginals: np.ndarray
    draws: np.ndarray
