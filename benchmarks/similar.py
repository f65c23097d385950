"""How good and how quick the search for similar accidents is: python -m benchmarks.similar HOME."""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from modeling.similar import SimilarAccidents, Texts, outcomes
from orchestration.home import Home
from orchestration.tools.similar import searchable

NOTICE = ["accident_type", "ship_type", "gross_tonnage", "waters", "sea_area", "time_of_day"]
TESTS = {"very_serious": (2021, 2023), "loss_of_life": (2017, 2019), "total_loss": (2017, 2019)}


def index(accidents, variables):
    return SimilarAccidents(accidents, variables, lambda: Texts.fit(accidents["narrative"].dropna().tolist()))


def prediction(accidents, variables):
    """The share among a notice's ten neighbours from earlier years, as a prediction of its own outcome."""
    for outcome, (first, last) in TESTS.items():
        column, state = ("severity", outcome) if outcome == "very_serious" else (outcome, "yes")
        earlier = index(accidents[accidents["occurred_year"] < first], variables)
        later = accidents[accidents["occurred_year"].between(first, last)].dropna(subset=column)
        later = later.dropna(subset=NOTICE, how="all")
        scores = {}
        for name in ("weighted", "equal weights"):
            counts = [outcomes(earlier.nearest(row.dropna().to_dict()))[outcome] for _, row in later[NOTICE].iterrows()]
            shares = [(each["yes"] + 0.5) / (each["known"] + 1) for each in counts]
            scores[name] = round(roc_auc_score(later[column] == state, shares), 3)
            earlier.weights = dict.fromkeys(earlier.weights, 1.0)
        print(f"{outcome}, {len(later)} notices of {first}-{last}: AUC {scores}")


def retrieval(accidents):
    """How many of a narrative's ten nearest have its accident type and ship type."""
    rows = accidents.dropna(subset=["narrative", "accident_type", "ship_type"])
    kinds = pd.factorize(rows["accident_type"] + " " + rows["ship_type"])[0]
    points = Texts.fit(rows["narrative"].tolist()).points
    nearness = points @ points.T
    np.fill_diagonal(nearness, -1)
    same = kinds[np.argpartition(-nearness, 10, axis=1)[:, :10]] == kinds[:, np.newaxis]
    by_chance = ((np.bincount(kinds) / len(kinds)) ** 2).sum()
    print(f"{len(rows)} narratives: {same.mean():.3f} of the ten nearest are alike, {by_chance:.3f} by chance")


def speed(accidents, variables):
    """The large set repeats the accidents, and their points with them."""
    texts, is_narrated = Texts.fit(accidents["narrative"].dropna().tolist()), accidents["narrative"].notna().to_numpy()
    for size in (len(accidents), 500_000):
        rows = np.arange(size) % len(accidents)
        points = texts.points[(is_narrated.cumsum() - 1)[rows][is_narrated[rows]]]
        sized = Texts(texts.words, texts.rarity, texts.topics, points)
        frame = accidents.iloc[rows].assign(accident_id=np.arange(size).astype(str))
        start = time.process_time()
        search = SimilarAccidents(frame, variables, lambda sized=sized: sized)
        opening, times = time.process_time() - start, []
        for position in np.flatnonzero(is_narrated)[-21:]:
            start = time.process_time()
            search.nearest(accident_id=str(position))
            times.append(time.process_time() - start)
        print(f"{size} accidents: opening {opening:.2f} s, a search {1000 * np.median(times):.0f} ms of CPU")


if __name__ == "__main__":
    accidents, variables = searchable(Home(Path(sys.argv[1])))
    prediction(accidents, variables)
    retrieval(accidents)
    speed(accidents, variables)
