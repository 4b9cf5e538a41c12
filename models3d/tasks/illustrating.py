"""A report's pictures: each mark where it was made, and the same spot on a later version."""

import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from meshcue.contract.drawing.shots import Overlay, Shot, Sight
from meshcue.contract.drawing.views import Camera, Cut
from meshcue.contract.errors import MeshCueError
from models3d.tasks import scenes

if TYPE_CHECKING:
    from models3d.geometry.rendering.staging import SceneOf


@dataclass(frozen=True)
class Style:
    size: tuple[int, int]
    png: bool = False
    """Otherwise JPEG, which a browser puts into a PDF as it is."""
    fov: float | None = None
    """For every perspective camera."""


@dataclass(frozen=True)
class Subject:
    """A whole version, and a mark on it unless it is lost there."""

    base: Shot
    sight: Sight | None = None


@dataclass(frozen=True)
class Drawn:
    image: bytes
    camera: Camera
    """With `up`, and with `fov` unless it is orthographic."""
    section: Cut | None


@dataclass(frozen=True)
class _Seen:
    drawn: Drawn
    shot: Shot
    shows_mark: bool


def draw_whole(base: Shot, style: Style) -> Drawn:
    return _draw(base, style, cache(scenes.warm)).drawn


def draw_pairs(pairs: Sequence[tuple[Subject, Subject | None]], style: Style) -> list[tuple[Drawn, Drawn | None]]:
    scene_of, drawn = cache(scenes.warm), []
    for before, after in pairs:
        first = _alone(before, style, scene_of)
        drawn.append((first.drawn, _beside(first, before, after, style, scene_of).drawn if after else None))
    return drawn


def _alone(subject: Subject, style: Style, scene_of: "SceneOf") -> _Seen:
    if not (sight := subject.sight):
        return _draw(subject.base, style, scene_of)
    shot = subject.base.model_copy(update={"close_up": sight.label, "overlay": Overlay.of([sight])})
    if sight.view:
        # A saved view that shows nothing must not cost the picture.
        with suppress(MeshCueError):
            return _draw(shot.seen_from(sight.view), style, scene_of)
    parts = [highlight.part_id for highlight in sight.overlay.highlights if not highlight.patch]
    if parts:
        whole = _draw(shot.model_copy(update={"close_up": None, "frame": tuple(parts)}), style, scene_of)
        if whole.shows_mark:
            return whole
    return _draw(shot, style, scene_of)


def _beside(first: _Seen, before: Subject, after: Subject, style: Style, scene_of: "SceneOf") -> _Seen:
    """From the first picture's camera, so that only the change differs, unless the mark cannot be seen from there."""
    same_frame = (before.base.units, before.base.up) == (after.base.units, after.base.up)
    # Part ids hold in one version only, so a view that sets parts aside cannot be taken over.
    if same_frame and not (after.sight and (first.shot.ghost or first.shot.hidden or first.shot.explode)):
        overlay = Overlay.of([after.sight] if after.sight else [])
        same = {"camera": first.shot.camera, "section": first.shot.section, "overlay": overlay}
        with suppress(MeshCueError):
            second = _draw(after.base.model_copy(update=same), style, scene_of)
            if second.shows_mark or not after.sight:
                return second
    return _alone(after, style, scene_of)


def _draw(shot: Shot, style: Style, scene_of: "SceneOf") -> _Seen:
    from models3d.geometry.rendering import png
    from models3d.geometry.rendering.panel import draw_panel, set_up

    setup = set_up(shot, scene_of, *style.size)
    assert setup.shot.camera
    camera = setup.shot.camera.model_copy(update={"up": tuple((-setup.lens.axes[1]).tolist())})
    if style.fov and not camera.height and camera.fov != style.fov:
        camera = camera.model_copy(update={"fov": style.fov})
        setup = set_up(setup.shot.model_copy(update={"camera": camera}), scene_of, *style.size)
    image, spots = draw_panel(setup)
    encoded = io.BytesIO(png.encode(image) if style.png else b"")
    if not style.png:
        image.save(encoded, "jpeg", quality=82, optimize=True)
    drawn = Drawn(encoded.getvalue(), camera, setup.shot.section)
    return _Seen(drawn, setup.shot, any(not spot.hidden for spot in spots))
