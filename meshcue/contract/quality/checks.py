"""The report of the quality gate, and the layout of its maps.

A map holds values for the page to colour a version's surface by. Layout: the bytes `MCM1`, the manifest's length as a
uint32, the manifest as JSON padded with spaces so that the body starts at a multiple of 4, then the body. Offsets count
bytes from the start of the body and are multiples of 4. All numbers are little-endian.

A triangle with n divisions is cut into n² equal cells, and its values follow those of the triangle before it. For a
spot with barycentric weights (1 - u - v, u, v), let i = floor(n·u) and j = floor(n·v). Its cell is
`j·(2n - j) + 2i`, plus 1 if the fractions of n·u and n·v add up to more than 1.
"""

from typing import Literal

from meshcue.contract.message import Message, Point

Verdict = Literal["pass", "warn", "fail"]
Status = Literal["pass", "warn", "fail", "info", "skip"]
Mode = Literal["quick", "full"]
MapKind = Literal["thickness", "overhang"]

MAP_MAGIC = b"MCM1"
MOST_PLACES = 5


class CheckPlace(Message):
    """`mark` takes `part_id` and `point` as they are."""

    part: str = ""
    part_id: int
    point: Point
    value: float | None = None
    """In the check's unit."""
    other_part: str | None = None
    other_part_id: int | None = None
    bed_face: Point | None = None
    """The outward normal of a better side to print the part on; `gate` takes it."""


class CheckResult(Message):
    id: str
    status: Status
    value: float | None = None
    limit: float | None = None
    unit: str | None = None
    message: str
    next: str | None = None
    places: list[CheckPlace] | None = None
    """The worst few, worst first."""
    unfinished: bool | None = None
    """It was skipped for an error or its time limit, so the verdict cannot be `pass`."""


class Changes(Message):
    version: str
    """The parent version, checked against the same limits."""
    new: list[str]
    """Checks that warn or fail now, and did not, or only warned."""
    mended: list[str]
    """Checks that warned or failed, and now do not."""


def verdict_of(results: list[CheckResult]) -> Verdict:
    if any(result.status == "fail" for result in results):
        return "fail"
    return "warn" if any(result.status == "warn" or result.unfinished for result in results) else "pass"


class MapPart(Message):
    part_id: int
    triangle_count: int
    divisions: int
    """uint8 a triangle, in the order of the part's mesh. Placings that are alike share their offsets."""
    values: int
    """float32 a cell; NaN where there is none, as where a negative part cuts the surface away."""


class MapManifest(Message):
    kind: MapKind
    unit: str
    """`mm` of wall behind the surface, or `degrees` from the vertical for a surface that faces down and has no bed."""
    limit: float
    parts: list[MapPart]
