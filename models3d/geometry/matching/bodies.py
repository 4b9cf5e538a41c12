"""What gets matched: a part, or one shell of a part that holds several. Measures are in the common frame.

The common frame is Z-up and in millimetres, or in one unknown unit where no file states any.
"""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.areas import area_vectors, lengths
from models3d.geometry.batches import compact
from models3d.geometry.box_tree import groups, norms
from models3d.geometry.connectivity import connectivity
from models3d.geometry.nearest import closest_points
from models3d.geometry.placements import Floats, keeps_shape, normal_matrix, place_points, squared_scale
from models3d.geometry.scene import Matrix, Mesh, Part, Scene
from models3d.geometry.scene_search import Hits
from models3d.geometry.segmentation.precision import precision_of
from models3d.geometry.topology import Indices, connected_labels

# More shells than this are a soup of triangles or the crumbs of a scan, not an assembly.
_MOST_SHELLS = 1000
_SAMPLES = 600
# In sizes of the body.
_FINEST_ROUNDING = 2e-5
_MOST_FACETS = 60_000


@dataclass(frozen=True, eq=False)
class Model:
    """One file of a version."""

    scene: Scene
    name: str = ""
    """Also of its unnamed parts."""
    millimetres: float | None = None
    up: str = "z"


@dataclass(frozen=True, eq=False)
class Facets:
    """(m, 3, 3) corners, (m, 3) unit normals and (m,) areas."""

    corners: Floats
    normals: Floats
    areas: Floats


@dataclass(frozen=True, eq=False)
class Moments:
    area: float
    centre: Floats
    covariance: Floats


@dataclass(frozen=True, eq=False)
class Samples:
    """Small triangles get more than their share, since details tell a part's ends apart. `weights` undo that."""

    points: Floats
    normals: Floats
    widths: Floats
    """Of the triangles that they lie on."""
    weights: Floats
    """Shares of the area."""


_digests: WeakKeyDictionary[Mesh, bytes] = WeakKeyDictionary()
_moments: WeakKeyDictionary[Mesh, Moments] = WeakKeyDictionary()
_shells: WeakKeyDictionary[Mesh, list[tuple[Indices, Mesh]]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Body:
    file: int
    """The index among its side's models."""
    part: int
    """The index in the scene."""
    name: str
    scene: Scene
    frame: Matrix
    """From the file's frame to the common one."""
    mesh: Mesh
    """The part's, or only the shell's triangles."""
    triangles: Indices | None = None
    """For a shell: its triangles in the part's mesh, ascending."""

    def holds(self, triangle: int) -> bool:
        if self.triangles is None:
            return True
        return bool((self.triangles[np.searchsorted(self.triangles, triangle) :][:1] == triangle).any())

    def closest(self, points: Floats) -> Hits:
        """In the file's frame, and with the part's own triangle numbers."""
        if self.triangles is None:
            return closest_points(self.scene, points, self.part)
        hits = closest_points(self._alone, points, 0)
        return replace(hits, parts=hits.parts + self.part, faces=self.triangles[hits.faces].astype(np.int64))

    def corners(self, triangles: NDArray[np.integer]) -> Floats:
        """(k, 3, 3) in the file's frame, by the part's own triangle numbers."""
        part = self.scene.parts[self.part]
        mesh = self.scene.meshes[part.mesh]
        return place_points(part.placement, mesh.vertices[mesh.triangles[triangles]])

    def shells(self) -> list["Body"]:
        if self.mesh not in _shells:
            _shells[self.mesh] = _split(self.mesh)
        return [replace(self, mesh=mesh, triangles=triangles) for triangles, mesh in _shells[self.mesh]] or [self]

    @cached_property
    def placement(self) -> Matrix:
        """From the mesh's frame to the common one."""
        return self.frame @ self.scene.parts[self.part].placement

    @property
    def digest(self) -> bytes:
        if self.mesh not in _digests:
            digest = hashlib.sha256(np.ascontiguousarray(self.mesh.vertices).data)
            digest.update(np.ascontiguousarray(self.mesh.triangles).data)
            _digests[self.mesh] = digest.digest()
        return _digests[self.mesh]

    @cached_property
    def moments(self) -> Moments:
        linear = self.placement[:3, :3]
        if not keeps_shape(linear):
            return _moments_of(self.facets)
        if self.mesh not in _moments:
            _moments[self.mesh] = _moments_of(_facets_of(self.mesh, np.eye(4)))
        own = _moments[self.mesh]
        area = own.area * float(squared_scale(linear))
        return Moments(area, place_points(self.placement, own.centre), linear @ own.covariance @ linear.T)

    @cached_property
    def size(self) -> float:
        """About its diagonal, whichever way it is turned."""
        return 3 * float(np.sqrt(max(np.trace(self.moments.covariance), 1e-200)))

    @cached_property
    def coarsest_rounding(self) -> float:
        """In the file's units: what its digits can have moved a vertex by, however far it is from the origin."""
        scale = float(np.sqrt(squared_scale(self.placement[:3, :3])))
        written = 0 if self.mesh.brep is not None else precision_of(self.mesh.vertices.astype(np.float64)).rounding
        return max(2 * written * scale, _FINEST_ROUNDING * self.size) / float(self.frame[0, 0])

    @cached_property
    def shape(self) -> Floats:
        """(4,) logarithms of lengths that moving and remeshing keep."""
        spreads = np.sqrt(np.maximum(np.linalg.eigvalsh(self.moments.covariance), 0))
        return np.asarray(np.log(np.append(spreads, np.sqrt(self.moments.area)) + 0.005 * self.size))

    @cached_property
    def facets(self) -> Facets:
        return _facets_of(self.mesh, self.placement)

    @cached_property
    def samples(self) -> Samples:
        facets, random = self.facets, np.random.default_rng(0)
        areas = facets.areas + 1e-300
        chances = (areas / areas.sum() + areas**0.3 / (areas**0.3).sum()) / 2
        # On a large mesh, enough for the search to build its one whole tree at once.
        count = int(np.clip(len(self.mesh.triangles) // 400, _SAMPLES, 4 * _SAMPLES))
        steps = random.permutation(count) + random.random(count)
        chosen = np.minimum(np.searchsorted(np.cumsum(chances), steps / count), len(areas) - 1)
        corners, weights = facets.corners[chosen], areas[chosen] / chances[chosen]
        points = np.einsum("ij,ijk->ik", random.dirichlet((1, 1, 1), count), corners)
        return Samples(points, facets.normals[chosen], widths_of(corners), weights / weights.sum())

    @cached_property
    def _alone(self) -> Scene:
        return Scene([self.mesh], [Part("", 0, self.scene.parts[self.part].placement)])


def widths_of(corners: Floats) -> Floats:
    """Each triangle's least height."""
    sides = corners[:, [1, 2, 0]] - corners
    longest = np.linalg.norm(sides, axis=2).max(axis=1)
    return np.asarray(norms(np.cross(sides[:, 0], sides[:, 1])) / np.maximum(longest, 1e-300))


def _facets_of(mesh: Mesh, placement: Matrix) -> Facets:
    """Of a large mesh: its large triangles, and an even draw from the rest in which each stands for its share."""
    vectors = area_vectors(mesh.vertices, mesh.triangles)
    kept, shares = np.arange(len(mesh.triangles)), np.ones(len(mesh.triangles))
    if len(kept) > _MOST_FACETS:
        areas = lengths(vectors)
        shares = np.minimum(areas * (_MOST_FACETS / max(areas.sum(), 1e-300)), 1)
        kept = np.flatnonzero(np.diff(np.floor(np.cumsum(shares)), prepend=-1))
    placed = normal_matrix(placement[:3, :3]) @ vectors[:, kept]
    areas = lengths(placed)
    corners = place_points(placement, mesh.vertices[mesh.triangles[kept]].reshape(-1, 3)).reshape(-1, 3, 3)
    return Facets(corners, (placed / np.maximum(areas, 1e-300)).T, areas / np.maximum(shares[kept], 1e-300))


def _moments_of(facets: Facets) -> Moments:
    weights = facets.areas + 1e-300
    weights /= weights.sum()
    middles = facets.corners.sum(axis=1) / 3
    centre = weights @ middles
    corners, middles = (facets.corners - centre).reshape(-1, 3), middles - centre
    covariance = ((corners.T * weights.repeat(3)) @ corners + 9 * (middles.T * weights) @ middles) / 12
    return Moments(float(facets.areas.sum()), centre, covariance)


def _split(mesh: Mesh) -> list[tuple[Indices, Mesh]]:
    """Empty for a mesh that is best taken whole. Solids that share an edge come apart there."""
    surface = connectivity(mesh)
    rows = np.arange(len(mesh.triangles), dtype=np.int32)
    triangles, sides = np.nonzero(surface.neighbours > rows[:, None])
    labels = connected_labels(len(rows), triangles.astype(np.int32), surface.neighbours[triangles, sides])
    areas = np.bincount(labels, surface.areas)
    real = areas > 1e-9 * areas.sum()
    if not 1 < np.count_nonzero(real) <= _MOST_SHELLS:
        return []
    shells = []
    for members in groups(np.where(real[labels], labels, areas.argmax())):
        used, renumbered = compact(mesh.triangles[members], len(mesh.vertices))
        shells.append((np.sort(members).astype(np.int32), Mesh(mesh.vertices[used], renumbered[np.argsort(members)])))
    return shells
