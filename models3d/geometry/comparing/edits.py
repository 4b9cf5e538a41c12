"""What a comparison finds, before it is put into a file's frame and into words."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from meshcue.contract.shapes.differences import ChangeKind
from models3d.geometry.batches import used_vertices
from models3d.geometry.box_tree import bounds_of
from models3d.geometry.comparing.gauging import Gauge
from models3d.geometry.comparing.regions import Points, cells_of
from models3d.geometry.comparing.skins import Mask, Skin
from models3d.geometry.matching import Body, FeaturePair, Pair
from models3d.geometry.placements import Floats, place_points
from models3d.geometry.scene import Matrix

_MOST_POINTS = 1500
# The share of a region's volume that may go the other way while it still counts as added or removed.
_MINOR = 0.1
# The share of the way from a spot to its triangle's centre.
_INWARD = 0.25


@dataclass(frozen=True, eq=False)
class FeatureEdit:
    pair: Pair
    features: FeaturePair


@dataclass(frozen=True, eq=False)
class Edit:
    """In the common frame, on the new side."""

    kind: ChangeKind
    old: list[Body]
    new: list[Body]
    """The first is the one that it is reported on."""
    motion: Matrix
    """That lays `old` there."""
    point: Floats
    distance: float
    area: float
    bounds: Floats
    cloud: Floats
    """No spot of it, on either side, is further than `reach` from one of these."""
    reach: float
    size: float
    """Of the part that it is on."""
    features: list[FeatureEdit] = field(default_factory=list)
    text: str | None = None

    def placed(self, matrix: Matrix) -> "Edit":
        cloud = place_points(matrix, self.cloud)
        return replace(self, point=place_points(matrix, self.point), cloud=cloud, bounds=bounds_of(cloud))


def vertices_of(body: Body, motion: Matrix) -> Floats:
    mesh = body.mesh
    return place_points(motion @ body.placement, mesh.vertices[used_vertices(mesh.triangles, len(mesh.vertices))])


def edit_of(
    gauge: Gauge, region: Points, spacing: float, features: Sequence[FeatureEdit] = (), on_features: Mask | None = None
) -> Edit:
    """`gauge` measures from the new side. `on_features` is for each point: whether its new triangle is one's own."""
    new, old, peak = gauge.source, gauge.target, region.peak
    volumes = region.values * (region.areas + 1e-6 * spacing**2)
    gained = float(volumes[volumes > 0].sum() / np.abs(volumes).sum())
    kind: ChangeKind = "added" if gained > 1 - _MINOR else "removed" if gained < _MINOR else "reshaped"
    on_new, on_old = new.owners(region.under(new=True)), old.owners(region.under(new=False))
    row, point = _site(new, region, on_features)
    new_owners = dict.fromkeys([int(on_new[row]), *np.unique(on_new).tolist()])
    spots, side = np.vstack([region.points, region.feet]), spacing
    while len((cells := cells_of(spots, side))[0]) > _MOST_POINTS:
        side *= 1.5
    chosen = np.empty(len(cells[0]), np.intp)
    chosen[cells[1]] = np.arange(len(spots))
    # The extremes are kept, so that a copy in another pose gets its bounds from the cloud.
    chosen = np.concatenate([chosen, spots.argmin(axis=0), spots.argmax(axis=0)])
    return Edit(
        kind=kind,
        old=[old.bodies[owner] for owner in np.unique(on_old)],
        new=[new.bodies[owner] for owner in new_owners],
        motion=old.motion,
        point=point,
        distance=abs(float(region.values[peak])),
        area=region.area,
        bounds=bounds_of(spots),
        cloud=spots[chosen],
        reach=1.5 * side,
        size=new.size,
        features=list(features),
    )


def _site(new: Skin, region: Points, on_features: Mask | None) -> tuple[int, Floats]:
    """A deep point, and its place on the new side, where a mark or a measurement can go."""
    own = np.flatnonzero(() if on_features is None else on_features)
    rows = own if len(own) else np.arange(len(region.excess))
    nearly = rows[region.is_new[rows] & (region.excess[rows] > 0.9 * region.excess[rows].max())]
    rows = nearly if len(nearly) else rows
    row = int(rows[region.excess[rows].argmax()])
    place = region.points[row] if region.is_new[row] else region.feet[row]
    if len(own):
        # A rim is the next face's too, and a mark there could take that face's name.
        place = place + _INWARD * (new.corners(region.under(new=True)[row]).mean(axis=0) - place)
    return row, place
