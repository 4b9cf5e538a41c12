"""STL, binary and ASCII."""

import numpy as np

from models3d.geometry.refusals import check_triangles, malformed
from models3d.geometry.scene import Mesh, Part, Scene
from models3d.geometry.source import Source
from models3d.geometry.weld import weld

_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])


def read(source: Source) -> Scene:
    data = source.path.read_bytes()
    count = int.from_bytes(data[80:84], "little")
    if len(data) < 84 + count * _FACET.itemsize:
        raise malformed("It is cut off.")
    check_triangles(count)
    vertices, corners = weld(np.frombuffer(data, _FACET, count, 84)["corners"].reshape(-1, 3))
    return Scene([Mesh(vertices, corners.reshape(-1, 3))], [Part("", 0)])
