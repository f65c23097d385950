"""BIC on complete cases, with kernels that score every possible new parent in one pass over the rows."""

from collections.abc import Mapping
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from modeling.inference.compiling import inlined, kernel
from modeling.inference.layout import MAX_AXES
from modeling.learning.cases import Cases
from modeling.learning.scores import Scorer, bic, parameter_price

_N_LOG_N = np.arange(4096) * np.log(np.arange(4096).clip(1))  # Most counts are small and whole.
_ROWS_A_CODE = 200  # Fewer would not repay taking a group's codes apart again.
_MOST_CODES = 256
_MOST_KEPT_CELLS = 16_000


class _Groups(NamedTuple):
    """Neighbouring variables as one, with a code for each joint state, so that one addition counts them all."""

    codes: np.ndarray  # A row for each case, and a column for each group.
    meanings: np.ndarray  # Pairs of a code and a state that it stands for. States run on from variable to variable.
    size: int


class BicScorer(Scorer):
    def __init__(self, cases: Cases, sizes: Mapping[str, int], max_cells: int) -> None:
        super().__init__(cases, sizes, bic, max_cells)
        self.columns, self.shape = self.cases.codes.T, np.array(list(sizes.values()))
        self.states, self.price = sum(sizes.values()), parameter_price(cases.weights.sum())
        self.cells = np.empty(len(cases.weights), np.uint32)
        self.kept: dict[int, tuple[list[int], np.ndarray]] = {}  # By a bit for each member.
        self.scores = np.empty(len(sizes))
        self.grouped = self._groups(min(len(cases.weights) // _ROWS_A_CODE, _MOST_CODES))

    @cached_property
    def ungrouped(self) -> _Groups:
        return self._groups(1)

    def toggles(self, child: int, parents: list[int], others: np.ndarray) -> tuple[float, np.ndarray]:
        family, scores, weights = np.array([*parents, child]), self.scores, self.cases.weights
        shape = self.shape[family].tolist()
        if ((cells := prod(shape)) > self.max_cells and parents) or len(parents) >= MAX_AXES:
            return -np.inf, scores[others]
        counts = np.zeros(cells, weights.dtype)
        if len(others) <= len(parents) and set(parents).issuperset(others.tolist()):
            _count_cells(self.columns, self.shape, family, weights, self.cells, counts)
        else:
            by_state = self._by_state(family, shape)
            _score_additions(by_state, self.shape, child, self.max_cells, self.price, _N_LOG_N, scores, counts)
        return _score_removals(counts, self.shape, family, self.price, _N_LOG_N, scores), scores[others]

    def _by_state(self, family: np.ndarray, shape: list[int]) -> np.ndarray:
        """The counts of any variable's state by the family's cell. Half the time, an earlier family's hold them."""
        axes, cells, kind = family.tolist(), prod(shape), self.cases.weights.dtype
        members = sum([1 << axis for axis in axes])
        if members in self.kept:
            known, counts = self.kept[members]
            places = [0, *[known.index(axis) + 1 for axis in axes]]
            turned = (
                counts.transpose(places) if len(known) == len(axes) else np.einsum(counts, range(counts.ndim), places)
            )
            return np.ascontiguousarray(turned).reshape(-1, cells)
        groups = self.grouped if cells * len(self.grouped.meanings) < 4 * self.columns.size else self.ungrouped
        by_code, counts = np.zeros((groups.size, cells), kind), np.zeros((self.states, cells), kind)
        _joint_states(self.columns, self.shape, family, self.cells)
        _count_states(self.cells, self.cases.weights, groups.codes, groups.meanings, by_code, counts)
        if counts.size <= _MOST_KEPT_CELLS:
            self.kept[members] = entry = axes, counts.reshape(-1, *shape)
            for axis in axes:
                self.kept.setdefault(members ^ 1 << axis, entry)
        return counts

    def _groups(self, most_codes: int) -> _Groups:
        sizes, groups = self.shape.tolist(), [[0]]
        for position, size in enumerate(sizes[1:], 1):
            if prod(sizes[member] for member in groups[-1]) * size > most_codes:
                groups.append([])
            groups[-1].append(position)
        codes, meanings, count = np.empty((len(self.cells), len(groups)), np.uint32), [], 0
        joint, firsts = np.empty_like(self.cells), self.shape.cumsum() - self.shape
        for place, group in enumerate(map(np.array, groups)):
            _joint_states(self.columns, self.shape, group, joint)
            codes[:, place] = joint + count
            states = np.indices(self.shape[group]).reshape(len(group), -1).T + firsts[group]
            meanings.append(np.column_stack([count + np.arange(states.size) // len(group), states.ravel()]))
            count += len(states)
        return _Groups(codes, np.concatenate(meanings).astype(np.uint32), count)


@kernel
def _joint_states(columns: np.ndarray, shape: np.ndarray, members: np.ndarray, cells: np.ndarray) -> None:
    for row in range(len(cells)):
        cells[row] = 0
    for member in members:
        size, column = np.uint32(shape[member]), columns[member]
        for row in range(len(cells)):
            cells[row] = cells[row] * size + column[row]


@kernel
def _count_cells(
    columns: np.ndarray,
    shape: np.ndarray,
    family: np.ndarray,
    weights: np.ndarray,
    cells: np.ndarray,
    counts: np.ndarray,
) -> None:
    _joint_states(columns, shape, family, cells)
    for row in range(len(cells)):
        counts[cells[row]] += weights[row]


@kernel
def _count_states(
    cells: np.ndarray,
    weights: np.ndarray,
    codes: np.ndarray,
    meanings: np.ndarray,
    by_code: np.ndarray,
    counts: np.ndarray,
) -> None:
    """`counts[any variable's state, family's cell]`."""
    for row in range(len(cells)):
        cell, weight = cells[row], weights[row]
        for group in range(codes.shape[1]):
            by_code[codes[row, group], cell] += weight
    for pair in range(len(meanings)):
        source, target = by_code[meanings[pair, 0]], counts[meanings[pair, 1]]
        for cell in range(len(target)):
            target[cell] += source[cell]


@kernel
def _score_additions(
    counts: np.ndarray,
    shape: np.ndarray,
    child: int,
    max_cells: int,
    price: float,
    known: np.ndarray,
    scores: np.ndarray,
    own: np.ndarray,
) -> None:
    """Also adds up the family's own counts."""
    first, cells, states = 0, counts.shape[1], shape[child]
    for variable, size in enumerate(shape):
        scores[variable] = -np.inf
        if cells * size <= max_cells:
            scores[variable] = 0.0
            for state in range(first, first + size):
                scores[variable] += _bic(counts[state], 1, cells, states, price, known)
        first += size
    for state in range(shape[0]):
        for cell in range(cells):
            own[cell] += counts[state, cell]


@kernel
def _score_removals(
    counts: np.ndarray, shape: np.ndarray, family: np.ndarray, price: float, known: np.ndarray, scores: np.ndarray
) -> float:
    """Returns the family's own score."""
    stride, states = len(counts), shape[family[-1]]
    for parent in family[:-1]:
        stride //= shape[parent]
        scores[parent] = _bic(counts, shape[parent], stride, states, price, known)
    return _bic(counts, 1, len(counts), states, price, known)


@inlined
def _bic(counts: np.ndarray, size: int, stride: int, states: int, price: float, known: np.ndarray) -> float:
    """Of a flat table, summed over the axis of this size and stride."""
    score, block = 0.0, 0
    while block < len(counts):
        row = block
        while row < block + stride:
            total, fit = counts[0] * 0, 0.0
            for cell in range(row, row + states):
                count = counts[np.uint64(cell)]
                for step in range(1, size):
                    count += counts[np.uint64(cell + step * stride)]
                total += count
                fit += _n_log_n(count, known)
            score += fit - _n_log_n(total, known) - price * (states - 1)
            row += states
        block += size * stride
    return score


@inlined
def _n_log_n(count: float, known: np.ndarray) -> float:
    whole = np.int64(count)
    return known[np.uint64(whole)] if whole == count and whole < len(known) else count * np.log(count)
