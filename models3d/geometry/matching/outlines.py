"""A feature's place and sizes in the new version's frame, in the form in which two can be compared."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models3d.geometry.box_tree import norms
from models3d.geometry.features.feature import PlacedFeature
from models3d.geometry.matching.bodies import Body
from models3d.geometry.placements import Floats, place_points, squared_scale
from models3d.geometry.scene import Matrix

_FAMILIES = {"hole": "round", "boss": "round", "cylinder": "round"}
_MAIN_SIZES = ("diameter", "radius", "width", "size", "across_flats")
# Relative: what a dimension read from CAD, and one fitted to a mesh, may be off by besides its residual.
_EXACT = 2e-5
_FITTED = 5e-4
# The share of its extent by which a coarse mesh falls short of a round outline.
_FACETING = 0.04


@dataclass(frozen=True, eq=False)
class Outline:
    feature: PlacedFeature
    points: Floats
    """The corners of its triangles."""
    centre: Floats
    axis: Floats
    """Zero where it has none."""
    scale: float
    """From the feature's own numbers to this frame's."""
    noise: float
    """How far its surface may be from where it seems."""

    @property
    def family(self) -> tuple[str, bool]:
        """A feature never becomes one of another family."""
        kind = self.feature.kind
        is_hollow = kind == "hole" or (kind != "plane" and bool(self.feature.concave))
        return ("bevel" if kind == "chamfer" and self.is_flat else _FAMILIES.get(kind, kind)), is_hollow

    @property
    def is_flat(self) -> bool:
        return self.feature.kind == "plane" or (self.feature.kind == "chamfer" and self.feature.directed)

    @cached_property
    def sizes(self) -> dict[str, float]:
        """Without those that only say how far a plain face reaches."""
        ignored = {"cylinder": ("length", "radius")}.get(self.feature.kind, ())
        return {
            name: value * (1 if name.endswith("angle") else self.scale)
            for name, value in self.feature.dimensions.items()
            if name not in ignored
        }

    @cached_property
    def extent(self) -> Floats:
        return np.asarray(np.ptp(self.points, axis=0))

    @cached_property
    def girth(self) -> float:
        """Its size across its axis."""
        area = self.feature.area * self.scale**2
        return next((self.sizes[name] for name in _MAIN_SIZES if name in self.sizes), float(np.sqrt(area))) or 1e-300

    @cached_property
    def signature(self) -> Floats:
        """Features that are equal but for their depth differ by less than 1 in each number."""
        is_sized = any(name in self.sizes for name in _MAIN_SIZES)
        length = self.sizes.get("length", self.girth)
        return np.log([self.girth, length]) / (0.005 if is_sized else _FACETING)

    def overlap(self, other: "Outline") -> float:
        """Of their extents, from 0 to 1: across a flat one's normal, and along any other's axis."""
        if not self.axis.any():
            directions = np.eye(3)
        elif self.is_flat:
            directions = self._directions_in_plane
        else:
            directions = self.axis[None]
        (low, high), (other_low, other_high) = self._span(directions), other._span(directions)
        shared = np.maximum(np.minimum(high, other_high) - np.maximum(low, other_low), 0) + self.noise
        return float(np.prod(shared / (np.maximum(high, other_high) - np.minimum(low, other_low) + self.noise)))

    def offset_to(self, other: "Outline") -> Floats:
        """From its plane or axis to the other's centre."""
        between = other.centre - self.centre
        along = (between @ self.axis) * self.axis
        return np.asarray(along if self.is_flat else between - along)

    def shares_place(self, other: "Outline") -> bool:
        slack = 0 if self.is_flat else 0.02 * self.girth
        return bool(norms(self.offset_to(other)) <= self.noise + other.noise + slack)

    def shift_to(self, other: "Outline") -> Floats:
        """Along its plane or axis it has moved only if both of its ends have, and by as much."""
        noise, offset = self.noise + other.noise, self.offset_to(other)
        if self.feature.kind == "freeform":
            return np.zeros(3)
        is_axial = self.feature.kind not in ("fillet", "chamfer", "cylinder", "cone") or not self._is_partial
        floor = noise if self.is_flat or is_axial else noise + _FACETING * self.girth
        shift = offset if norms(offset) > floor else np.zeros(3)
        if not self.axis.any():
            return shift
        directions = self._directions_in_plane if self.is_flat else self.axis[None]
        (low, high), (other_low, other_high) = self._span(directions), other._span(directions)
        slides, growth = (other_low + other_high - low - high) / 2, np.abs(other_high - other_low - high + low)
        is_congruent = abs(other.feature.area * other.scale**2 / (self.feature.area * self.scale**2 or 1) - 1) < 1e-5
        slack = noise + (0 if is_congruent else _FACETING * (high - low))
        slid = (np.abs(slides) > slack) & (growth <= slack)
        if self.is_flat and (growth > slack).any():
            slid &= np.abs(slides) > growth
        if not self.is_flat and not is_congruent and (growth < noise).all():
            slid = np.abs(slides) > noise + floor
        return np.asarray(shift + (slides * slid) @ directions)

    @property
    def _is_partial(self) -> bool:
        """Its centre is the middle of a patch, which shifts a little with the mesh."""
        return self.feature.kind in ("fillet", "chamfer") or "radius" in self.feature.dimensions

    @cached_property
    def _directions_in_plane(self) -> Floats:
        """Along its longest side and across that, so that a rectangle's extents are its own however it is turned."""
        corners = self.points.reshape(-1, 3, 3)
        sides = (corners[:, [1, 2, 0]] - corners).reshape(-1, 3)
        sides = sides[np.argsort(-norms(sides))[:24]]
        along = sides / np.maximum(norms(sides), 1e-300)[:, None]
        across = np.cross(self.axis, along)
        best = int((np.ptp(self.points @ along.T, axis=0) * np.ptp(self.points @ across.T, axis=0)).argmin())
        return np.array([along[best], across[best]])

    def _span(self, directions: Floats) -> tuple[Floats, Floats]:
        levels = self.points @ directions.T
        return levels.min(axis=0), levels.max(axis=0)


def outline_of(feature: PlacedFeature, body: Body, transform: Matrix, error: float) -> Outline:
    points = place_points(transform, body.corners(feature.triangles).reshape(-1, 3))
    scale = float(np.sqrt(squared_scale(transform[:3, :3])))
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    centre = middle if feature.center is None else place_points(transform, feature.center)
    axis = np.zeros(3) if feature.axis is None else transform[:3, :3] @ feature.axis / scale
    # Text formats keep six digits of a coordinate.
    rounding = (1e-7 if feature.exact else 5e-6) * float(np.abs(body.corners(feature.triangles[:1])).max())
    noise = (
        scale * (1e-5 * feature.part_size + min(rounding, body.coarsest_rounding) + 3 * (feature.residual or 0)) + error
    )
    return Outline(feature, points, centre, axis, scale, noise)


def differences(before: Outline, after: Outline, growth: float) -> dict[str, tuple[float | None, float | None]]:
    """`growth` is the scaling of the whole part, which `before` has been through."""
    share = _EXACT if before.feature.exact and after.feature.exact else _FITTED
    found: dict[str, tuple[float | None, float | None]] = {}
    for name in before.sizes | after.sizes:
        old, new = before.sizes.get(name), after.sizes.get(name)
        is_angle = name.endswith("angle")
        old = old if old is None or is_angle else old / growth
        slack = 0 if is_angle or share == _EXACT else before.noise + after.noise
        if old is None or new is None or abs(new - old) > share * old * (4 if is_angle else 1) + slack:
            found[name] = old, new
    return found
