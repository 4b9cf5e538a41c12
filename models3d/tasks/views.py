"""The scene that a measuring operation works on: one file, or several that are shown in place."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, TypedDict

from meshcue.contract import rounding
from meshcue.contract.message import Bounds, Point
from meshcue.contract.shapes.reach import check_within_reach, reach
from models3d.tasks import scenes

if TYPE_CHECKING:
    from models3d.geometry.anchors import Anchor
    from models3d.geometry.scene import Scene


class Framing(TypedDict):
    version: str
    file: str | None
    units: str


@dataclass(frozen=True)
class Source:
    artifact: str
    matrix: tuple[float, ...]
    """Into the view's frame: 4 × 4, column-major."""
    unnamed_part: str


@dataclass(frozen=True)
class View:
    """Its scene has the parts of all its sources in order, so a part's id is `first_part_id` plus its index."""

    sources: tuple[Source, ...]
    first_part_id: int
    bounds: Bounds
    version: str
    file: str | None
    units: str

    @property
    def key(self) -> str:
        return self.sources[0].artifact

    @property
    def framing(self) -> Framing:
        return {"version": self.version, "file": self.file, "units": self.units}

    @property
    def reach(self) -> float:
        """How far from the surface a place may be."""
        return reach(self.bounds)

    def scene(self) -> "Scene":
        return scenes.warm(self.key) if len(self.sources) == 1 else _joined(self.sources)

    def name_of(self, scene: "Scene", part: int) -> str:
        return scene.parts[part].name or self.sources[0].unnamed_part

    def rounded(self, point: Iterable[float]) -> Point:
        return rounding.coordinates(point, math.dist(*self.bounds))

    def length(self, value: float) -> float:
        """Six digits, and zero for what is only float64's rounding."""
        return rounding.significant(value) if abs(value) > 1e-12 * math.dist(*self.bounds) else 0

    def snap(self, point: Point, parts: list[int] | None = None) -> "Anchor":
        from models3d.geometry.nearest import nearest_anchor

        found = [nearest_anchor(self.scene(), point, part) for part in each_of(parts)]
        anchor, distance = min(found, key=lambda one: one[1])
        check_within_reach(distance, self.bounds, self.units)
        return anchor


def each_of(parts: list[int] | None) -> Sequence[int | None]:
    """As the searches take them: None stands for all parts at once."""
    return parts if parts else (None,)


@lru_cache(maxsize=1)
def _joined(sources: tuple[Source, ...]) -> "Scene":
    import numpy as np

    from models3d.geometry.scene import Scene

    joined = Scene([], [])
    for source in sources:
        scene, matrix = scenes.warm(source.artifact), np.reshape(source.matrix, (4, 4)).T
        for part in scene.parts:
            name, mesh = part.name or source.unnamed_part, part.mesh + len(joined.meshes)
            placement = matrix @ part.placement
            joined.parts.append(replace(part, name=name, mesh=mesh, placement=placement, group=None, material=None))
        joined.meshes.extend(scene.meshes)
    return joined
