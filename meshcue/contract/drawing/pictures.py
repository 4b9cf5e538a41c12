"""What `render` and `pick` are told about a picture, and what is said about one."""

import re
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from meshcue.contract import limits
from meshcue.contract.drawing.shots import Heading
from meshcue.contract.drawing.views import Camera, Cut
from meshcue.contract.files.downloads import Download
from meshcue.contract.names import Label, Name
from meshcue.contract.operation import VersionInput

LONGEST_SIDE = 4096
SHORTEST_SIDE = 16
MEDIA_TYPE = "image/png"

_OTHER_NAMES = {"home": "iso", "isometric": "iso", "rear": "back"}


def _view_name(value: object) -> object:
    return _OTHER_NAMES.get(name := value.strip().lower(), name) if isinstance(value, str) else value


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | int | float) else value


def _sides(value: object) -> object:
    """Also from `800x600`."""
    sides = _listed(value)
    if isinstance(sides, list) and len(sides) == 1 and isinstance(sides[0], str):
        return re.split(r"\s*[xX×*, ]\s*", sides[0].strip())
    return sides


Parts = Annotated[list[Name], BeforeValidator(_listed), Field(max_length=limits.PARTS)]


class ViewInput(VersionInput):
    view: Annotated[Literal[Heading, "sheet", "section"], BeforeValidator(_view_name)] | None = None
    """Default iso. sheet: six views. section: the cut, flat on ruled paper."""
    camera: Camera | None = None
    mark: Label | None = None
    """Look at this mark, as its author did."""
    size: Annotated[list[int], BeforeValidator(_sides), Field(min_length=1, max_length=2)] | None = None
    """[width, height]"""
    parts: Parts | None = None
    """Show only these names or ids."""
    ghost: Parts | None = None
    """See through these."""
    frame: Parts | None = None
    """Zoom to these."""
    section: Cut | None = None
    explode: Annotated[float, Field(ge=0, le=4)] | None = None
    grid: bool | None = None
    """With coordinates and overall size."""

    @model_validator(mode="after")
    def _is_one_view(self) -> Self:
        if self.size and not SHORTEST_SIDE <= min(self.size) <= max(self.size) <= LONGEST_SIDE:
            raise ValueError(f"A picture has {SHORTEST_SIDE} to {LONGEST_SIDE:,} px a side")
        if self.camera and (self.view or self.mark or self.frame):
            raise ValueError("`camera` says where to look, so leave out `view`, `mark` and `frame`")
        if self.mark and (self.frame or self.view == "sheet"):
            raise ValueError("`mark` is one close view, so leave out `frame` and the sheet")
        if self.view == "section" and not (self.section or self.mark):
            raise ValueError("The view `section` needs a `section` plane")
        if self.section and not any(self.section.normal):
            raise ValueError("The section's `normal` has no length; give one such as [0, 0, 1]")
        return self


class Picture(Download):
    id: str
    """For `pick`."""
    width: int
    height: int
