"""Drawing a scene that is at hand."""

import numpy as np

from meshcue.contract.drawing.shots import Sheet, Shot, ShownFile
from models3d.geometry.rendering.buffers import buffers_of
from models3d.geometry.rendering.panel import set_up
from models3d.geometry.rendering.picking import pick
from models3d.geometry.rendering.sheet import draw_sheet


def shot_of(**fields):
    return Shot(files=(ShownFile(artifact="scene"),), **fields)


class Drawn:
    def __init__(self, scene, size=(200, 150), scalars=None, **fields):
        self.scene_of, self.size = lambda _: scene, size
        self.sheet = Sheet(shots=(shot_of(**fields),), width=size[0], height=size[1])
        self.setup = set_up(self.sheet.shots[0], self.scene_of, *size)
        image, (self.panel,) = draw_sheet(self.sheet, self.scene_of, scalars)
        self.image = np.asarray(image).astype(int)

    @property
    def buffers(self):
        return buffers_of(self.setup.loads, self.setup.lens, self.setup.window)

    def pixel_of(self, point):
        return self.setup.lens.project(point)[:2, 0]

    def color_at(self, point):
        x, y = np.rint(self.pixel_of(point)).astype(int)
        return self.image[y, x]

    def pick_at(self, point):
        return pick(self.sheet, self.scene_of, *self.pixel_of(point))
