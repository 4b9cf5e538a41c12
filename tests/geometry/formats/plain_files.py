"""Writers of STL, OBJ, PLY and OFF for tests, and ways to look at what was read from them."""

import codecs
import io
import struct

import numpy as np
import pytest
from PIL import Image

from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.importing import read_model
from models3d.geometry.source import Source

CORNERS = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"
SAVED_AS = {
    "lf": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "unterminated": lambda text: text.rstrip().encode(),
    "tabs": lambda text: text.replace(" ", " \t").encode(),
    "utf-8 mark": lambda text: text.encode("utf-8-sig"),
    "utf-16 le": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16 be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
}


def write(folder, files):
    paths = {name: folder / name for name in files}
    for name, content in files.items():
        paths[name].parent.mkdir(parents=True, exist_ok=True)
        paths[name].write_bytes(content.encode() if isinstance(content, str) else content)
    return paths


def load(folder, name, content, sidecars=None):
    paths = write(folder, {name: content, **(sidecars or {})})
    return read_model(Source(name, paths.pop(name), paths))[1]


def refused(folder, name, content, cause, code=Code.MODEL_FORMAT):
    with pytest.raises(MeshCueError, match=cause) as caught:
        load(folder, name, content)
    assert caught.value.code is code
    return caught.value.problem


def corners_of(scene):
    return np.concatenate([mesh.vertices[mesh.triangles] for mesh in scene.meshes])


def area_of(corners):
    return np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1).sum() / 2


def png():
    output = io.BytesIO()
    Image.new("RGB", (2, 3), "red").save(output, "PNG")
    return output.getvalue()


def random_mesh(seed, triangle_count=40):
    random = np.random.default_rng(seed)
    vertices = (random.normal(size=(triangle_count // 2 + 3, 3)) * 10.0 ** random.integers(-6, 6)).astype(np.float32)
    return vertices.astype(np.float64), random.integers(len(vertices), size=(triangle_count, 3))


def _lines(prefix, rows):
    return "".join(f"{prefix}{' '.join(map(repr, row))}\n" for row in np.asarray(rows).tolist())


def binary_stl(vertices, triangles, header=b"", attributes=0):
    facets = np.zeros(len(triangles), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])
    facets["corners"], facets["attribute"] = vertices[triangles], attributes
    return header.ljust(80) + struct.pack("<I", len(triangles)) + facets.tobytes()


def ascii_stl(vertices, triangles, name="part"):
    loops = (_lines("vertex ", corners) for corners in vertices[triangles])
    facets = "".join(f"facet normal 0 0 0\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops)
    return f"solid {name}\n{facets}endsolid {name}\n"


def obj(vertices, triangles):
    return _lines("v ", vertices) + _lines("f ", triangles + 1)


def off(vertices, triangles):
    return f"OFF\n{len(vertices)} {len(triangles)} 0\n" + _lines("", vertices) + _lines("3 ", triangles)


def ply_header(encoding, vertex_count, face_count, vertex_extras="", face_extras=""):
    coordinates = "".join(f"property float {axis}\n" for axis in "xyz")
    return (
        f"ply\nformat {encoding} 1.0\nelement vertex {vertex_count}\n{coordinates}{vertex_extras}"
        f"element face {face_count}\nproperty list uchar int vertex_indices\n{face_extras}end_header\n"
    )


def ascii_ply(vertices, triangles):
    return ply_header("ascii", len(vertices), len(triangles)) + _lines("", vertices) + _lines("3 ", triangles)


def binary_ply(vertices, faces, order="<"):
    header = ply_header("binary_little_endian" if order == "<" else "binary_big_endian", len(vertices), len(faces))
    rows = b"".join(struct.pack(f"{order}B{len(face)}i", len(face), *face) for face in faces)
    return header.encode() + np.asarray(vertices, f"{order}f4").tobytes() + rows


def binary_off(vertices, triangles):
    rows = b"".join(struct.pack(">5i", 3, *triangle, 0) for triangle in triangles)
    return (
        b"OFF BINARY\n" + struct.pack(">3i", len(vertices), len(triangles), 0) + vertices.astype(">f4").tobytes() + rows
    )
