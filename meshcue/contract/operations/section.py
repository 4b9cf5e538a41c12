from typing import Literal

from meshcue.contract.message import Message, Point
from meshcue.contract.names import FileName
from meshcue.contract.operation import Operation, Paged, PagedInput
from meshcue.contract.shapes.regions import Framed, FramedInput


class SectionInput(PagedInput, FramedInput):
    point: Point
    """Any point of the plane."""
    normal: Point
    part: FileName | None = None
    """Only this part, by name or id."""
    geometry: bool | None = None
    """List each outline's points. Default: when they are few."""
    drawing_format: Literal["svg", "dxf"] | None = None
    """Add a `drawing` at true scale."""


class SectionPlane(Message):
    """The plane's point [u, v] is `origin + u * u_axis + v * v_axis`."""

    origin: Point
    normal: Point
    u_axis: Point
    v_axis: Point


class CutPart(Message):
    part: str
    part_id: int
    area: float
    """Without its holes."""
    perimeter: float
    """Of its closed outlines, holes included."""
    exact: bool
    """Cut from CAD faces, with curves drawn in steps of 1°, and not from triangles."""


class Outline(Message):
    part_id: int
    kind: Literal["outer", "hole", "open"]
    area: float | None = None
    perimeter: float
    """An open chain's length."""
    plane_bounds: tuple[tuple[float, float], tuple[float, float]]
    points: list[Point] | None = None
    """A closed outline does not repeat its start."""
    plane_points: list[tuple[float, float]] | None = None


class SectionAnswer(Paged, Framed):
    plane: SectionPlane
    area: float
    perimeter: float
    parts: list[CutPart]
    outlines: list[Outline]
    drawing: str | None = None
    drawing_format: Literal["svg", "dxf"] | None = None
    note: str | None = None


OPERATION = Operation(
    name="section",
    description="Cut the model with a plane. Gives each part's outlines, area and perimeter, and can draw SVG or DXF.",
    method="POST",
    path="/projects/{project}/section",
    input=SectionInput,
    answer=SectionAnswer,
    example={"point": [0, 0, 3], "normal": [0, 0, 1]},
    read_only=True,
    paged=("parts", "outlines"),
)
