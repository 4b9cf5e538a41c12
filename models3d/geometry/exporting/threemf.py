"""3MF: an object for each body and name, and one of components for each group.

A slicer drops each build item onto the bed by itself, so the parts of a group stay together only as components.
"""

import re
import zipfile
from collections.abc import Generator, Iterator, Sequence
from itertools import count
from typing import Any, BinaryIO
from xml.sax.saxutils import quoteattr

import numpy as np
from numpy.typing import NDArray

from meshcue.contract import limits
from models3d.geometry.areas import chunks
from models3d.geometry.connectivity import connectivity
from models3d.geometry.exporting.items import Body, Branch, Item, Tree, tree_of
from models3d.geometry.exporting.pictures import Pictures, Wrapping
from models3d.geometry.scene import NO_MATERIAL, Image, Mesh, Points, Triangles
from models3d.geometry.topology import find_edges

_XML = '<?xml version="1.0" encoding="UTF-8"?>\n'
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_SCHEMAS = "http://schemas.microsoft.com/3dmanufacturing"
_MODEL = "3D/3dmodel.model"
_MEMBERS = {
    "[Content_Types].xml": (
        f'<Types xmlns="{_PACKAGE}/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="png" ContentType="image/png"/><Default Extension="jpeg" ContentType="image/jpeg"/>'
        '<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/></Types>'
    ),
    "_rels/.rels": (
        f'<Relationships xmlns="{_PACKAGE}/relationships">'
        f'<Relationship Id="model" Target="/{_MODEL}" Type="{_SCHEMAS}/2013/01/3dmodel"/></Relationships>'
    ),
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_UNCOLORED = (0.8, 0.8, 0.8, 1)
_TILE_STYLES = {"repeat": "wrap", "clamp": "clamp", "mirror": "mirror"}


class _Textures:
    """The pictures that the model names, with their paths in the package."""

    def __init__(self, first_id: int) -> None:
        self.pictures, self._ids = Pictures(), count(first_id, 2)
        self.paths: dict[Image, str] = {}

    def group(self, wrapping: Wrapping) -> Generator[str, None, int]:
        """Writes its resources, and returns the id of its coordinates."""
        number, picture, texture = next(self._ids), wrapping.picture, wrapping.texture
        suffix = picture.media_type.removeprefix("image/")
        path = self.paths.setdefault(picture, f"/3D/Textures/{len(self.paths)}.{suffix}")
        across, down = (_TILE_STYLES[wrap] for wrap in texture.wrap)
        yield (
            f'<m:texture2d id="{number}" path="{path}" contenttype="{picture.media_type}" tilestyleu="{across}"'
            f' tilestylev="{down}" filter="{"nearest" if texture.nearest else "auto"}"/>\n'
            f'<m:texture2dgroup id="{number + 1}" texid="{number}">\n'
        )
        yield from _lines('<m:tex2coord u="%.8g" v="%.8g"/>\n', wrapping.coordinates)
        yield "</m:texture2dgroup>\n"
        return number + 1

    def store(self, package: zipfile.ZipFile) -> None:
        links = []
        for number, (picture, path) in enumerate(self.paths.items()):
            package.writestr(path[1:], picture.data, zipfile.ZIP_STORED)
            links.append(f'<Relationship Id="texture{number}" Target="{path}" Type="{_SCHEMAS}/2013/01/3dtexture"/>')
        if links:
            text = f'{_XML}<Relationships xmlns="{_PACKAGE}/relationships">{"".join(links)}</Relationships>'
            package.writestr("3D/_rels/3dmodel.model.rels", text)


def write(items: Sequence[Item], file: BinaryIO) -> None:
    # Some slicers cannot read Zip64, so only a file that may need it has it.
    is_huge = sum(len(body.source.triangles) for body, _ in _objects(items)) > limits.STORED_TRIANGLES // 2
    # A slicer lists a part that is alone in its group under the group's name.
    tree = tree_of(items, fewest_parts=2)
    textures = _Textures(2 * len(items) + len(tree))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for name, content in _MEMBERS.items():
            package.writestr(name, _XML + content)
        with package.open(_MODEL, "w", force_zip64=is_huge) as model:
            for text in _model(items, tree, textures):
                model.write(text.encode())
        textures.store(package)


def _objects(items: Sequence[Item]) -> dict[tuple[Body, str], int]:
    """With even ids: the odd one before each is that of its colours."""
    return dict(zip(dict.fromkeys((item.body, item.name) for item in items), count(2, 2)))


def _model(items: Sequence[Item], tree: Tree, textures: _Textures) -> Iterator[str]:
    yield f'{_XML}<model unit="millimeter" xmlns="{_SCHEMAS}/core/2015/02" xmlns:m="{_SCHEMAS}/material/2015/02">\n'
    yield '<metadata name="Application">MeshCue</metadata>\n<resources>\n'
    objects = _objects(items)
    for (body, name), number in objects.items():
        yield from _object(body, _quoted(name), number, textures)
    # Innermost first, since an object must be defined before it is used.
    groups = dict(zip(filter(None, reversed(tree)), count(2 * len(items) + 1)))

    def reference(held: Branch | Item) -> str:
        if isinstance(held, Branch):
            return f'objectid="{groups[held]}"'
        transform = " ".join(f"{value + 0.0:.15g}" for value in held.placement[:3].T.ravel().tolist())
        return f'objectid="{objects[held.body, held.name]}" transform="{transform}"'

    for group, number in groups.items():
        yield f'<object id="{number}" type="model" name={_quoted(group.name)}>\n<components>\n'
        yield "".join(f"<component {reference(held)}/>\n" for held in tree[group])
        yield "</components>\n</object>\n"
    yield "</resources>\n<build>\n"
    yield "".join(f"<item {reference(held)}/>\n" for held in tree[None])
    yield "</build>\n</model>\n"


def _quoted(name: str) -> str:
    return quoteattr(_NOT_XML.sub("", name))


def _object(body: Body, name: str, number: int, textures: _Textures) -> Iterator[str]:
    mesh = body.mesh()
    vertices, triangles = _joined(mesh)
    # After each triangle's vertices: the id of its properties, and an index into them for each corner or for all.
    rows, properties = triangles, ""
    if (colors := _colors(body, mesh)) is not None:
        palette, indices = np.unique(colors, return_inverse=True)
        properties = f' pid="{number - 1}" pindex="0"'
        if len(palette) == 1:
            base = f'<base name="#{palette[0]:08X}" displaycolor="#{palette[0]:08X}"/>'
            yield f'<basematerials id="{number - 1}">{base}</basematerials>\n'
        else:
            yield f'<m:colorgroup id="{number - 1}">\n'
            yield from _lines('<m:color color="#%08X"/>\n', palette)
            yield "</m:colorgroup>\n"
        wrappings = list(textures.pictures.wrappings(body, mesh))
        if wrappings or len(palette) > 1:
            corners = np.broadcast_to(indices.reshape(colors.shape), triangles.shape if wrappings else colors.shape)
            rows = np.column_stack([triangles, np.full(len(triangles), number - 1), corners])
        for wrapping in wrappings:
            rows[wrapping.rows, 3] = yield from textures.group(wrapping)
            rows[wrapping.rows, 4:] = wrapping.corners
    names = ("v1", "v2", "v3", "pid", "p1", "p2", "p3")[: rows.shape[1]]
    template = "<triangle" + "".join(f' {name}="%d"' for name in names) + "/>\n"
    digits = f"%.{9 if body.source.vertices.dtype == np.float32 else 13}g"
    yield f'<object id="{number}" type="model" name={name}{properties}>\n<mesh>\n<vertices>\n'
    yield from _lines(f'<vertex x="{digits}" y="{digits}" z="{digits}"/>\n', vertices)
    yield "</vertices>\n<triangles>\n"
    # The format forbids a triangle that names a vertex twice.
    yield from _lines(template, rows[(triangles != triangles[:, [1, 2, 0]]).all(axis=1)])
    yield "</triangles>\n</mesh>\n</object>\n"


def _joined(mesh: Mesh) -> tuple[Points, Triangles]:
    """Slicers tell a solid by shared indices. One that is closed already stays so, where welding might join shells."""
    if len(mesh.vertices) <= len(mesh.triangles) and (find_edges(mesh.triangles).counts == 2).all():
        return mesh.vertices, mesh.triangles
    surface = connectivity(mesh)
    return surface.vertices, surface.triangles


def _colors(body: Body, mesh: Mesh) -> NDArray[np.uint32] | None:
    """0xRRGGBBAA for each triangle, (m, 1), or for each of its corners, (m, 3)."""
    materials, own, at_vertices = body.materials(), mesh.triangle_colors, mesh.vertex_colors
    if own is None and at_vertices is None and (materials == NO_MATERIAL).all():
        return None
    used, indices = np.unique(materials, return_inverse=True)
    plain = _UNCOLORED if at_vertices is None else (1, 1, 1, 1)
    table = [plain if index == NO_MATERIAL else body.scene.materials[index].color for index in used.tolist()]
    colors = np.rint(255 * np.array(table)).astype(np.uint8)[indices]
    if own is not None:
        colors = np.where(own[:, 3:] > 0, own, colors)
    colors = colors[:, None]
    if at_vertices is not None:
        colors = ((colors.astype(np.uint16) * at_vertices[mesh.triangles] + 127) // 255).astype(np.uint8)
    return np.ascontiguousarray(colors).view(">u4")[..., 0].astype(np.uint32)


def _lines(template: str, rows: NDArray[Any]) -> Iterator[str]:
    for chunk in chunks(len(rows)):
        yield template * len(rows[chunk]) % tuple(rows[chunk].ravel().tolist())
