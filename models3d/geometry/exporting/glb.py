"""Binary glTF: a mesh for each body, with a primitive for each of its materials, and a node for each part and group."""

import json
import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files.materials import Material, Texture
from models3d.geometry.batches import compact
from models3d.geometry.box_tree import groups, norms
from models3d.geometry.exporting.items import Body, Branch, Item, tree_of
from models3d.geometry.formats.gltf.colors import srgb_to_linear
from models3d.geometry.placements import Floats
from models3d.geometry.scene import NO_MATERIAL, Colors, Mesh, Scene

Json = dict[str, Any]

_COMPONENT_TYPES = {"float32": 5126, "uint32": 5125, "uint16": 5123}
_VERTEX_BUFFER, _INDEX_BUFFER = 34962, 34963
_WRAPS = {"repeat": 10497, "clamp": 33071, "mirror": 33648}
_NEAREST = 9728
_WEBP = "EXT_texture_webp"
_TO_LINEAR = np.rint(65535 * srgb_to_linear(np.arange(256) / 255)).astype(np.uint16)


class _Document:
    def __init__(self) -> None:
        self.lists: defaultdict[str, list[Json]] = defaultdict(list)
        self.extensions: set[str] = set()
        self.blocks: list[bytes] = []
        self.size = 0
        self._known: dict[tuple[str, str], int] = {}
        self._images: dict[tuple[Scene, int], int] = {}

    def add(self, kind: str, entry: Json) -> int:
        self.lists[kind].append({name: value for name, value in entry.items() if value is not None})
        return len(self.lists[kind]) - 1

    def once(self, kind: str, entry: Json) -> int:
        if (key := (kind, json.dumps(entry))) not in self._known:
            self._known[key] = self.add(kind, entry)
        return self._known[key]

    def extended(self, extensions: dict[str, Json | None]) -> Json | None:
        given = {name: fields for name, fields in extensions.items() if fields is not None}
        self.extensions.update(given)
        return given or None

    def view(self, data: bytes, target: int | None = None) -> int:
        view = self.add(
            "bufferViews", {"buffer": 0, "byteOffset": self.size, "byteLength": len(data), "target": target}
        )
        self.blocks += [data, bytes(-len(data) % 4)]
        self.size += len(data) + -len(data) % 4
        return view

    def accessor(self, rows: NDArray[Any], **fields: Any) -> int:
        is_indices = rows.ndim == 1
        fields |= {
            "bufferView": self.view(rows.tobytes(), _INDEX_BUFFER if is_indices else _VERTEX_BUFFER),
            "componentType": _COMPONENT_TYPES[rows.dtype.name],
            "count": len(rows),
            "type": "SCALAR" if is_indices else f"VEC{rows.shape[1]}",
        }
        return self.add("accessors", fields)

    def image(self, scene: Scene, index: int) -> int:
        if (scene, index) not in self._images:
            image = scene.images[index]
            entry = {"bufferView": self.view(image.data), "mimeType": image.media_type}
            self._images[scene, index] = self.add("images", entry)
        return self._images[scene, index]


def write(items: Sequence[Item], file: BinaryIO) -> None:
    document = _Document()
    meshes = {body: _mesh(document, body) for body in dict.fromkeys(item.body for item in items)}
    nodes: dict[Branch | Item, int] = {}
    for item in items:
        (mesh, centre), matrix = meshes[item.body], item.placement.copy()
        matrix[:3, 3] += matrix[:3, :3] @ centre
        moved = None if np.array_equal(matrix, np.eye(4)) else matrix.T.ravel().tolist()
        nodes[item] = document.add("nodes", {"name": item.name, "mesh": mesh, "matrix": moved})
    tree = tree_of(items)
    for group in filter(None, reversed(tree)):
        nodes[group] = document.add("nodes", {"name": group.name, "children": [nodes[held] for held in tree[group]]})
    extensions = {"extensionsUsed": sorted(document.extensions), "extensionsRequired": [*document.extensions & {_WEBP}]}
    root = {
        "asset": {"version": "2.0", "generator": "MeshCue"},
        "scene": 0,
        "scenes": [{"nodes": [nodes[held] for held in tree[None]]}],
        "buffers": [{"byteLength": document.size}],
        **{name: entries for name, entries in {**document.lists, **extensions}.items() if entries},
    }
    text = json.dumps(root, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    if (size := 28 + len(text) + document.size) >= 1 << 32:
        raise MeshCueError(Code.MODEL_LIMIT, "A GLB file holds at most 4 GiB.", "Export fewer parts.")
    file.write(struct.pack("<4sIII4s", b"glTF", 2, size, len(text), b"JSON") + text)
    file.writelines([struct.pack("<I4s", document.size, b"BIN\0"), *document.blocks])


def _mesh(document: _Document, body: Body) -> tuple[int, Floats]:
    """With what was taken off its vertices: far from the origin, float32 has too few digits for them."""
    mesh = body.mesh()
    low, high = mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)
    centre = (low + high) / 2 if norms(low) > 10 * norms(high - low) else np.zeros(3)
    return document.add("meshes", {"primitives": list(_primitives(document, body, mesh, centre))}), centre


def _primitives(document: _Document, body: Body, mesh: Mesh, centre: Floats) -> Iterator[Json]:
    materials, own = body.materials(), mesh.triangle_colors
    is_painted = np.zeros(len(materials), bool) if own is None else own[:, 3] > 0
    for rows in groups(2 * (materials + 1) + is_painted):
        index, indices = int(materials[rows[0]]), None
        colors: NDArray[np.uint16] | None
        material = None if index == NO_MATERIAL else body.scene.materials[index]
        if own is not None and is_painted[rows[0]]:
            used, colors = mesh.triangles[rows].ravel().astype(np.intp), _linear(own[rows].repeat(3, axis=0))
            mode = "blend" if (own[rows, 3] < 255).any() else "opaque"
            material = (material or Material()).model_copy(update={"color": (1, 1, 1, 1), "alpha_mode": mode})
        else:
            used, triangles = compact(mesh.triangles[rows], len(mesh.vertices))
            indices = document.accessor(triangles.ravel().astype(np.uint32))
            colors = None if mesh.vertex_colors is None else _linear(mesh.vertex_colors[used])
        positions = (mesh.vertices[used] - centre).astype(np.float32)
        low, high = positions.min(axis=0).tolist(), positions.max(axis=0).tolist()
        attributes = {"POSITION": document.accessor(positions, min=low, max=high)}
        for name, column in {"NORMAL": mesh.normals, "TEXCOORD_0": mesh.uvs, "TEXCOORD_1": mesh.second_uvs}.items():
            if column is not None:
                attributes[name] = document.accessor(column[used])
        if colors is not None:
            attributes["COLOR_0"], material = document.accessor(colors, normalized=True), material or Material()
        look = material and document.once("materials", _material(document, body.scene, material))
        primitive = {"attributes": attributes, "indices": indices, "material": look}
        yield {name: value for name, value in primitive.items() if value is not None}


def _linear(colors: Colors) -> NDArray[np.uint16]:
    return np.column_stack([_TO_LINEAR[colors[:, :3]], colors[:, 3].astype(np.uint16) * 257])


def _material(document: _Document, scene: Scene, material: Material) -> Json:
    def textures(**slots: Texture | None) -> Json:
        return {name: _texture(document, scene, texture) for name, texture in slots.items() if texture}

    strength = material.emissive_strength
    entry = {
        "name": material.name or None,
        "pbrMetallicRoughness": {
            "baseColorFactor": [*srgb_to_linear(material.color[:3]).tolist(), material.color[3]],
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
            **textures(
                baseColorTexture=material.color_texture, metallicRoughnessTexture=material.metallic_roughness_texture
            ),
        },
        "emissiveFactor": srgb_to_linear(material.emissive).tolist(),
        "alphaMode": material.alpha_mode.upper(),
        "alphaCutoff": material.alpha_cutoff if material.alpha_mode == "mask" else None,
        "doubleSided": material.double_sided,
        "normalTexture": material.normal_texture
        and _texture(document, scene, material.normal_texture) | {"scale": material.normal_scale},
        "extensions": document.extended(
            {
                "KHR_materials_unlit": {} if material.unlit else None,
                "KHR_materials_emissive_strength": None if strength == 1 else {"emissiveStrength": strength},
            }
        ),
    }
    return entry | textures(occlusionTexture=material.occlusion_texture, emissiveTexture=material.emissive_texture)


def _texture(document: _Document, scene: Scene, texture: Texture) -> Json:
    wraps = {"wrapS": _WRAPS[texture.wrap[0]], "wrapT": _WRAPS[texture.wrap[1]]}
    sampler = document.once("samplers", wraps | {"magFilter": _NEAREST if texture.nearest else None})
    source: Json = {"source": document.image(scene, texture.image)}
    if scene.images[texture.image].media_type == "image/webp":
        source = {"extensions": document.extended({_WEBP: source})}
    info: Json = {"index": document.once("textures", source | {"sampler": sampler}), "texCoord": texture.uv_set}
    if transform := texture.model_dump(include={"offset", "scale", "rotation"}, exclude_defaults=True):
        info["extensions"] = document.extended({"KHR_texture_transform": transform})
    return info
