"""Inputs that several glTF tests share, and the triangles that a scene draws."""

import base64
import io

import DracoPy
import meshopt
import numpy as np
from PIL import Image

from models3d.geometry.placements import place_points
from tests.gltf_builder import BOX_CORNERS, BOX_TRIANGLES

TRIANGLE = np.array([[0.0, 0, 0], [1, 0, 0], [0, 1, 0]])
BOX = BOX_CORNERS[BOX_TRIANGLES]
QUARTER_TURN = [0, 0, 0.5**0.5, 0.5**0.5]
"""About z."""


def drawn(scene):
    """(m, 3, 3): every placed triangle's corners."""
    meshes = [scene.meshes[part.mesh] for part in scene.parts]
    placed = zip(meshes, scene.parts, strict=True)
    return np.concatenate([place_points(part.placement, mesh.vertices)[mesh.triangles] for mesh, part in placed])


def picture(color="red", format="PNG"):
    output = io.BytesIO()
    Image.new("RGB", (2, 2), color).save(output, format)
    return output.getvalue()


def data_uri(data):
    return "data:;base64," + base64.b64encode(data).decode()


def meshopt_view(builder, rows, mode, filter="NONE", extension="EXT_meshopt_compression", version=0):
    packed = meshopt.encode_gltf_buffer(rows, mode, version)
    view = builder.view(packed)
    fields = builder.document["bufferViews"][view]
    stride = rows.nbytes // len(rows)
    compression = fields | {"count": len(rows), "byteStride": stride, "mode": mode, "filter": filter}
    fields.update(buffer=1, byteOffset=0, byteLength=rows.nbytes, extensions={extension: compression})
    if mode == "ATTRIBUTES":
        fields["byteStride"] = stride
    builder.document["extensionsRequired"] = [extension]
    return view


def draco_box(builder, quantised=None):
    """A primitive. With `quantised`, those integers are its normalised positions."""
    extra = {} if quantised is None else {"generic_attributes": {7: quantised}}
    data = DracoPy.encode(BOX_CORNERS, BOX_TRIANGLES, quantization_bits=16, preserve_order=True, **extra)
    key = DracoPy.decode(data).get_attribute_by_type(0)["unique_id"] if quantised is None else 7
    if quantised is None:
        position = builder.accessor(BOX_CORNERS, bufferView=None)
    else:
        position = builder.accessor(quantised, quantised.dtype, bufferView=None, normalized=True)
    draco = {"bufferView": builder.view(data), "attributes": {"POSITION": key}}
    indices = builder.accessor(BOX_TRIANGLES.ravel(), "uint16", bufferView=None)
    return builder.primitive(position, indices=indices, extensions={"KHR_draco_mesh_compression": draco})


def version1_document(uri):
    """Over a buffer of TRIANGLE as float32, with four bytes after each vertex."""
    primitive = {"attributes": {"POSITION": "corners"}, "material": "paint"}
    return {
        "asset": {"version": "1.0"},
        "scene": "main",
        "scenes": {"other": {"nodes": []}, "main": {"nodes": ["root"]}},
        "nodes": {"leaf": {"meshes": ["a", "b"]}, "root": {"name": "Rig", "children": ["leaf"], "scale": [2, 2, 2]}},
        "meshes": {"a": {"primitives": [primitive]}, "b": {"primitives": [primitive | {"material": "wood"}]}},
        "accessors": {
            "corners": {"bufferView": "all", "byteStride": 16, "componentType": 5126, "count": 3, "type": "VEC3"}
        },
        "bufferViews": {"all": {"buffer": "data" if uri else "binary_glTF", "byteOffset": 0, "byteLength": 48}},
        "buffers": {"data": {"uri": uri}} if uri else {"binary_glTF": {"uri": "data:,"}},
        "materials": {"paint": {"values": {"diffuse": [0.8, 0.5, 0, 1]}}, "wood": {"values": {"diffuse": "grain"}}},
        "textures": {"grain": {"source": "photo", "sampler": "clamped"}},
        "samplers": {"clamped": {"wrapS": 33071}},
        "images": {"photo": {"uri": data_uri(picture())}},
    }


VERSION1_BUFFER = np.pad(TRIANGLE, ((0, 0), (0, 1))).astype("<f4").tobytes()
