"""Wavefront OBJ, with its MTL materials and their textures."""

from models3d.geometry.formats.obj.reader import read

__all__ = ["read"]
