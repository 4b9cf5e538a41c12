"""PLY: ASCII and both byte orders."""

from models3d.geometry.formats.ply.reader import read

__all__ = ["read"]
