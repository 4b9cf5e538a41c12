"""CAD systems store a cylinder as two halves, and the boundary between those is no edge to a person."""

import logging
from dataclasses import replace

from models3d.geometry.scene import Mesh, Scene


def without_seams(scene: Scene) -> Scene:
    """For drawing only: faces that touch on one surface share a number, which no longer leads to the B-rep."""
    return replace(scene, meshes=[_joined(mesh) for mesh in scene.meshes])


def _joined(mesh: Mesh) -> Mesh:
    if mesh.brep is None or mesh.triangle_faces is None:
        return mesh
    from models3d.geometry.brep.surfaces import patches_of

    try:
        return replace(mesh, triangle_faces=patches_of(mesh).of_triangle, brep=None)
    except Exception:
        # A line too many must not cost the whole picture.
        logging.getLogger(__name__).exception("The faces of a body could not be joined")
        return mesh
