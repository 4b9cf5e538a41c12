"""What the renderer is asked to draw. It is plain data, so a picture is stored by its hash and can be picked later.

The world is the first file's own frame. A point that comes with a `part_id` is in the frame of that part's file
instead, and moves with the part.
"""

from collections.abc import Sequence
from typing import Literal

from meshcue.contract.drawing.views import Camera, Cut, View
from meshcue.contract.feedback.coverage import Patch
from meshcue.contract.files.formats import Up
from meshcue.contract.message import Message, Point

Color = tuple[int, int, int]
Heading = Literal["iso", "front", "back", "left", "right", "top", "bottom"]

MARK_COLOR: Color = (203, 63, 10)
AGAINST_PART_IDS = 1 << 24
"""Added to the part ids of a version that is drawn for comparison."""


class ShownFile(Message):
    artifact: str
    first_part_id: int = 0
    matrix: tuple[float, ...] = (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
    """4 × 4, column-major: from the file's frame to a frame that all files share."""
    color: Color | None = None
    """In place of its own colours and textures."""
    ghost: bool = False


class Label(Message):
    text: str
    point: Point
    normal: Point | None = None
    """Of the surface that it lies on."""
    part_id: int | None = None
    color: Color = MARK_COLOR


class Line(Message):
    points: tuple[Point, ...]
    part_id: int | None = None
    arrow: bool = False
    """It has a head at its last point."""
    color: Color = MARK_COLOR


class Highlight(Message):
    """A patch of a part's surface, or the whole part."""

    part_id: int
    patch: Patch | None = None
    color: Color = MARK_COLOR


class Overlay(Message):
    labels: tuple[Label, ...] = ()
    lines: tuple[Line, ...] = ()
    highlights: tuple[Highlight, ...] = ()

    @classmethod
    def of(cls, sights: Sequence["Sight"]) -> "Overlay":
        return cls(
            labels=tuple(label for sight in sights for label in (sight.label, *sight.overlay.labels)),
            lines=tuple(line for sight in sights for line in sight.overlay.lines),
            highlights=tuple(highlight for sight in sights for highlight in sight.overlay.highlights),
        )


class Shot(Message):
    """One panel. The first of `flat`, `camera`, `close_up` and `heading` that is set decides where it looks from."""

    files: tuple[ShownFile, ...]
    up: Up = "z"
    units: str = "unspecified"
    flat: bool = False
    """Only the section, seen square on, on ruled paper."""
    camera: Camera | None = None
    close_up: Label | None = None
    """Look at this from where it can be seen. With a `camera`, only widen the view if it is out of it."""
    heading: Heading | None = None
    """Default: `iso`, turned to face a section."""
    only: tuple[int, ...] | None = None
    """Part ids, as are the next three."""
    hidden: tuple[int, ...] = ()
    ghost: tuple[int, ...] = ()
    frame: tuple[int, ...] = ()
    section: Cut | None = None
    explode: float = 0
    grid: bool = False
    bare: bool = False
    """No axes or scale bar, and no background."""
    overlay: Overlay = Overlay()
    caption: str = ""

    def seen_from(self, view: View) -> "Shot":
        saved = {"camera": view.camera, "section": view.section, "explode": view.explode or 0}
        return self.model_copy(update=saved | {"hidden": tuple(view.hidden or ())})


class Sheet(Message):
    shots: tuple[Shot, ...]
    width: int
    height: int


class Sight(Message):
    """A mark that a picture has to show."""

    label: Label
    overlay: Overlay = Overlay()
    """What is drawn of it besides its label."""
    view: View | None = None


class Spot(Message):
    """Where a label's point came to lie."""

    label: str
    pixel: tuple[float, float]
    hidden: bool | None = None


class Sighting(Spot):
    facing: float
    """From 0, where its surface is seen edge-on, to 1."""


class Panel(Message):
    shot: Shot
    """With its camera filled in."""
    box: tuple[int, int, int, int]
    """Left, top, width and height."""
    spots: tuple[Sighting, ...] = ()
    out_of_tolerance: int | None = None
    """In a compared section: how many stretches of its outlines are."""


class Hit(Message):
    """What a pixel shows: an anchor or, on a section's cap, a point and a normal in the frame of the part's file."""

    part_id: int
    face: int | None = None
    barycentric: Point | None = None
    point: Point | None = None
    normal: Point | None = None


class Record(Message):
    """Stored beside a picture."""

    version: int
    width: int
    height: int
    panels: tuple[Panel, ...]

    @property
    def sheet(self) -> Sheet:
        return Sheet(shots=tuple(panel.shot for panel in self.panels), width=self.width, height=self.height)
