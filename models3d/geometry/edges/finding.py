"""From a place on a part to the nearest edge, in the file's frame."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.anchors import part_at, place_of
from models3d.geometry.box_tree import Rows, dots, norms
from models3d.geometry.connectivity import NO_NEIGHBOUR, connectivity
from models3d.geometry.edges.edge import Edge
from models3d.geometry.edges.pieces import piece_of, polyline_edge
from models3d.geometry.fitting import transformed
from models3d.geometry.nearest import nearest_anchor
from models3d.geometry.placements import Floats, keeps_shape, place_points, squared_scale
from models3d.geometry.primitives import Circle, Line
from models3d.geometry.scene import Matrix, Mesh, Scene
from models3d.geometry.scene_search import scene_search
from models3d.geometry.topology import Indices, connected_labels, side_ends
from models3d.geometry.triangle_search import nearest_weights
from models3d.geometry.weld import weld

# Just over the 30° between the facets of a twelve-sided hole. It also tells a corner from a bend.
_SHARP = np.cos(np.radians(32))
# Of the part's size: an edge that is no further under a face lies in it.
_LEVEL = 1e-4


@dataclass(frozen=True, eq=False)
class _Creases:
    ends: Indices
    """(k, 2) welded vertices."""
    triangles: Rows
    """One beside each."""
    order: Rows
    """Sorts the flattened `ends`, in which end `2 * i` is the start of crease i and `2 * i + 1` its end."""
    ordered: Indices
    partners: Rows
    """For each end: the one other at its vertex, or -1 where there is none or there are several."""
    faces: Indices
    """For each triangle: its CAD face, or a number shared by all that it reaches without crossing a crease."""
    borders: Rows
    """(2, n): creases, and the `faces` that they bound."""

    def meeting(self, end: int) -> Rows:
        vertex = self.ends.flat[end]
        others = self.order[self.ordered.searchsorted(vertex) : self.ordered.searchsorted(vertex, "right")]
        return others.compress(others != end)


_known: WeakKeyDictionary[Mesh, _Creases] = WeakKeyDictionary()


def edge_at(scene: Scene, part: int, point: ArrayLike, *, tangent: bool = False) -> Edge:
    """The part's edge nearest to the point, up to its corners or to where a line becomes an arc.

    An edge on the far side of a wall is passed over, since whoever points at the wall cannot see it.
    With `tangent`, the whole chain that runs on from it without a corner.
    """
    placed = part_at(scene, part)
    mesh, placement, target = scene.meshes[placed.mesh], placed.placement, np.asarray(point, np.float64)
    if mesh not in _known:
        _known[mesh] = _creases(mesh)
    creases, vertices = _known[mesh], connectivity(mesh).vertices
    if not len(creases.ends):
        raise MeshCueError(Code.NO_SURFACE, "This part is smooth: it has no edge.", "Measure points or features.")
    corners = place_points(placement, vertices[creases.ends[:, [0, 1, 1]]])
    weights, spots = nearest_weights(corners, np.broadcast_to(target, (len(corners), 3)))
    seed = int(np.lexsort([norms(spots - target), _behind_wall(scene, part, creases, spots, target)])[0])
    if mesh.brep is not None and mesh.triangle_faces is not None and keeps_shape(placement[:3, :3]):
        from models3d.geometry.brep.edges import exact_edge

        # Kept off the ends, where several edges are equally near.
        share = np.clip(1 - weights[seed, 0], 0.05, 0.95)
        spot = np.array([1 - share, share]) @ vertices[creases.ends[seed]]
        face = int(mesh.triangle_faces[creases.triangles[seed]])
        if edge := exact_edge(mesh.brep, face, spot, tangent=tangent):
            return _placed(edge, placement)
    chain = _chain(creases, corners[:, 1] - corners[:, 0], seed, tangent)
    points = place_points(placement, vertices[creases.ends.ravel()[[*chain, chain[-1] ^ 1]]])
    return polyline_edge(points) if tangent else piece_of(points, corners[seed, :2].mean(axis=0))


def _behind_wall(scene: Scene, part: int, creases: _Creases, spots: Floats, target: Floats) -> NDArray[np.bool_]:
    """For each crease: whether its spot lies under the face at `target`, without being on that face's border."""
    place = place_of(scene, nearest_anchor(scene, target, part)[0])
    behind = (place.point - spots) @ place.normal > _LEVEL * scene_search(scene).size(part)
    bounding, bounded = creases.borders
    behind[bounding[bounded == creases.faces[place.anchor.face]]] = False
    return np.asarray(behind)


def _creases(mesh: Mesh) -> _Creases:
    surface = connectivity(mesh)
    is_edge = surface.neighbours == NO_NEIGHBOUR
    for side, across in enumerate(surface.neighbours.T):
        if mesh.triangle_faces is None:
            is_edge[:, side] |= dots(surface.normals, surface.normals.take(across, axis=0)) < _SHARP
        else:
            is_edge[:, side] |= mesh.triangle_faces != mesh.triangle_faces[across]
    faces = _smooth_areas(surface.neighbours, is_edge) if mesh.triangle_faces is None else mesh.triangle_faces
    is_edge[(surface.triangles == surface.triangles[:, [1, 2, 0]]).any(axis=1)] = False
    sides = np.flatnonzero(is_edge).astype(np.int32)
    ends, numbers = weld(np.sort(side_ends(surface.triangles, sides), axis=1))
    triangles = np.empty(len(ends), np.intp)
    triangles[numbers] = sides // 3
    order = np.argsort(ends.ravel())
    ordered, partners = ends.ravel()[order], np.full(ends.size, -1)
    pairs = order[np.bincount(ordered)[ordered] == 2].reshape(-1, 2)
    partners[pairs] = pairs[:, ::-1]
    return _Creases(ends, triangles, order, ordered, partners, faces, np.array([numbers, faces[sides // 3]]))


def _smooth_areas(neighbours: Indices, is_edge: NDArray[np.bool_]) -> Indices:
    is_link = ~is_edge & (neighbours > np.arange(len(neighbours))[:, None])
    return connected_labels(len(neighbours), is_link.nonzero()[0].astype(np.int32), neighbours[is_link])


def _chain(creases: _Creases, vectors: Floats, seed: int, tangent: bool) -> list[int]:
    """The ends at which its creases are entered. It runs both ways to a corner, or until it meets itself."""
    units = vectors / np.maximum(norms(vectors), 1e-300)[:, None]
    leaving = np.stack([units, -units], axis=1).reshape(-1, 3)
    smooth = -dots(leaving, leaving.take(creases.partners, axis=0)) >= _SHARP
    onwards, vertex_at = np.where(smooth, creases.partners, -1), creases.ends.ravel()
    chain, passed = [2 * seed], {seed}
    for _ in range(2):
        chain = [end ^ 1 for end in reversed(chain)]
        while vertex_at[last := chain[-1] ^ 1] != vertex_at[chain[0]]:
            following = int(onwards[last])
            if following < 0 and tangent and len(options := creases.meeting(last)):
                straightness = -leaving[options] @ leaving[last]
                following = int(options[straightness.argmax()]) if straightness.max() >= _SHARP else -1
            if following < 0 or following // 2 in passed:
                break
            chain.append(following)
            passed.add(following // 2)
    return chain


def _placed(edge: Edge, placement: Matrix) -> Edge:
    curve = edge.curve and transformed(edge.curve, placement)
    assert curve is None or isinstance(curve, Line | Circle)
    length = edge.length * float(np.sqrt(squared_scale(placement[:3, :3])))
    points, midpoint = place_points(placement, edge.points), place_points(placement, edge.midpoint)
    return Edge(points, edge.closed, length, midpoint, curve, edge.cad_edges)
