"""Surfaces in their colours: solid ones, glass and ghosts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from models3d.geometry.rendering import colors
from models3d.geometry.rendering.buffers import Buffers
from models3d.geometry.rendering.lens import Lens
from models3d.geometry.rendering.loads import Load
from models3d.geometry.rendering.raster import Raster, Window, raster_for, rasterise
from models3d.geometry.rendering.samples import Samples, Singles, samples_of
from models3d.geometry.rendering.shading import lighting, lit, shade

_OPAQUE = 0.98
# Each layer of glass costs a pass over all triangles, so a model of many loads gets fewer.
_MOST_LAYERS, _FEWEST_LAYERS, _LOADS_IN_ALL = 10, 3, 4_000


@dataclass(frozen=True, eq=False)
class Shaded:
    samples: Samples
    raster: Raster
    colors: colors.Words
    opacity: Singles | None


def layers(loads: Sequence[Load], lens: Lens, window: Window) -> Iterator[Shaded]:
    """From the front: the nearest surfaces, then what lies behind those that can be seen through, and so on."""
    for _ in range(max(min(_LOADS_IN_ALL // max(len(loads), 1), _MOST_LAYERS), _FEWEST_LAYERS)):
        raster, clear = rasterise(loads, lens, window), [np.zeros(0, np.intp)]
        for samples in samples_of(raster, loads, lens):
            shaded, opacity = shade(samples)
            yield Shaded(samples, raster, shaded, opacity)
            if opacity is not None:
                clear.append(samples.pixels[opacity < _OPAQUE])
        if not len(pixels := np.concatenate(clear)):
            return
        window = Window(window.floor, np.zeros_like(raster.keys))
        assert window.ceiling is not None
        window.ceiling[pixels] = raster.keys[pixels]


def draw_surfaces(canvas: colors.Canvas, loads: Sequence[Load], lens: Lens, window: Window) -> Buffers:
    """The buffers hold the nearest surface that hides more than it shows."""
    hiding, glass = raster_for(loads, lens), []
    for layer in layers(loads, lens, window):
        pixels, opacity = layer.samples.pixels, layer.opacity
        if opacity is not None and (clear := opacity < _OPAQUE).any():
            tinted = clear & (opacity > 0)
            glass.append((pixels[tinted].astype(np.int32), layer.colors[tinted], opacity[tinted].astype(np.float16)))
            colors.write(canvas, pixels[~clear], layer.colors[~clear])
            pixels = pixels[opacity > 0.5]
        else:
            colors.write(canvas, pixels, layer.colors)
        if glass:
            pixels = pixels[hiding.keys[pixels] == 0]
        hiding.keys[pixels] = layer.raster.keys.take(pixels)
    for tinted_pixels, words, alphas in reversed(glass):
        colors.blend(canvas, tinted_pixels.astype(np.intp), colors.unpacked(words), alphas.astype(np.float32))
    return Buffers(lens, loads, hiding)


def draw_ghosts(canvas: colors.Canvas, loads: Sequence[Load], solid: Buffers, window: Window) -> Singles:
    """One faint layer, stronger where it turns away. Gives the depths of ghosts and solids together."""
    raster, depths = rasterise(loads, solid.lens, window), solid.depths.copy()
    for samples in samples_of(raster, loads, solid.lens):
        own = raster.depths(samples.pixels)
        front = np.flatnonzero(own < depths[samples.pixels] - solid.lens.pixel_size(own) / 10)
        pixels, normals = samples.pixels[front], samples.normals()[:, front]
        shaded = lit(np.array(colors.GHOST, np.float32)[:, None], lighting(normals))
        colors.blend(canvas, pixels, shaded, 0.14 + 0.25 * (1 - np.abs(normals[2])) ** 3)
        depths[pixels] = own[front]
    return depths
