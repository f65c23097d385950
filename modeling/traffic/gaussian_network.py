"""A conditional Gaussian network over time.

Each variable of a cell is Gaussian, with a mean that is linear in its continuous parents (lags of the cell and of
its eight neighbours) and coefficients that depend on a discrete parent (the class of the cell's last period).
"""

from dataclasses import dataclass

import numpy as np

LAGS = 2
MAX_CLASSES = 7
ROWS_A_CLASS = 60


@dataclass(frozen=True)
class History:
    """Series by period, cell and variable, with what is usual in each cell as far as was known before each period."""

    values: np.ndarray
    neighbours: np.ndarray
    season: int
    usual: np.ndarray
    usual_in_season: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, neighbours: np.ndarray, season: int) -> "History":
        """One season of unknown periods is added at the end, to be forecast."""
        values = np.concatenate([values, np.full((season, *values.shape[1:]), np.nan)])
        usual = _mean_so_far(values)
        in_season = np.empty_like(values)
        for phase in range(season):
            in_season[phase::season] = _mean_so_far(values[phase::season])
        return cls(values, neighbours, season, usual, np.where(np.isnan(in_season), usual, in_season))

    def parents(self, period: np.ndarray, cell: np.ndarray) -> np.ndarray:
        """The candidate parents of these rows, as `parent_names` lists them. NaN where a lag is unknown."""
        around = self.neighbours[cell]
        # A neighbour outside the grid or without data adds nothing.
        nearby = np.nan_to_num(self.values[period[:, None] - 1, around]) * (around >= 0)[:, :, None]
        blocks = [
            *(self.values[period - lag, cell] for lag in (*range(1, LAGS + 1), self.season)),
            self.usual[period, cell],
            self.usual_in_season[period, cell],
            self.usual_in_season[period - 1, cell],
            nearby.reshape(len(cell), -1),
        ]
        return np.hstack(blocks)


def parent_names(variables: list[str]) -> list[str]:
    own = [*(f"lag {lag}" for lag in range(1, LAGS + 1)), "a season ago", "usual", "usual now", "usual at lag 1"]
    around = ["south-west", "south", "south-east", "west", "east", "north-west", "north", "north-east"]
    return [f"{variable} ({place})" for place in own + around for variable in variables]


def _mean_so_far(values: np.ndarray) -> np.ndarray:
    known = ~np.isnan(values)
    sums, counts = np.nancumsum(values, axis=0) - np.nan_to_num(values), known.cumsum(axis=0) - known
    return np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)


@dataclass(frozen=True)
class GaussianNetwork:
    edges: np.ndarray
    """They cut the first variable's last value into the classes of the discrete parent."""
    coefficients: np.ndarray
    """By class, parent (the intercept first) and variable. Zero where there is no arc."""
    covariances: np.ndarray
    """By class: how the variables of one period vary together, which stands for the arcs among them."""

    @classmethod
    def fit(cls, parents: np.ndarray, targets: np.ndarray) -> "GaussianNetwork":
        """BIC chooses the arcs, and for each variable whether the discrete parent is one of them."""
        edges = _class_edges(parents[:, 0])
        classes = np.digitize(parents[:, 0], edges)
        design = np.column_stack([np.ones(len(parents)), parents])
        members = [classes == index for index in range(len(edges) + 1)]
        coefficients = np.empty((len(members), design.shape[1], targets.shape[1]))
        for variable, target in enumerate(targets.T):
            pooled, pooled_bic = _select(design, target)
            apart, bics = zip(*(_select(design[rows], target[rows]) for rows in members), strict=True)
            coefficients[:, :, variable] = apart if sum(bics) < pooled_bic else pooled
        errors = [targets[rows] - design[rows] @ weights for rows, weights in zip(members, coefficients, strict=True)]
        return cls(edges, coefficients, np.array([error.T @ error / len(error) for error in errors]))

    def predict(self, parents: np.ndarray, noise: np.random.Generator | None = None) -> np.ndarray:
        """The expected values, or with `noise` a draw."""
        classes = np.digitize(parents[:, 0], self.edges)
        values = np.empty((len(parents), self.coefficients.shape[2]))
        for index, (weights, covariance) in enumerate(zip(self.coefficients, self.covariances, strict=True)):
            rows = classes == index
            values[rows] = weights[0] + parents[rows] @ weights[1:]
            if noise is not None:
                values[rows] += noise.multivariate_normal(np.zeros(len(covariance)), covariance, rows.sum())
        return values

    def simulate(self, history: History, paths: int, seed: int = 0) -> np.ndarray:
        """Draws of the season after the history, by path, period, cell and variable. Each period feeds the next.

        NaN for cells whose last season is not wholly known.
        """
        season, tail = history.season, slice(-2 * history.season - LAGS, None)
        cells = np.flatnonzero(~np.isnan(history.values[-2 * season : -season]).any(axis=(0, 2)))
        noise = np.random.default_rng(seed)
        drawn = np.full((paths, season, *history.values.shape[1:]), np.nan)
        for path in range(paths if len(cells) else 0):
            values = history.values[tail].copy()
            state = History(values, history.neighbours, season, history.usual[tail], history.usual_in_season[tail])
            for period in range(len(values) - season, len(values)):
                values[period, cells] = self.predict(state.parents(np.full(len(cells), period), cells), noise)
            drawn[path] = values[-season:]
        return drawn


def _class_edges(last: np.ndarray) -> np.ndarray:
    """Cuts between values, near equal shares, that leave each class enough rows."""
    values = np.unique(last)
    cuts = values if len(values) <= MAX_CLASSES else np.quantile(last, np.arange(1, 3) / 3, method="nearest")
    edges, start = [], -np.inf
    for cut in np.unique(cuts):
        if min(((start <= last) & (last < cut)).sum(), (last >= cut).sum()) >= ROWS_A_CLASS:
            start = (values[values < cut].max() + cut) / 2
            edges.append(start)
    return np.array(edges)


def _select(design: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, float]:
    """Add the parent that explains most for as long as BIC falls. Gives the coefficients and the BIC."""
    rows, width = design.shape
    stacked = np.column_stack([design, target])
    gram = stacked.T @ stacked
    left = gram.copy()  # the cross products that remain once the chosen parents are regressed out
    floor = 1e-6 * rows * (target.var() or 1)

    def bic(squared_error: float, parameters: int) -> float:
        return rows * np.log(max(squared_error, floor) / rows) + (parameters + 1) * np.log(rows)

    chosen, best = [], 0
    while True:
        chosen.append(best)
        left -= np.outer(left[best], left[best]) / left[best, best]
        spread = left.diagonal()[:width]
        is_new = spread > 1e-8 * gram.diagonal()[:width] + 1e-12
        gains = np.divide(left[:width, width] ** 2, spread, out=np.zeros(width), where=is_new)
        best, score = int(gains.argmax()), bic(left[width, width], len(chosen))
        if len(chosen) >= rows // 10 + 1 or bic(left[width, width] - gains[best], len(chosen) + 1) >= score:
            break
    coefficients = np.zeros(width)
    coefficients[chosen] = np.linalg.solve(gram[np.ix_(chosen, chosen)], gram[chosen, width])
    return coefficients, score
