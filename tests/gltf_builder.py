"""Writes glTF and GLB files for tests.

builder = GltfBuilder()
lid = builder.node("lid", mesh=builder.box(10), scale=[-1, 1, 1])
builder.node("case", children=[lid], translation=[0, 0, 5])
path.write_bytes(builder.glb())
"""

import base64
import json
import struct

import numpy as np

COMPONENT_TYPES = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
BOX_CORNERS = np.array([[x, y, z] for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
BOX_SIDES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
BOX_TRIANGLES = BOX_SIDES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def pack_glb(document, binary=b""):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    if binary:
        chunks += struct.pack("<I4s", len(binary), b"BIN\0") + binary
    return struct.pack("<4s2I", b"glTF", 2, 12 + len(chunks)) + chunks


class GltfBuilder:
    """Methods return the index of what they add. Keyword arguments go into its JSON as they are."""

    def __init__(self):
        self.document = {"asset": {"version": "2.0"}}
        self.binary = bytearray()

    def add(self, kind, **fields):
        self.document.setdefault(kind, []).append(fields)
        return len(self.document[kind]) - 1

    def view(self, data, **fields):
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.binary), byteLength=len(data), **fields)
        self.binary += data + b"\0" * (-len(data) % 4)
        return index

    def accessor(self, values, dtype="float32", **fields):
        values = np.asarray(values, dtype)
        rows = values.reshape(len(values), -1)
        described = {
            "componentType": COMPONENT_TYPES[rows.dtype.name],
            "count": len(rows),
            "type": TYPES[rows.shape[1]],
        }
        if "bufferView" not in fields:
            fields["bufferView"] = self.view(rows.tobytes())
        return self.add("accessors", **{key: value for key, value in (described | fields).items() if value is not None})

    def primitive(self, vertices, triangles=None, attributes=None, **fields):
        """The primitive's JSON, for `mesh`. `vertices` is an array or an accessor's index."""
        position = vertices if isinstance(vertices, int) else self.accessor(vertices)
        if triangles is not None:
            fields["indices"] = self.accessor(np.ravel(triangles), "uint32")
        return {"attributes": {"POSITION": position, **(attributes or {})}, **fields}

    def mesh(self, *primitives, **fields):
        return self.add("meshes", primitives=list(primitives), **fields)

    def box(self, size=1, center=(0, 0, 0), **fields):
        """A mesh: a closed box with its triangles facing out. `size` is one length or three."""
        return self.mesh(self.primitive(BOX_CORNERS * size + center, BOX_TRIANGLES, **fields))

    def material(self, color=(1, 1, 1, 1), **fields):
        """`color` is linear, as in glTF."""
        pbr = {"baseColorFactor": list(color), "metallicFactor": 0, **fields.pop("pbr", {})}
        return self.add("materials", pbrMetallicRoughness=pbr, **fields)

    def texture(self, picture, **fields):
        return self.add("textures", source=self.add("images", bufferView=self.view(picture)), **fields)

    def node(self, name="", **fields):
        return self.add("nodes", name=name, **fields)

    def finished(self, **buffer):
        """The JSON, with a scene of all parentless nodes unless the document has its own."""
        nodes = self.document.get("nodes", [])
        children = {child for node in nodes for child in node.get("children", ())}
        scene = {"nodes": [index for index in range(len(nodes)) if index not in children]}
        return {"scenes": [scene], "buffers": [{"byteLength": len(self.binary), **buffer}], **self.document}

    def glb(self):
        return pack_glb(self.finished(), bytes(self.binary))

    def gltf(self, uri=None):
        """With `uri`, the caller saves `binary` under that name. Otherwise it is embedded."""
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        return json.dumps(self.finished(uri=uri), indent=1, ensure_ascii=False).encode()
