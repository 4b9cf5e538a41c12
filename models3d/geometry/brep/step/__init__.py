"""Reading STEP."""

from models3d.geometry.brep.step.reader import read_step

__all__ = ["read_step"]
