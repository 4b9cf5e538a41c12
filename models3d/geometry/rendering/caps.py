"""The faces that a section leaves on solid parts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
from manifold3d import triangulate

from meshcue.contract.drawing.views import Cut
from models3d.geometry.placements import Floats, place_points
from models3d.geometry.rendering.drawable import Drawable
from models3d.geometry.rendering.lens import unit
from models3d.geometry.rendering.loads import Load, Placed, triangle_loads
from models3d.geometry.rendering.staging import Staging, Standing
from models3d.geometry.rendering.strokes import segments_of
from models3d.geometry.scene import Mesh, Part, Scene
from models3d.geometry.sections.cutting import Frame, Outline, frame_of, section


@dataclass(frozen=True, eq=False)
class Caps:
    loads: list[Load] = field(default_factory=list)
    outlines: Floats = field(default_factory=lambda: np.zeros((0, 2, 3)))
    """(k, 2, 3) segments in the world. An open surface has these and no cap."""


def caps_of(staging: Staging) -> Caps:
    if not (cut := staging.shot.section):
        return Caps()
    meshes, ids, segments = [], [], [Caps().outlines]
    # Just behind where the surfaces are cut, so that the caps themselves are kept.
    sunk = unit(cut.normal) * 2 * staging.cut_margin
    for file in staging.files:
        for part, frame, outlines in _outlines(file, cut):
            shown = [place_points(file.moves[part], frame.to_world(outline.points)) for outline in outlines]
            segments += [
                segments_of(line, closed=outline.closed) for line, outline in zip(shown, outlines, strict=True)
            ]
            if closed := [index for index, outline in enumerate(outlines) if outline.closed]:
                loops = [outlines[index].points - outlines[0].points[0] for index in closed]
                if len(triangles := np.asarray(triangulate(loops), np.int32)):
                    meshes.append(Mesh(np.concatenate([shown[index] for index in closed]) - sunk, triangles))
                    ids.append(file.ids[part])
    if not meshes:
        return Caps([], np.concatenate(segments))
    drawable = Drawable(Scene(meshes, [Part("", index) for index in range(len(meshes))]), finished=False)
    placed = Placed(drawable, np.arange(len(ids)), np.array(ids), drawable.placements, is_cap=True)
    return Caps(triangle_loads([placed]), np.concatenate(segments))


def _outlines(file: Standing, cut: Cut) -> Iterator[tuple[int, Frame, list[Outline]]]:
    normal, boxes = unit(cut.normal), file.boxes(file.solid)
    halves = (boxes[:, 1] - boxes[:, 0]) / 2
    slack = 1e-6 * halves.sum(axis=1)
    crossed = file.solid[np.abs((boxes.mean(axis=1) - cut.point) @ normal) <= halves @ np.abs(normal) + slack]
    # Parts that have moved apart each meet the plane somewhere else in the file's frame.
    for _, moved_alike in groupby(crossed.tolist(), lambda part: file.moves[part].tobytes()):
        parts = list(moved_alike)
        move = file.moves[parts[0]]
        frame = frame_of(np.linalg.solve(move[:3, :3], cut.point - move[:3, 3]), normal @ move[:3, :3])
        for part, outlines in groupby(section(file.scene, frame, parts), lambda outline: outline.part):
            yield part, frame, list(outlines)
