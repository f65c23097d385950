"""The expert file: edges and states for variables, opinions on arcs, and directions for the axioms."""

import tomllib
from collections.abc import Collection
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationError, field_validator, model_validator

from modeling.errors import ModelError
from modeling.network.graph import Arc, parents_first, parents_from_arcs
from modeling.network.labels import unknown_variable


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Unrecorded(_Entry):
    """Where a number is taken to lie when it was not recorded, for each state of another variable."""

    given: str
    ranges: dict[str, tuple[FiniteFloat, FiniteFloat]]
    reason: str = ""

    @field_validator("ranges")
    @classmethod
    def _rising(cls, ranges: dict[str, tuple[float, float]]) -> dict[str, tuple[float, float]]:
        if any(low >= high for low, high in ranges.values()):
            raise ValueError("each range must run from a lower number to a higher one")
        return ranges


class VariableAdvice(_Entry):
    edges: Annotated[list[FiniteFloat], Field(min_length=1)] | None = None
    add_edges: list[FiniteFloat] = []
    states: Annotated[list[str], Field(min_length=2)] | None = None
    unrecorded: Unrecorded | None = None
    leave_out: bool = False

    @property
    def is_for_number(self) -> bool:
        return bool(self.edges or self.add_edges or self.unrecorded)

    @property
    def numbers(self) -> list[float]:
        """Its edges, and the ends of its ranges."""
        ranges = self.unrecorded.ranges.values() if self.unrecorded else ()
        return [*(self.edges or ()), *self.add_edges, *(end for ends in ranges for end in ends)]

    @model_validator(mode="after")
    def _of_one_kind(self) -> Self:
        if self.states and self.is_for_number:
            raise ValueError("give either states or edges")
        return self


class ArcAdvice(_Entry):
    parent: str
    child: str
    status: Literal["required", "forbidden", "favoured"]
    log_odds: Annotated[FiniteFloat, Field(gt=0)] = 3.0
    reason: str = ""


class Direction(_Entry):
    """More of the cause's adverse states should make the effect's state likelier."""

    cause: str
    adverse: Annotated[list[str], Field(min_length=1)] | Literal["highest", "lowest"]
    effect: str
    state: str
    reason: str = ""


class Expert(_Entry):
    defaults: bool = True
    variables: dict[str, VariableAdvice] = {}
    arcs: list[ArcAdvice] = []
    directions: list[Direction] = []

    @classmethod
    def parse(cls, text: str, origin: str) -> "Expert":
        """`origin` names the file in messages."""
        try:
            return cls.model_validate(tomllib.loads(text))
        except tomllib.TOMLDecodeError as error:
            raise ModelError(f"{origin} is not valid TOML: {error}.") from None
        except ValidationError as error:
            fault = error.errors()[0]
            place = " ".join(f"entry {part + 1}" if isinstance(part, int) else part for part in fault["loc"])
            raise ModelError(f"{origin}: {place}: {fault['msg']}. See docs/methods.md for the format.") from None

    def check(self, names: Collection[str], origin: str) -> None:
        """Refuses unknown variables, opinions that contradict each other, and required arcs that form a cycle."""
        arcs = [(advice.parent, advice.child) for advice in self.arcs]
        ends = [*arcs, *self.required(), *((each.cause, each.effect) for each in self.directions)]
        try:
            for name in [*self.variables, *(name for pair in ends for name in pair)]:
                if name not in names:
                    raise unknown_variable(name, names)
            for parent, child in arcs:
                if arcs.count((parent, child)) > 1:
                    raise ModelError(f"The arc {parent} -> {child} is listed twice. Keep one entry.")
            for name, assumed in self.assumptions().items():
                parents = {parent for parent, child in self.required() if child == name}
                if parents != {assumed.given} or (assumed.given, name) in self.opinions("forbidden"):
                    raise ModelError(f"{name} has an `unrecorded` entry, so {assumed.given} must be its one parent.")
            parents_first(parents_from_arcs(names, self.required()))
        except ModelError as error:
            raise ModelError(f"{origin}: {error}") from None

    def over(self, default: "Expert") -> "Expert":
        """These entries, and the default's on whatever they do not speak of. An arc outranks its reverse too."""
        if not self.defaults:
            return self
        spoken = {(advice.parent, advice.child) for advice in self.arcs}
        spoken |= {(child, parent) for parent, child in self.required()}
        directed = {(each.cause, each.effect) for each in self.directions}
        variables = dict(default.variables)
        for name, advice in self.variables.items():
            kept = variables.get(name, advice).unrecorded
            variables[name] = advice.model_copy(update={"unrecorded": advice.unrecorded or kept})
        return Expert(
            variables=variables,
            arcs=[*(each for each in default.arcs if (each.parent, each.child) not in spoken), *self.arcs],
            directions=[*(e for e in default.directions if (e.cause, e.effect) not in directed), *self.directions],
        )

    def advice(self, name: str) -> VariableAdvice:
        return self.variables.get(name) or VariableAdvice()

    def opinions(self, status: str) -> dict[Arc, ArcAdvice]:
        return {(advice.parent, advice.child): advice for advice in self.arcs if advice.status == status}

    def assumptions(self) -> dict[str, Unrecorded]:
        return {name: advice.unrecorded for name, advice in self.variables.items() if advice.unrecorded}

    def required(self) -> dict[Arc, str]:
        """The arcs that every structure must have, with their reasons."""
        assumed = {(each.given, name): each.reason for name, each in self.assumptions().items()}
        return assumed | {arc: advice.reason for arc, advice in self.opinions("required").items()}
