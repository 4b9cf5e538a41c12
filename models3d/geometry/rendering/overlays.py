"""Marks and findings on the model: highlights, lines, arrows, and where labels point."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from meshcue.contract.drawing.shots import Highlight, Label, Line
from meshcue.contract.feedback.coverage import Patch
from models3d.geometry.placements import Floats, place_points
from models3d.geometry.pointing.coverage import strips_of, triangles_in
from models3d.geometry.ragged import Rows
from models3d.geometry.rendering import colors
from models3d.geometry.rendering.buffers import Buffers
from models3d.geometry.rendering.labels import Badge
from models3d.geometry.rendering.lens import Lens, unit
from models3d.geometry.rendering.pen import Box, Pen
from models3d.geometry.rendering.raster import Raster
from models3d.geometry.rendering.staging import Staging
from models3d.geometry.rendering.strokes import SLACK, Strokes, segments_of

_TINT = 0.55
_HIDDEN_OPACITY = 0.3


def point_of(staging: Staging, label: Label) -> Floats:
    return place_points(staging.move_of(label.part_id), np.array(label.point))


def normal_of(staging: Staging, label: Label) -> Floats | None:
    return None if label.normal is None else unit(staging.move_of(label.part_id)[:3, :3] @ label.normal)


def badge_of(staging: Staging, buffers: Buffers, label: Label) -> Badge | None:
    """None where its point is not in the picture."""
    lens, point, cut = buffers.lens, point_of(staging, label), staging.shot.section
    x, y, depth = lens.project(point)[:, 0].tolist()
    if not (-0.5 <= x < lens.width - 0.5 and -0.5 <= y < lens.height - 0.5):
        return None
    # On any plane through the point, one of the four pixels around it is at least as deep.
    columns, rows = (
        np.clip(np.floor(at) + np.arange(2), 0, end - 1) for at, end in ((x, lens.width), (y, lens.height))
    )
    around, slack = np.add.outer(rows * lens.width, columns).astype(np.intp), SLACK * lens.pixel_size(depth)
    # Its own surface may lie a little before it, but another part may not.
    own = buffers.parts[around] == label.part_id
    leeway = np.where(own | (label.part_id is None), slack, slack / 50)
    seen = staging.shows(label.part_id) and bool((buffers.depths[around] >= depth - leeway).any())
    facing = 1.0 if (normal := normal_of(staging, label)) is None else float(lens.towards_eye(point[None])[0] @ normal)
    if facing < -0.05:
        # The far side of a wall that is thinner than the slack; but an open surface is seen from behind too.
        seen = seen and bool(buffers.backs(around[own]).all())
    # A surface that is seen edge-on covers no pixel.
    seen = seen and abs(facing) > 0.01
    if cut:
        height = (point - cut.point) @ unit(cut.normal)
        seen = abs(height) <= slack if staging.shot.flat else seen and height <= slack
    return Badge(label.text, (x, y), label.color, not seen, abs(facing))


def draw_highlights(canvas: colors.Canvas, highlights: Sequence[Highlight], staging: Staging, buffers: Buffers) -> None:
    for color, alike in groupby(highlights, lambda highlight: highlight.color):
        covered = np.zeros(len(buffers.parts), bool)
        for highlight in alike:
            own = np.flatnonzero(buffers.parts == highlight.part_id)
            if highlight.patch is None:
                covered[own] = True
                continue
            runs = np.array(highlight.patch.runs, np.int64)
            covered[own[np.isin(buffers.faces[own], triangles_in(runs))]] = True
            if highlight.patch.partial:
                covered[_under_cells(highlight.patch, own, staging, buffers)] = True
        colors.blend(canvas, np.flatnonzero(covered), color, _TINT)


def _under_cells(patch: Patch, pixels: Rows, staging: Staging, buffers: Buffers) -> Rows:
    file, index = staging.find(patch.part_id)
    part, strips = file.scene.parts[index], strips_of(patch.partial or [])
    mesh = file.scene.meshes[part.mesh]
    trapezia = strips.weights() @ mesh.vertices[mesh.triangles[strips.faces]]
    corners = place_points(file.moves[index] @ part.placement, trapezia[:, [0, 1, 3, 0, 3, 2]].reshape(-1, 3))
    raster = Raster(buffers.lens, len(corners).bit_length())
    raster.draw(buffers.lens.clip(corners), np.arange(len(corners)).reshape(-1, 3).T)
    pixels = pixels[raster.keys[pixels] > 0]
    depths = raster.depths(pixels)
    return np.compress(np.abs(depths - buffers.depths[pixels]) <= SLACK * buffers.lens.pixel_size(depths), pixels)


def draw_lines(canvas: colors.Canvas, lines: Sequence[Line], staging: Staging, buffers: Buffers, zoom: float) -> None:
    """Faint where they are hidden."""
    for color, alike in groupby(lines, lambda line: line.color):
        segments = np.concatenate([segments_of(_shown(staging, line)) for line in alike])
        Strokes(buffers.lens, None, 1.5 * zoom).add(segments).paint(canvas, color, _HIDDEN_OPACITY)
        Strokes(buffers.lens, buffers.depths, 2.6 * zoom).add(segments).paint(canvas, color)


def draw_arrowheads(pen: Pen, lines: Sequence[Line], staging: Staging, lens: Lens) -> list[Box]:
    """Gives the boxes that they cover."""
    boxes = []
    for line in lines:
        if line.arrow and len(line.points) > 1:
            before, tip = _shown(staging, line)[-2:]
            behind, at = lens.project([tip + (before - tip) / 100, tip])[:2].T
            if np.isfinite(behind - at).all() and np.abs(at).max() < 1e5:
                x, y = way = unit(behind - at) * 13 * pen.zoom
                corners = (at - way / 5, at + way + (0.42 * y, -0.42 * x), at + way + (-0.42 * y, 0.42 * x))
                pen.polygon([tuple(corner) for corner in corners], line.color)
                (left, top), (right, bottom) = np.min(corners, axis=0), np.max(corners, axis=0)
                boxes.append((left, top, right, bottom))
    return boxes


def _shown(staging: Staging, line: Line) -> Floats:
    return place_points(staging.move_of(line.part_id), np.array(line.points).reshape(-1, 3))
