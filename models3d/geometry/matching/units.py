"""Bringing the files of two versions into the common frame."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files.formats import MILLIMETRES
from models3d.geometry.box_tree import norms
from models3d.geometry.matching.bodies import Body, Model
from models3d.geometry.placements import Floats
from models3d.geometry.scene import Matrix
from models3d.geometry.scene_search import scene_search

_FROM_Y_UP = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
# Logarithms of size ratios: two parts that may be the same, and two models that may be in the same units.
_SAME_SIZE = 0.02
_LIKE_SIZE = 0.6
# The share of its reference under which a scan may as well be a whole one in centimetres.
_LEAST_SCANNED = 0.02


def bodies_of(old: Sequence[Model], new: Sequence[Model]) -> tuple[list[Body], list[Body]]:
    """The parts of each side. Files without units take the usual unit that makes the sides agree."""
    options = [[1.0] if all(model.millimetres for model in side) else MILLIMETRES.values() for side in (old, new)]
    best, best_fit = (1.0, 1.0), 0.0
    for old_unit, new_unit in product(*options):
        # The margin keeps the first of several that fit alike, which is millimetres on both sides.
        if (fit := _fit(_sizes(old, old_unit), _sizes(new, new_unit))) > best_fit + 0.01:
            best, best_fit = (old_unit, new_unit), fit
    return _bodies(old, best[0]), _bodies(new, best[1])


def bodies_to_align(old: Sequence[Model], new: Sequence[Model]) -> tuple[list[Body], list[Body]]:
    """A scan may be partial and lie at any angle, so its size does not tell its units. They are never guessed."""
    sides = _bodies(old, 1), _bodies(new, 1)
    areas = [sum(body.moments.area for body in side) for side in sides]
    unknown = [model.name for side in (old, new) for model in side if not model.millimetres]
    if unknown and min(areas) < _LEAST_SCANNED * max(areas):
        raise MeshCueError(
            Code.INVALID_INPUT,
            f"`{unknown[-1]}` has no units, and in mm one version would be"
            f" {np.sqrt(max(areas) / min(areas)):,.0f} times the size of the other.",
            "`declare` the units, or give `units` to `open`, then compare again. `tolerance` is in this version's.",
        )
    return sides


def frame_of(millimetres: float, up: str) -> Matrix:
    """From a file's frame to the common one."""
    return np.diag([millimetres] * 3 + [1.0]) @ (_FROM_Y_UP if up == "y" else np.eye(4))


def rests(old: Body, new: Body) -> list[Matrix]:
    """The motions that are none. Exporters differ in whether they turn a model to suit a format's up axis."""
    unturned = np.eye(4)
    unturned[:3, :3] = (new.frame[:3, :3] / new.frame[0, 0]) @ (old.frame[:3, :3] / old.frame[0, 0]).T
    return [np.eye(4)] if np.array_equal(unturned, np.eye(4)) else [np.eye(4), unturned]


def _bodies(side: Sequence[Model], unit: float) -> list[Body]:
    bodies = []
    for file, model in enumerate(side):
        scene, frame = model.scene, frame_of(model.millimetres or unit, model.up)
        bodies += [
            Body(file, index, part.name or model.name, scene, frame, scene.meshes[part.mesh])
            for index, part in enumerate(scene.parts)
        ]
    return bodies


def _sizes(side: Sequence[Model], unit: float) -> Floats:
    """Logarithms of the diagonals of its parts and files, ascending."""
    sizes = []
    for model in side:
        boxes = scene_search(model.scene).boxes
        extents = np.vstack([boxes[:, 1] - boxes[:, 0], np.ptp(boxes.reshape(-1, 3), axis=0)])
        sizes.append(norms(extents) * (model.millimetres or unit))
    return np.sort(np.log(np.concatenate(sizes) + 1e-300))


def _fit(old: Floats, new: Floats) -> float:
    """Up to 1 for the whole's size, and up to 2 for the parts of the smaller side that the other has too."""
    fewer, more = sorted((old, new), key=len)
    found = np.searchsorted(more, fewer + _SAME_SIZE) > np.searchsorted(more, fewer - _SAME_SIZE)
    return float(max(1 - abs(old[-1] - new[-1]) / _LIKE_SIZE, 0) + 2 * found.mean())
