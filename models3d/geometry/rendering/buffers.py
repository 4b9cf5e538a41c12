"""What lies under each pixel. Most pictures need only the depths, so the rest is looked up on demand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.areas import chunks
from models3d.geometry.placements import Floats
from models3d.geometry.ragged import Rows
from models3d.geometry.rendering.lens import Lens
from models3d.geometry.rendering.loads import Load
from models3d.geometry.rendering.raster import Raster, Window, rasterise
from models3d.geometry.rendering.samples import Singles, samples_of

NOTHING = -1


@dataclass(frozen=True, eq=False)
class Buffers:
    """One entry a pixel, row by row."""

    lens: Lens
    loads: Sequence[Load]
    raster: Raster

    @cached_property
    def covered(self) -> NDArray[np.bool_]:
        return np.asarray(self.raster.keys != 0)

    @cached_property
    def depths(self) -> Singles:
        """Along the camera's axis; infinite where nothing is."""
        depths = np.full(len(self.covered), np.inf, np.float32)
        with np.errstate(divide="ignore"):
            for chunk in chunks(len(depths), 1 << 15):
                if (covered := self.covered[chunk]).any():
                    np.copyto(depths[chunk], self.raster.depths(chunk), where=covered)
        return depths

    @property
    def parts(self) -> NDArray[np.int32]:
        """Part ids, or NOTHING."""
        return self._identities[0]

    @property
    def faces(self) -> NDArray[np.int32]:
        """The triangle in the part's mesh; NOTHING on a section's cap."""
        return self._identities[1]

    @cached_property
    def _identities(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        parts, faces = np.full((2, len(self.covered)), NOTHING, np.int32)
        for samples in samples_of(self.raster, self.loads, self.lens):
            parts[samples.pixels] = samples.parts
            if not samples.load.placed.is_cap:
                faces[samples.pixels] = samples.faces
        return parts, faces

    def backs(self, pixels: Rows) -> NDArray[np.bool_]:
        """Whether each of those shows a triangle from inside."""
        backs = np.zeros(len(self.covered), bool)
        for samples in samples_of(self.raster, self.loads, self.lens, pixels[self.covered[pixels]]):
            if not samples.load.placed.is_cap:
                backs[samples.pixels] = samples.by_facing(lambda some: some.backs)
        return backs[pixels]

    def points(self, pixels: Rows) -> Floats:
        """(n, 3) in the world."""
        y, x = np.divmod(pixels, self.lens.width)
        return self.lens.unproject(x.astype(float), y.astype(float), self.depths[pixels].astype(float))


def buffers_of(loads: Sequence[Load], lens: Lens, window: Window | None = None) -> Buffers:
    """The nearest triangles, whatever their materials."""
    return Buffers(lens, loads, rasterise(loads, lens, window))
