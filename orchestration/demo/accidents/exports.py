"""Accidents as GISIS exports them, in both layouts and with their usual dirt."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import pandas as pd

from orchestration.demo.accidents.narratives import narrative

# A state's words in the current layout, then its spellings in the legacy one.
EVENTS = {
    "collision": ("Collision - with other ship", "Collision", "COLLISION"),
    "contact": ("Contact - with fixed object", "Contact"),
    "grounding": ("Grounding - while under power", "Stranding / grounding", "Grounded"),
    "fire": ("Fire/explosion - fire\r", "Fire or explosion", "Engine room fire"),
    "damage": ("Ship/equipment damage - ship/equipment damage", "Damages to ship or equipment"),
    "capsizing": ("Capsize/listing - capsize", "Capsizing / listing"),
    "sinking": ("Flooding/foundering - foundering", "Sinking", "Foundered"),
    "occupational": (
        "Occupational accident - slipping, stumbling, falling of person to a\r\nlower level",
        "Occupational accident",
        "Fall from height",
    ),
}
SHIP_TYPES = {
    "cargo": ("General Cargo", "General Cargo Ship", "GENERAL CARGO"),
    "bulk_carrier": ("Bulk Dry", "Bulk Dry (general, ore) Carrier", "BULK CARRIER"),
    "container": ("Container", "Container Ship"),
    "tanker": ("Oil Tanker", "Oil Tanker", "TANKER"),
    "passenger": ("Passenger/Ro-Ro Cargo", "Passenger / Ro-Ro Cargo Ship"),
    "fishing": ("Fish Catching", "Fish Catching Vessel"),
    "service": ("Towing / Pushing", "Towing / Pushing Tug"),
}
SEVERITIES = {
    "less_serious": ("Marine incident", "Less serious"),
    "serious": ("Marine casualty", "Serious"),
    "very_serious": ("Very serious marine casualty", "Very serious"),
}
WATERS = {"open_sea": ["Open sea"], "coastal": ["Coastal waters"], "approach": ["Port approach"]} | {
    "port": ["Port", "At berth"]
}
FLAGS = {"PAN": "Panama", "LBR": "Liberia", "MLT": "Malta", "GBR": "United Kingdom", "ESP": "Spain"} | {
    "HKG": "Hong Kong, China",
    "IDN": "Indonesia",
    "NOR": "Norway",
}
SOCIETIES = {
    "dnv": "DNV AS (DNV)",
    "lr": "Lloyd's Register (LR)",
    "nk": "Nippon Kaiji Kyokai (NKK)",
    "bv": "Bureau Veritas (BV)",
    "non_iacs": "Synthetic Bureau of Shipping",
}
PEOPLE = ["Crew", "Passengers", "Others"]
PLACEHOLDER = "[Primary Annex 2 not designated]"


def records(accidents: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Each report's day, and its cells in the `current` and the `legacy` layout."""
    random = Random(seed)
    return pd.DataFrame([record for accident in accidents.itertuples() for record in _reports(accident, random)])


def write_export(rows: list[dict[str, Any]], path: Path) -> Path:
    """Newest first, every cell in quotes, and, as GISIS does it, no escaping of the quotes inside a cell."""
    lines = [",".join(rows[0]), *(",".join(f'"{cell}"' for cell in row.values()) for row in reversed(rows))]
    path.write_text("\r\n".join([*lines, ""]), encoding="utf-8", newline="")
    return path


def _reports(accident: Any, random: Random) -> Iterator[dict[str, Any]]:
    def sometimes(share: float, value: Any, otherwise: Any = "") -> Any:
        return value if random.random() < share else otherwise

    has_number = accident.imo is not pd.NA
    number = f" (IMO {accident.imo})" if has_number else random.choice(["", " (-)", " (IMO 0)"])
    ships = [(accident.name, number, FLAGS[accident.flag], SHIP_TYPES[accident.ship_type][0])]
    if accident.accident_type == "collision" and has_number and random.random() < 0.6:
        ships = sorted([*ships, (f"SYNTHETIC BOAT {accident.Index}", " (-)", "Unknown", "")])
    listed = ", ".join(name + bracket for name, bracket, _, _ in ships)
    when = f"{accident.occurred_at:%Y-%m-%d} " + sometimes(0.92, f"{accident.occurred_at:%H:%M}", "00:00")
    when = sometimes(0.999, when, "1900-01-01 00:00")
    latitude, longitude = _angle(accident.latitude, "NS"), _angle(accident.longitude, "EW")
    located = random.random() < 0.92
    place = sometimes(0.004, 'Synthetic sea, near the "Demo" buoy', "Synthetic sea")
    event, severity = EVENTS[accident.accident_type], SEVERITIES[accident.severity]
    very_serious = accident.severity == "very_serious"
    is_personal = accident.accident_type == "occupational"
    deaths, outcome = _harm(accident, is_fatal=very_serious and (is_personal or random.random() < 0.35))
    spill_chance = 0 if is_personal else 0.35 if accident.ship_type == "tanker" else 0.2 if very_serious else 0.05
    injury_chance = 0.8 if is_personal and not deaths else 0.25 if accident.accident_type == "fire" else 0.06

    current = {
        "Reference": accident.reference,
        "Number of ships involved": len(ships),
        "Ships involved": listed,
        "SOLAS status": ", ".join(f"{name}{bracket}: " for name, bracket, _, _ in ships),
        "Flag Administrations": ", ".join(ship[2] for ship in ships),
        "Ship types": ", ".join(ship[3] for ship in ships),
        "Occurrence date and time": when,
        "Casualty event": sometimes(0.5 if accident.occurred_at.year <= 2020 else 0.97, event[0]),
        "Casualty severity": severity[0],
        "Coordinates": "{}° {:02d}.{:02d}' {} {}° {:02d}.{:02d}' {}".format(*latitude, *longitude) * located,
        "Place": place,
        "Location": sometimes(0.85, random.choice(WATERS[accident.waters])),
        "Number of investigation reports": 1,
        "Administrations submitting investigation reports": FLAGS[accident.flag],
    }
    casualties = [f"DeadMissing{who}{3 if who == 'Others' else 2}" for who in PEOPLE]
    casualties += [f"SeriouslyInjured{who}2" for who in PEOPLE]
    counts = sometimes(0.8, [deaths, 0, 0, 0, 0, 0], [PLACEHOLDER] * 6)
    legacy = {
        "Reference": accident.reference,
        "NumberOfShipsInvolved": len(ships),
        "ShipsInvolved": listed,
        "SOLASStatus": ", ".join(f"{ship[0]}: Unknown/unspecified" for ship in ships),
        "FlagStates": accident.flag,
        "IncidentDateTime": when,
        "TypeOfCasualty": severity[1],
        "Coordinates": "{:02d}{:02d}{:02d}{} {:03d}{:02d}{:02d}{}".format(*latitude, *longitude) * located or " ",
        "Location": place,
        "NumberOfInvestigationReports": 1,
        "NumberOfAnalyses": 0,
        "InitialEvent": sometimes(0.96, random.choice(event[1:])),
        "SummaryOfEvents": sometimes(0.85, narrative(accident, random)),
        "ShipType1": random.choice(SHIP_TYPES[accident.ship_type][1:]),
        "Consequences1": outcome
        + sometimes(spill_chance, ",Pollution")
        + sometimes(injury_chance, ",Serious injuries"),
        "GrossTonnage1": sometimes(0.85, sometimes(0.997, accident.gross_tonnage, 9_999_999)),
        "ClassificationSociety1": sometimes(0.4, SOCIETIES[accident.class_society]),
        "Deadweight1": "",
        "Cargo1": "",
        **dict(zip((f"{who}Onboard1" for who in PEOPLE), (random.randint(4, 25), "", ""), strict=True)),
        **dict(zip(casualties, counts, strict=True)),
        "InvestationReportDate": "",
        "AnalysisDate": "",
    }
    if "injuries" in legacy["Consequences1"] and PLACEHOLDER not in counts:
        legacy["SeriouslyInjuredCrew2"] = 1
    yield {"day": accident.occurred_at, "current": current, "legacy": legacy}
    if has_number and not when.startswith("1900") and random.random() < 0.015:  # a second state reports it too
        again = {"Reference": accident.reference.replace("C9", "C8")}
        yield {"day": accident.occurred_at, "current": current | again, "legacy": legacy | again}


def _harm(accident: Any, is_fatal: bool) -> tuple[int, str]:
    """The dead, and GISIS's words for them and for the ship's fate. They fit the drawn severity and type."""
    random, event = Random(accident.reference), accident.accident_type
    deaths = is_fatal * (1 if event == "occupational" else min(int(random.paretovariate(0.9)), 60))
    went_down = event in ("capsizing", "sinking") and random.random() < 0.85
    if accident.severity == "very_serious" and (went_down or not is_fatal):
        fate = "Total loss of the ship"
    elif event == "occupational" or accident.severity == "less_serious":
        fate = "Ship remains fit to proceed"
    else:
        fate = "Ship rendered unfit to proceed"
    return deaths, "Loss of life," * is_fatal + fate


def _angle(value: float, sides: str) -> tuple[int, int, int, str]:
    """Degrees, minutes, hundredths of a minute, and the side."""
    degrees, hundredths = divmod(round(abs(value) * 6000), 6000)
    return degrees, *divmod(hundredths, 100), sides[value < 0]
