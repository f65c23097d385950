"""`[ship_risk]`: how the ship-risk study learns."""

from pydantic import Field

from orchestration.home.settings.section import Section


class ShipRisk(Section):
    max_quiet_years: int = Field(default=30_000, ge=1_000)
    """Ship-years without an accident are sampled down to this many, and weighted back to the fleet's number."""
