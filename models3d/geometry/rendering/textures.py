"""Looking colours up in a scene's pictures, blurred as far as they shrink on the screen."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow

from meshcue.contract.files.materials import Texture, Wrap
from models3d.geometry.images import decode
from models3d.geometry.ragged import Rows
from models3d.geometry.rendering.lens import Reals
from models3d.geometry.scene import Image

_LONGEST_SIDE = 2048
_TEXELS_IN_ALL = 1 << 25


class _Pyramid:
    """A picture at half the size again and again, all levels end to end."""

    def __init__(self, image: Image, side: int) -> None:
        picture = decode(image.data, (side, side)).convert("RGBA")
        picture.thumbnail((side, side), Pillow.Resampling.BOX)
        levels = [picture]
        while max(levels[-1].size) > 1:
            levels.append(levels[-1].reduce(2))
        self.widths, self.heights = np.array([level.size for level in levels]).T
        self.starts = np.cumsum([0, *(self.widths * self.heights)])
        self.texels = np.concatenate([np.asarray(level).reshape(-1, 4) for level in levels])


class Textures:
    """Each picture is decoded when it is first seen."""

    def __init__(self, images: Sequence[Image]) -> None:
        self._images = images
        self._side = max(min(_LONGEST_SIDE, int((_TEXELS_IN_ALL / max(len(images), 1)) ** 0.5)), 1)
        self._pyramids: dict[int, _Pyramid | None] = {}

    def sample(self, texture: Texture, uvs: Reals, footprints: Reals) -> NDArray[np.float32]:
        """(4, n) from 0 to 1, at (2, n) coordinates whose pixels each cover so much of the UV square; white at NaN."""
        if (pyramid := self._pyramid(texture.image)) is None:
            return np.ones((4, len(footprints)), np.float32)
        mapped = np.isfinite(uvs).all(axis=0)
        (width, height), (u, v) = texture.scale, on_picture(texture, np.where(mapped, uvs, 0))
        texels = np.fmax(footprints * abs(width * height) * pyramid.starts[1], 1)
        levels = np.minimum(np.log2(texels) / 2 + 0.25, len(pyramid.widths) - 1).astype(np.intp)
        widths, starts = pyramid.widths[levels], pyramid.starts[levels]
        columns = _taps(u, widths, texture.wrap[0], texture.nearest)
        colors = np.zeros((len(u), 4), np.float32)
        for row, row_weight in _taps(v, pyramid.heights[levels], texture.wrap[1], texture.nearest):
            for column, weight in columns:
                colors += pyramid.texels.take(starts + row * widths + column, axis=0) * (weight * row_weight)[:, None]
        colors[~mapped] = 255
        return colors.T / np.float32(255)

    def _pyramid(self, index: int) -> _Pyramid | None:
        if index not in self._pyramids:
            try:
                self._pyramids[index] = _Pyramid(self._images[index], self._side)
            except (OSError, SyntaxError, ValueError):
                # Only its header was checked on import. As on the page, a damaged picture leaves the base colour.
                self._pyramids[index] = None
        return self._pyramids[index]


def on_picture(texture: Texture, uvs: Reals) -> Reals:
    """(2, n) coordinates after the texture's own transform."""
    (width, height), cos, sin = texture.scale, np.cos(texture.rotation), np.sin(texture.rotation)
    turned = np.array([[cos * width, sin * height], [-sin * width, cos * height]]) @ uvs
    return np.asarray(np.clip(turned + np.array(texture.offset)[:, None], -1e9, 1e9))


def _taps(coordinates: Reals, sizes: Rows, wrap: Wrap, nearest: bool) -> list[tuple[Rows, NDArray[np.float32]]]:
    """The two texels around each coordinate along one axis, with their weights."""
    position = coordinates * sizes - 0.5
    first = np.floor(position)
    share = (np.rint(position - first) if nearest else position - first).astype(np.float32)
    index = first.astype(np.intp)
    return [(_wrapped(index, sizes, wrap), 1 - share), (_wrapped(index + 1, sizes, wrap), share)]


def _wrapped(index: Rows, sizes: Rows, wrap: Wrap) -> Rows:
    if wrap == "clamp":
        return np.clip(index, 0, sizes - 1)
    if wrap == "repeat":
        return index % sizes
    folded = index % (2 * sizes)
    return np.where(folded < sizes, folded, 2 * sizes - 1 - folded)
