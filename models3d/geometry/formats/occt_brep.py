"""BREP, the native format of Open CASCADE."""

from models3d.geometry.brep.kernel import reading
from models3d.geometry.brep.native import read_native
from models3d.geometry.brep.unfolding import scene_of
from models3d.geometry.scene import Scene
from models3d.geometry.source import Source


def read(source: Source) -> Scene:
    with reading("BREP"):
        return scene_of(read_native(source.path.read_bytes()), is_healed=False)
