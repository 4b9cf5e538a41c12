"""The region or edge that a place stands for, and what a brush has covered."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from meshcue.contract import rounding
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.feedback.anchors import EdgeAnchor, RegionAnchor
from meshcue.contract.feedback.coverage import Patch
from meshcue.contract.feedback.marks import PlaceInput
from meshcue.contract.message import Point
from models3d.tasks import scenes

if TYPE_CHECKING:
    from models3d.geometry.anchors import Anchor, Place
    from models3d.geometry.edges import Edge


@dataclass(frozen=True)
class Spot:
    """An anchor, with its file."""

    artifact: str
    first_part_id: int
    part_id: int
    face: int
    barycentric: Point

    def place(self) -> "Place":
        from models3d.geometry.anchors import Anchor, place_of

        return place_of(
            scenes.warm(self.artifact), Anchor(self.part_id - self.first_part_id, self.face, self.barycentric)
        )


def place_input(anchor: "Anchor", first_part_id: int) -> PlaceInput:
    return PlaceInput(part_id=first_part_id + anchor.part, face=anchor.face, barycentric=anchor.barycentric)


def region_at(
    spot: Spot, *, tangent: bool | None = None, spread: float | None = None, radius: float | None = None
) -> RegionAnchor:
    import numpy as np

    from models3d.geometry.features.parts import feature_at
    from models3d.geometry.pointing import growing
    from models3d.geometry.pointing.coverage import runs_of

    scene, anchor, partial = scenes.warm(spot.artifact), spot.place().anchor, None
    if radius:
        by, (triangles, strips) = "radius", growing.within(scene, anchor, radius)
        if spread is not None:
            flat = growing.spreading(scene, anchor, spread)
            triangles, strips = triangles[np.isin(triangles, flat)], strips.only(np.isin(strips.faces, flat))
        partial = strips.cells() or None
    elif spread is not None:
        by, triangles = "spread", growing.spreading(scene, anchor, spread)
    elif tangent:
        by, triangles = "tangent", growing.tangent_chain(scene, anchor)
    else:
        by, triangles = "feature", feature_at(scene, anchor.part, anchor.face).triangles
    if partial:
        patch = Patch(part_id=spot.part_id, runs=runs_of(triangles), partial=partial)
        region = painted(spot.artifact, spot.first_part_id, [patch])[0]
    else:
        region = _whole(spot.artifact, spot.first_part_id, spot.part_id, tuple(runs_of(triangles)))
    return region.model_copy(update={"by": by, "spread": spread, "radius": radius})


@lru_cache(maxsize=8)
def _whole(artifact: str, first_part_id: int, part_id: int, runs: tuple[int, ...]) -> RegionAnchor:
    """A pointer that moves over a large face asks for the same triangles again and again."""
    return painted(artifact, first_part_id, [Patch(part_id=part_id, runs=list(runs))])[0]


def painted(artifact: str, first_part_id: int, coverage: Sequence[Patch]) -> tuple[RegionAnchor, PlaceInput]:
    """With a place for its label, on the part that it covers most."""
    import numpy as np

    from models3d.geometry.pointing.coverage import covered

    scene = scenes.warm(artifact)
    found = [(patch, own) for patch in coverage if (own := covered(scene, patch.part_id - first_part_id, patch))]
    if not found:
        raise MeshCueError(Code.INVALID_INPUT, "The region covers nothing.", "Make it larger, or use a pin.")
    corners = np.concatenate([own.bounds for _, own in found])
    fields = {
        "by": "brush",
        "area": rounding.significant(sum(own.area for _, own in found)),
        "bounds": rounding.box([corners.min(axis=0), corners.max(axis=0)]),
        "part_ids": sorted(patch.part_id for patch, _ in found) if len(found) > 1 else None,
        "coverage": [patch for patch, _ in found],
    }
    largest = max((own for _, own in found), key=lambda own: own.area)
    return RegionAnchor.model_validate(fields), place_input(largest.middle, first_part_id)


def edge_at(spot: Spot, *, tangent: bool | None = None) -> EdgeAnchor:
    from models3d.geometry import edges

    place = spot.place()
    edge = edges.edge_at(scenes.warm(spot.artifact), place.anchor.part, place.point, tangent=bool(tangent))
    return edge_anchor(edge, tangent=tangent)


def edge_anchor(edge: "Edge", *, tangent: bool | None = None) -> EdgeAnchor:
    from models3d.geometry.primitives import Circle

    size = 100 * math.dist(edge.points.min(axis=0), edge.points.max(axis=0))
    outline = [rounding.coordinates(point, size) for point in edge.points.tolist()]
    fields: dict[str, Any] = {
        "shape": "line" if edge.curve else "curve",
        "tangent": tangent or None,
        "length": rounding.significant(edge.length),
        "ends": None if edge.closed else (outline[0], outline[-1]),
        "exact": edge.exact,
        "outline": outline,
    }
    if isinstance(edge.curve, Circle):
        fields |= {
            "shape": "circle" if edge.closed else "arc",
            "radius": rounding.significant(edge.curve.radius),
            "center": rounding.coordinates(edge.curve.center, size),
            "axis": rounding.direction(edge.curve.axis),
        }
    return EdgeAnchor.model_validate(fields)
