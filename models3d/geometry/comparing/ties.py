"""Which marks asked for which change. It works from a stored comparison, since marks come and go."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from meshcue.contract.message import Message, Point
from meshcue.contract.names import number_of
from meshcue.contract.shapes.differences import Change
from models3d.geometry.placements import Floats, place_points
from models3d.tasks.comparing import Claim

# In sizes of the part: people point beside what they mean.
BESIDE = 0.03
_PRECISE = ("hole", "slot", "boss", "fillet", "chamfer")


class Cover(Message):
    """A part or a feature: a mark anywhere on it is on the change."""

    part_id: int
    runs: list[int] | None = None
    """Of triangles, as first and count; None for all."""


class FileFrame(Message):
    first_part_id: int
    part_count: int
    matrix: list[list[float]]
    """From the cloud's frame to the file's."""


class Seen(Message):
    """A change as one version has it."""

    files: list[FileFrame]
    """Those whose marks can be near it."""
    part_ids: list[int]
    covers: list[Cover]


class Footprint(Message):
    cloud: list[Point]
    reach: float
    beside: float
    sides: tuple[Seen, Seen]
    """Old, then new."""


@dataclass(frozen=True, eq=False)
class _Reach:
    """Where a mark points, in its file's frame."""

    claim: Claim
    places: list[tuple[int, int]]
    """Part ids and triangles."""
    points: Floats
    radius: float
    box: Floats | None
    is_precise: bool
    """It names a small feature, and so does not mean the one next to it."""
    kind: str


def with_marks(changes: Sequence[Change], footprints: Sequence[Footprint], claims: Sequence[Claim]) -> list[Change]:
    reaches = [_reach_of(claim) for claim in claims]
    tied = []
    for footprint in footprints:
        cloud = np.array(footprint.cloud).reshape(-1, 3)
        tied.append([reach for reach in reaches if _touches(reach, footprint, cloud)])
    # A pin that asked for an edit of its part has not also asked for the part to move.
    spent = {
        reach.claim.label
        for change, own in zip(changes, tied, strict=True)
        for reach in own
        if change.kind != "moved" and reach.kind == "surface"
    }
    found = []
    for change, own in zip(changes, tied, strict=True):
        labels = {reach.claim.label for reach in own} - (spent if change.kind == "moved" else set())
        update = {"marks": sorted(labels, key=number_of), "unrequested": not labels or None}
        found.append(change.model_copy(update=update))
    return found


def _reach_of(claim: Claim) -> _Reach:
    place, extent = claim.anchors[0], claim.anchors[-1]
    places = [place, *(thing["place"] for thing in extent.get("things", ()))]
    points = [one["point"] for one in places if one.get("file") == place.get("file")]
    points += [extent["to"]] if "to" in extent else extent.get("outline", [])
    points += [point for shape in extent.get("shapes", ()) for point in shape["points"]]
    if claim.quantity == "thickness" and place.get("thickness"):
        points.append(np.subtract(place["point"], np.multiply(place["normal"], place["thickness"])))
    return _Reach(
        claim,
        [(one["part_id"], one["face"]) for one in places],
        np.array(points, np.float64),
        max((shape.get("radius") or 0 for shape in extent.get("shapes", ())), default=0),
        np.array(extent["bounds"]) if extent["type"] == "region" else None,
        (place.get("feature") or {}).get("kind") in _PRECISE,
        extent["type"],
    )


def _touches(reach: _Reach, footprint: Footprint, cloud: Floats) -> bool:
    side, part_id = int(reach.claim.on_new), reach.places[0][0]
    seen = footprint.sides[side]
    if reach.kind == "part" and part_id in seen.part_ids:
        return True
    if any(
        cover.part_id == part and _in_runs(cover.runs, face) for cover in seen.covers for part, face in reach.places
    ):
        return True
    file = next((file for file in seen.files if 0 <= part_id - file.first_part_id < file.part_count), None)
    if file is None or not len(cloud):
        return False
    matrix = np.array(file.matrix)
    scale, own = float(np.linalg.norm(matrix[0, :3])), place_points(matrix, cloud)
    near = footprint.reach * scale
    if reach.box is not None and ((own >= reach.box[0] - near) & (own <= reach.box[1] + near)).all(axis=1).any():
        return True
    near = near if reach.is_precise else max(near, footprint.beside * scale)
    return bool(cdist(reach.points, own).min() <= near + reach.radius)


def _in_runs(runs: list[int] | None, triangle: int) -> bool:
    return runs is None or any(
        0 <= triangle - first < count for first, count in zip(runs[::2], runs[1::2], strict=True)
    )
