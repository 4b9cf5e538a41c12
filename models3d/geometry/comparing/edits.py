"""What a comparison finds, before it is put into a file's frame and into words."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from meshcue.contract.shapes.differences import ChangeKind
from models3d.geometry.batches import used_vertices
from models3d.geometry.box_tree import bounds_of
from models3d.geometry.comparing.gauging import Gauge
from models3d.geometry.comparing.regions import Points, cells_of
from models3d.geometry.matching import Body, FeaturePair, Pair
from models3d.geometry.placements import Floats, place_points
from models3d.geometry.scene import Matrix

_MOST_POINTS = 1500
# The share of a region's volume that may go the other way while it still counts as added or removed.
_MINOR = 0.1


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


def edit_of(gauge: Gauge, region: Points, spacing: float, features: Sequence[FeatureEdit] = ()) -> Edit:
    """`gauge` measures from the new side."""
    new, old, peak = gauge.source, gauge.target, region.peak
    volumes = region.values * (region.areas + 1e-6 * spacing**2)
    gained = float(volumes[volumes > 0].sum() / np.abs(volumes).sum())
    kind: ChangeKind = "added" if gained > 1 - _MINOR else "removed" if gained < _MINOR else "reshaped"
    on_new = new.owners(np.where(region.is_new, region.triangles, region.across))
    on_old = old.owners(np.where(region.is_new, region.across, region.triangles))
    new_owners = dict.fromkeys([int(on_new[peak]), *np.unique(on_new).tolist()])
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
        point=region.points[peak] if region.is_new[peak] else _on_new(region),
        distance=abs(float(region.values[peak])),
        area=region.area,
        bounds=bounds_of(spots),
        cloud=spots[chosen],
        reach=1.5 * side,
        size=new.size,
        features=list(features),
    )


def _on_new(region: Points) -> Floats:
    """The deepest spot is on the old side, and a mark or a measurement needs a place on the new."""
    own = np.flatnonzero(region.is_new & (region.excess > 0.9 * region.excess.max()))
    return np.asarray(region.points[own[region.excess[own].argmax()]] if len(own) else region.feet[region.peak])
