"""A mesh cut into patches. CAD faces and fitted meshes both come to this form, so features are recognised once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.primitives import Surface

UNVISITED = -1


@dataclass(frozen=True, eq=False)
class Patch:
    """The largest connected set of triangles on one surface, in the mesh's frame."""

    surface: Surface | None
    """None for a freeform patch. A plane's normal points out of the part."""
    triangles: NDArray[np.int32]
    """Indices into the mesh's triangles, ascending."""
    residual: float | None
    """The root mean square distance of its vertices from the surface. None when that was read from a B-rep."""


@dataclass(frozen=True, eq=False)
class Patches:
    patches: list[Patch]
    of_triangle: NDArray[np.int32]
    """(m,): each triangle's patch. UNVISITED where only a neighbourhood was segmented."""
