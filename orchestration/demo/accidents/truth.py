"""The invented network that the demo's accidents are drawn from. Its numbers say nothing about real shipping."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from modeling.network import Network


class Node(NamedTuple):
    """Each state's weight, and by how much each state of a parent moves the log odds of some of them."""

    weights: Mapping[str, float]
    shifts: dict[str, dict[str, dict[str, float]]] = {}  # noqa: RUF012 (never changed)


def factor(share: float, **shifts: dict[str, float]) -> Node:
    moves = {parent: {state: {"cited": by} for state, by in effect.items()} for parent, effect in shifts.items()}
    return Node({"not_cited": 1 - share, "cited": share}, moves)


NODES = {
    "ship_type": Node(
        {"cargo": 24, "bulk_carrier": 14, "container": 11, "tanker": 12, "passenger": 11, "fishing": 20, "service": 8}
    ),
    "imo_band": Node({"from_8000000": 25, "from_9000000": 25, "from_9250000": 28, "from_9500000": 22}),
    "ship_age": Node(
        {"young": 1, "middle": 1, "old": 1},
        {
            "imo_band": {
                "from_8000000": {"young": -6, "old": 1.5},
                "from_9000000": {"young": -3, "middle": 2},
                "from_9250000": {"old": -6},
                "from_9500000": {"young": 3, "old": -6},
            }
        },
    ),
    "gross_tonnage": Node(
        {"small": 1, "medium": 3, "large": 2},
        {
            "ship_type": {
                "fishing": {"small": 3.5, "large": -4},
                "service": {"small": 2, "large": -2},
                "bulk_carrier": {"small": -3, "large": 2},
                "container": {"small": -3, "large": 2},
                "tanker": {"large": 1},
            }
        },
    ),
    "class_society": Node(
        {"dnv": 3, "lr": 2, "nk": 3, "bv": 2, "non_iacs": 1},
        {"gross_tonnage": {"small": {"non_iacs": 2.5}, "large": {"non_iacs": -2, "nk": 0.7}}},
    ),
    "waters": Node(
        {"open_sea": 28, "coastal": 30, "approach": 12, "port": 30},
        {"ship_type": {"fishing": {"open_sea": 0.7, "coastal": 0.5, "port": -1.5}, "passenger": {"open_sea": -1.5}}},
    ),
    "port_distance": Node(
        {"near": 1, "middle": 1, "far": 1},
        {
            "waters": {
                "open_sea": {"near": -12, "far": 1.5},
                "coastal": {"middle": 2.5, "far": -12},
                "approach": {"far": -12},
                "port": {"near": 12},
            }
        },
    ),
    "time_of_day": Node({"day": 50, "twilight": 8, "night": 42}),
    "wind_speed": Node({"light": 5, "fresh": 3, "gale": 1.5}, {"waters": {"open_sea": {"fresh": 0.7, "gale": 1.6}}}),
    "wave_height": Node(
        {"low": 1, "moderate": 1, "high": 1},
        {"wind_speed": {"light": {"low": 2, "high": -2}, "fresh": {"moderate": 1.8}, "gale": {"high": 2, "low": -2}}},
    ),
    "fatigue": factor(0.1, time_of_day={"night": 1.8}),
    "crew_incompetence": factor(0.22),
    "poor_communication": factor(0.14, crew_incompetence={"cited": 1.8}),
    "assessment_failure": factor(0.18, crew_incompetence={"cited": 1.8}),
    "poor_lookout": factor(0.14, fatigue={"cited": 2.2}, poor_communication={"cited": 1.2}),
    "equipment_failure": factor(0.12, ship_age={"middle": 0.8, "old": 2}),
    "accident_type": Node(
        {"collision": 14, "contact": 6, "grounding": 14, "fire": 8, "damage": 7, "capsizing": 5, "sinking": 7}
        | {"occupational": 28},
        {
            "ship_type": {
                "fishing": {"capsizing": 1.7, "sinking": 1.6},
                "passenger": {"contact": 1.3, "fire": 0.9},
                "bulk_carrier": {"occupational": 0.8},
                "tanker": {"fire": 1.3},
            },
            "waters": {
                "open_sea": {"grounding": -4, "contact": -3},
                "approach": {"grounding": 1.2, "collision": 0.7},
                "port": {"contact": 1.8, "sinking": -1, "capsizing": -1},
            },
            "poor_lookout": {"cited": {"collision": 2.2, "grounding": 1.6}},
            "equipment_failure": {"cited": {"fire": 2, "damage": 2.2, "sinking": 0.8}},
        },
    ),
    "sar_support": factor(0.15, accident_type={"capsizing": 2.5, "sinking": 2.5, "fire": 1.2, "contact": -1.5}),
    "poor_emergency_preparedness": factor(0.13, crew_incompetence={"cited": 1.7}),
    "severity": Node(
        {"less_serious": 25, "serious": 50, "very_serious": 25},
        {
            "accident_type": {
                "contact": {"less_serious": 1.2, "very_serious": -1},
                "grounding": {"serious": 0.8},
                "damage": {"less_serious": 0.9},
                "capsizing": {"very_serious": 2},
                "sinking": {"very_serious": 2.2},
                "occupational": {"very_serious": 1.8},
            },
            "gross_tonnage": {"small": {"very_serious": 1.1}, "large": {"less_serious": 0.6}},
            "waters": {"open_sea": {"very_serious": 0.9}, "port": {"less_serious": 0.7}},
            "poor_emergency_preparedness": {"cited": {"very_serious": 1.4}},
        },
    ),
    "has_imo_number": Node({"no": 6, "yes": 94}, {"ship_type": {"fishing": {"no": 3}, "service": {"no": 1.2}}}),
    "sea_area": Node(
        {"western_europe": 22, "mediterranean": 14, "north_atlantic": 16, "south_atlantic": 6, "indian_ocean": 10}
        | {"southeast_asia": 10, "east_asia": 12, "north_pacific": 5, "south_pacific": 5},
        {"severity": {"less_serious": {"western_europe": 1.2}, "very_serious": {"southeast_asia": 0.9}}},
    ),
    "flag": Node(
        {"PAN": 22, "LBR": 14, "MLT": 14, "GBR": 12, "ESP": 10, "HKG": 10, "IDN": 8, "NOR": 10},
        {"severity": {"less_serious": {"GBR": 1.3, "NOR": 1}, "very_serious": {"PAN": 0.8, "IDN": 1}}},
    ),
}

ARCS = [(parent, child) for child, node in NODES.items() for parent in node.shifts]

# The numbers that a state stands for.
RANGES: dict[str, dict[str, tuple[float, float]]] = {
    "ship_age": {"young": (0, 10), "middle": (10, 25), "old": (25, 42)},
    "gross_tonnage": {"small": (20, 500), "medium": (500, 10_000), "large": (10_000, 120_000)},
    "port_distance": {"near": (0.5, 2), "middle": (4, 25), "far": (60, 450)},
    "wind_speed": {"light": (1, 8), "fresh": (8, 17), "gale": (17.2, 28)},
    "wave_height": {"low": (0.5, 1.2), "moderate": (1.5, 3.5), "high": (4, 9)},
}


def true_network() -> Network:
    states = {name: list(node.weights) for name, node in NODES.items()}
    tables = {}
    for name, node in NODES.items():
        logits = np.log(list(node.weights.values()))
        for parent, effect in node.shifts.items():
            shifts = [[effect.get(given, {}).get(state, 0) for state in states[name]] for given in states[parent]]
            logits = logits[..., np.newaxis, :] + np.array(shifts)
        tables[name] = np.exp(logits) / np.exp(logits).sum(axis=-1, keepdims=True)
    return Network(states, {name: list(node.shifts) for name, node in NODES.items()}, tables)
