"""STEP: AP203, AP214 and AP242."""

from models3d.geometry.brep.kernel import reading
from models3d.geometry.brep.step import read_step
from models3d.geometry.brep.unfolding import scene_of
from models3d.geometry.scene import Scene
from models3d.geometry.source import Source


def read(source: Source) -> Scene:
    with reading("STEP"):
        return scene_of(read_step(source))
