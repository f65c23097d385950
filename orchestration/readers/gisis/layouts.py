"""The two headers, each column with the name it has here; None for one that is not used."""

from collections.abc import Iterable

from orchestration.readers.tables import header_key

CURRENT = {
    "Reference": "reference",
    "Number of ships involved": "ship_count",
    "Ships involved": "ship_list",
    "SOLAS status": "solas_list",
    "Flag Administrations": "flag_list",
    "Ship types": "ship_type_list",
    "Occurrence date and time": "date_text",
    "Casualty event": "event",
    "Casualty severity": "severity",
    "Coordinates": "position_text",
    "Place": "place",
    "Location": "location",
    "Number of investigation reports": None,
    "Administrations submitting investigation reports": None,
}
LEGACY = {
    "Reference": "reference",
    "NumberOfShipsInvolved": "ship_count",
    "ShipsInvolved": "ship_list",
    "SOLASStatus": "solas_list",
    "FlagStates": "flag_list",
    "IncidentDateTime": "date_text",
    "TypeOfCasualty": "severity",
    "Coordinates": "position_text",
    "Location": "place",
    "NumberOfInvestigationReports": None,
    "NumberOfAnalyses": None,
    "InitialEvent": "event",
    "SummaryOfEvents": "narrative",
    "ShipType1": "described_ship_type",
    "Consequences1": "consequences",
    "GrossTonnage1": "described_gross_tonnage",
    "ClassificationSociety1": "described_class_society",
    "Deadweight1": None,
    "Cargo1": None,
    "CrewOnboard1": None,
    "PassengersOnboard1": None,
    "OthersOnboard1": None,
    "DeadMissingCrew2": "deaths_of_crew",
    "DeadMissingPassengers2": "deaths_of_passengers",
    "DeadMissingOthers3": "deaths_of_others",
    "SeriouslyInjuredCrew2": "injuries_of_crew",
    "SeriouslyInjuredPassengers2": "injuries_of_passengers",
    "SeriouslyInjuredOthers2": "injuries_of_others",
    "InvestationReportDate": None,  # GISIS's spelling
    "AnalysisDate": None,
}
LAYOUTS = {"gisis": CURRENT, "gisis_legacy": LEGACY}
HEADERS = {layout: tuple(columns) for layout, columns in LAYOUTS.items()}


def recognise(header: Iterable[str]) -> str | None:
    """The layout of which the header has the reference and most columns.

    A file that lost or gained a column is still read, so that the checks can quarantine it and say what changed.
    """
    found = {header_key(name) for name in header}
    shares = {
        layout: sum(header_key(name) in found for name in names) / len(names) for layout, names in HEADERS.items()
    }
    best = max(shares, key=lambda layout: shares[layout])
    return best if "reference" in found and shares[best] > 0.5 else None
