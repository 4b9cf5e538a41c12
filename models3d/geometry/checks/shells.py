"""A mesh's topology after welding by position, so that seams in UVs, normals or colours are no holes."""

from functools import cached_property
from weakref import WeakKeyDictionary

import igl
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from models3d.geometry.areas import chunks
from models3d.geometry.box_tree import dots
from models3d.geometry.connectivity import NO_NEIGHBOUR, Connectivity, connectivity, distinct
from models3d.geometry.placements import Floats
from models3d.geometry.scene import Mesh, Triangles
from models3d.geometry.topology import Indices, connected_labels, find_edges, following_corners, next_corner, side_ends

Mask = NDArray[np.bool_]
_USUAL_VALENCE = 10


class Winding:
    """How many closed surfaces lie around points: 1 in material, 0 in air, -1 in a body that is inside out."""

    def __init__(self, vertices: Floats, triangles: Triangles) -> None:
        # libigl works in float32 here, so the mesh is brought to the origin and to unit size.
        self._centre, self._size = vertices[triangles[0, 0]], float(np.ptp(vertices, axis=0).max()) or 1
        self._tree = igl.FastWindingNumberBVH()
        self._tree.init((vertices - self._centre) / self._size, triangles.astype(np.int64))

    def at(self, points: Floats) -> Floats:
        if not len(points):
            return np.zeros(0)
        return np.asarray(self._tree.winding_number(np.ascontiguousarray((points - self._centre) / self._size)))


class Shells:
    """Sides are numbered as in `topology`. It must not refer to its mesh, or the mesh would never be freed."""

    def __init__(self, surface: Connectivity) -> None:
        self.surface = surface
        triangles = surface.triangles
        a, b, c = triangles.T
        self.idle: Mask = (a == b) | (b == c) | (c == a)
        """Triangles that take no part: those that name a vertex twice, and those that repeat another."""
        self.idle[surface.repeats[0]] = True
        self._unpaired: Mask = (surface.neighbours == NO_NEIGHBOUR).ravel()
        rim = distinct((np.flatnonzero(self._unpaired) // 3).astype(np.int32))
        rim = rim[~self.idle[rim]]
        edges = find_edges(triangles[rim])
        sides = 3 * rim[edges.sides // 3] + edges.sides % 3
        firsts = sides[edges.starts]
        self.open_sides: Indices = firsts[(edges.counts == 1) & self._unpaired[firsts]]
        self.crowded_sides: Indices = firsts[edges.counts > 2]
        """One side of each edge that more than two triangles share."""
        crowded = np.repeat(edges.counts > 2, edges.counts)
        self._crowded_links = sides[crowded] // 3, np.repeat(firsts, edges.counts)[crowded] // 3

    def middles(self, sides: Indices) -> Floats:
        return np.asarray(self.surface.vertices[side_ends(self.surface.triangles, sides)].mean(axis=1))

    def centres(self, triangles: NDArray[np.integer]) -> Floats:
        return np.asarray(self.surface.vertices[self.surface.triangles[triangles]].mean(axis=-2))

    @cached_property
    def _across(self) -> tuple[Indices, Indices]:
        """For each corner, the neighbour's corner at the same vertex across the side from it; and the flipped sides."""
        triangles, neighbours = self.surface.triangles, self.surface.neighbours
        corners, opposed = np.empty(triangles.size, np.int32), np.empty(triangles.size, bool)
        columns = np.ascontiguousarray(triangles.T)
        for chunk in chunks(len(triangles)):
            sides, others = slice(3 * chunk.start, 3 * chunk.stop), neighbours[chunk].ravel()
            start, end = triangles[chunk].ravel(), following_corners(triangles[chunk]).ravel()
            first, second, third = columns.take(others, axis=1)
            at_first, at_second, at_third = first == start, second == start, third == start
            opposed[sides] = (at_second & (first == end)) | (at_third & (second == end)) | (at_first & (third == end))
            corners[sides] = 3 * others + at_second + at_third + at_third
        corners[self._unpaired] = np.flatnonzero(self._unpaired)
        return corners, np.flatnonzero(~(opposed | self._unpaired)).astype(np.int32)

    @property
    def flipped_sides(self) -> Indices:
        """Both sides of each edge that its two triangles run along in the same direction."""
        return self._across[1]

    @cached_property
    def pinched_vertices(self) -> Indices:
        """Where separate fans of triangles meet in a point."""
        triangles, (swing, flipped) = self.surface.triangles, self._across
        vertices, count = triangles.ravel(), len(self.surface.vertices)
        live, at = np.arange(len(vertices), dtype=np.int32), vertices
        if self.idle.any():
            live = live[np.repeat(~self.idle, 3)]
            at = vertices[live]
        valence, start = np.zeros(count, np.intp), np.zeros(count, np.int32)
        for chunk in chunks(len(at), 1 << 15):
            np.add.at(valence, some := at[chunk].astype(np.intp), 1)
            start[some] = live[chunk]
        # Walking once around a vertex clears nearly all of them, far sooner than labelling every corner does.
        corner, cleared, walking = start, valence < 2, np.ones(count, bool)
        for step in range(1, _USUAL_VALENCE + 1):
            corner = swing.take(corner)
            back = walking & (corner == start)
            cleared |= back & (valence == step)
            walking ^= back
            if not walking.any():
                break
        cleared[side_ends(triangles, self.crowded_sides)] = True
        if cleared.all():
            return live[:0]
        corners = live[~cleared.take(at)]
        ends = next_corner(flipped)
        doubted = ~cleared[vertices[ends]]
        origins = np.concatenate([corners, ends[doubted]])
        targets = np.concatenate([swing[corners], next_corner(swing[flipped[doubted]])])
        fans = connected_labels(len(corners), *np.searchsorted(corners, [origins, targets]).astype(np.int32))
        owners = np.empty(fans.max() + 1, np.int32)
        owners[fans] = vertices[corners]
        return np.flatnonzero(np.bincount(owners) > 1).astype(np.int32)

    @cached_property
    def bodies(self) -> Indices:
        """(m,) labels, equal for triangles that edges connect. An idle triangle is in body 0, and adds nothing."""
        count = len(self.idle)
        others = self._across[0] // 3
        # Links run both ways, so strong components are the same and spare the graph's transposition.
        links = csr_array((np.ones(3 * count), others, np.arange(0, 3 * count + 1, 3, dtype=np.int32)), (count, count))
        # Each link once: a triangle may meet another on two sides, and an unpaired side names its own.
        links.sum_duplicates()
        labels = np.asarray(connected_components(links, connection="strong")[1], np.int32)
        if len(self.crowded_sides):
            first, second = self._crowded_links
            labels = connected_labels(int(labels.max()) + 1, labels[first], labels[second])[labels]
        if self.idle.any():
            real = np.bincount(labels, ~self.idle) > 0
            labels = np.where(real, np.cumsum(real) - 1, 0).astype(np.int32)[labels]
        return labels

    @cached_property
    def body_count(self) -> int:
        return int(self.bodies.max()) + 1

    @cached_property
    def largest_triangles(self) -> Indices:
        """By body."""
        areas, largest = self.surface.areas * ~self.idle, np.zeros(self.body_count)
        np.maximum.at(largest, self.bodies, areas)
        rows, found = np.flatnonzero(areas == largest[self.bodies]), np.zeros(self.body_count, np.int32)
        found[self.bodies[rows]] = rows
        return found

    @cached_property
    def volumes(self) -> Floats:
        """By body: negative where it faces inwards, NaN where it is open or wound both ways."""
        surface = self.surface
        # From a corner of each body, because far from the origin the terms cancel.
        origins = np.zeros(self.body_count, np.int32)
        live = np.flatnonzero(~self.idle)[: 1 if self.body_count == 1 else None]
        origins[self.bodies[live]] = surface.triangles[live, 0]
        apexes, heights = surface.vertices[origins], np.empty(len(self.bodies))
        for chunk in chunks(len(heights)):
            offsets = surface.vertices.take(surface.triangles[chunk, 0], axis=0)
            offsets -= apexes.take(self.bodies[chunk], axis=0)
            heights[chunk] = dots(offsets, surface.normals[chunk])
        volumes = np.bincount(self.bodies, heights * surface.areas * ~self.idle) / 3
        volumes[self.bodies[np.concatenate([self.open_sides, self.flipped_sides]) // 3]] = np.nan
        return np.asarray(volumes, np.float64)

    @cached_property
    def _inward(self) -> tuple[Indices, Indices]:
        if not (self.volumes < 0).any():
            return np.zeros(0, np.int32), np.zeros(0, np.int32)
        bodies = self._solid(-1)
        if self.body_count == 1 or not len(bodies):
            return bodies, bodies[:0]
        is_cavity = (self._windings_within(bodies) > -0.5).all(axis=0)
        return bodies[~is_cavity], bodies[is_cavity]

    def _solid(self, sign: int) -> Indices:
        """The bodies whose volume has that sign. That of a sheet which is doubled to show both sides is rounding."""
        return np.flatnonzero(sign * self.volumes > 1e-6 * self._areas**1.5).astype(np.int32)

    @cached_property
    def _areas(self) -> Floats:
        return np.asarray(np.bincount(self.bodies, self.surface.areas), np.float64)

    def _windings_within(self, bodies: Indices) -> Floats:
        """(7, k): just within each body's largest and outermost triangles, since it may be only partly sunk."""
        rows = np.flatnonzero(np.isin(self.bodies, bodies) & ~self.idle)
        owners, centres = self.bodies[rows], self.centres(rows)
        faces = np.tile(self.largest_triangles, (7, 1))
        for outermost, heights in zip(faces[1:], [*centres.T, *-centres.T], strict=True):
            highest = np.full(self.body_count, -np.inf)
            np.maximum.at(highest, owners, heights)
            is_highest = heights == highest[owners]
            outermost[owners[is_highest]] = rows[is_highest]
        faces, depths = faces[:, bodies], 0.2 * self.volumes[bodies] / self._areas[bodies]
        within = self.centres(faces) - self.surface.normals[faces] * depths[:, None]
        return self.winding.at(within.reshape(-1, 3)).reshape(faces.shape)

    @cached_property
    def backwards(self) -> Indices:
        """Bodies that face into the material: those that are inside out, and cavities that were turned with them."""
        if not len(self.inside_out) or not len(others := self._solid(1)):
            return self.inside_out
        return np.concatenate([self.inside_out, others[(self._windings_within(others) < 0.5).all(axis=0)]])

    @property
    def inside_out(self) -> Indices:
        return self._inward[0]

    @property
    def cavities(self) -> Indices:
        """Bodies that face inwards, within material."""
        return self._inward[1]

    @cached_property
    def winding(self) -> Winding:
        return Winding(self.surface.vertices, self.surface.triangles)


_known: WeakKeyDictionary[Mesh, Shells] = WeakKeyDictionary()


def shells_of(mesh: Mesh) -> Shells:
    if mesh not in _known:
        _known[mesh] = Shells(connectivity(mesh))
    return _known[mesh]


def is_open(mesh: Mesh) -> bool:
    """A crack in the triangles of a closed B-rep is no fault of the model."""
    if not len(shells_of(mesh).open_sides):
        return False
    if mesh.brep is None:
        return True
    from models3d.geometry.brep.validity import is_closed

    return not is_closed(mesh.brep)


def patch_labels(neighbours: Indices, chosen: Mask, reach: int = 0) -> Indices:
    """(m,) labels, equal for chosen triangles that are connected once each has grown by `reach` rings."""
    # The extra slot is the one that NO_NEIGHBOUR names.
    grown = np.append(chosen, False)
    for _ in range(reach):
        grown[neighbours[grown[:-1]]] = True
        grown[NO_NEIGHBOUR] = False
    rows = np.flatnonzero(grown).astype(np.int32)
    around = neighbours[rows]
    linked = grown[around]
    return connected_labels(len(chosen), np.repeat(rows, 3)[linked.ravel()], around[linked])
