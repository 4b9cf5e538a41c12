"""How a piece would lie on another of its sides."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from meshcue.contract.quality.profiles import Limits
from models3d.geometry.checks.prn.pieces import DOWN, LAYER, Piece
from models3d.geometry.placements import Floats
from models3d.geometry.weld import weld

SUGGESTION = "Lay the part on the place's `bed_face` (`gate` remembers it), or "
_CANDIDATES = 12
_FLAT = np.cos(np.radians(3))
_ON_BED = 0.05
# Degrees. Rounding must not turn a chamfer at exactly the limit into an overhang.
_ANGLE_SLACK = 0.5


def overhanging(limits: Limits) -> float:
    """How much of a face's normal may point down."""
    return float(np.sin(np.radians(min(limits.overhang + _ANGLE_SLACK, 90)))) + 1e-9


def least_contact(piece: Piece, limits: Limits) -> float:
    """A small part cannot have much, and needs little."""
    return min(
        limits.bed_contact,
        0.1 * float(np.prod(np.sort(piece.size)[1:])),
        0.5 * float(np.prod(piece.size[:2])) or np.inf,
    )


@dataclass(frozen=True, eq=False)
class Lie:
    down: Floats
    contact: float
    overhang: float
    """Area, bridges included."""


def lie_on(piece: Piece, down: Floats, limits: Limits) -> Lie:
    depths, facing = piece.vertices @ down, piece.normals @ down
    rows = np.flatnonzero(facing > min(overhanging(limits), _FLAT))
    heights = depths[piece.used].max() - depths.take(piece.triangles.take(rows, axis=0).T).min(axis=0)
    contact = piece.areas[rows[(heights <= _ON_BED) & (facing[rows] > _FLAT)]].sum()
    return Lie(
        down, float(contact), float(piece.areas[rows[(heights > LAYER) & (facing[rows] > overhanging(limits))]].sum())
    )


_known: WeakKeyDictionary[Piece, list[Lie]] = WeakKeyDictionary()


def other_lies(piece: Piece, limits: Limits) -> list[Lie]:
    """On its largest flat sides that give enough contact, the least overhang first. None in a slicer project."""
    # A piece belongs to one subject, so its limits never change.
    if piece not in _known:
        _known[piece] = [] if piece.slicer else _other_lies(piece, limits)
    return _known[piece]


def _other_lies(piece: Piece, limits: Limits) -> list[Lie]:
    labels = weld(np.rint(piece.normals * 200).astype(np.int32))[1]
    totals = np.bincount(labels, piece.areas)
    lies, least = [], max(least_contact(piece, limits), 1e-9)
    for label in np.argsort(-totals, kind="stable")[:_CANDIDATES]:
        down = piece.normals[np.where(labels == label, piece.areas, -1).argmax()]
        if totals[label] > 0 and down @ DOWN < _FLAT:
            lies.append(lie_on(piece, down, limits))
    steady = [lie for lie in lies if lie.contact >= least]
    return sorted(steady, key=lambda lie: (round(lie.overhang, 3), -round(lie.contact, 3)))
