"""`[training]`: what the accident model learns from."""

from datetime import MAXYEAR
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from orchestration.home.settings.section import Section


class Training(Section):
    since: int = 2011
    """The first year of accidents to learn from."""
    until: int | None = None
    """The last year of accidents to learn from and to test on; by default the latest."""
    half_life: Annotated[float, Field(ge=1)] | Literal[0] = 0
    """The years after which an accident counts half as much in learning; 0 counts all alike."""
    cohort: Literal["all", "open_sea"] = "all"
    """`open_sea` learns from accidents on the open sea alone, as the paper does."""
    sources: tuple[str, ...] = ()
    """The accident sources to learn from; with several, `source` becomes a variable. By default GISIS alone, or
    without enough of it the source that has most accidents with a grade or a consequence."""

    @property
    def years(self) -> tuple[int, int]:
        return self.since, MAXYEAR if self.until is None else self.until

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.years[1] < self.since:
            raise ValueError(f"until ({self.years[1]}) lies before since ({self.since})")
        return self
