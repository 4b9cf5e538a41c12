"""One shot, drawn layer by layer."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from meshcue.contract.drawing.shots import Shot, Sighting
from models3d.geometry.rendering import colors, contours, framing, furniture, overlays, rulers
from models3d.geometry.rendering.buffers import Buffers
from models3d.geometry.rendering.caps import Caps, caps_of
from models3d.geometry.rendering.grid import Grid
from models3d.geometry.rendering.labels import draw_labels
from models3d.geometry.rendering.lens import Lens, lens_of, unit
from models3d.geometry.rendering.loads import Load, edge_loads, triangle_loads
from models3d.geometry.rendering.paper import Paper
from models3d.geometry.rendering.pen import Box, Pen
from models3d.geometry.rendering.raster import Window
from models3d.geometry.rendering.scalars import ScalarMap, draw_legend, draw_scalars
from models3d.geometry.rendering.staging import SceneOf, Staging
from models3d.geometry.rendering.strokes import Strokes
from models3d.geometry.rendering.surfaces import draw_ghosts, draw_surfaces
from models3d.geometry.rendering.viewpoints import close_up

# A smaller picture has no room in its corners.
_FURNISHED = 160


@dataclass(frozen=True, eq=False)
class Setup:
    """A shot that is ready to be drawn or picked."""

    shot: Shot
    """With its camera."""
    staging: Staging
    caps: Caps
    lens: Lens

    @property
    def loads(self) -> list[Load]:
        return self.caps.loads if self.shot.flat else self.staging.loads + self.caps.loads

    @property
    def window(self) -> Window:
        return Window() if self.shot.flat else self.staging.window(self.lens)


def set_up(shot: Shot, scene_of: SceneOf, width: int, height: int) -> Setup:
    aspect = width / height
    if shot.close_up and not shot.flat:
        shot = close_up(shot, shot.close_up, scene_of, aspect)
    staging = Staging(shot, scene_of)
    caps = caps_of(staging)
    if shot.flat:
        camera = framing.flat_camera(staging, caps.outlines, aspect)
    else:
        camera = shot.camera or framing.named_camera(staging, caps.outlines, aspect)
    lens = lens_of(camera, staging.upright, staging.bounds, width, height)
    return Setup(shot.model_copy(update={"camera": camera, "close_up": None}), staging, caps, lens)


def draw_panel(setup: Setup, scalars: ScalarMap | None = None) -> tuple[Image.Image, list[Sighting]]:
    shot, staging, lens = setup.shot, setup.staging, setup.lens
    zoom = max(min(lens.width / 1100, lens.height / 820), 1)
    canvas, window = colors.blank(lens.width, lens.height, colors.PAPER if shot.flat else colors.STAGE), setup.window
    buffers = draw_surfaces(canvas, setup.loads, lens, window)
    if scalars:
        draw_scalars(canvas, scalars, staging, buffers)
    overlays.draw_highlights(canvas, shot.overlay.highlights, staging, buffers)
    contours.smooth(canvas, lens.width)
    grid = Grid(staging, buffers, zoom) if shot.grid and not shot.flat else None
    paper = Paper(lens, shot.units, zoom) if shot.flat else None
    if grid:
        grid.draw_lines(canvas)
    if paper:
        paper.draw_lines(canvas, buffers)
    else:
        _draw_edges(canvas, staging, buffers, window, zoom)
    if len(setup.caps.outlines):
        depths = None if shot.flat else buffers.depths
        Strokes(lens, depths, 1.4 * zoom).add(setup.caps.outlines).paint(canvas, colors.INK)
    overlays.draw_lines(canvas, shot.overlay.lines, staging, buffers, zoom)

    pen = Pen(Image.frombytes("RGB", (lens.width, lens.height), canvas.data, "raw", "RGBX"), zoom)
    taken = overlays.draw_arrowheads(pen, shot.overlay.lines, staging, lens)
    taken += [draw_legend(pen, scalars)] if scalars else []
    if not shot.bare and min(lens.width, lens.height) >= _FURNISHED:
        taken += _furnish_paper(pen, setup, paper) if paper else _furnish(pen, setup, grid)
    badges = [badge for label in shot.overlay.labels if (badge := overlays.badge_of(staging, buffers, label))]
    if badges:
        draw_labels(pen, badges, taken)
    spots = [
        Sighting(
            label=badge.text,
            pixel=(round(badge.at[0], 2), round(badge.at[1], 2)),
            hidden=badge.hidden or None,
            facing=badge.facing,
        )
        for badge in badges
    ]
    return pen.image, spots


def _draw_edges(canvas: colors.Canvas, staging: Staging, buffers: Buffers, window: Window, zoom: float) -> None:
    # Edges that lie in a section's plane are kept.
    lens, cut = buffers.lens, staging.cut(buffers.lens, -1)
    contours.draw_silhouettes(canvas, buffers)
    if edges := edge_loads(staging.solid):
        Strokes(lens, buffers.depths, zoom, cut).add_edges(edges).paint(canvas, colors.EDGE, 0.78)
    if ghosts := triangle_loads(staging.ghosts):
        depths = draw_ghosts(canvas, ghosts, buffers, window)
        Strokes(lens, depths, zoom, cut).add_edges(edge_loads(staging.ghosts)).paint(canvas, colors.GHOST, 0.6)


def _furnish(pen: Pen, setup: Setup, grid: Grid | None) -> list[Box]:
    shot, note = setup.shot, ""
    if grid:
        grid.draw_numbers(pen)
        note = f"Grid {rulers.lengths([grid.step], shot.units)}"
        if not shot.explode:
            note = f"Size {rulers.lengths(np.diff(setup.staging.model_bounds, axis=0)[0], shot.units)} · {note}"
    return [
        furniture.draw_caption(pen, shot.caption, note),
        furniture.draw_axes(pen, setup.lens),
        furniture.draw_scale_bar(pen, setup.lens, shot.units),
    ]


def _furnish_paper(pen: Pen, setup: Setup, paper: Paper) -> list[Box]:
    cut = setup.shot.section
    assert cut
    normal, inset = unit(cut.normal), paper.draw_rulers(pen)
    axis = int(np.abs(normal).argmax())
    where = f"{'XYZ'[axis]} = {rulers.lengths([cut.point[axis] * paper.factor], paper.units)}"
    caption = setup.shot.caption or (f"Section at {where}" if np.count_nonzero(normal) == 1 else "Section")
    note = f"Smallest square {rulers.lengths([paper.step], paper.units)}"
    return [furniture.draw_caption(pen, caption, note, inset), (0, 0, inset[0], pen.height)]
