"""What a proposer says about a measure."""

from dataclasses import dataclass

Range = tuple[float, float]
NOTHING = (0.0, 0.0)
THRESHOLD = 3_000_000.0  # US dollars, the figure usual in studies for the IMO
LOWERS = {
    "accidents": ("very_serious", "total_loss", "deaths"),
    "deaths": ("deaths",),
    "total_losses": ("total_loss",),
}
"""What a measure can act on, with the outcomes that then fall."""
RANGES = {
    "reduction": "the reduction",
    "initial_cost": "the initial cost",
    "yearly_cost": "the yearly cost",
    "yearly_benefit": "the yearly benefit",
    "benefit_per_accident": "the benefit of an accident avoided",
    "benefit_per_ship_saved": "the benefit of a ship saved",
    "discount_rate": "the discount rate",
}


@dataclass(frozen=True)
class Measure:
    """Any value within a range is equally likely. Costs and the yearly benefit are for one ship."""

    name: str
    reduction: Range
    lifetime: int
    discount_rate: Range
    lowers: str = "accidents"
    accident_types: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    ship_types: tuple[str, ...] = ()
    ships: int | None = None
    """How many ships it covers, where the fleet's count cannot tell or is not the number wanted."""
    initial_cost: Range = NOTHING
    yearly_cost: Range = NOTHING
    yearly_benefit: Range = NOTHING
    benefit_per_accident: Range = NOTHING
    benefit_per_ship_saved: Range = NOTHING
    place: str = ""
    """Where it is written, for messages."""
    lines: tuple[tuple[str, str], ...] = ()
    """The same for each of its entries."""

    def where(self, entry: str) -> str:
        return dict(self.lines).get(entry, self.place)
