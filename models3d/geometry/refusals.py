"""The ways in which a file is refused. Readers call the limit checks before they spend memory.

Messages do not name the file: the importer puts its name in front.
"""

import math
from collections.abc import Iterable

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError

EXPORT_AGAIN = "Export or download the file again, then publish it."
MESH_THE_POINTS = "Export a mesh from the scanner's software, or make one by surface reconstruction in MeshLab"
_NAMES_SHOWN = 5


def listed(names: Iterable[str]) -> str:
    """For a message: the first few in quotes, and how many more there are."""
    unique = list(dict.fromkeys(names))
    shown = ", ".join(f'"{name[: limits.NAME_CHARACTERS]}"' for name in unique[:_NAMES_SHOWN])
    return shown if len(unique) <= _NAMES_SHOWN else f"{shown} and {len(unique) - _NAMES_SHOWN:,} more"


def malformed(cause: str, next: str = EXPORT_AGAIN) -> MeshCueError:
    return MeshCueError(Code.MODEL_FORMAT, cause, next)


def empty(cause: str, next: str = "Export the model as a solid or a triangle mesh, then publish it.") -> MeshCueError:
    return MeshCueError(Code.MODEL_EMPTY, cause, next)


def check_triangles(stored: int, drawn: int = 0) -> None:
    share = max(stored / limits.STORED_TRIANGLES, drawn / limits.DRAWN_TRIANGLES)
    if share <= 1:
        return
    if stored > limits.STORED_TRIANGLES:
        cause = f"It holds {stored:,} triangles; the limit is {limits.STORED_TRIANGLES:,}."
    else:
        cause = f"It draws {drawn:,} triangles, counting every instance; the limit is {limits.DRAWN_TRIANGLES:,}."
    ratio = math.floor(10_000 / share) / 10_000
    remedy = f"Decimate it to {ratio:g} of its triangles or fewer, or export it with a coarser tolerance."
    raise MeshCueError(Code.MODEL_LIMIT, cause, remedy, ratio)


def check_parts(count: int) -> None:
    if count > limits.PARTS:
        cause = f"It places at least {count:,} parts; the limit is {limits.PARTS:,}."
        raise MeshCueError(Code.MODEL_LIMIT, cause, "Publish one sub-assembly at a time, or merge small parts.")


def check_nesting(depth: int) -> None:
    if depth > limits.NESTING:
        cause = f"Its parts are nested more than {limits.NESTING} deep."
        raise MeshCueError(Code.MODEL_LIMIT, cause, "Flatten the hierarchy and export it again.")
