"""The motion from a body to its next version, which may also have been edited and meshed again."""

from dataclasses import dataclass, replace

import numpy as np

from models3d.geometry.box_tree import norms
from models3d.geometry.matching.bodies import Body
from models3d.geometry.matching.guesses import fitted_to_vertices, flats_of, guesses
from models3d.geometry.matching.overlay import apart, land, misfits, motion_of, polished, refined
from models3d.geometry.matching.symmetry import spin_axes, without_spin
from models3d.geometry.placements import Floats, keeps_shape, place_points
from models3d.geometry.scene import Matrix

# In sizes of the body: float32's share in a placement, and the difference between motions that fitting cannot tell.
_ROUNDING = 2e-6
_SAME_FIT = 1e-3
# Shares of the samples: what remeshing alone leaves unexplained, and the difference that is chance.
_NEGLIGIBLE = 0.004
_CHANCE = 0.006
_LOCAL_EDIT = 0.1
_FINALISTS = 6
_LARGE = 100_000


@dataclass(frozen=True, eq=False)
class Registration:
    motion: Matrix
    """One of the expected motions itself, where that will do."""
    agreement: float
    same_mesh: bool = False
    error: float = 0
    ties: tuple[Matrix, ...] = ()
    """Others that fit as well, because the body is symmetric."""


def register(old: Body, new: Body, expected: list[Matrix]) -> Registration:
    """`expected` holds the motions that need no evidence, the likeliest first."""
    by_placement = _by_placement(old, new)
    if by_placement and old.digest == new.digest:
        return _of_same_mesh(old, new, expected, by_placement[0])
    if len(old.mesh.triangles) > _LARGE and abs(new.moments.area / old.moments.area - 1) < _NEGLIGIBLE:
        # With equal areas, looking back from the new surface would say the same, and would cost a second search tree.
        off = ~land(old, new, expected[0][None]).on_surface[0]
        if _has_stayed(old, float(off.mean())):
            return Registration(expected[0], 1 - float(off @ old.samples.weights))
    by_area, by_detail = misfits(old, new, np.array(expected))
    first = int(np.flatnonzero(by_detail <= by_detail.min() + _CHANCE)[0])
    staying = Registration(expected[first], 1 - float(by_area[first]))
    if _has_stayed(old, float(by_detail[first])):
        return staying
    motions = _finalists(old, new, staying.motion, by_placement + fitted_to_vertices(old, new))
    moved_area, moved_detail = misfits(old, new, motions)
    tied = np.flatnonzero(moved_area + moved_detail <= (moved_area + moved_detail).min() + _CHANCE)
    best = min(tied, key=lambda index: _strangeness(motions[index] - staying.motion))
    is_near = norms(place_points(staying.motion, old.moments.centre) - new.moments.centre) < 0.2 * new.size
    # An edit often lets some motion fit a little better, as when one face of a plate has more area than the other.
    needed = 0.25 if fill_same_box(old, new, staying.motion) else 0.5 if is_near else 0.8
    is_better = moved_area[best] < needed * by_area[first] and moved_detail[best] < by_detail[first] - _CHANCE
    if not is_better or apart(old, motions[best], staying.motion) < _SAME_FIT:
        return staying
    motion, error = polished(old, new, motions[best])
    ties = tuple(motions[index] for index in tied if index != best)
    return Registration(motion, 1 - float(moved_area[best]), error=error, ties=ties)


class Registrar:
    """Registers once for all placings of an edited mesh that differ only in where they stand."""

    def __init__(self) -> None:
        self._found: dict[object, tuple[Registration, int | None]] = {}

    def register(self, old: Body, new: Body, expected: list[Matrix]) -> Registration:
        """Without ties."""
        if old.digest == new.digest:
            return register(old, new, expected)
        start, end = old.placement[:3, 3], new.placement[:3, 3]
        own = np.array([_between(motion, start, end) for motion in expected])
        own[:, :3, 3] = (own[:, :3, 3] / new.size).round(7)
        linear = np.array([body.placement[:3, :3] for body in (old, new)])
        key = old.mesh, new.mesh, (linear + 0.0).tobytes(), (own + 0.0).tobytes()
        if key not in self._found:
            found = register(old, new, expected)
            place = next((index for index, motion in enumerate(expected) if motion is found.motion), None)
            self._found[key] = replace(found, motion=_between(found.motion, start, end), ties=()), place
        found, place = self._found[key]
        return replace(found, motion=_between(found.motion, -start, -end) if place is None else expected[place])


def _between(motion: Matrix, start: Floats, end: Floats) -> Matrix:
    """The same motion, with the old side's origin at `start` and the new side's at `end`."""
    return motion_of(motion[:3, :3], np.zeros(3), place_points(motion, start) - end)


def _has_stayed(old: Body, misfit: float) -> bool:
    """Only flat faces slide or flip and stay mostly on themselves."""
    return misfit <= _NEGLIGIBLE or (misfit <= _LOCAL_EDIT and not flats_of(old))


def _strangeness(difference: Matrix) -> tuple[float, float]:
    """Of motions that fit alike, the likeliest turns least, and then is a turn about the origin."""
    return round(float(np.linalg.norm(difference[:3, :3])), 2), float(norms(difference[:3, 3]))


def _by_placement(old: Body, new: Body) -> list[Matrix]:
    """The motion if the part kept its own frame."""
    motion = new.placement @ np.linalg.pinv(old.placement)
    return [motion] if keeps_shape(motion[:3, :3]) else []


def _of_same_mesh(old: Body, new: Body, expected: list[Matrix], motion: Matrix) -> Registration:
    for one in expected:
        if apart(old, one, motion) <= _ROUNDING * (1 + norms(new.moments.centre) / new.size):
            return Registration(one, 1, same_mesh=True)
    for one in expected:
        is_centred = norms(place_points(one, old.moments.centre) - new.moments.centre) < 1e-4 * new.size
        is_turned = np.abs(one - motion)[:3, :3].max() > 0.05
        if is_centred:
            is_spun = apart(old, without_spin(old, spin_axes(old), motion, one), one) < _SAME_FIT
            if is_spun or (is_turned and misfits(old, new, one[None])[1][0] <= _NEGLIGIBLE):
                return Registration(one, 1)
    return Registration(motion, 1, same_mesh=True)


def _finalists(old: Body, new: Body, staying: Matrix, known: list[Matrix]) -> Floats:
    motions = np.array([*known, *guesses(old, new, staying)])
    landing = land(old, new, motions, 200)
    costs = (~landing.on_surface + np.minimum(landing.gaps / (0.05 * new.size), 1) / 2).mean(axis=1)
    chosen: list[Matrix] = []
    for index in np.argsort(costs.round(3), kind="stable"):
        if len(chosen) < _FINALISTS and all(apart(old, motions[index], other) > _SAME_FIT for other in chosen):
            chosen.append(motions[index])
    if costs.min() > _NEGLIGIBLE:
        chosen += [refined(old, new, motion) for motion in chosen[:3]]
    growth = new.shape - old.shape
    # A finer mesh of a round part is a little larger all over.
    if np.ptp(growth) < 0.01 and abs(growth.mean()) > (1e-3 if len(flats_of(old)) > 2 else 0.02):
        scaled = staying[:3, :3] * np.sqrt(new.moments.area / old.moments.area)
        chosen.append(motion_of(scaled, old.moments.centre, new.moments.centre))
    axes = spin_axes(old)
    return np.array([without_spin(old, axes, motion, staying) for motion in chosen])


def fill_same_box(old: Body, new: Body, motion: Matrix) -> bool:
    before, after = place_points(motion, old.facets.corners.reshape(-1, 3)), new.facets.corners.reshape(-1, 3)
    shifts = [before.min(axis=0) - after.min(axis=0), before.max(axis=0) - after.max(axis=0)]
    return bool(np.abs(shifts).max() < _SAME_FIT * new.size)
