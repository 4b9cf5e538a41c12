"""Carrying marks from one version to another."""

from functools import lru_cache
from typing import TYPE_CHECKING

from models3d.tasks import scenes
from models3d.tasks.sides import Side

if TYPE_CHECKING:
    from models3d.geometry.matching import Matching


@lru_cache(maxsize=2)
def matching_of(source: Side, target: Side) -> "Matching":
    """A body's `file` is an index into its side. Only two are kept, since each holds on to its scenes."""
    from models3d.geometry.matching import Model, match

    old, new = (
        [Model(scenes.warm(file.artifact), file.unnamed_part, file.millimetres, file.up) for file in side]
        for side in (source, target)
    )
    return match(old, new)
