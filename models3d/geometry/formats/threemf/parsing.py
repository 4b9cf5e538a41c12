"""From the XML of a model part to a `Document`."""

from collections.abc import Callable, Iterable

import numpy as np

from meshcue.contract import limits
from models3d.geometry.formats.threemf.document import Document, Object, PropertyGroup, Reference
from models3d.geometry.formats.threemf.library import parse_color
from models3d.geometry.formats.threemf.markup import (
    MOST_ELEMENTS,
    Attributes,
    Markup,
    number,
    quoted,
    too_many_elements,
    whole_number,
)
from models3d.geometry.formats.threemf.rows import Rows, Table, Totals, optional_index
from models3d.geometry.formats.threemf.runs import PADDING, RunFinder
from models3d.geometry.formats.threemf.slicers import CURA_ROLES
from models3d.geometry.refusals import malformed
from models3d.geometry.scene import Matrix

_MICROSOFT = "http://schemas.microsoft.com/3dmanufacturing/"
_PRODUCTION = f"{_MICROSOFT}production/2015/06"
_READ_NAMESPACES = {
    "",
    f"{_MICROSOFT}2013/01",
    f"{_MICROSOFT}core/2015/02",
    f"{_MICROSOFT}material/2015/02",
    f"{_MICROSOFT}beamlattice/2017/02",
}
# These add nothing that changes the shape of a mesh.
_PASSED_NAMESPACES = {
    _PRODUCTION,
    f"{_MICROSOFT}production/alternatives/2021/04",
    f"{_MICROSOFT}slice/2015/07",
    f"{_MICROSOFT}trianglesets/2021/07",
    f"{_MICROSOFT}beamlattice/balls/2020/07",
}
_MILLIMETRES = {"micron": 0.001, "millimeter": 1, "centimeter": 10, "inch": 25.4, "foot": 304.8, "meter": 1000}
_GROUP_ENTRIES = {
    "basematerials": "base",
    "colorgroup": "color",
    "texture2dgroup": "tex2coord",
    "compositematerials": "composite",
    "multiproperties": "multi",
}
_CHILDREN = {
    "": ("model",),
    "model": ("resources", "build"),
    "resources": ("object", "texture2d", *_GROUP_ENTRIES),
    "object": ("mesh", "components", "metadatagroup"),
    "metadatagroup": ("metadata",),
    "mesh": ("vertices", "triangles", "beamlattice"),
    "vertices": ("vertex",),
    "triangles": ("triangle",),
    "beamlattice": ("beams",),
    "beams": ("beam",),
    "components": ("component",),
    "build": ("item",),
} | {group: (entry,) for group, entry in _GROUP_ENTRIES.items()}
_MOST_PROPERTIES = 3 * limits.STORED_TRIANGLES
_IDENTITY = np.eye(4)

_Handler = Callable[[Attributes], None]
# An element that is read, or None within one that is not.
_Context = str | None


def parse_document(member: str, blocks: Iterable[bytes], earlier: Totals) -> Document:
    return _Parser(quoted(member), earlier).parse(blocks)


class _Parser:
    def __init__(self, member: str, earlier: Totals) -> None:
        self._member = member
        self._document = Document()
        self._rows = Rows(earlier)
        self._markup = Markup(member, self._start, self._end)
        self._prefixes: dict[str | None, str] = {}
        self._markup.parser.StartNamespaceDeclHandler = self._prefixes.setdefault
        self._open: list[_Context] = [""]
        self._last: tuple[int, _Context] = (-1, None)
        self._kept = self._properties = 0
        self._object = Object(0, "")
        self._group = PropertyGroup("", {}, Table(np.uint8, 4))
        handlers: dict[str, _Handler] = {
            "model": self._read_model,
            "object": self._read_object,
            "vertex": self._rows.add_vertex,
            "triangle": self._rows.add_triangle,
            "beam": self._read_beam,
            "metadata": self._read_setting,
            "component": lambda attributes: self._object.components.append(self._reference(attributes)),
            "item": lambda attributes: self._document.items.append(self._reference(attributes)),
            "texture2d": self._read_texture,
            "color": self._read_color,
            "tex2coord": self._read_coordinate,
        }
        handlers |= dict.fromkeys(_GROUP_ENTRIES, self._read_group)
        self._handlers = dict.fromkeys(_GROUP_ENTRIES.values(), self._read_entry) | handlers

    def parse(self, blocks: Iterable[bytes]) -> Document:
        finder = RunFinder()
        for block in blocks:
            self._read_block(b"".join((PADDING, block, PADDING)), finder)
            self._check_limits()
        self._markup.feed(b"", last=True)
        document = self._document
        document.vertices, document.triangles, document.extras = self._rows.finish()
        return document

    def _read_block(self, text: bytes, finder: RunFinder) -> None:
        position = len(PADDING)
        for run in finder.find(text):
            expected = (self._markup.fed + run.start - position, run.element)
            self._markup.feed(text[position : run.second])
            position = run.second
            # The parser took the run's first element for what it seemed to be, so its siblings are the same.
            if self._last == expected:
                add = self._rows.vertices.extend if run.element == "vertex" else self._rows.add_triangles
                add(run.rows)
                position = run.end
        self._markup.feed(text[position : -len(PADDING)])

    def _check_limits(self) -> None:
        self._rows.check_limits()
        if self._kept > MOST_ELEMENTS or self._properties > _MOST_PROPERTIES:
            raise too_many_elements()

    def _start(self, name: str, attributes: Attributes) -> None:
        element = _ELEMENTS.get((self._open[-1], name))
        self._open.append(element)
        if element is None:
            if len(self._open) == 2:
                raise malformed(f"{self._member} is XML, but not a 3MF model.")
            self._markup.check_depth(len(self._open))
        elif handler := self._handlers.get(element):
            self._last = (self._markup.parser.CurrentByteIndex, element)
            handler(attributes)

    def _end(self, _: str) -> None:
        element = self._open.pop()
        if element == "metadata":
            self._markup.parser.CharacterDataHandler = None
        elif element == "object":
            self._object.vertex_end, self._object.triangle_end = self._rows.vertices.count, self._rows.triangles.count

    def _read_model(self, attributes: Attributes) -> None:
        self._markup.parser.StartNamespaceDeclHandler = None
        if unit := attributes.get("unit", "").strip():
            self._document.millimetres = _MILLIMETRES.get(unit.lower())
            if self._document.millimetres is None:
                raise malformed(f"Its unit is {quoted(unit)}; 3MF has {', '.join(_MILLIMETRES)}.")
        for prefix in attributes.get("requiredextensions", "").split():
            namespace = self._prefixes.get(prefix) or ""
            if namespace not in _READ_NAMESPACES | _PASSED_NAMESPACES:
                cause = f"It requires the 3MF extension {quoted(namespace)}, which MeshCue does not read."
                raise malformed(cause, "Export it as plain meshes, without that extension.")

    def _read_object(self, attributes: Attributes) -> None:
        self._kept += 1
        self._object = Object(
            id=whole_number(attributes.get("id"), "An object's id"),
            name=attributes.get("name", ""),
            property_group=optional_index(attributes.get("pid")),
            property_index=optional_index(attributes.get("pindex", "0")),
            vertex_start=self._rows.vertices.count,
            triangle_start=self._rows.triangles.count,
        )
        if self._document.objects.setdefault(self._object.id, self._object) is not self._object:
            raise malformed(f"{self._member} has two objects with the id {self._object.id}.")

    def _read_setting(self, attributes: Attributes) -> None:
        if not (role := CURA_ROLES.get(attributes.get("name", ""))):
            return
        value = ""

        def read_text(piece: str) -> None:
            nonlocal value
            value = (value + piece.strip().lower())[:8]
            if value in ("true", "1"):
                self._object.role = role

        self._markup.parser.CharacterDataHandler = read_text

    def _read_beam(self, _: Attributes) -> None:
        self._object.beams += 1

    def _reference(self, attributes: Attributes) -> Reference:
        self._kept += 1
        object_id = whole_number(attributes.get("objectid"), "The objectid of a build item or component")
        path, transform = attributes.get(f"{_PRODUCTION} path"), _transform(attributes.get("transform", ""))
        return Reference(object_id, path, transform, attributes.get("printable", "").strip() not in ("0", "false"))

    def _read_texture(self, attributes: Attributes) -> None:
        self._kept += 1
        self._document.textures[optional_index(attributes.get("id"))] = attributes

    def _read_group(self, attributes: Attributes) -> None:
        self._kept += 1
        kind = self._open[-1] or ""
        self._group = PropertyGroup(kind, attributes, Table(np.uint8, 4) if kind == "colorgroup" else Table(float, 2))
        self._document.property_groups[optional_index(attributes.get("id"))] = self._group

    def _read_color(self, attributes: Attributes) -> None:
        self._properties += 1
        self._group.rows.append(parse_color(attributes.get("color", "")) or (255, 255, 255, 255))

    def _read_coordinate(self, attributes: Attributes) -> None:
        self._properties += 1
        what = "A texture coordinate"
        self._group.rows.append((number(attributes.get("u"), what), number(attributes.get("v"), what)))

    def _read_entry(self, attributes: Attributes) -> None:
        self._kept += 1
        self._group.entries.append(attributes)


_ELEMENTS: dict[tuple[_Context, str], str] = {
    (parent, f"{namespace} {child}".lstrip()): child
    for parent, children in _CHILDREN.items()
    for child in children
    for namespace in _READ_NAMESPACES
}


def _transform(text: str) -> Matrix:
    """3MF writes the twelve numbers for row vectors."""
    words = text.split()
    if not words:
        return _IDENTITY
    if len(words) != 12:
        raise malformed(f"A transform has {len(words):,} numbers instead of 12.")
    values = [number(word, "Part of a transform") for word in words]
    return np.array([values[0::3], values[1::3], values[2::3], [0, 0, 0, 1]])
