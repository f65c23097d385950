"""A conditional Gaussian network over time.

Each variable of a cell is Gaussian, with a mean that is linear in its continuous parents (lags of the cell and of
its eight neighbours) and coefficients that depend on a discrete parent (the class of the cell's last period).

The variables are the square roots of counts, since those of a busy cell and a quiet one vary by about as much.
"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import norm
from sklearn.linear_model import BayesianRidge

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
    """By class, parent (the intercept first) and variable."""
    covariances: np.ndarray
    """By class: how the variables of one period vary together, which stands for the arcs among them."""

    @classmethod
    def fit(cls, parents: np.ndarray, targets: np.ndarray) -> "GaussianNetwork":
        """The first parents must be the targets' last values."""
        edges = _class_edges(parents[:, 0])
        classes = np.digitize(parents[:, 0], edges)
        coefficients, covariances = [], []
        for rows in (classes == index for index in range(len(edges) + 1)):
            weights = _regress(parents[rows], targets[rows])
            errors = targets[rows] - weights[0] - parents[rows] @ weights[1:]
            coefficients.append(weights)
            covariances.append(errors.T @ errors / len(errors))
        return cls(edges, np.array(coefficients), np.array(covariances))

    def expected_counts(self, parents: np.ndarray) -> np.ndarray:
        """The mean square of each Gaussian, with negative roots taken as zero."""
        mean, classes = self._means(parents)
        deviation = np.sqrt(self.covariances.diagonal(axis1=1, axis2=2) + 1e-12)[classes]
        return (mean**2 + deviation**2) * norm.cdf(mean / deviation) + mean * deviation * norm.pdf(mean / deviation)

    def _means(self, parents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        classes = np.digitize(parents[:, 0], self.edges)
        means = np.empty((len(parents), self.coefficients.shape[2]))
        for index, weights in enumerate(self.coefficients):
            means[classes == index] = weights[0] + parents[classes == index] @ weights[1:]
        return means, classes

    def simulate(self, history: History, paths: int) -> np.ndarray:
        """Counts for the season after the history, by path, period, cell and variable.

        Each period feeds the next, so a draw is kept to what the fit has seen: a whole count, up to the cell's highest.
        Unbounded, paths fitted on a few days run away. NaN for cells whose last season is not wholly known.
        """
        season, tail = history.season, slice(-2 * history.season - LAGS, None)
        cells = np.flatnonzero(~np.isnan(history.values[-2 * season : -season]).any(axis=(0, 2)))
        noise, highest = np.random.default_rng(0), np.nanmax(history.values[:, cells], axis=0)
        factors = np.linalg.cholesky(self.covariances + 1e-9 * np.eye(self.covariances.shape[1]))
        drawn = np.full((paths, season, *history.values.shape[1:]), np.nan)
        for path in range(paths if len(cells) else 0):
            values = history.values[tail].copy()
            state = History(values, history.neighbours, season, history.usual[tail], history.usual_in_season[tail])
            for period in range(len(values) - season, len(values)):
                means, classes = self._means(state.parents(np.full(len(cells), period), cells))
                roots = means + np.einsum("cij,cj->ci", factors[classes], noise.normal(size=means.shape))
                values[period, cells] = np.sqrt(np.rint(roots.clip(0, highest) ** 2))
            drawn[path] = np.rint(values[-season:] ** 2)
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


def _regress(parents: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Coefficients by parent and variable. The prior is that nothing changes, and the evidence sets its strength."""
    spread = np.where(parents.std(axis=0) > 1e-9, parents.std(axis=0), 1)
    columns = []
    for variable, target in enumerate(targets.T):
        change = BayesianRidge().fit(parents / spread, target - parents[:, variable])
        columns.append(np.append(change.intercept_, change.coef_ / spread))
        columns[-1][1 + variable] += 1
    return np.column_stack(columns)
