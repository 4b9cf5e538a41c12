"""The edge at a place: a crease or an open border of a mesh, or an edge of a CAD shape."""

from models3d.geometry.edges.edge import Edge
from models3d.geometry.edges.finding import edge_at

__all__ = ["Edge", "edge_at"]
