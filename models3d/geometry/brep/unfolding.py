"""From an assembly to a scene: each body meshed once, and placed as often as it is used."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from meshcue.contract import limits
from meshcue.contract.files.materials import Material
from meshcue.contract.notices import Notice
from models3d.geometry.brep.assembly import Body, Color, Instance, Product, count_placed
from models3d.geometry.brep.flaws import Flaw, flaw_of
from models3d.geometry.brep.meshing import mesh_shape
from models3d.geometry.brep.shapes import ShapeKey, compound_of, face_keys
from models3d.geometry.placements import place_points
from models3d.geometry.refusals import check_parts, check_triangles, empty
from models3d.geometry.scene import NO_MATERIAL, Group, Matrix, Mesh, Part, Points, Scene

_PLACES_NAMED = 20


def scene_of(root: Product, *, is_healed: bool = True) -> Scene:
    """`root` stands for the file, and does not become a group."""
    check_parts(_count(root, lambda product: bool(product.bodies)))
    bodies = _count(root, lambda product: len(product.bodies))
    has_wires = _count(root, lambda product: product.has_wires) > 0
    unfolding = _Unfolding(merge_bodies=bodies > limits.PARTS, is_healed=is_healed)
    unfolding.place(root, "", np.eye(4), None, None)
    if not unfolding.parts:
        if unfolding.gaps:
            raise empty("None of its faces could be built: their geometry is damaged.")
        raise empty("It holds only points and curves, and no surfaces." if has_wires else "It holds no geometry.")
    notices = [*_gap_notices(unfolding.gaps), *_flaw_notices(unfolding.flaws), *root.notices]
    if has_wires:
        message = "The file also holds points or curves. Only its surfaces are shown and measured."
        notices.append(Notice(code="POINTS_OR_LINES", message=message))
    materials = [Material(color=color, alpha_mode="blend" if color[3] < 1 else "opaque") for color in unfolding.colors]
    return Scene(unfolding.meshes, unfolding.parts, unfolding.groups, materials, notices=notices)


def _count(root: Product, own: Callable[[Product], int]) -> int:
    return count_placed(root, lambda product: (instance.product for instance in product.instances), own)


def _gap_notices(gaps: list[tuple[str, Points]]) -> list[Notice]:
    notices = []
    for name, point in gaps[:_PLACES_NAMED]:
        message = f"A face of {name or 'the model'} is damaged and is not shown. Repair it in CAD and export again."
        notices.append(Notice(code="MISSING_FACE", message=message, point=tuple(point.tolist())))
    if len(gaps) > _PLACES_NAMED:
        message = f"{len(gaps) - _PLACES_NAMED:,} more faces are damaged and are not shown."
        notices.append(Notice(code="MISSING_FACE", message=message, point=tuple(gaps[_PLACES_NAMED][1].tolist())))
    return notices


def _flaw_notices(flaws: list[tuple[str, Flaw]]) -> list[Notice]:
    messages = [
        f"{name or 'The model'} {flaw.finding}, so its shape there may be wrong. Repair it in CAD and export again."
        for name, flaw in flaws[:_PLACES_NAMED]
    ]
    messages.append(f"{len(flaws) - _PLACES_NAMED:,} more bodies are flawed.")
    return [
        Notice(code="FLAWED_BODY", message=message, point=tuple(flaw.point.tolist()))
        for message, (_, flaw) in zip(messages, flaws, strict=False)
    ]


def _merged(bodies: list[Body]) -> Body:
    colors = {
        face: color
        for body in bodies
        for face in face_keys(body.shape)
        if (color := body.face_colors.get(face, body.color))
    }
    return Body(compound_of(body.shape for body in bodies), face_colors=colors)


@dataclass(frozen=True)
class _Drawn:
    body: Body
    mesh: int
    color: Color | None
    flaw: Flaw | None


class _Unfolding:
    def __init__(self, merge_bodies: bool, is_healed: bool) -> None:
        self.meshes: list[Mesh] = []
        self.parts: list[Part] = []
        self.groups: list[Group] = []
        self.colors: dict[Color, int] = {}
        self.gaps: list[tuple[str, Points]] = []
        self.flaws: list[tuple[str, Flaw]] = []
        self._merge_bodies, self._is_healed = merge_bodies, is_healed
        self._drawn: dict[Product, list[_Drawn]] = {}
        self._by_body: dict[Body, tuple[_Drawn | None, list[Points]]] = {}
        self._plain: dict[int, int] = {}
        self._barren: set[Product] = set()
        self._triangles = 0

    def place(self, product: Product, name: str, placement: Matrix, group: int | None, color: Color | None) -> None:
        part_count, group_count = len(self.parts), len(self.groups)
        drawn = self._draw(product, name, placement)
        if name and (len(drawn) + len(product.instances) > 1 or _wraps_named(product)):
            self.groups.append(Group(name, group))
            group = group_count
        for number, one in enumerate(drawn, 1):
            part_name = name or one.body.name
            if len(drawn) > 1:
                part_name = one.body.name or (name and f"{name} {number}")
            mesh = self._without_face_colors(one.mesh) if color else one.mesh
            self.parts.append(Part(part_name, mesh, placement, group, self._material(color or one.color)))
        inherited = name if len(self.groups) == group_count else ""
        for instance in product.instances:
            # Skipping these keeps a tree of empty products from being unfolded, however wide it is.
            if instance.product not in self._barren:
                child_name = _name_of(instance) or inherited
                self.place(instance.product, child_name, placement @ instance.placement, group, color or instance.color)
        if len(self.parts) == part_count:
            self._barren.add(product)
            del self.groups[group_count:]

    def _draw(self, product: Product, name: str, placement: Matrix) -> list[_Drawn]:
        if product not in self._drawn:
            bodies = [_merged(product.bodies)] if self._merge_bodies and len(product.bodies) > 1 else product.bodies
            gaps = list(product.gaps)
            self._drawn[product] = []
            for body in bodies:
                if body not in self._by_body:
                    self._by_body[body] = self._mesh(body)
                drawn, body_gaps = self._by_body[body]
                gaps += body_gaps
                if drawn:
                    self._drawn[product].append(drawn)
            self.gaps += [(name, place_points(placement, gap)) for gap in gaps]
            # A missing face has its own notice, and is the likely cause of any flaw.
            flaws = [] if gaps else [one.flaw for one in self._drawn[product] if one.flaw]
            self.flaws += [(name, replace(flaw, point=place_points(placement, flaw.point))) for flaw in flaws]
        return self._drawn[product]

    def _mesh(self, body: Body) -> tuple[_Drawn | None, list[Points]]:
        meshed = mesh_shape(body.shape)
        mesh = meshed.mesh
        if mesh is None:
            return None, meshed.gaps
        self._triangles += len(mesh.triangles)
        check_triangles(self._triangles)
        colors = [body.face_colors.get(ShapeKey(origin), body.color) for origin in meshed.origins]
        # Many exporters colour every face and not the body. The part then takes its commonest colour.
        color = body.color if body.color in colors else _commonest(colors)
        if any(one != color for one in colors):
            materials = [self._material(one) if one and one != color else NO_MATERIAL for one in colors]
            mesh = replace(mesh, triangle_materials=np.array(materials, np.int32)[mesh.triangle_faces])
        self.meshes.append(mesh)
        flaw = flaw_of(body, mesh, is_healed=self._is_healed)
        return _Drawn(body, len(self.meshes) - 1, color, flaw), meshed.gaps

    def _without_face_colors(self, mesh: int) -> int:
        if self.meshes[mesh].triangle_materials is None:
            return mesh
        if mesh not in self._plain:
            self._plain[mesh] = len(self.meshes)
            self.meshes.append(replace(self.meshes[mesh], triangle_materials=None))
        return self._plain[mesh]

    def _material(self, color: Color | None) -> int | None:
        return None if color is None else self.colors.setdefault(color, len(self.colors))


def _commonest(colors: list[Color | None]) -> Color | None:
    return Counter(colors).most_common(1)[0][0]


def _name_of(instance: Instance) -> str:
    return instance.product.name or instance.name


def _wraps_named(product: Product) -> bool:
    return any(_name_of(instance) for instance in product.instances)
