"""Placing a package's objects as the parts and groups of a scene."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from meshcue.contract.files.materials import Role
from models3d.geometry.formats.threemf import meshes
from models3d.geometry.formats.threemf.document import Document
from models3d.geometry.formats.threemf.hierarchy import Hierarchy, Node
from models3d.geometry.formats.threemf.library import Library
from models3d.geometry.formats.threemf.package import Package
from models3d.geometry.formats.threemf.properties import Properties
from models3d.geometry.formats.threemf.rows import UNSET
from models3d.geometry.formats.threemf.slicers import Volume, read_project
from models3d.geometry.refusals import empty
from models3d.geometry.scene import NO_MATERIAL, Group, Matrix, Mesh, Part, Scene


@dataclass(frozen=True)
class _Inherited:
    """What an object takes from those above it."""

    plate: int | None
    name: str = ""
    """The slicer's name for it, which outranks its own."""
    fallback_name: str = ""
    group: int | None = None
    role: Role = "model"
    filament: int = 0
    printable: bool = True


def assemble(package: Package) -> Scene:
    package.check_triangle_count()
    # A transform that overflows is refused later, with the other numbers that are not finite.
    with np.errstate(over="ignore", invalid="ignore"):
        return _Assembly(package).scene()


class _Assembly:
    def __init__(self, package: Package) -> None:
        self._library = Library(package)
        self._project = read_project(package, self._library)
        self._hierarchy = Hierarchy(package, self._project)
        self._has_filaments = any(self._project.filaments)
        self._properties: dict[Document, Properties] = {}
        self._built: dict[tuple[Node, int], tuple[int, int | None]] = {}
        self._meshes: list[Mesh] = []
        self._parts: list[Part] = []
        self._groups: list[Group] = []

    def scene(self) -> Scene:
        seen: Counter[Node] = Counter()
        for (node, transform), item in zip(self._hierarchy.items(), self._hierarchy.root.items, strict=True):
            if node.parts:
                plate = self._project.plates.get((node.object.id, seen[node]))
                self._place(node, transform, _Inherited(plate, printable=item.printable))
            seen[node] += 1
        self._settle_switched_off()
        beams = self._hierarchy.beam_count()
        if not self._parts:
            raise empty(*self._why_empty(beams))
        if beams:
            self._library.notice("POINTS_OR_LINES", f"Only surfaces are shown; left out: {beams:,} lattice beams.")
        images, notices = self._library.images.finish()
        notices += self._library.notices.values()
        return Scene(self._meshes, self._parts, self._groups, self._library.materials, images, notices)

    def _settle_switched_off(self) -> None:
        roles = Counter(part.role for part in self._parts)
        if roles["switched_off"] and roles["model"]:
            message = (
                f"Parts that are switched off for printing ({roles['switched_off']:,}) are not counted, checked or "
                "exported. Switch them on in the slicer if they belong to the model."
            )
            self._library.notice("SWITCHED_OFF", message)
        elif roles["switched_off"]:
            self._parts = [replace(part, role="model") if part.role == "switched_off" else part for part in self._parts]
            message = "Every object is switched off for printing, so all of them are taken as the model."
            self._library.notice("SWITCHED_OFF", message)

    def _why_empty(self, beams: int) -> tuple[str, ...]:
        root = self._hierarchy.root
        if beams:
            return (f"It has no triangles, only a lattice of {beams:,} beams.",)
        if root.objects and not root.items:
            return "It defines objects, but its build places none.", "Put them on the build plate and export it again."
        return "It has no triangles.", "Save the project or export the model itself: a sliced 3MF holds only G-code."

    def _place(self, node: Node, transform: Matrix, above: _Inherited) -> None:
        name = above.name or node.settings.name or node.object.name or above.fallback_name
        filament = above.filament or node.settings.filament
        members = [volume.name for _, volume in node.volumes]
        members += [volume.name or child.settings.name or child.object.name for child, _, volume in node.children]
        group = above.group
        if above.role == "model" and node.object.role != "model":
            above = replace(above, role=node.object.role)
        # An object with one member needs no group of its own, unless that would lose its name.
        if len(members) > 1 or (name and members[0] and members[0] != name):
            self._groups.append(Group(name or f"Object {node.object.id}", group))
            group = len(self._groups) - 1
        fallback_name = name if len(members) == 1 else ""
        for span, volume in node.volumes:
            mesh, material = self._mesh(node, span)
            role = _role(above, volume)
            if role == "model" and self._has_filaments:
                loaded = self._filament(volume.filament or filament)
                material = None if loaded == NO_MATERIAL else loaded
            if role == "model" and not above.printable:
                role = "switched_off"
            scale = self._hierarchy.millimetres(node.document)
            placement = transform if scale == 1 else transform * (scale, scale, scale, 1)
            self._parts.append(Part(volume.name or name, mesh, placement, group, material, role, above.plate))
        for child, relative, volume in node.children:
            role, loaded = _role(above, volume), volume.filament or filament
            below = _Inherited(above.plate, volume.name, fallback_name, group, role, loaded, above.printable)
            self._place(child, transform @ relative, below)

    def _mesh(self, node: Node, span: range) -> tuple[int, int | None]:
        """Its number, and the material that the model itself gives it."""
        if (node, span.start) not in self._built:
            mesh, extras = meshes.bare_mesh(node.document, node.object, span)
            material = None
            if self._has_filaments:
                mesh = meshes.with_paint(mesh, extras, self._filament)
            elif extras is not None or node.object.property_group != UNSET:
                if node.document not in self._properties:
                    self._properties[node.document] = Properties(node.document, self._library)
                properties = self._properties[node.document]
                mesh, material = meshes.with_properties(mesh, extras, node.object, properties, self._library)
                if extras is not None and meshes.is_painted(extras):
                    message = "It is painted, but does not say which colours its filaments have. Save it as a project."
                    self._library.notice("MISSING_FILAMENTS", message)
            self._built[node, span.start] = len(self._meshes), material
            self._meshes.append(mesh)
        return self._built[node, span.start]

    def _filament(self, number: int) -> int:
        """Its material. Slicers print with the first filament where none is named, or one past the list."""
        filaments = self._project.filaments
        number = number if 1 <= number <= len(filaments) else 1
        color = filaments[number - 1]
        return self._library.plain((*color[:3], 255), f"Filament {number}") if color else NO_MATERIAL


def _role(above: _Inherited, volume: Volume) -> Role:
    return volume.role if above.role == "model" else above.role
