"""Whether two parts are clear of each other, touch or overlap."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from manifold3d import Manifold

from models3d.geometry.box_tree import norms
from models3d.geometry.measuring.things import Thing
from models3d.geometry.primitives import Vector
from models3d.geometry.solids import solid_of

Contact = Literal["clear", "touching", "overlapping", "unknown"]

# Of the coordinates, which may have been float32 or six digits of text, but never much of the parts' size.
_OF_COORDINATES = 1e-6
_OF_SIZE = 1e-4


@dataclass(frozen=True, eq=False)
class Overlap:
    contact: Contact
    """`unknown` where a part is not closed, and so has no inside."""
    exact: bool
    volume: float | None = None
    point: Vector | None = None
    """In or on the overlap."""


def overlap_of(first: Thing, second: Thing, gap: float) -> Overlap:
    """`gap` is the least distance between their surfaces, which does not tell whether one is inside the other."""
    assert first.mesh and second.mesh and first.sheet and second.sheet  # noqa: PT018
    boxes = np.array([first.sheet.box, second.sheet.box])
    size = float(norms(boxes[:, 1] - boxes[:, 0]).min())
    tolerance = min(_OF_COORDINATES * float(np.abs(boxes).max()), _OF_SIZE * size)
    apart: Contact = "clear" if gap > tolerance else "touching"
    slack = first.slack + second.slack
    if (boxes[:, 1].min(axis=0) - boxes[:, 0].max(axis=0)).min() <= tolerance - slack * (apart == "touching"):
        return Overlap(apart, True)
    ours, theirs = solid_of(first.mesh), solid_of(second.mesh)
    pieces = None
    if ours is not None and theirs is not None:
        pieces = (ours.transform(first.placement[:3]) ^ theirs.transform(second.placement[:3])).decompose()
    # Where surfaces coincide, rounding and chords leave films, which are no overlap.
    thick = [piece for piece in pieces or [] if 2 * abs(piece.volume()) > (tolerance + slack) * piece.surface_area()]
    if apart == "clear" and pieces is not None and not thick:
        return Overlap("clear", True)
    point = np.array(max(thick, key=Manifold.volume).to_mesh64().vert_properties[0, :3]) if thick else None
    if first.exact and second.exact and first.mesh.brep and second.mesh.brep:
        from models3d.geometry.brep.extrema import common_volume

        common = common_volume((first.mesh.brep, first.placement), (second.mesh.brep, second.placement))
        if common and common[0] > tolerance**2 * size:
            return Overlap("overlapping", True, common[0], point)
        if common and not thick:
            return Overlap(apart, True)
    if pieces is None:
        nested = any(
            (outer[0] <= inner[0]).all() and (inner[1] <= outer[1]).all() for outer, inner in (boxes, boxes[::-1])
        )
        return Overlap("clear" if apart == "clear" and not nested else "unknown", False)
    if thick:
        return Overlap("overlapping", False, sum(piece.volume() for piece in thick), point)
    return Overlap(apart, False)
