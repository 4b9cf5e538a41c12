"""Solid surfaces: what lies under each pixel, and its colour."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.placements import Floats
from models3d.geometry.rendering import colors
from models3d.geometry.rendering.lens import Lens
from models3d.geometry.rendering.loads import Load
from models3d.geometry.rendering.ragged import Rows
from models3d.geometry.rendering.raster import Raster, Window, rasterise
from models3d.geometry.rendering.samples import Samples, Singles, samples_of
from models3d.geometry.rendering.shading import lighting, lit, shade

NOTHING = -1
_OPAQUE = 0.98
# Each layer of glass costs a pass over all triangles, so a model of many loads gets fewer.
_MOST_LAYERS, _FEWEST_LAYERS, _LOADS_IN_ALL = 10, 3, 4_000


@dataclass(frozen=True, eq=False)
class Buffers:
    """One entry a pixel, row by row."""

    lens: Lens
    parts: NDArray[np.int32]
    """Part ids, or NOTHING."""
    faces: NDArray[np.int32]
    """The triangle in the part's mesh; NOTHING on a section's cap."""
    depths: Singles
    """Along the camera's axis; infinite where nothing is."""
    backs: NDArray[np.bool_]
    """Whether the triangle is seen from inside."""

    @classmethod
    def empty(cls, lens: Lens) -> "Buffers":
        count = lens.width * lens.height
        parts, faces = np.full((2, count), NOTHING, np.int32)
        return cls(lens, parts, faces, np.full(count, np.inf, np.float32), np.zeros(count, bool))

    def record(self, samples: Samples, raster: Raster) -> None:
        pixels = samples.pixels
        self.parts[pixels], self.depths[pixels] = samples.parts, raster.depths(pixels)
        if not samples.load.placed.is_cap:
            self.faces[pixels], self.backs[pixels] = samples.faces, samples.by_facing(lambda some: some.backs)

    def points(self, pixels: Rows) -> Floats:
        """(n, 3) in the world."""
        y, x = np.divmod(pixels, self.lens.width)
        return self.lens.unproject(x.astype(float), y.astype(float), self.depths[pixels].astype(float))


@dataclass(frozen=True, eq=False)
class Shaded:
    samples: Samples
    raster: Raster
    colors: Singles
    opacity: Singles | None


def buffers_of(loads: Sequence[Load], lens: Lens, window: Window | None = None) -> Buffers:
    """The nearest triangles, whatever their materials."""
    raster, buffers = rasterise(loads, lens, window), Buffers.empty(lens)
    for samples in samples_of(raster, loads, lens):
        buffers.record(samples, raster)
    return buffers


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
    buffers, glass = Buffers.empty(lens), []
    for layer in layers(loads, lens, window):
        samples, opacity = layer.samples, layer.opacity
        if opacity is not None and (clear := opacity < _OPAQUE).any():
            tinted = clear & (opacity > 0)
            shades, alphas = layer.colors[:, tinted].astype(np.uint8), opacity[tinted].astype(np.float16)
            glass.append((samples.pixels[tinted].astype(np.int32), shades, alphas))
            colors.write(canvas, samples.pixels[~clear], layer.colors[:, ~clear])
            samples = samples.only(np.flatnonzero(opacity > 0.5))
        else:
            colors.write(canvas, samples.pixels, layer.colors)
        if glass:
            samples = samples.only(np.flatnonzero(buffers.parts[samples.pixels] == NOTHING))
        buffers.record(samples, layer.raster)
    for pixels, shades, alphas in reversed(glass):
        colors.blend(canvas, pixels.astype(np.intp), shades, alphas.astype(np.float32))
    return buffers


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
