"""`[ship_risk]`: how the ship-risk study learns."""

from orchestration.home.settings.section import Section


class ShipRisk(Section):
    pass
