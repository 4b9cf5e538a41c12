"""What the ray through a pixel meets, among what the picture shows."""

from dataclasses import replace

import numpy as np

from meshcue.contract import rounding
from meshcue.contract.drawing.shots import Hit, Sheet
from models3d.geometry.rendering.lens import unit
from models3d.geometry.rendering.loads import triangle_loads
from models3d.geometry.rendering.panel import Setup, set_up
from models3d.geometry.rendering.samples import Samples
from models3d.geometry.rendering.sheet import boxes_of
from models3d.geometry.rendering.staging import SceneOf
from models3d.geometry.rendering.surfaces import layers

# A texture's cut-out, or glass that is clearer than this, is not there to be picked.
_FAINTEST = 0.02


def pick(sheet: Sheet, scene_of: SceneOf, x: float, y: float) -> Hit | None:
    """Whole numbers are the centres of pixels."""
    for shot, (left, top, width, height) in zip(sheet.shots, boxes_of(sheet), strict=True):
        if -0.5 <= x - left < width and -0.5 <= y - top < height:
            setup = set_up(shot, scene_of, width, height)
            return _first_hit(replace(setup, lens=setup.lens.through(x - left, y - top)))
    return None


def _first_hit(ray: Setup) -> Hit | None:
    """Through ghosts, unless there is nothing solid behind them."""
    for loads in (ray.loads, [] if ray.shot.flat else triangle_loads(ray.staging.ghosts)):
        for layer in layers(loads, ray.lens, ray.window):
            if layer.opacity is None or layer.opacity[0] > _FAINTEST:
                return _on_cap(ray, layer.samples) if layer.samples.load.placed.is_cap else _on_surface(layer.samples)
    return None


def _on_surface(samples: Samples) -> Hit:
    weights = samples.weights[:, 0]
    first, second, third = (weights / weights.sum() if weights.any() else np.full(3, 1 / 3)).tolist()
    return Hit(part_id=int(samples.parts[0]), face=int(samples.faces[0]), barycentric=(first, second, third))


def _on_cap(ray: Setup, samples: Samples) -> Hit:
    assert ray.shot.section
    part_id, normal = int(samples.parts[0]), unit(ray.shot.section.normal)
    start, end = ray.lens.unproject(np.zeros(2), np.zeros(2), np.array([0, ray.lens.distance]))
    shown = start + (end - start) * ((ray.shot.section.point - start) @ normal / ((end - start) @ normal))
    point = ray.staging.to_files(np.array([part_id]), shown[None])[0]
    turned = unit(normal @ ray.staging.move_of(part_id)[:3, :3])
    return Hit(
        part_id=part_id, point=rounding.coordinates(point, 10 * ray.staging.size), normal=rounding.direction(turned)
    )
