"""Danger levels: clusters of cell-periods, numbered by how dangerous their traffic is."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import silhouette_score
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import NearestNeighbors

from modeling.errors import ModelError
from modeling.traffic.grid import at_most, is_later

HAZARD_WEIGHTS = {"hazard_a": 4, "hazard_b": 3, "hazard_c": 2, "hazard_d": 1}
PROFILE = ["ships", "ships_under_way", "mean_speed", "median_distance", "encounters", "wind_speed", "wave_height"]
FIT_ROWS, COMPARED_ROWS = 20_000, 3_000
DBSCAN_NEIGHBOURS = 5


def danger_levels(features: pd.DataFrame, count: int) -> tuple[np.ndarray, dict[str, Any]]:
    """Each row's level, from 1 to `count`, and how the clusterings compare on the later periods.

    The levels are always those of k-means, so that they do not change their nature when another method edges ahead.
    """
    later = is_later(features["period_start"])
    criteria = danger_criteria(features, ~later)
    points = criteria.to_numpy()
    earlier = points[~later][at_most(int((~later).sum()), FIT_ROWS)]
    distinct = len(np.unique(earlier, axis=0)) if earlier.size else 0
    if distinct <= count:
        raise ModelError(f"{count} levels need more than {count} different cell-periods, and there are {distinct}.")
    levels, danger = _levels(earlier, points, count)
    sooner = earlier[: len(earlier) * 4 // 5]
    steadiness = (
        (_levels(sooner, points, count)[0] == levels).mean() if len(np.unique(sooner, axis=0)) > count else None
    )

    fitted = earlier[at_most(len(earlier), COMPARED_ROWS)]
    judged = np.flatnonzero(later if later.any() else ~later)
    judged = judged[at_most(len(judged), COMPARED_ROWS)]
    tested = points[judged]
    labels = {
        "kmeans": levels[judged],
        "gaussian_mixture": GaussianMixture(count, reg_covar=1e-3, random_state=0).fit(fitted).predict(tested),
        "dbscan": _dbscan(fitted, tested),
    }
    sizes = range(1, min(12, len(np.unique(fitted, axis=0))) + 1)
    errors = [KMeans(size, n_init=2, random_state=0).fit(fitted).inertia_ for size in sizes]
    profile = features[PROFILE].astype(float).groupby(levels).mean()
    return levels, {
        "criteria": list(criteria),
        "tested_on_later_periods": bool(later.any()),
        "comparison": [_judge(method, tested, found) for method, found in labels.items()],
        "elbow": sizes[_knee(np.array(errors))],
        "squared_errors": dict(zip(map(str, sizes), errors, strict=True)),
        "unchanged_with_a_fifth_less_data": steadiness,
        "profile": [
            {"level": level, "danger": danger[level - 1], "cell_periods": (levels == level).sum(), **means}
            for level, means in profile.iterrows()
        ],
    }


def _levels(known: np.ndarray, points: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The level of each point, and the danger of each level. Every criterion rises with danger, so their mean ranks."""
    # Started from equal bands of danger: the best of random starts can be quite another grouping after one more day.
    bands = np.array_split(known[known.mean(axis=1).argsort(kind="stable")], count)
    kmeans = KMeans(count, init=np.array([band.mean(axis=0) for band in bands]), n_init=1).fit(known)
    danger = kmeans.cluster_centers_.mean(axis=1)
    return danger.argsort().argsort()[kmeans.predict(points)] + 1, np.sort(danger)


def danger_criteria(features: pd.DataFrame, earlier: np.ndarray) -> pd.DataFrame:
    """What the data tells of danger, standardised on the earlier rows."""
    column = features.drop(columns="period_start").astype(float)
    criteria = pd.DataFrame(
        {
            "ships": np.log1p(column["ships"]),
            "ships_under_way": np.log1p(column["ships_under_way"]),
            "mean_speed": np.sqrt(column["mean_speed"]),
            "closeness": (1 / (1 + column["median_distance"])).fillna(0),  # a ship alone is close to none
            "encounters": np.log1p(column["encounters"]),
            "hazardous_cargo": np.log1p(sum(column[name] * weight for name, weight in HAZARD_WEIGHTS.items())),
            "open_flags": np.log1p(column["open_flags"]),
            "wind_speed": column["wind_speed"],
            "wave_height": column["wave_height"],
        }
    )
    known = criteria[earlier]
    known = known.loc[:, (known.notna().mean() >= 0.5) & (known.nunique() > 1)]
    # Unclipped, a rare cargo lies twenty deviations out and takes a level for a handful of rows.
    return ((criteria[known.columns] - known.mean()) / known.std()).fillna(0).clip(-3, 3)


def _dbscan(fitted: np.ndarray, tested: np.ndarray) -> np.ndarray:
    """The radius is the knee of the distances to the fifth neighbour. A new point joins a core point within it."""
    reach = NearestNeighbors(n_neighbors=min(DBSCAN_NEIGHBOURS, len(fitted))).fit(fitted).kneighbors(fitted)[0][:, -1]
    reach = np.sort(reach)[::-1]
    radius = max(reach[_knee(reach)], 1e-6) * (1 + 1e-9)
    found = DBSCAN(radius, min_samples=min(DBSCAN_NEIGHBOURS, len(fitted))).fit(fitted)
    distance, core = NearestNeighbors(n_neighbors=1).fit(found.components_).kneighbors(tested)
    return np.where(distance[:, 0] <= radius, found.labels_[found.core_sample_indices_][core[:, 0]], -1)


def _knee(falling: np.ndarray) -> int:
    """The point furthest below the chord of a falling curve."""
    return int(np.argmax(np.linspace(falling[0], falling[-1], len(falling)) - falling))


def _judge(method: str, points: np.ndarray, labels: np.ndarray) -> dict[str, Any]:
    clustered = labels >= 0
    clusters = len(np.unique(labels[clustered]))
    can_judge = 1 < clusters < clustered.sum()
    return {
        "method": method,
        "clusters": clusters,
        "noise_share": 1 - clustered.mean(),
        "silhouette": silhouette_score(points[clustered], labels[clustered]) if can_judge else None,
    }
