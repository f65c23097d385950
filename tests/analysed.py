"""A small synthetic accident bundle, with text in it that would do harm if it were taken for code."""

import numpy as np
import pandas as pd

from modeling.bundles import Bundle, Model, Variable, read_bundle, write_bundle
from modeling.network import Network

SCRIPT = "<img src=x onerror='window.hacked=1'>"
FORMULA = "=1+1"
SCENARIOS = b"""
[[scenario]]
name = "Small fishing vessel"
given = { ship_type = "fishing", gross_tonnage = 320 }

[[scenario]]
name = "Giant"
given = { gross_tonnage = 900000 }
"""


def accident_network(very_serious_at_sea=0.7):
    states = {
        "ship_type": ["fishing", "tanker", "bulk", "yacht"],
        "gross_tonnage": ["under_500", "from_500"],
        "waters": ["open_sea", "port"],
        "fatigue": ["not_cited", "cited"],
        "accident_type": ["fire", "sinking"],
        "severity": ["serious", "very_serious"],
        "flag": ["group_1", "group_2"],
    }
    parents = {
        "gross_tonnage": ["ship_type"],
        "accident_type": ["gross_tonnage", "fatigue"],
        "severity": ["accident_type", "waters"],
        "flag": ["severity"],
    }
    tables = {
        "ship_type": [0.3, 0.3, 0.39, 0.01],
        "gross_tonnage": [[0.9, 0.1], [0.1, 0.9], [0.05, 0.95], [0.9, 0.1]],
        "waters": [0.4, 0.6],
        "fatigue": [0.9, 0.1],
        "accident_type": [[[0.3, 0.7], [0.2, 0.8]], [[0.8, 0.2], [0.6, 0.4]]],
        "severity": [[[1 - very_serious_at_sea, very_serious_at_sea], [0.7, 0.3]], [[0.1, 0.9], [0.4, 0.6]]],
        "flag": [[0.7, 0.3], [0.4, 0.6]],
    }
    return Network(states, parents, tables)


def training_rows(count=600):
    random = np.random.default_rng(0)
    rows = accident_network().sample(count, 1)
    small = rows["gross_tonnage"] == "under_500"
    days = pd.Timestamp("2012-01-01") + pd.to_timedelta(np.arange(count) * 7, "D")
    return rows.assign(
        gross_tonnage=np.where(small, random.integers(20, 500, count), random.integers(500, 9000, count)),
        ship_type=rows["ship_type"].mask(rows["ship_type"] == "yacht"),
        fatigue=rows["fatigue"].where(days.year < 2014),
        flag=rows["flag"].map({"group_1": "PAN", "group_2": "NOR"}),
        reference=[f"R{number}" for number in range(count)],
        ship_name=[*["SYNTHETIC"] * (count - 2), FORMULA, SCRIPT],
        occurred_on=days,
        latitude=random.uniform(-50, 60, count),
        longitude=random.uniform(-170, 170, count),
    )


def accident_bundle(network=None, rows=None, edge=500.0, version="v0001"):
    network, rows = network or accident_network(), training_rows() if rows is None else rows
    groups = {"waters": "environment", "fatigue": "human", "accident_type": "outcome", "severity": "outcome"}
    special = {
        "gross_tonnage": {"edges": (edge,), "span": (20, 9000), "unit": "GT"},
        "flag": {
            "groups": {"PAN": "group_1"},
            "other": "group_2",
            "group": "reporting",
            "role": "reporting",
        },
        "fatigue": {"role": "text", "filled_by": "investigation reports"},
        "accident_type": {"role": "event"},
        "severity": {"role": "consequence"},
    }
    variables = {
        name: Variable(
            tuple(states),
            observed=int(rows[name].count()),
            last_year=int(rows["occurred_on"][rows[name].notna()].max().year),
            **{"group": groups.get(name, "ship")} | special.get(name, {}),
        )
        for name, states in network.states.items()
    }
    arc = {
        "parent": "fatigue",
        "child": "accident_type",
        "kept_by": "score",
        "data": {"gain": 3.2, "strength": 0.85},
        "text": {"documents": 1, "expected": 0.2, "log_odds": 1.0},
        "expert": {"status": "favoured", "log_odds": 1.0, "reason": "Tired crews miss things"},
    }
    relation = {"cause_node": "fatigue", "effect_node": "accident_type", "sentence": SCRIPT, "reference": "R1"}
    yearly = rows.assign(year=rows["occurred_on"].dt.year, sea_area="baltic")
    trends = yearly.groupby(["year", "waters", "sea_area", "severity"]).size().reset_index(name="accidents")
    return Bundle(
        "accidents",
        Model(network, variables, ("severity", "accident_type"), absent=("wave_height",)),
        {"study": {"title": "Accidents", "unit": "accident", "adverse": {"severity": "very_serious"}}, "arcs": [arc]},
        {"training": rows, "relations": pd.DataFrame([relation]), "trends": trends},
        {"home/scenarios.toml": SCENARIOS},
        notes=("Synthetic data.",),
        version=version,
    )


def stored(folder, bundle=None):
    write_bundle(folder, bundle or accident_bundle())
    return read_bundle(folder)
