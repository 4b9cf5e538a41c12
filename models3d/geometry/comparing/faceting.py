"""Where the surface that a mesh stands for lies, between its vertices.

Two meshes of one cylinder can be further apart than the edit that is looked for, so no one threshold serves. A point
on a recognised surface is moved onto it. Elsewhere, the angles between triangles bound how far off it can be.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.box_tree import Rows, dots, groups, norms
from models3d.geometry.comparing.chords import chord_sags
from models3d.geometry.comparing.skins import Mask, Skin
from models3d.geometry.connectivity import NO_NEIGHBOUR, connectivity
from models3d.geometry.features.feature import PlacedFeature
from models3d.geometry.features.parts import features_of, surface_at
from models3d.geometry.fitting import distances, normals_at, transformed
from models3d.geometry.matching import Body
from models3d.geometry.matching.bodies import widths_of
from models3d.geometry.placements import Floats, keeps_shape
from models3d.geometry.primitives import Circle, Cone, Cylinder, Line, Plane, Sphere, Surface, Torus
from models3d.geometry.triangle_search import nearest_weights

MOST_RECOGNISED = 100_000
"""Triangles of a mesh. Past this, its facets are too fine to matter and recognising takes long."""
_KINDS = (Plane, Cylinder, Cone, Sphere, Torus)
_FEW = 2_000
_CREASE = np.radians(50)
_ON_SURFACE = 5e-5
_MOST_PATCHES = 12
# The share of a correction that is not trusted.
_DOUBTED = 0.15
# How much coarser than its recognised facets a mesh may be elsewhere.
_COARSER = 1.25
# In sags: the width of a chord over 23°.
_WIDEST_CHORD = 20
_CENTRE_AND_MIDDLES = np.array([[2, 2, 2], [3, 3, 0], [0, 3, 3], [3, 0, 3]]) / 6


@dataclass(frozen=True, eq=False)
class Truth:
    """For points on triangles."""

    offsets: Floats
    """(n, 3) to the true surface, as far as it is known."""
    normals: Floats
    doubts: Floats
    """How much further off it may be, if the surface is what it was recognised as."""
    guesses: Floats
    """And if not. A coarse torus is made of cylinders, and a coarse cylinder of planes."""
    kinds: Rows
    """Of surface; 0 where none was recognised."""
    axes: Floats

    def confirms(self, other: "Truth") -> Mask:
        """Where both are surfaces of one kind and direction."""
        is_parallel = np.abs(dots(self.axes, other.axes)) > 1 - 1e-6
        return np.asarray((self.kinds == other.kinds) & (self.kinds > 0) & is_parallel)

    @property
    def is_flat(self) -> Mask:
        return np.asarray(self.kinds == 1 + _KINDS.index(Plane))

    @property
    def is_round(self) -> Mask:
        return self.kinds > 1 + _KINDS.index(Plane)


def is_drawn(body: Body) -> bool:
    """Whether it is CAD, or a mesh that looks exported from CAD: scans and sculpts have no coplanar neighbours."""
    mesh = body.scene.meshes[body.scene.parts[body.part].mesh]
    if mesh.brep is not None or len(mesh.triangles) <= _FEW:
        return True
    if len(mesh.triangles) > MOST_RECOGNISED:
        return False
    links = connectivity(body.mesh)
    level = (links.neighbours != NO_NEIGHBOUR) & (
        dots(links.normals[links.neighbours], links.normals[:, None]) > 1 - 1e-9
    )
    return bool(level.mean() > 0.02)


class Faceting:
    def __init__(self, skin: Skin, *, literal: bool = False) -> None:
        """`literal` takes a scan's triangles as they are: their angles are noise, not curvature."""
        self._skin, self._literal = skin, literal
        self._surfaces: list[Surface] = []
        self._surface_of = np.full(len(skin.areas), -1, np.int32)
        self._recognised: set[int] = set()
        self._sags = np.full(len(skin.areas), np.nan)
        self._chords = np.zeros(len(skin.areas))
        self._coarseness = np.zeros((len(skin.bodies), 2))
        """By body, of a mesh's recognised round surfaces: the most that a facet sags, and that it leans in radians."""

    def at(self, triangles: Rows, points: Floats) -> Truth:
        offsets, normals = self.onto_surfaces(triangles, points)
        surfaces = self._surface_of[triangles]
        kinds = np.array([*(_KINDS.index(type(surface)) + 1 for surface in self._surfaces), 0])[surfaces]
        axes = np.array([*map(_axis_of, self._surfaces), np.zeros(3)])[surfaces]
        guesses = np.zeros(len(points))
        unsure = np.flatnonzero((surfaces < 0) | ~self._is_cad[self._skin.owners(triangles)])
        weights = nearest_weights(self._skin.corners(triangles[unsure]), points[unsure])[0]
        inwards = np.sqrt(np.clip(3 * dots(weights, weights[:, [1, 2, 0]]), 0, 1))
        guesses[unsure] = np.maximum(self.bounds(triangles[unsure]), self._chords[triangles[unsure]]) * inwards
        return Truth(offsets, normals, _DOUBTED * norms(offsets), guesses, kinds, axes)

    def spans(self, triangles: Rows, other: "Faceting", across: Rows, within: float) -> tuple[Floats, Mask, Mask]:
        """Of triangles with their corners on the round surface `across` them: the most that this mesh sags, whether
        each is as fine as the mesh is elsewhere, and whether it is far coarser.

        The first is an arc of too few steps to be recognised, and the second a flat on a shaft.
        """
        skin = self._skin
        sags, leans = (_COARSER * self._coarseness[skin.owners(triangles)]).T
        offsets, normals = other.onto_surfaces(across.repeat(3), skin.corners(triangles).reshape(-1, 3))
        is_on = (norms(offsets).reshape(-1, 3).max(axis=1) < within) & (sags > within / 100)
        cosines = np.abs(dots(normals.reshape(-1, 3, 3), skin.normals[triangles, None])).min(axis=1)
        on_shaft = self._is_round(self._surface_of[skin.neighbours[triangles]]).any(axis=1)
        # A flat is squarer to its shaft in the middle than at its corners. An end face leans alike all along its rim.
        middles = other.onto_surfaces(across, skin.corners(triangles).mean(axis=1))[1]
        on_shaft &= 1 - np.abs(dots(middles, skin.normals[triangles])) < (1 - cosines) / 2
        return sags, is_on & (cosines > np.cos(leans)), is_on & on_shaft & (cosines < np.cos(2 * leans))

    def deepest_sags(self, triangles: Rows) -> Floats:
        """The most that any facet of each one's body may sag; zero where no round surface of a mesh shows that."""
        return np.asarray(_COARSER * self._coarseness[self._skin.owners(triangles), 0])

    def may_be_chords(self, triangles: Rows) -> Mask:
        """Whether each is of a mesh from CAD, and narrow enough to sag as those around it do."""
        owners = self._skin.owners(triangles)
        found = np.asarray(self._is_drawn[owners] & ~self._is_cad[owners])
        if found.any():
            found[found] = widths_of(self._skin.corners(triangles[found])) < _WIDEST_CHORD * self.nearby(
                triangles[found]
            )
        return found

    def is_loose(self, triangles: Rows) -> Mask:
        """On no recognised surface, or on a plane that may be no more than one facet."""
        sizes = np.bincount(self._surface_of + 1)
        return np.asarray((self._surface_of[triangles] < 0) | (sizes[self._surface_of[triangles] + 1] <= 2))

    def nearby(self, triangles: Rows) -> Floats:
        """The most that any triangle which touches each is off: a flat face's round outline is faceted too."""
        skin = self._skin
        ring = skin.around(skin.triangles[triangles])
        new = ring[np.isnan(self._sags[ring])]
        spots = (_CENTRE_AND_MIDDLES @ skin.corners(new)).reshape(-1, 3)
        known = norms(self.onto_surfaces(new.repeat(4), spots)[0]).reshape(-1, 4).max(axis=1)
        is_sure = (self._surface_of[new] >= 0) & self._is_cad[skin.owners(new)]
        self._sags[new] = np.where(is_sure, known, np.maximum(known, self.bounds(new) / (1 + (known > 0))))
        self._sags[new] = np.maximum(self._sags[new], self._chords[new])
        most = np.zeros(len(skin.vertices))
        np.maximum.at(most, skin.triangles[ring].ravel(), self._sags[ring].repeat(3))
        return np.asarray(most[skin.triangles[triangles]].max(axis=1))

    def bounds(self, triangles: Rows) -> Floats:
        """By angles alone. A facet sags by its height times the angle to the next, over 3 on a ball or 8 on a rod."""
        skin = self._skin
        rows, back = np.unique(triangles, return_inverse=True)
        across, corners = skin.neighbours[rows], skin.corners(rows)
        angles = skin.turns(rows)
        angles[angles > _CREASE] = 0
        sides = np.maximum(norms(corners[:, [1, 2, 0]] - corners), 1e-100)
        # A wide face beside a narrow strip does not bend with it.
        heights = 2 * np.minimum(skin.areas[rows, None], 3 * skin.areas[across]) / sides
        bounds = (angles * heights).max(axis=1) / 2
        if self._literal:
            bounds *= self._is_drawn[skin.owners(rows)]
        return np.asarray(bounds[back])

    @cached_property
    def _is_cad(self) -> Mask:
        return np.array([body.scene.meshes[body.scene.parts[body.part].mesh].brep for body in self._skin.bodies], bool)

    @cached_property
    def _is_drawn(self) -> Mask:
        return np.array([is_drawn(body) for body in self._skin.bodies])

    def onto_surfaces(self, triangles: Rows, points: Floats) -> tuple[Floats, Floats]:
        """Offsets to the triangles' curved surfaces, or zero, and the outward normals there."""
        for owner in set(np.unique(self._skin.owners(triangles)).tolist()) - self._recognised:
            self._recognise(owner)
        offsets, normals = np.zeros_like(points), self._skin.normals.take(triangles, axis=0)
        for rows in groups(self._surface_of[triangles]) if self._surfaces else ():
            index = self._surface_of[triangles[rows[0]]]
            if index >= 0 and not isinstance(surface := self._surfaces[index], Plane):
                away = normals_at(surface, points[rows])
                offsets[rows] = -distances(surface, points[rows])[:, None] * away
                normals[rows] = away * np.where(dots(away, normals[rows]) < 0, -1, 1)[:, None]
        return offsets, normals

    def _is_round(self, surfaces: NDArray[np.int32]) -> Mask:
        # The extra slot is for triangles on no surface.
        return np.asarray(np.array([*(not isinstance(one, Plane) for one in self._surfaces), False])[surfaces])

    def _recognise(self, owner: int) -> None:
        self._recognised.add(owner)
        body = self._skin.bodies[owner]
        if self._is_drawn[owner] and keeps_shape(body.placement[:3, :3]):
            for feature in features_of(body.scene, body.part):
                if feature.kind != "freeform" and body.holds(feature.triangle):
                    self._claim(owner, feature)
        if self._is_drawn[owner]:
            rows = slice(*self._skin.starts[owner : owner + 2])
            is_vague = self._surface_of[rows] < 0
            # On a mesh, the slivers of a bent fillet are also taken for a row of straight ones.
            is_bent = self._is_round(self._surface_of[rows]) & ~self._is_cad[owner]
            self._chords[rows] = chord_sags(self._skin, rows) * (is_vague | is_bent)
            if not self._is_cad[owner] and len(known := rows.start + np.flatnonzero(~is_vague)):
                corners = self._skin.corners(known)
                middles = ((corners + corners[:, [1, 2, 0]]) / 2).reshape(-1, 3)
                sags = norms(self.onto_surfaces(known.repeat(3), middles)[0])
                normals = self.onto_surfaces(known.repeat(3), corners.reshape(-1, 3))[1].reshape(-1, 3, 3)
                cosine = np.quantile(dots(normals, self._skin.normals[known, None]).min(axis=1), 0.02)
                self._coarseness[owner] = sags.max(), np.arccos(min(cosine, 1))

    def _claim(self, owner: int, feature: PlacedFeature) -> None:
        """A feature names its main surface. Its others, such as a counterbore's, are asked for one by one."""
        skin, surface, waiting = self._skin, feature.surface, feature.triangles
        body = skin.bodies[owner]
        if body.triangles is not None:
            waiting = waiting[np.isin(waiting, body.triangles, kind="table")]
        for _ in range(_MOST_PATCHES):
            placed = surface and transformed(surface, skin.motion @ body.frame)
            if placed and not isinstance(placed, Line | Circle):
                rows = skin.rows_of(owner, waiting)
                corners = skin.corners(rows)
                on = np.abs(distances(placed, corners)).reshape(-1, 3).max(axis=1) < _ON_SURFACE * body.size
                # A hole's floor has its corners on the wall too.
                on &= np.abs(dots(normals_at(placed, corners.mean(axis=1)), skin.normals[rows])) > 0.75
                self._surface_of[rows[on]] = len(self._surfaces)
                self._surfaces.append(placed)
                waiting = waiting[~on]
            if not len(waiting):
                return
            waiting = np.roll(waiting, len(waiting) // 2)
            surface = surface_at(body.scene, body.part, int(waiting[0]))


def _axis_of(surface: Surface) -> Floats:
    if isinstance(surface, Sphere):
        return np.array([0.0, 0, 1])
    return surface.normal if isinstance(surface, Plane) else surface.axis
