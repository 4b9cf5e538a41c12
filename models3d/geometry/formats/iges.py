"""IGES: trimmed surfaces and solids."""

from models3d.geometry.brep.iges import read_iges
from models3d.geometry.brep.kernel import reading
from models3d.geometry.brep.unfolding import scene_of
from models3d.geometry.scene import Scene
from models3d.geometry.source import Source


def read(source: Source) -> Scene:
    with reading("IGES"):
        return scene_of(read_iges(source.path.read_bytes()))
