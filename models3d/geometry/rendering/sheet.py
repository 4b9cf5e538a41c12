"""A picture: one panel, or several in rows."""

import math
from collections.abc import Mapping

import numpy as np
from PIL import Image, ImageFilter

from meshcue.contract.drawing.shots import Panel, Sheet, Shot
from models3d.geometry.rendering import colors
from models3d.geometry.rendering.panel import draw_panel, set_up
from models3d.geometry.rendering.scalars import ScalarMap
from models3d.geometry.rendering.staging import SceneOf

_GUTTER = 2


def shape_of(count: int) -> tuple[int, int]:
    """The columns and rows for so many panels."""
    columns = math.ceil(math.sqrt(count))
    return columns, math.ceil(count / columns)


def boxes_of(sheet: Sheet) -> list[tuple[int, int, int, int]]:
    """Each panel's left, top, width and height."""
    columns, rows = shape_of(len(sheet.shots))
    across, down = (sheet.width + _GUTTER) // columns, (sheet.height + _GUTTER) // rows
    cells = (divmod(index, columns) for index in range(len(sheet.shots)))
    return [(column * across, row * down, across - _GUTTER, down - _GUTTER) for row, column in cells]


def draw_sheet(
    sheet: Sheet, scene_of: SceneOf, scalars: Mapping[int, ScalarMap] | None = None
) -> tuple[Image.Image, list[Panel]]:
    """`scalars` are by the index of their shot, which is then drawn matte."""
    images, panels = [], []
    for index, (shot, box) in enumerate(zip(sheet.shots, boxes_of(sheet), strict=True)):
        if scalar_map := (scalars or {}).get(index):
            matte = tuple(file.model_copy(update={"color": colors.MATTE}) for file in shot.files)
            shot = shot.model_copy(update={"files": matte})
        setup = set_up(shot, scene_of, *box[2:])
        drawn, spots = draw_panel(setup, scalar_map)
        images.append(drawn)
        for position, spot in enumerate(spots):
            pixel = round(spot.pixel[0] + box[0], 2), round(spot.pixel[1] + box[1], 2)
            spots[position] = spot.model_copy(update={"pixel": pixel})
        panels.append(Panel(shot=setup.shot, box=box, spots=tuple(spots)))
    if len(images) == 1:
        return images[0], panels
    whole = Image.new("RGB", (sheet.width, sheet.height), colors.PAPER)
    for image, panel in zip(images, panels, strict=True):
        whole.paste(image, panel.box[:2])
    return whole, panels


def draw_thumbnail(shot: Shot, scene_of: SceneOf, width: int, height: int) -> Image.Image:
    """With no background but a thin pale rim, which sets a dark model off from a dark page."""
    image, _ = draw_panel(set_up(shot.model_copy(update={"bare": True}), scene_of, 2 * width, 2 * height))
    covered = (np.asarray(image) != colors.STAGE).any(axis=2)
    image.putalpha(Image.fromarray(covered.astype(np.uint8) * 255).filter(ImageFilter.MaxFilter(3)))
    return image.reduce(2)
