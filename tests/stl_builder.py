"""Binary STL files with known dimensions."""

import numpy as np

_CORNERS = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)], float)
_SIDES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def stl(corners):
    """From (m, 3, 3) corner positions."""
    records = np.zeros(len(corners), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])
    records["corners"] = corners
    return bytes(80) + np.uint32(len(corners)).tobytes() + records.tobytes()


def box(size=10, origin=(0, 0, 0)):
    triangles = [triangle for a, b, c, d in _SIDES for triangle in ((a, b, c), (a, c, d))]
    return stl((_CORNERS * size + origin)[triangles])
