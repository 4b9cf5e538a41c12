"""How far it is from a surface to the next one: through the wall behind it, or through the air before it."""

from dataclasses import dataclass

import numpy as np

from models3d.geometry.box_tree import Rows, dots
from models3d.geometry.checks.prn.pieces import HAIR, Piece
from models3d.geometry.checks.prn.sampling import Samples, samples_of
from models3d.geometry.checks.subject import Subject
from models3d.geometry.placements import Floats

PARALLEL = np.cos(np.radians(10))
FACING = np.cos(np.radians(40))
_MOST_BODIES = 6


@dataclass(frozen=True, eq=False)
class Soundings:
    distances: Floats
    """Infinite where nothing is met, or the sample lies within material."""
    faces: Rows
    squareness: Floats
    """The cosine of the angle between the two faces: 1 where they are parallel."""


def walls(piece: Piece, samples: Samples, within: float = np.inf) -> Soundings:
    """A wall thinner than `within` is followed on through bodies that touch or overlap."""
    inwards = -samples.normals
    distances, faces = np.full(len(inwards), np.inf), np.full(len(inwards), -1)
    rows = np.flatnonzero(samples.areas > 0)
    distances[rows], faces[rows] = piece.cast(samples.points[rows], inwards[rows])
    if piece.layered:
        rows = np.flatnonzero(distances < within)
        distances[rows[piece.buried(samples.points[rows] - HAIR * inwards[rows])]] = np.inf
        for _ in range(_MOST_BODIES):
            rows = rows[distances[rows] < within]
            beyond = samples.points[rows] + (distances[rows, None] + HAIR) * inwards[rows]
            goes_on = piece.buried(beyond)
            rows = rows[goes_on]
            further, faces[rows] = piece.cast(beyond[goes_on], inwards[rows])
            distances[rows] += further + HAIR
    return Soundings(distances, faces, dots(piece.normals[faces], inwards))


def clearings_of(subject: Subject) -> dict[Piece, Soundings]:
    found, within = {}, max(subject.limits.gap, 1.5 * subject.limits.hole)
    for piece, samples in subject.shared(samples_of).items():
        distances, faces = piece.cast(samples.points, samples.normals)
        # Faces that touch leave no gap.
        distances[distances < 2 * HAIR] = np.inf
        rows = np.flatnonzero(distances < within)
        distances[rows[piece.buried(samples.points[rows] + HAIR * samples.normals[rows])]] = np.inf
        found[piece] = Soundings(distances, faces, -dots(piece.normals[faces], samples.normals))
    return found


def narrowest(samples: Samples, distances: Floats, patch: Rows) -> int:
    """The middle of where the patch is narrowest."""
    return samples.middle(patch[distances[patch] <= 1.02 * distances[patch].min()])
