"""Finding where marks can be seen from: one close up, or all of them in few panels."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from meshcue.contract.drawing.shots import Label, Overlay, Shot, Sight
from meshcue.contract.drawing.views import Cut
from meshcue.contract.errors import MeshCueError
from models3d.geometry.placements import Floats
from models3d.geometry.rendering import framing
from models3d.geometry.rendering.buffers import buffers_of
from models3d.geometry.rendering.caps import caps_of
from models3d.geometry.rendering.lens import camera_axes, lens_of, unit
from models3d.geometry.rendering.overlays import badge_of, normal_of, point_of
from models3d.geometry.rendering.staging import SceneOf, Staging, reach

MOST_PANELS = 9
_MOST_SAVED_PANELS, _MOST_SAVED_TRIED = 4, 10
_ASPECT = 4 / 3
_TRIAL = 640, 480
# A surface that is seen at a flatter angle than this shows a mark, but not what it is on.
_GRAZING = 0.2
# Of its part's size.
_CLOSE_RADIUS = 0.17


def close_up(shot: Shot, label: Label, scene_of: SceneOf, aspect: float) -> Shot:
    """The first that shows it: from outside, with the other parts as ghosts, or with its own part cut open."""
    staging = Staging(shot, scene_of)
    point = point_of(staging, label)
    if shot.camera:
        return shot.model_copy(update={"camera": framing.widened(staging, shot.camera, point[None], aspect)})
    size, others = staging.size, () if label.part_id is None else _others(staging, {label.part_id})
    if label.part_id is not None:
        file, index = staging.find(label.part_id)
        size = max(float(np.linalg.norm(np.diff(file.boxes(np.array([index]))[0], axis=0))), staging.size / 1000)
    ways = [framing.heading_of(staging, shot.heading)] if shot.heading else list(_ways(staging, label))
    extent = framing.around(point[None], _CLOSE_RADIUS * size)
    cameras = [framing.fitted(staging, extent, way, aspect, 1) for way in ways]
    changes: list[dict[str, object]] = [{}, {"ghost": shot.ghost + others}] if others else [{}]
    trials = [change | {"camera": camera} for change in changes for camera in cameras]
    if not shot.section and (normal := normal_of(staging, label)) is not None:
        for clearance in (0.05, 0.01, 0.001):
            cut = Cut(point=tuple(point + normal * size * clearance), normal=tuple(normal))
            trials.append({"camera": cameras[0], "section": cut})
    shots = [shot.model_copy(update=trial) for trial in trials]
    return next((trial for trial in shots if _seen(_from_outside(trial), [label], scene_of)), shots[0])


def _from_outside(shot: Shot) -> Shot:
    """An orthographic camera also meets what is behind it, so it cannot end up inside a part."""
    assert shot.camera
    height = math.dist(shot.camera.position, shot.camera.target) / 2
    return shot.model_copy(update={"camera": shot.camera.model_copy(update={"height": height})})


def showing_all(base: Shot, sights: Sequence[Sight], scene_of: SceneOf) -> list[Shot]:
    """Saved views first, then views of the whole model, then close-ups. Each mark is drawn in one panel."""
    left, panels = list(sights), list[tuple[Shot, list[Sight]]]()

    def take_best(candidates: Sequence[Shot], most: int, *, oblique: bool = False) -> None:
        found: list[tuple[Shot, set[int]]] = []
        for shot in candidates:
            seen = _seen(shot, [sight.label for sight in left], scene_of, oblique=oblique)
            found.append((shot, {id(left[index]) for index in seen}))
            if len(seen) == len(left):
                break
        while found and left and len(panels) < most:
            shot, shown = max(found, key=lambda entry: sum(id(sight) in entry[1] for sight in left))
            if not (own := [sight for sight in left if id(sight) in shown]):
                return
            panels.append((shot, own))
            left[:] = [sight for sight in left if id(sight) not in shown]

    take_best(list(_saved(base, sights, scene_of)), _MOST_SAVED_PANELS, oblique=True)
    staging = Staging(base, scene_of)
    if left:
        extent, home = partial(reach, staging.framed()), framing.heading_of(staging, "iso")
        corners = [home * (x, y, z) for z in (1, -1) for y in (1, -1) for x in (1, -1)]
        cameras = [framing.fitted(staging, extent, way, _ASPECT, 0.8) for way in corners]
        take_best([base.model_copy(update={"camera": camera}) for camera in cameras], MOST_PANELS - 2)
    if len(left) > 1 and (others := _others(staging, {sight.label.part_id for sight in left})):
        take_best([base.model_copy(update={"camera": camera, "ghost": others}) for camera in cameras], MOST_PANELS - 2)
    for sight in list(left)[:MOST_PANELS]:
        if sight in left and len(panels) < MOST_PANELS - (len(left) > 1):
            near = close_up(base, sight.label, scene_of, _ASPECT)
            assert near.camera
            wide = framing.fitted(
                staging, extent, unit(np.subtract(near.camera.position, near.camera.target)), _ASPECT, 0.8
            )
            take_best([near.model_copy(update={"camera": wide}), near], len(panels) + 1, oblique=True)
    if left or not panels:
        # What no view showed is still lettered, as hidden.
        panels.append((base, left))
    return [_with_marks(shot, own, captioned=len(panels) > 1) for shot, own in panels]


def _others(staging: Staging, parts: set[int | None]) -> tuple[int, ...]:
    return tuple(part for file in staging.files for part in file.ids[file.solid].tolist() if part not in parts)


def _saved(base: Shot, sights: Sequence[Sight], scene_of: SceneOf) -> Iterator[Shot]:
    by_view: dict[str, list[Sight]] = {}
    for sight in sights:
        if sight.view:
            by_view.setdefault(sight.view.model_dump_json(), []).append(sight)
    for alike in sorted(by_view.values(), key=len, reverse=True)[:_MOST_SAVED_TRIED]:
        assert alike[0].view
        shot = base.seen_from(alike[0].view)
        try:
            staging = Staging(shot, scene_of)
            points = np.array([point_of(staging, sight.label) for sight in alike])
            yield shot.model_copy(update={"camera": framing.widened(staging, alike[0].view.camera, points, _ASPECT)})
        except MeshCueError:
            # A saved view that shows nothing must not cost the picture.
            continue


def _with_marks(shot: Shot, sights: Sequence[Sight], *, captioned: bool) -> Shot:
    caption = ", ".join(sight.label.text for sight in sights) if captioned else ""
    return shot.model_copy(update={"overlay": Overlay.of(sights), "caption": caption})


def _ways(staging: Staging, label: Label) -> Iterator[Floats]:
    """From the mark to the camera: a little off its normal first, then far off it, as into a hole."""
    home = framing.heading_of(staging, None)
    if (normal := normal_of(staging, label)) is None or not normal.any():
        yield from (home, -home)
        return
    yield unit(normal + 0.75 * (home - normal * (home @ normal)))
    right, down, _ = camera_axes(-normal, [staging.upright[2], staging.upright[1]])
    yield from (unit(normal + side) for side in (-down, down, right, -right))
    yield normal
    yield from (unit(normal + 3.5 * side) for side in (-down, down, right, -right))


def _seen(shot: Shot, labels: Sequence[Label], scene_of: SceneOf, *, oblique: bool = False) -> list[int]:
    assert shot.camera
    staging = Staging(shot, scene_of)
    lens = lens_of(shot.camera, staging.upright, staging.bounds, *_TRIAL)
    if len(labels) == 1:
        x, y, _ = lens.project(point_of(staging, labels[0]))[:, 0]
        if not (0 <= x < lens.width and 0 <= y < lens.height):
            return []
        lens = lens.through(x, y)
    buffers = buffers_of(staging.loads + caps_of(staging).loads, lens, staging.window(lens))
    # On a ghost, a label would float in the air.
    badges = [
        (index, badge_of(staging, buffers, label))
        for index, label in enumerate(labels)
        if label.part_id not in shot.ghost
    ]
    return [index for index, badge in badges if badge and not badge.hidden and (oblique or badge.facing > _GRAZING)]
