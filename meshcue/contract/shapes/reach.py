"""How far from the surface a point may be given."""

import math

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.message import Bounds

# In diagonals of the model. A point further away than this was meant in other units or another frame.
_FURTHEST = 2


def reach(bounds: Bounds) -> float:
    return _FURTHEST * math.dist(*bounds)


def check_within_reach(distance: float, bounds: Bounds, units: str) -> None:
    if distance > reach(bounds):
        cause = f"The point is about {distance:.3g} from the model, which spans {list(bounds[0])} to {list(bounds[1])}."
        raise MeshCueError(Code.NO_SURFACE, cause, f"Give it in the file's own frame and units ({units}).")
