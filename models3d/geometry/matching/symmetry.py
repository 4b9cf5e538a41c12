"""A round part looks the same however it is spun, so a spin that fits its facets a little better means nothing."""

import numpy as np
from scipy.spatial.transform import Rotation

from models3d.geometry.box_tree import dots, norms
from models3d.geometry.matching.bodies import Body
from models3d.geometry.matching.overlay import motion_of
from models3d.geometry.placements import Floats, place_points
from models3d.geometry.scene import Matrix

# The facets of a twelve-sided cylinder lean by up to 15° from the radius.
_LEAN = np.sin(np.radians(16))
_STRAYS = 0.005


def spin_axes(body: Body) -> list[Floats]:
    """Through its centre: none, one, or three for a ball."""
    samples, found = body.samples, []
    for axis in np.linalg.eigh(body.moments.covariance)[1].T:
        around = np.cross(axis, samples.points - body.moments.centre)
        # A flat sheet has no wall to tell its outline by.
        has_wall = (norms(np.cross(axis, samples.normals)) > _LEAN).any()
        if has_wall and (np.abs(dots(around, samples.normals)) > _LEAN * norms(around)).mean() <= _STRAYS:
            found.append(axis)
    return found


def without_spin(body: Body, axes: list[Floats], motion: Matrix, preferred: Matrix) -> Matrix:
    """The motion that takes the body to the same place with the least turn from `preferred`."""
    scale = float(norms(motion[:3, 0]))
    if not axes or np.linalg.det(motion) < 0:
        return motion
    linear = preferred[:3, :3]
    if len(axes) == 1:
        linear = Rotation.align_vectors(motion[:3, :3] @ axes[0], linear @ axes[0])[0].as_matrix() @ linear
    return motion_of(scale * linear, body.moments.centre, place_points(motion, body.moments.centre))
