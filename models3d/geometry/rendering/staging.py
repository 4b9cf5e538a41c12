"""Where a shot's parts stand in the world, and which of them are solid, ghosts or left out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from meshcue.contract.drawing.shots import Color, Shot, ShownFile
from meshcue.contract.drawing.views import Cut
from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.placements import Floats, place_boxes
from models3d.geometry.ragged import Rows
from models3d.geometry.rendering.drawable import Drawable, drawable_of
from models3d.geometry.rendering.lens import Lens, unit
from models3d.geometry.rendering.loads import Load, Placed, triangle_loads
from models3d.geometry.rendering.raster import Window, window_behind
from models3d.geometry.scene import Matrix, Scene
from models3d.geometry.scene_search import checked_points

SceneOf = Callable[[str], Scene]
"""From an artifact's key."""

_UPRIGHT = {"z": np.eye(3), "y": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])}
# In sizes of the model. A section cuts this much deeper, so that faces in its plane do not flicker.
_CUT_MARGIN = 5e-6


@dataclass(frozen=True, eq=False)
class Standing:
    """One file."""

    scene: Scene
    drawable: Drawable
    ids: Rows
    moves: Floats
    """(parts, 4, 4): from the file's frame to where each part is shown."""
    solid: Rows
    ghosts: Rows
    color: Color | None

    def placed(self, parts: Rows) -> Placed:
        placements = self.moves[parts] @ self.drawable.placements[parts]
        return Placed(self.drawable, parts, self.ids[parts], placements, self.color)

    def boxes(self, parts: Rows) -> Floats:
        return place_boxes(self.moves[parts], self.drawable.boxes[parts])


class Staging:
    def __init__(self, shot: Shot, scene_of: SceneOf) -> None:
        self.shot = shot
        self.upright: Floats = _UPRIGHT[shot.up]
        """The world's directions of the stage's X, Y and Z."""
        to_world = np.linalg.inv(_matrix(shot.files[0]))
        self.files = [
            _standing(shot, file, scene_of(file.artifact), to_world @ _matrix(file) if position else np.eye(4))
            for position, file in enumerate(shot.files)
        ]
        self.solid = [file.placed(file.solid) for file in self.files]
        self.ghosts = [file.placed(file.ghosts) for file in self.files]
        boxes = np.concatenate([file.boxes(parts) for file in self.files for parts in (file.solid, file.ghosts)])
        if not len(boxes):
            raise MeshCueError(Code.INVALID_INPUT, "Every part is hidden.", "Name the `parts` to show.")
        self.bounds = _around(boxes)
        self.size = float(np.linalg.norm(self.bounds[1] - self.bounds[0])) or 1.0
        if shot.section:
            checked_points(shot.section.point)
        self.cut_margin = _CUT_MARGIN * self.size

    @cached_property
    def loads(self) -> list[Load]:
        return triangle_loads(self.solid)

    @cached_property
    def model_bounds(self) -> Floats:
        """Of what is shown, without a slicer's helper volumes."""
        shown = [(file, np.concatenate([file.solid, file.ghosts])) for file in self.files]
        boxes = np.concatenate([file.boxes(parts[~file.drawable.helpers[parts]]) for file, parts in shown])
        return _around(boxes) if len(boxes) else self.bounds

    def framed(self) -> list[Load]:
        if not self.shot.frame:
            return self.loads + triangle_loads(self.ghosts)
        return triangle_loads([file.placed(np.flatnonzero(np.isin(file.ids, self.shot.frame))) for file in self.files])

    def find(self, part_id: int) -> tuple[Standing, int]:
        return next((file, part_id - int(file.ids[0])) for file in self.files if file.ids[0] <= part_id <= file.ids[-1])

    def move_of(self, part_id: int | None) -> Matrix:
        if part_id is None:
            return np.eye(4)
        file, index = self.find(part_id)
        return np.asarray(file.moves[index])

    def shows(self, part_id: int | None) -> bool:
        if part_id is None:
            return True
        file, index = self.find(part_id)
        return index in file.solid or index in file.ghosts

    def to_files(self, part_ids: Rows, points: Floats) -> Floats:
        """From (n, 3) points as they are shown to the frames of their parts' files."""
        found = np.empty_like(points)
        for file in self.files:
            own = (part_ids >= file.ids[0]) & (part_ids <= file.ids[-1])
            offsets = file.moves[part_ids[own] - file.ids[0], :3, 3]
            found[own] = (points[own] - offsets) @ np.linalg.inv(file.moves[0, :3, :3]).T
        return found

    def cut(self, lens: Lens, margins: float = 1) -> Floats | None:
        """The section in clip coordinates, moved so many margins into what is kept."""
        if not self.shot.section:
            return None
        normal = unit(self.shot.section.normal)
        return lens.clip_plane(self.shot.section.point - normal * (margins * self.cut_margin), normal)

    def window(self, lens: Lens) -> Window:
        return Window() if (plane := self.cut(lens)) is None else window_behind(plane, lens)


def reach(loads: Sequence[Load], directions: Floats, origin: Floats, cut: Cut | None = None) -> Floats:
    """How far the loads' corners extend from `origin` along each of (k, 3) directions, without those cut away."""
    farthest = np.full(len(directions), -np.inf)
    for load in loads:
        placements = load.placements[:, :3]
        placements[:, :, 3] -= origin
        heights = load.points(directions @ placements)
        if cut:
            normal = unit(cut.normal)
            heights = heights[:, load.points(normal[None] @ placements)[0] <= normal @ (cut.point - origin)]
        farthest = np.maximum(farthest, heights.max(axis=1, initial=-np.inf))
    return farthest


def _around(boxes: Floats) -> Floats:
    return np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])


def _matrix(file: ShownFile) -> Matrix:
    return np.array(file.matrix, np.float64).reshape(4, 4).T


def _standing(shot: Shot, file: ShownFile, scene: Scene, matrix: Floats) -> Standing:
    drawable = drawable_of(scene)
    ids = file.first_part_id + np.arange(len(scene.parts))
    moves = np.tile(matrix, (len(ids), 1, 1))
    moves[:, :3, 3] += shot.explode * (drawable.boxes.mean(axis=1) - drawable.centre) @ matrix[:3, :3].T
    ghosted = np.isin(ids, shot.ghost)
    shown = ~np.isin(ids, shot.hidden) & (shot.only is None or np.isin(ids, shot.only) | ghosted)
    ghosted |= drawable.helpers | file.ghost
    solid, ghosts = np.flatnonzero(shown & ~ghosted), np.flatnonzero(shown & ghosted)
    return Standing(scene, drawable, ids, moves, solid, ghosts, file.color)
