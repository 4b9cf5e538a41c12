"""Rewrites a glTF 1.0 document as 2.0. Shaders are dropped: a material keeps the values with the usual names."""

from typing import Any

from models3d.geometry.formats.gltf.colors import srgb_to_linear
from models3d.geometry.refusals import malformed

Tree = dict[str, Any]

_EXPORT_2 = "Export it as glTF 2.0, then publish it."
_BINARY_BUFFERS = ("binary_glTF", "KHR_binary_glTF")
_ATTRIBUTES = {"TEXCOORD": "TEXCOORD_0", "COLOR": "COLOR_0"}
_CULL_FACE = 2884
_BLEND = 3042


def upgrade(tree: Tree) -> Tree:
    try:
        return _Upgrade(tree).document()
    except (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError) as error:
        cause = f"{str(error)[:120]} is missing" if isinstance(error, KeyError) else "a value has the wrong type"
        raise malformed(f"Its glTF 1.0 data is invalid: {cause}.", _EXPORT_2) from None


class _Upgrade:
    def __init__(self, tree: Tree) -> None:
        # Assimp refers to a GLB's own chunk without declaring it.
        self._tree: Tree = tree | {"buffers": tree.get("buffers") or {_BINARY_BUFFERS[0]: {}}}
        self._numbers: dict[str, dict[str, int]] = {}
        self._views: list[Tree] = []
        self._meshes: list[Tree] = []
        self._mesh_numbers: dict[tuple[str, ...], int] = {}

    def document(self) -> Tree:
        if "WEB3D_quantized_attributes" in self._tree.get("extensionsUsed", ()):
            raise malformed("It requires a glTF extension that is not read: WEB3D_quantized_attributes.", _EXPORT_2)
        document = {
            "buffers": [{} if key in _BINARY_BUFFERS else buffer for key, buffer in self._all("buffers")],
            "accessors": [self._accessor(accessor) for _, accessor in self._all("accessors")],
            "nodes": [self._node(key, node) for key, node in self._all("nodes")],
            "scenes": [{"nodes": self._nodes(scene.get("nodes", ()))} for _, scene in self._all("scenes")],
            "materials": [self._material(key, material) for key, material in self._all("materials")],
            "textures": [self._texture(texture) for _, texture in self._all("textures")],
            "samplers": [sampler for _, sampler in self._all("samplers")],
            "images": [self._image(key, image) for key, image in self._all("images")],
            "scene": self._number("scenes", self._tree.get("scene")),
        }
        return document | {"bufferViews": self._views, "meshes": self._meshes}

    def _all(self, kind: str) -> list[tuple[str, Tree]]:
        return list(self._tree.get(kind, {}).items())

    def _number(self, kind: str, key: str | None) -> int | None:
        if kind not in self._numbers:
            self._numbers[kind] = {name: number for number, (name, _) in enumerate(self._all(kind))}
        return None if key is None else self._numbers[kind][key]

    def _nodes(self, keys: list[str]) -> list[int | None]:
        return [self._number("nodes", key) for key in keys]

    def _view(self, key: str, stride: int = 0) -> int:
        """Each user gets a view of its own, because version 1 keeps the stride in the accessor."""
        view = self._tree["bufferViews"][key]
        self._views.append(view | {"buffer": self._number("buffers", view["buffer"]), "byteStride": stride})
        return len(self._views) - 1

    def _accessor(self, accessor: Tree) -> Tree:
        return accessor | {"bufferView": self._view(accessor["bufferView"], accessor.get("byteStride", 0))}

    def _node(self, key: str, node: Tree) -> Tree:
        transform = {field: node[field] for field in ("matrix", "translation", "rotation", "scale") if field in node}
        children = self._nodes(node.get("children", ()))
        mesh = self._mesh(tuple(node.get("meshes", ())))
        return transform | {"name": node.get("name", key), "children": children, "mesh": mesh}

    def _mesh(self, keys: tuple[str, ...]) -> int | None:
        if keys and keys not in self._mesh_numbers:
            primitives = [self._primitive(one) for key in keys for one in self._tree["meshes"][key]["primitives"]]
            self._mesh_numbers[keys] = len(self._meshes)
            self._meshes.append({"primitives": primitives})
        return self._mesh_numbers.get(keys)

    def _primitive(self, primitive: Tree) -> Tree:
        attributes = primitive.get("attributes", {}).items()
        return {
            "attributes": {_ATTRIBUTES.get(name, name): self._number("accessors", key) for name, key in attributes},
            "indices": self._number("accessors", primitive.get("indices")),
            "material": self._number("materials", primitive.get("material")),
            "mode": primitive.get("mode", 4),
        }

    def _material(self, key: str, material: Tree) -> Tree:
        common = material.get("extensions", {}).get("KHR_materials_common", {})
        values = common.get("values") or material.get("values", {})
        technique = self._tree.get("techniques", {}).get(material.get("technique"), {})
        states = technique.get("states", {}).get("enable", [_CULL_FACE])
        pbr: Tree = {"metallicFactor": 0, "roughnessFactor": 0.7}
        diffuse = values.get("diffuse", values.get("tex"))
        color = [1.0, 1.0, 1.0, 1.0]
        if isinstance(diffuse, str):
            pbr["baseColorTexture"] = {"index": self._number("textures", diffuse)}
        elif diffuse:
            color = self._color(diffuse)
        transparency = values.get("transparency")
        if isinstance(transparency, int | float):
            color[3] *= transparency
        upgraded = {
            "name": material.get("name", key),
            "pbrMetallicRoughness": pbr | {"baseColorFactor": color},
            "alphaMode": "BLEND" if _BLEND in states or common.get("transparent") else "OPAQUE",
            "doubleSided": _CULL_FACE not in states or bool(common.get("doubleSided") or values.get("doubleSided")),
        }
        emission = values.get("emission")
        if isinstance(emission, str):
            upgraded |= {"emissiveTexture": {"index": self._number("textures", emission)}, "emissiveFactor": [1, 1, 1]}
        elif emission:
            upgraded["emissiveFactor"] = self._color(emission)[:3]
        return upgraded

    @staticmethod
    def _color(values: list[float]) -> list[float]:
        """Version 1 shaders wrote their colours to the screen as they were, so those are sRGB."""
        red, green, blue, alpha, *_ = *values, 1.0
        return [*srgb_to_linear([red, green, blue]).tolist(), alpha]

    def _texture(self, texture: Tree) -> Tree:
        sampler = self._number("samplers", texture.get("sampler"))
        return {"source": self._number("images", texture["source"]), "sampler": sampler}

    def _image(self, key: str, image: Tree) -> Tree:
        if binary := image.get("extensions", {}).get("KHR_binary_glTF"):
            return {"name": key, "bufferView": self._view(binary["bufferView"])}
        return image
