"""Exact inference for batches of rows on one graph."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import prod

import numpy as np

from modeling.errors import ModelError
from modeling.inference import layout
from modeling.inference.layout import CODE, INDEX, MAX_CELLS, MISSING, NONE, Graph, Rows, Scratch, Task
from modeling.inference.planning import plan
from modeling.inference.propagation import propagate
from modeling.inference.threads import map_on_cores

_NO_VECTOR, _NO_MATRIX, _NO_CODES = np.empty(0), np.empty((0, 0)), np.empty((0, 0), CODE)
_FIRST_POOL = 2**14
_LARGEST_KEPT_POOL = 2**24
_CELLS_A_SHARE = 1_000_000  # Enough work to repay starting a thread.
_CELLS_A_TURN = 2**28  # About a second, after which the caller can be interrupted.
_MOST_SHARES = 8


class Engine:
    """A graph, ready to be run with any tables. It may be used from several threads at once.

    `tables` is always one flat array: each variable's table in turn, with its parents' axes and then its own.
    `codes` has a row for each case and a column for each variable: a state's number, MISSING or SOFT.
    A row that cannot happen gets a log-likelihood of minus infinity and contributes nothing else.
    """

    def __init__(self, sizes: Sequence[int], parents: Sequence[Sequence[int]], parents_first: Sequence[int]) -> None:
        self.sizes = list(sizes)
        families = [[*others, variable] for variable, others in enumerate(parents)]
        self.shapes = [tuple(sizes[member] for member in family) for family in families]
        tables = [0, *accumulate(prod(shape) for shape in self.shapes)]
        within: list[list[int]] = [[] for _ in sizes]
        for family in families:
            for member in family:
                within[member].append(family[-1])
        likelihoods = [0, *accumulate(sizes)]
        firsts, others = ([0, *accumulate(map(len, lists))] for lists in (families, within))
        nodes = list(zip(sizes, tables, likelihoods, firsts, firsts[1:], others, others[1:], strict=False))
        members = [
            (prod(shape[axis + 1 :]), member)
            for family, shape in zip(families, self.shapes, strict=True)
            for axis, member in enumerate(family)
        ]
        children_first = np.array(parents_first[::-1], INDEX)
        self._graph = Graph(
            np.array(nodes, layout.NODE),
            np.array(members, layout.MEMBER),
            np.concatenate(within).astype(INDEX),
            children_first,
            children_first.copy(),
        )
        self._whole = Task(np.full(len(sizes), NONE), 0, False, False, False)

        scratch = self._new_scratch(_FIRST_POOL)
        no_findings = np.full(len(sizes), MISSING, CODE)
        count = plan(self._graph, self._whole._replace(keep_barren=True), scratch, no_findings, True)[1]
        self._graph.usual_order[:] = [*scratch.order[:count], *(v for v, size in enumerate(sizes) if size == 1)]
        self._spare = [scratch]

    def split(self, tables: np.ndarray) -> list[np.ndarray]:
        return layout.split(tables, self.shapes)

    def task(self, targets: Sequence[int], has_zeros: bool | None = None) -> Task:
        """Ask for the posteriors of distinct targets, side by side.

        If told whether the tables have zeros, it skips all that does not bear on the targets, and the log-likelihood
        tells no more than whether a row is possible.
        """
        columns = np.full(len(self.sizes), NONE)
        *starts, width = 0, *accumulate(self.sizes[target] for target in targets)
        columns[list(targets)] = starts
        return Task(columns, width, bool(has_zeros), has_zeros is not None, False)

    def posteriors(
        self, tables: np.ndarray, codes: np.ndarray, task: Task, likelihoods: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each row's log-likelihood, and the posteriors that the task asks for."""
        rows = _rows(codes, task.width, likelihoods=_NO_MATRIX if likelihoods is None else likelihoods)
        self._run(tables, task, rows)
        return rows.log_likelihood, rows.marginals

    def log_likelihoods(
        self, tables: np.ndarray, codes: np.ndarray, likelihoods: np.ndarray | None = None
    ) -> np.ndarray:
        return self.posteriors(tables, codes, self._whole, likelihoods)[0]

    def expected_counts(
        self, tables: np.ndarray, codes: np.ndarray, weights: np.ndarray, keep_barren: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each row's log-likelihood, and the weighted expected counts in the layout of `tables`.

        Without `keep_barren`, a row adds nothing to the table of a variable with no finding at or below it.
        """
        rows = _rows(codes, weights=weights)
        return rows.log_likelihood, self._run(tables, self._whole._replace(keep_barren=keep_barren), rows, len(tables))

    def complete(self, tables: np.ndarray, codes: np.ndarray, generator: np.random.Generator) -> np.ndarray:
        """The rows with their gaps filled by one draw from the posterior."""
        rows = _rows(codes, uniforms=generator.random(codes.shape))
        self._run(tables, self._whole._replace(keep_barren=True), rows)
        return rows.draws

    def _run(self, tables: np.ndarray, task: Task, rows: Rows, counted: int = 0) -> np.ndarray:
        """The shares depend on the input alone and are added in order, so the cores cannot change a single bit."""
        tables, length, counts = np.ascontiguousarray(tables, float), len(rows.codes), np.zeros(counted)
        # What the first rows cost tells whether the rest repay threads, each of which needs its own counts.
        done = self._take_turn(tables, task, rows, counts, 0, length, _CELLS_A_SHARE + 4 * counted)
        if done == length:
            return counts
        shares = min(_MOST_SHARES, max(1, length // done - 1))
        spans = [list(span) for span in pairwise(done + (length - done) * n // shares for n in range(shares + 1))]

        def run_share(span: list[int]) -> np.ndarray:
            own = counts if span is spans[0] else np.zeros(counted)
            while span[0] < (stop := span[1]):
                span[0] = self._take_turn(tables, task, rows, own, span[0], stop, _CELLS_A_TURN)
            return own

        try:
            for other in map_on_cores(run_share, spans)[1:]:
                counts += other
        finally:
            for span in spans:
                span[1] = 0  # After an error, threads that are still at work give up.
        return counts

    def _take_turn(
        self, tables: np.ndarray, task: Task, rows: Rows, counts: np.ndarray, row: int, stop: int, budget: int
    ) -> int:
        """Work through rows until a budget of cells is spent. Returns the first row not done."""
        try:
            scratch = self._spare.pop()
        except IndexError:
            scratch = self._new_scratch(_FIRST_POOL)
        while row < stop and budget >= 0:
            row, cells, budget = propagate(self._graph, tables, task, scratch, rows, counts, row, stop, budget)
            if cells > MAX_CELLS:
                raise ModelError(
                    f"The network is too large for exact inference: with these findings its cliques need over "
                    f"{MAX_CELLS:,} cells. Remove arcs, merge states, or observe more variables."
                )
            if cells > len(scratch.pool):
                scratch = self._new_scratch(min(2 * cells, MAX_CELLS))
        if len(scratch.pool) <= _LARGEST_KEPT_POOL:
            self._spare.append(scratch)
        return row

    def _new_scratch(self, cells: int) -> Scratch:
        count = len(self.sizes)
        return Scratch(
            slots=np.zeros(count, layout.SLOT),
            scopes=np.empty((count, layout.MAX_AXES), INDEX),
            order=np.empty(count + 1, INDEX),  # Lists are written one place ahead.
            needed=np.empty(count + 1, INDEX),
            first_tables=np.empty((count + 1, 2), np.int64),
            neighbours=np.empty(count, INDEX),
            links=np.empty((count, count), bool),
            offsets=np.empty(cells, np.int64),
            line=np.empty(cells),
            pool=np.empty(cells),
        )


def _rows(
    codes: np.ndarray,
    width: int = 0,
    likelihoods: np.ndarray = _NO_MATRIX,
    weights: np.ndarray = _NO_VECTOR,
    uniforms: np.ndarray = _NO_MATRIX,
) -> Rows:
    """The findings in the only types that the kernel takes, with room for the results."""
    return Rows(
        np.ascontiguousarray(codes, CODE),
        np.ascontiguousarray(likelihoods, float),
        np.ascontiguousarray(weights, float),
        uniforms,
        np.empty(len(codes)),
        np.zeros((len(codes), width)),
        np.zeros(uniforms.shape, CODE) if len(uniforms) else _NO_CODES,
    )
