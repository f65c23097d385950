"""The arrays that the kernel reads and writes. Variables are numbers, and so are their states."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

CODE = np.int16
MAX_STATES = np.iinfo(CODE).max
MISSING = -1
SOFT = -2  # The row's likelihoods hold the finding.
NONE = -1
INDEX = np.uint32  # Unsigned indices spare Numba the test for negative ones.

MAX_CELLS = 2**27  # All the cliques and messages of one row: 1 GB.
MAX_AXES = 28  # A clique of more variables would exceed MAX_CELLS.


def _record(fields: str, indices: str = "") -> np.dtype:
    return np.dtype([*((f, np.int64) for f in fields.split()), *((f, INDEX) for f in indices.split())], align=True)


# `table` and `likelihood` are offsets. The family (parents, then the variable itself) is members[first:last], and the
# variables whose families it is in are families[first_family:last_family].
NODE = _record("states table likelihood", "first last first_family last_family")
MEMBER = _record("stride", "variable")
SLOT = _record(
    "finding free "  # The kind of finding that the plan was made for: 0, MISSING or SOFT. Is it summed over?
    "guess doubtful "  # Its state in a completion of the row. Does that give its finding no chance?
    "barren needed reached "  # Is nothing at or below it observed or wanted? Does its table count? Does the variable?
    "rank fill stamp "  # Its place in the elimination order, and notes for finding that.
    "last step next_table "  # The rank and the stride of its table's last free variable; the next in the table's list.
    "first_message next_message "  # The messages to its bucket, as a linked list.
    "width cells wanted "  # Its clique, and whether the backward pass must reach it.
    "clique upward downward "  # Offsets in the pool.
    "value base stride"  # Its state, where the findings slice its table, and its stride in the factor at hand.
)
LINES, GRIDS = 0, 1  # Tables that the findings slice down to one free variable, and those with more.


def split(tables: np.ndarray, shapes: Sequence[tuple[int, ...]]) -> list[np.ndarray]:
    """Each variable's part of a flat array of tables or counts, as a view in its shape."""
    stop = 0
    return [tables[stop : (stop := stop + prod(shape))].reshape(shape) for shape in shapes]


class Graph(NamedTuple):
    nodes: np.ndarray
    members: np.ndarray
    families: np.ndarray
    children_first: np.ndarray
    usual_order: np.ndarray  # An elimination order for a row without findings.


class Scratch(NamedTuple):
    """One thread's working memory."""

    slots: np.ndarray
    scopes: np.ndarray  # Each bucket's variables, in the order of elimination; the first varies fastest.
    order: np.ndarray
    needed: np.ndarray  # The variables whose tables count.
    first_tables: np.ndarray  # Linked lists by a bucket's rank and LINES or GRIDS. After the last: the single cells.
    neighbours: np.ndarray
    links: np.ndarray
    offsets: np.ndarray
    line: np.ndarray
    pool: np.ndarray


class Task(NamedTuple):
    """What to work out, the same for every row."""

    columns: np.ndarray  # Where each variable's posterior goes in a row of `marginals`, or NONE.
    width: int  # The length of such a row.
    has_zeros: bool  # Could a finding be impossible, though no wanted posterior depends on it?
    skip_irrelevant: bool  # Leave out what is neither wanted nor in doubt; the log-likelihood is then partial.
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
