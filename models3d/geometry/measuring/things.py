"""What can be measured, from plain anchors, in the file's frame."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from meshcue.contract.shapes.things import ThingKind
from models3d.geometry.anchors import Anchor, part_at, place_of
from models3d.geometry.batches import compact
from models3d.geometry.edges import Edge, edge_at
from models3d.geometry.features.feature import PlacedFeature
from models3d.geometry.features.parts import feature_at
from models3d.geometry.measuring.ideals import Core, core_of
from models3d.geometry.measuring.separation import Sheet
from models3d.geometry.nearest import true_nearest
from models3d.geometry.placements import keeps_shape, place_points
from models3d.geometry.primitives import Circle, Line, Plane, Primitive, Sphere, Vector
from models3d.geometry.scene import Matrix, Mesh, Scene
from models3d.geometry.scene_search import checked_points, scene_search

if TYPE_CHECKING:
    from models3d.geometry.brep.extrema import Shape

# Of a CAD part's size: how far its triangles may lie from its faces, with a margin.
_CHORD = 1.5e-3
_KEPT_SHEETS = 8


@dataclass(frozen=True, eq=False, kw_only=True)
class Thing:
    kind: ThingKind
    exact: bool
    """Given as numbers, or read from CAD surfaces."""
    shape: Primitive | None = None
    """The ideal that it lies on; for a feature, that its main wall does."""
    core: Core | None = None
    direction: Line | Plane | None = None
    """What an angle is taken from."""
    build_sheet: Callable[[], Sheet] | None = None
    """None for a fitted element, which has no bounds."""
    residual: float = 0
    part: int | None = None
    mesh: Mesh | None = None
    placement: Matrix = field(default_factory=lambda: np.eye(4))
    slack: float = 0
    """For CAD: how far the sheet may lie from the true shape."""
    anchor: Anchor | None = None
    normal: Vector | None = None
    edge: Edge | None = None
    feature: PlacedFeature | None = None

    @cached_property
    def sheet(self) -> Sheet | None:
        return self.build_sheet() if self.build_sheet else None

    @property
    def is_point(self) -> bool:
        return self.kind in ("point", "surface")

    def cad_near(self, other: Sheet, slack: float) -> "Shape":
        """An exact thing's vertex, edges, or those of its faces that could be the nearest to `other`."""
        from models3d.geometry.brep.extrema import placed_pieces, vertex_shape

        assert self.sheet
        if self.is_point:
            return vertex_shape(self.sheet.vertices[0])
        assert self.mesh and self.mesh.brep and self.mesh.triangle_faces is not None  # noqa: PT018
        if self.edge:
            return placed_pieces(self.mesh.brep, self.placement, [], self.edge.cad_edges)
        near = self.sheet.near(other, slack)
        faces = self.mesh.triangle_faces[self.feature.triangles[near] if self.feature else near]
        return placed_pieces(self.mesh.brep, self.placement, np.unique(faces).tolist(), ())


_sheets: WeakKeyDictionary[Mesh, Mapping[tuple[bytes, int], Sheet]] = WeakKeyDictionary()


def point_thing(point: ArrayLike) -> Thing:
    points = checked_points(point)
    shape = Sphere(points[0], 0)
    return Thing(kind="point", exact=True, shape=shape, core=shape, build_sheet=lambda: Sheet.through(points))


def surface_thing(scene: Scene, anchor: Anchor, near: ArrayLike | None = None) -> Thing:
    """`near` is the point from which the anchor was found, if it was."""
    point, normal = true_nearest(scene, anchor, place_of(scene, anchor).point if near is None else near)
    exact = part_thing(scene, anchor.part).exact
    return replace(point_thing(point), kind="surface", exact=exact, part=anchor.part, anchor=anchor, normal=normal)


def edge_thing(scene: Scene, anchor: Anchor, *, tangent: bool = False) -> Thing:
    edge = edge_at(scene, anchor.part, place_of(scene, anchor).point, tangent=tangent)
    return replace(
        _with_shape(part_thing(scene, anchor.part), edge.curve),
        kind="edge",
        exact=edge.exact,
        edge=edge,
        build_sheet=lambda: Sheet.through(edge.points),
    )


def feature_thing(scene: Scene, anchor: Anchor) -> Thing:
    place_of(scene, anchor)
    feature, part = feature_at(scene, anchor.part, anchor.face), part_thing(scene, anchor.part)
    thing = _with_shape(part, feature.surface)
    if (
        feature.center is not None
        and feature.axis is not None
        and (isinstance(thing.core, Line) or feature.square_ends)
    ):
        axis = Line(feature.center, feature.axis)
        thing = replace(thing, core=axis, direction=axis)
    elif feature.center is not None and isinstance(thing.core, Plane):
        thing = _with_shape(part, Plane(feature.center, thing.core.normal))
    return replace(
        thing,
        kind="feature",
        residual=feature.residual or 0,
        anchor=anchor,
        feature=feature,
        build_sheet=lambda: _sheet(scene, anchor.part, feature.triangles),
    )


def part_thing(scene: Scene, index: int) -> Thing:
    part = part_at(scene, index)
    mesh = scene.meshes[part.mesh]
    is_cad = mesh.brep is not None and mesh.triangle_faces is not None
    return Thing(
        kind="part",
        exact=is_cad and bool(keeps_shape(part.placement[:3, :3])),
        part=index,
        mesh=mesh,
        placement=part.placement,
        slack=_CHORD * scene_search(scene).size(index) if is_cad else 0,
        build_sheet=lambda: _sheet(scene, index, None),
    )


def element_thing(primitive: Primitive) -> Thing:
    return _with_shape(Thing(kind="element", exact=False), primitive)


def _with_shape(thing: Thing, shape: Primitive | None) -> Thing:
    core = core_of(shape) if shape else None
    direction = Line(shape.center, shape.axis) if isinstance(shape, Circle) else core
    return replace(thing, shape=shape, core=core, direction=None if isinstance(direction, Sphere) else direction)


def _sheet(scene: Scene, index: int, triangles: NDArray[np.int32] | None) -> Sheet:
    """The latest few of each mesh are kept, with their trees."""
    part = scene.parts[index]
    mesh = scene.meshes[part.mesh]
    key, kept = (part.placement.tobytes(), -1 if triangles is None else int(triangles[0])), _sheets.get(mesh, {})
    if key not in kept:
        used, corners = compact(mesh.triangles if triangles is None else mesh.triangles[triangles], len(mesh.vertices))
        sheet = Sheet(place_points(part.placement, mesh.vertices[used]), corners)
        kept = _sheets[mesh] = dict([*kept.items(), (key, sheet)][-_KEPT_SHEETS:])
    return kept[key]
