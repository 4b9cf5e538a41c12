"""What a mark asks for, in a form that can be measured again on every version."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from meshcue.contract.message import Message
from meshcue.contract.operation import Input

Quantity = Literal["diameter", "radius", "depth", "width", "thickness", "distance", "angle", "clearance", "keep"]
Unit = Literal["mm", "cm", "m", "in", "ft", "deg"]
Verdict = Literal["pass", "fail", "unknown"]
Amount = Annotated[float, Field(ge=0, le=1e12)]


class RequirementInput(Input):
    """`value` with `tolerance`, or `min`, `max` or both. `keep` (as it is) takes no number."""

    quantity: Quantity
    value: Amount | None = None
    tolerance: Amount | None = None
    min: Amount | None = None
    max: Amount | None = None
    unit: Unit | None = None

    @model_validator(mode="after")
    def _states_one_range(self) -> Self:
        bounded = self.min is not None or self.max is not None
        if self.quantity == "keep":
            if bounded or self.value is not None:
                raise ValueError("`keep` takes no number")
        elif bounded == (self.value is not None) or (bounded and self.tolerance is not None):
            raise ValueError("Give `value` (with `tolerance`), or `min`, `max` or both")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("`min` is more than `max`")
        if self.unit and (self.unit == "deg") != (self.quantity == "angle"):
            raise ValueError("An angle is in `deg`, and nothing else is")
        return self


class Requirement(Message):
    quantity: Quantity
    target: float | None = None
    min: float | None = None
    max: float | None = None
    unit: Unit | None = None
    """Left out while the units of the marked file are unspecified."""
    proposed: bool | None = None
    """By the agent. It binds nobody until a person accepts it."""
    value: float | None = None
    """As measured on this version, in `unit`."""
    verdict: Verdict
    why: str | None = None
    """The reason for `unknown`."""
