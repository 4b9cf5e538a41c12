"""How a model is looked at. The page and the renderer share it, so a mark's view can be shown by either.

Coordinates are in the file's own frame; with several files, in the first one's, the others standing as they are shown.
"""

from typing import Annotated

from pydantic import Field

from meshcue.contract import limits
from meshcue.contract.message import Point
from meshcue.contract.operation import Index, Input


class Camera(Input):
    position: Point
    target: Point
    up: Point | None = None
    """Default: the model's up axis."""
    fov: Annotated[float, Field(gt=0, lt=170)] | None = None
    """Vertical, in degrees."""
    height: Annotated[float, Field(gt=0)] | None = None
    """For an orthographic camera: the height of what it sees."""


class Cut(Input):
    """A section plane. What lies on the side that `normal` points to is cut away."""

    point: Point
    normal: Point


class View(Input):
    camera: Camera
    section: Cut | None = None
    hidden: Annotated[list[Index], Field(max_length=limits.PARTS)] | None = None
    """Part ids."""
    explode: Annotated[float, Field(ge=0, le=4)] | None = None
    """Each part moves by this multiple of the way from the centre of its file's bounds to the centre of its own."""
