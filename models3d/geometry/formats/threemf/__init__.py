"""3MF, with the production and materials extensions, and the projects of Bambu Studio, OrcaSlicer and PrusaSlicer."""

from models3d.geometry.formats.threemf.assembly import assemble
from models3d.geometry.formats.threemf.package import open_package
from models3d.geometry.scene import Scene
from models3d.geometry.source import Source


def read(source: Source) -> Scene:
    with open_package(source.path) as package:
        return assemble(package)
