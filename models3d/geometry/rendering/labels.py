"""Lettered badges beside their points, where they cover neither each other nor any point."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.drawing.shots import Color
from models3d.geometry.rendering import colors
from models3d.geometry.rendering.pen import Box, Pen, Pixel

_HEIGHT, _TEXT, _GAP, _LEADER = 22, 14, 3, 24
_WIDEST = 260
# Places to try, nearest first, in lengths of a leader: rings around the point, each starting above it on the right.
_RINGS = np.array([1, 1.7, 2.5, *range(3, 17)])[:, None]
_TURNS = np.radians(sorted(range(-240, 120, 15), key=lambda angle: (angle % 30, abs(angle + 60))))
_OFFSETS = np.stack([_RINGS * np.cos(_TURNS), _RINGS * np.sin(_TURNS)], axis=-1).reshape(-1, 2)


@dataclass(frozen=True)
class Badge:
    text: str
    at: Pixel
    color: Color
    hidden: bool
    facing: float = 1


def arrange(pen: Pen, badges: Sequence[Badge], taken: Sequence[Box] = ()) -> list[Box | None]:
    """A box for each badge, or None where the picture has no room left."""
    height, gap = _HEIGHT * pen.zoom, _GAP * pen.zoom
    dots = np.array([(*badge.at, *badge.at) for badge in badges]).reshape(-1, 4) + np.array([-1, -1, 1, 1]) * gap
    blocked = np.zeros((pen.height, pen.width), bool)
    for box in (*taken, *dots):
        _within(blocked, box, 0)[:] = True
    boxes: list[Box | None] = []
    for badge in badges:
        half = np.array([max(pen.measure(_text(pen, badge), _TEXT) + 10 * pen.zoom, height), height]) / 2
        centres = badge.at + _OFFSETS * _LEADER * pen.zoom + np.sign(_OFFSETS.round(3)) * (half - height / 2)
        tried = np.hstack([centres - half, centres + half])
        tried = tried[(tried[:, :2] >= 1).all(axis=1) & (tried[:, 2:] < (pen.width - 1, pen.height - 1)).all(axis=1)]
        free = next((box for box in tried.tolist() if not _within(blocked, box, gap).any()), None)
        if free:
            _within(blocked, free, 0)[:] = True
        boxes.append(tuple(free) if free else None)
    return boxes


def draw_labels(pen: Pen, badges: Sequence[Badge], taken: Sequence[Box] = ()) -> None:
    """One that is hidden behind the model is hollow, with a dashed leader."""
    placed = [(badge, box) for badge, box in zip(badges, arrange(pen, badges, taken), strict=True) if box]
    for badge, box in placed:
        _leader(pen, badge, _middle(box))
    for badge in badges:
        pen.disc(badge.at, 4.6, badge.color if badge.hidden else colors.PAPER)
        pen.disc(badge.at, 3.2, colors.PAPER if badge.hidden else badge.color)
    for badge, (left, top, right, bottom) in placed:
        rim, face = (badge.color, colors.PAPER) if badge.hidden else (colors.PAPER, badge.color)
        inset = 1.5 * pen.zoom
        pen.pill((left, top, right, bottom), rim)
        pen.pill((left + inset, top + inset, right - inset, bottom - inset), face)
        pen.text(_middle((left, top, right, bottom)), _text(pen, badge), rim, _TEXT, align=0.5)


def _text(pen: Pen, badge: Badge) -> str:
    return pen.shortened(badge.text, min(_WIDEST * pen.zoom, pen.width / 3), _TEXT)


def _leader(pen: Pen, badge: Badge, end: Pixel) -> None:
    if not badge.hidden:
        pen.line([badge.at, end], colors.PAPER, 3.5)
        pen.line([badge.at, end], badge.color, 1.6)
        return
    stops = np.linspace(badge.at, end, 2 * max(int(np.hypot(*np.subtract(end, badge.at)) / (6 * pen.zoom)), 1))
    for dash in stops.reshape(-1, 2, 2):
        pen.line([tuple(spot) for spot in dash], badge.color, 1.4)


def _middle(box: Box) -> Pixel:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def _within(blocked: NDArray[np.bool_], box: Sequence[float], margin: float) -> NDArray[np.bool_]:
    left, top, right, bottom = box
    rows = slice(max(int(top - margin), 0), max(int(bottom + margin) + 2, 0))
    return blocked[rows, max(int(left - margin), 0) : max(int(right + margin) + 2, 0)]
