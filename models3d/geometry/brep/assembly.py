"""An assembly as every CAD format describes it: products that hold bodies and instances of other products."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from OCP.TopoDS import TopoDS_Shape

from meshcue.contract.notices import Notice
from models3d.geometry.brep.shapes import ShapeKey
from models3d.geometry.refusals import check_nesting, malformed
from models3d.geometry.scene import Matrix, Points

Color = tuple[float, float, float, float]
"""sRGB and alpha."""
Node = TypeVar("Node")


@dataclass(frozen=True, eq=False)
class Body:
    """A solid, or all the loose surfaces of a product. It becomes one mesh."""

    shape: TopoDS_Shape
    name: str = ""
    color: Color | None = None
    face_colors: Mapping[ShapeKey, Color] = field(default_factory=dict)
    """It may hold other bodies' faces too."""
    is_solid: bool = False
    """As the file states, whatever its faces make."""


@dataclass(eq=False)
class Product:
    name: str = ""
    bodies: list[Body] = field(default_factory=list)
    instances: list["Instance"] = field(default_factory=list)
    has_wires: bool = False
    """It also holds points or curves, which are not drawn."""
    gaps: list[Points] = field(default_factory=list)
    """Where the file describes a face that could not be built."""
    notices: list[Notice] = field(default_factory=list)
    """Of the product that stands for the whole file."""


@dataclass(frozen=True, eq=False)
class Instance:
    product: Product
    placement: Matrix
    name: str = ""
    color: Color | None = None
    """Replaces the colours of everything in the product."""


def count_placed(root: Node, children: Callable[[Node], Iterable[Node]], own: Callable[[Node], int]) -> int:
    """The sum of `own` over the unfolded tree, without unfolding it. Refuses cycles and deep nesting."""
    known: dict[Node, tuple[int, int]] = {}
    ancestors: list[Node] = []

    def count_and_height(node: Node) -> tuple[int, int]:
        if node not in known:
            if node in ancestors:
                raise malformed("Its assembly has a cycle: a component contains itself.")
            check_nesting(len(ancestors) - 1)
            ancestors.append(node)
            below = [count_and_height(child) for child in children(node)]
            ancestors.pop()
            height = max((height + 1 for _, height in below), default=0)
            known[node] = own(node) + sum(count for count, _ in below), height
        return known[node]

    count, height = count_and_height(root)
    check_nesting(height - 1)
    return count
