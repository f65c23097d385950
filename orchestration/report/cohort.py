"""The high-sea paper's cohort as our data has it, beside the figures that the paper gives."""

from typing import Any

from modeling.bundles import Bundle

FIRST_YEAR, LAST_YEAR, PAPER_ACCIDENTS = 2014, 2022, 472
# A description, a column, its states or the range from low up to high, and the paper's share.
SHARES: list[tuple[str, str, list[str] | tuple[float, float], float]] = [
    ("Very serious", "severity", ["very_serious"], 0.423),
    ("Fire", "accident_type", ["fire"], 0.181),
    ("Occupational accident", "accident_type", ["occupational"], 0.162),
    ("Collision", "accident_type", ["collision"], 0.150),
    ("Cargo ship (here with bulk and container)", "ship_type", ["cargo", "bulk_carrier", "container"], 0.492),
    ("Fishing vessel", "ship_type", ["fishing"], 0.261),
    ("Ship aged 5 to 14", "ship_age", (5, 15), 0.424),
    ("500 to 25,000 gross tons", "gross_tonnage", (500, 25_001), 0.365),
    ("No class society", "class_society", ["unclassed"], 0.268),
    ("Equipment failure", "equipment_failure", ["cited"], 0.435),
    ("Western Europe", "sea_area", ["western_europe"], 0.244),
    ("East Asia", "sea_area", ["east_asia"], 0.144),
    ("Over 200 nautical miles from port", "port_distance", (200, float("inf")), 0.176),
    ("Search and rescue support", "sar_support", ["cited"], 0.218),
]


def beside_the_paper(bundle: Bundle) -> dict[str, Any] | None:
    """Each of our shares is taken among the open-sea accidents for which the value is known."""
    if bundle.study != "accidents" or "training" not in bundle.tables:
        return None
    import pandas as pd

    training = bundle.tables["training"]
    years = pd.to_datetime(training["occurred_on"]).dt.year
    rows = training[training["waters"].isin(["open_sea"]) & years.between(FIRST_YEAR, LAST_YEAR)]
    if rows.empty:
        return None
    shares = []
    for label, column, wanted, paper in SHARES:
        known = rows[column].dropna() if column in rows else pd.Series()
        has_it = known.isin(wanted) if isinstance(wanted, list) else known.between(*wanted, inclusive="left")
        shares.append(
            {"label": label, "paper": paper, "known": len(known), "ours": has_it.mean() if len(known) else None}
        )
    return {"years": (FIRST_YEAR, LAST_YEAR), "accidents": len(rows), "paper": PAPER_ACCIDENTS, "shares": shares}
