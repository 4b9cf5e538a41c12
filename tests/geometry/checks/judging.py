"""Solids with known dimensions, and one check's result on them."""

import numpy as np
from manifold3d import CrossSection, Manifold

from meshcue.contract.quality.profiles import Limits
from models3d.geometry.checks.registry import CHECKS
from models3d.geometry.checks.subject import File, Subject
from models3d.geometry.scene import Mesh, Part, Scene


def block(size, at=(0, 0, 0)):
    return Manifold.cube(tuple(np.broadcast_to(size, 3).tolist())).translate(at)


def rod(diameter, height, at=(0, 0, 0), sides=32):
    return Manifold.cylinder(height, diameter / 2, diameter / 2, sides).translate(at)


def profile(outline, depth=20):
    """A counter-clockwise outline in X and Z, from Y = -depth to 0."""
    return Manifold.extrude(CrossSection([outline]), depth).rotate((90, 0, 0))


def mesh(*solids):
    """One mesh, with the solids as separate bodies."""
    arrays = [solid.to_mesh64() for solid in solids]
    starts = np.cumsum([0, *(len(array.vert_properties) for array in arrays)])
    triangles = [array.tri_verts.astype(int) + start for array, start in zip(arrays, starts, strict=False)]
    return Mesh(np.vstack([array.vert_properties for array in arrays]), np.vstack(triangles).astype(np.int32))


def scene(*shapes, **fields):
    meshes = [shape if isinstance(shape, Mesh) else mesh(shape) for shape in shapes]
    material = 0 if fields.get("materials") else None
    return Scene(meshes, [Part(f"part {index}", index, material=material) for index in range(len(meshes))], **fields)


def subject(model, slicer=None, bed_faces=None, **limits):
    whole = model if isinstance(model, Scene) else scene(model)
    return Subject([File(whole, slicer=slicer)], Limits(**limits), bed_faces=bed_faces or {})


def judged(check_id, model, level="warn", **options):
    result = CHECKS[check_id].judge(subject(model, **options), level)
    assert not result.unfinished, result.message
    return result


def passes(check_id, model, **options):
    return judged(check_id, model, **options).status == "pass"


def trips(check_id, model, low, high, **options):
    """The result, which must warn with its worst place in that box."""
    result = judged(check_id, model, **options)
    assert (result.status, bool(result.next)) == ("warn", True), result
    point = np.array(result.places[0].point)
    assert (point > np.subtract(low, 1e-3)).all() and (point < np.add(high, 1e-3)).all(), result  # noqa: PT018
    return result
