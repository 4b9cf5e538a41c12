"""Whether surface is still where it was, allowing for two meshes of one shape never being quite the same."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.box_tree import dots, norms
from models3d.geometry.connectivity import connectivity
from models3d.geometry.enclosure import outward_signs
from models3d.geometry.faceting import facet_errors
from models3d.geometry.matching import Body, Pair
from models3d.geometry.placements import Floats, normal_matrix, place_points

_CENTRES = 2_000


@dataclass(frozen=True, eq=False)
class Probes:
    """Points on a body in its file's frame, with the triangles that they are on."""

    points: Floats
    triangles: NDArray[np.integer]


def noise_of(pair: Pair) -> float:
    """In the new file's units: what rounding in the files and fitting the motion leave."""
    reach = float(np.abs(pair.new.moments.centre).max())
    unit, written = (
        float(pair.new.frame[0, 0]),
        max(pair.old.coarsest_rounding * pair.unit_scale, pair.new.coarsest_rounding),
    )
    return 2e-5 * pair.new.size / unit + min(5e-6 * reach / unit, written) + pair.error


def normals_of(body: Body, triangles: NDArray[np.integer]) -> Floats:
    """Outward, in its file's frame."""
    part = body.scene.parts[body.part]
    mesh = body.scene.meshes[part.mesh]
    normals = connectivity(mesh).normals[triangles] @ normal_matrix(part.placement[:3, :3]).T
    normals *= outward_signs(mesh, triangles)[..., None]
    return np.asarray(normals / np.maximum(norms(normals), 1e-300)[:, None])


def probes_on(corners: Floats, triangles: NDArray[np.integer]) -> Probes:
    """The middle of every one of the (k, 3, 3) pieces, and more points spread by area."""
    random = np.random.default_rng(0)
    areas = norms(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])) + 1e-300
    rows = np.sort(random.choice(len(corners), _CENTRES // 4, p=areas / areas.sum()))
    spread = np.einsum("ij,ijk->ik", random.dirichlet((1, 1, 1), len(rows)), corners[rows])
    return Probes(np.vstack([corners.mean(axis=1), spread]), np.concatenate([triangles, triangles[rows]]))


def departure(pair: Pair, probes: Probes, *, backwards: bool = False, shift: Floats | None = None) -> float:
    """How far the farthest of the old probes is from the new surface, or new ones from the old; 0 if none has left."""
    transform = pair.transform.copy()
    transform[:3, 3] += 0 if shift is None else shift
    scale = float(norms(transform[:3, 0]))
    source, target = (pair.new, pair.old) if backwards else (pair.old, pair.new)
    into = np.linalg.inv(transform).astype(np.float64) if backwards else transform
    source_scale, target_scale = (1, scale) if backwards else (scale, 1)
    points = place_points(into, probes.points)
    hits = target.closest(points)
    gaps = hits.distances * target_scale
    rows = np.flatnonzero(gaps > noise_of(pair))
    if not len(rows):
        return 0.0
    # Beside the rim of a round hole, a flat face's points are off by the sag of the hole's wall.
    facing = normals_of(source, probes.triangles[rows]) @ into[:3, :3].T
    is_square = np.abs(dots(points[rows] - hits.points[rows], facing)) > 0.9999 * hits.distances[rows] * norms(facing)
    slack = source_scale * _sags(source, probes.triangles[rows], is_square)
    slack += target_scale * _sags(target, hits.faces[rows], is_square)
    return float(gaps[rows][gaps[rows] > slack + noise_of(pair)].max(initial=0))


def _sags(body: Body, triangles: NDArray[np.integer], alone: NDArray[np.bool_]) -> Floats:
    """Each triangle's own where `alone`, and otherwise the most of those that share a corner with it."""
    surface = connectivity(body.scene.meshes[body.scene.parts[body.part].mesh])
    touched, at_vertex = np.zeros(len(surface.vertices), bool), np.zeros(len(surface.vertices))
    touched[surface.triangles[triangles[~alone]]] = True
    around = np.flatnonzero(touched[surface.triangles].any(axis=1))
    np.maximum.at(at_vertex, surface.triangles[around], facet_errors(body.scene, body.part, around)[0][:, None])
    own = facet_errors(body.scene, body.part, triangles)[0]
    return np.where(alone, own, at_vertex[surface.triangles[triangles]].max(axis=1))
