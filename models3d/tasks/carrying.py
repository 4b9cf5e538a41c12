"""Carrying marks from one version to another."""

import logging
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.feedback.anchors import SurfaceAnchor
from models3d.tasks import scenes
from models3d.tasks.sides import Anchors, Carried, Side

if TYPE_CHECKING:
    from models3d.geometry.matching import Matching, Model


def models_of(side: Side) -> list["Model"]:
    from models3d.geometry.matching import Model

    return [Model(scenes.warm(file.artifact), file.unnamed_part, file.millimetres, file.up) for file in side]


@lru_cache(maxsize=2)
def matching_of(source: Side, target: Side) -> "Matching":
    """A body's `file` is an index into its side. Only two are kept, since each holds on to its scenes."""
    from models3d.geometry.matching import match

    return match(models_of(source), models_of(target))


def carry(source: Side, target: Side, marks: list[Anchors]) -> list[Carried]:
    """In the order of `marks`. What goes wrong with one of them loses only that one."""
    from models3d.tasks.carriers.marks import carried
    from models3d.tasks.carriers.places import Crossing

    results = []
    crossing = Crossing(source, target, matching_of(source, target))
    for anchors in marks:
        try:
            results.append(carried(crossing, anchors))
        except Exception:
            logging.getLogger(__name__).exception("A mark could not be carried")
            results.append(Carried("lost", None, "It could not be followed."))
    return results


def put_back(source: Side, target: Side, anchors: Anchors, place: dict[str, Any]) -> Carried:
    """`place` is the stored form of where a person says that `anchors[0]` now is."""
    from models3d.tasks.carriers.marks import carried
    from models3d.tasks.carriers.places import Crossing

    crossing = Crossing(source, target, matching_of(source, target))
    result = carried(crossing, anchors, SurfaceAnchor.model_validate(place))
    if result.anchors is None:
        raise MeshCueError(Code.INVALID_INPUT, f"It cannot be put there. {result.text}", "Make a new mark.")
    return result
