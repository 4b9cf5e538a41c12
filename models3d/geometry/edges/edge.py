"""An edge, or a chain of them."""

from dataclasses import dataclass

from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Circle, Line, Vector


@dataclass(frozen=True, eq=False)
class Edge:
    points: Floats
    """(k, 3) from one end to the other. A closed one repeats its start."""
    closed: bool
    length: float
    """Along the true curve for CAD, and along the fitted one for a mesh's arc."""
    midpoint: Vector
    curve: Line | Circle | None
    """What all of it lies on."""
    cad_edges: tuple[int, ...] = ()
    """For CAD: its edges in the B-rep."""

    @property
    def exact(self) -> bool:
        return bool(self.cad_edges)
