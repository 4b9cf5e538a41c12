"""The facets under study, numbered afresh, so that work on a neighbourhood costs nothing for the rest of the mesh."""

from dataclasses import dataclass

import numpy as np

from models3d.geometry.fitting.shapes import TINY, gaps, gaps_and_normals
from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Kind
from models3d.geometry.segmentation.facets import CREASE, Facets
from models3d.geometry.segmentation.groups import Groups, largest_by, sum_by
from models3d.geometry.topology import Indices


@dataclass(frozen=True, eq=False)
class Sheet:
    facets: Facets
    tolerance: float
    ids: Indices
    """Ascending, into `facets`."""
    first: Indices
    second: Indices
    turns: Floats
    contacts: Floats
    """Links between neighbours, each in both directions."""
    smooth: Groups
    """Each facet's neighbours that no crease parts it from."""
    plane_contacts: Floats
    """The length of the sides shared with sure planes, which are never in a sheet."""
    normals: Floats
    middles: Floats
    """A point within each facet, which the centroid of a ring is not."""
    areas: Floats
    corner_counts: Indices

    def __len__(self) -> int:
        return len(self.ids)

    def vertices_of(self, labels: Indices, members: Indices, count: int) -> Groups:
        positions, vertices = self.facets.vertices.expand(self.ids[members])
        return Groups.of_pairs(labels[positions], vertices, count)

    def points(self, vertices: Indices) -> Floats:
        """(b, 3, n) for (b, n) vertices."""
        return np.ascontiguousarray(self.facets.surface.vertices.take(vertices, axis=0).swapaxes(1, 2))

    def farthest(self, kind: Kind, shapes: Floats, members: Indices, depths: Floats | None = None) -> Floats:
        """For each facet, the distance of its farthest vertex from the shape in the same row, or `depths` under it."""
        positions, vertices = self.facets.vertices.expand(self.ids[members])
        away = gaps(kind, shapes.take(positions, axis=0), self.points(vertices[:, None]))
        if depths is not None:
            away += depths[positions, None]
        return largest_by(positions, np.abs(away[:, 0]), len(members))

    def sag_and_facing(self, kind: Kind, shapes: Floats, members: Indices) -> tuple[Floats, Floats]:
        """At each facet's middle: the distance from its shape, and the cosine between their normals."""
        away, normals = gaps_and_normals(kind, shapes, self.middles[members, :, None])
        if kind == "torus":
            # A chord around the axis can cut deeper than the tube is thick, so only a corner has the right normal.
            corners = self.facets.surface.triangles[self.facets.examples[self.ids[members]]]
            normals = gaps_and_normals(kind, shapes, self.points(corners))[1].sum(axis=2, keepdims=True)
            normals /= np.linalg.norm(normals, axis=1, keepdims=True) + TINY
        return np.abs(away[:, 0]), np.einsum("ij,ij->i", normals[:, :, 0], self.normals[members])


def sheet_of(facets: Facets, ids: Indices) -> Sheet:
    everyone = facets.neighbours
    links = Groups(np.arange(len(everyone.members), dtype=np.int32), everyone.starts, everyone.sizes)
    first, places = links.expand(ids)
    others = everyone.members[places]
    plane_contacts = sum_by(first, facets.is_plane[others] * facets.contacts[places], len(ids))
    numbers = np.full(len(facets.areas), -1, dtype=np.int32)
    numbers[ids] = np.arange(len(ids))
    inside = numbers[others] >= 0
    first, second, turns = first[inside], numbers[others[inside]], facets.turns[places[inside]]
    smooth = Groups.of_sorted(first[turns < CREASE], second[turns < CREASE], len(ids))
    return Sheet(
        facets,
        facets.precision.tolerance,
        ids,
        first,
        second,
        turns,
        facets.contacts[places[inside]],
        smooth,
        plane_contacts,
        facets.normals[ids],
        facets.surface.vertices[facets.surface.triangles[facets.examples[ids]]].mean(axis=1),
        facets.areas[ids],
        facets.vertices.sizes[ids],
    )
