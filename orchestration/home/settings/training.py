"""`[training]`: what the accident model learns from."""

from typing import Annotated, Literal

from pydantic import Field

from orchestration.home.settings.section import Section


class Training(Section):
    since: int = 2011
    """The first year of accidents to learn from."""
    half_life: Annotated[float, Field(ge=1)] | Literal[0] = 5.0
    """The years after which an accident counts half as much in learning; 0 counts all alike."""
    cohort: Literal["all", "open_sea"] = "all"
    """`open_sea` learns from accidents on the open sea alone, as the paper does."""
    sources: tuple[str, ...] = ()
    """The accident sources to learn from; with several, `source` becomes a variable. By default GISIS alone, or
    without enough of it the source that has most graded accidents."""
