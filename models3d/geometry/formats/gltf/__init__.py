"""glTF 2.0 and 1.0, as JSON or GLB."""

from models3d.geometry.formats.gltf.reader import read

__all__ = ["read"]
