"""What the ray through a pixel meets, among what the picture shows."""

from dataclasses import dataclass, replace

import numpy as np

from meshcue.contract import rounding
from meshcue.contract.message import Point
from models3d.geometry.rendering.lens import unit
from models3d.geometry.rendering.loads import triangle_loads
from models3d.geometry.rendering.panel import Setup
from models3d.geometry.rendering.samples import Samples
from models3d.geometry.rendering.surfaces import layers

# A texture's cut-out, or glass that is clearer than this, is not there to be picked.
_FAINTEST = 0.02


@dataclass(frozen=True)
class OnSurface:
    part_id: int
    face: int
    barycentric: Point


@dataclass(frozen=True)
class OnCap:
    """Inside the part, in its file's frame."""

    part_id: int
    point: Point
    normal: Point


def pick(setup: Setup, x: float, y: float) -> OnSurface | OnCap | None:
    """Through ghosts, unless there is nothing solid behind them."""
    ray = replace(setup, lens=setup.lens.through(x, y))
    for loads in (ray.loads, [] if ray.shot.flat else triangle_loads(ray.staging.ghosts)):
        for layer in layers(loads, ray.lens, ray.window):
            if layer.opacity is None or layer.opacity[0] > _FAINTEST:
                return _on_cap(ray, layer.samples) if layer.samples.load.placed.is_cap else _on_surface(layer.samples)
    return None


def _on_surface(samples: Samples) -> OnSurface:
    weights = samples.weights[:, 0]
    first, second, third = (weights / weights.sum() if weights.any() else np.full(3, 1 / 3)).tolist()
    return OnSurface(int(samples.parts[0]), int(samples.faces[0]), (first, second, third))


def _on_cap(ray: Setup, samples: Samples) -> OnCap:
    assert ray.shot.section
    part_id, normal = int(samples.parts[0]), unit(ray.shot.section.normal)
    start, end = ray.lens.unproject(np.zeros(2), np.zeros(2), np.array([0, ray.lens.distance]))
    shown = start + (end - start) * ((ray.shot.section.point - start) @ normal / ((end - start) @ normal))
    point = ray.staging.to_files(np.array([part_id]), shown[None])[0]
    turned = unit(normal @ ray.staging.move_of(part_id)[:3, :3])
    return OnCap(part_id, rounding.coordinates(point, 10 * ray.staging.size), rounding.direction(turned))
