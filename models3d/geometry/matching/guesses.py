"""Motions that may take one body to another.

Principal axes alone shift with every edit, and closest-point steps settle halfway between a lengthened part's ends.
Flat faces do neither, so they give the turn and the shift wherever a part has some.
"""

from dataclasses import dataclass
from itertools import permutations, product

import numpy as np
from scipy.spatial.transform import Rotation

from models3d.geometry.box_tree import norms
from models3d.geometry.matching.bodies import Body
from models3d.geometry.matching.overlay import land, motion_of
from models3d.geometry.placements import Floats
from models3d.geometry.scene import Matrix

_PARALLEL = 1 - 2e-6
_LEAST_FLAT = 0.015
_DIRECTIONS = 5
_LEVELS = 8
_TURNS_KEPT = 8
_SWEEP = 60
_SIGNED_AXES = np.asarray(Rotation.create_group("O").as_matrix())


@dataclass(frozen=True, eq=False)
class Flats:
    """The faces across one direction."""

    direction: Floats
    levels: Floats
    sides: Floats
    """1 where a face looks along the direction, and -1 against it."""
    areas: Floats


def guesses(old: Body, new: Body, preferred: Matrix) -> Floats:
    """(k, 4, 4). The turn of `preferred` is always among them."""
    old_flats, new_flats = flats_of(old), flats_of(new)
    turns = _turns_by_flats(old_flats, new_flats)
    kept = _closest(old, new, turns) if turns else []
    if len(old_flats) < 3 or not kept:
        kept += _closest(old, new, _turns_by_axes(old, new, old_flats, new_flats))
    found = [motion for turn in [preferred[:3, :3], *kept] for motion in _shifts(old, new, turn, old_flats, new_flats)]
    return np.array(found)


def fitted_to_vertices(old: Body, new: Body) -> list[Matrix]:
    """For the same triangles with their vertices moved, as when a mesh is exported in another pose."""
    if len(old.mesh.vertices) != len(new.mesh.vertices) or not np.array_equal(old.mesh.triangles, new.mesh.triangles):
        return []
    rows = old.mesh.triangles[:: len(old.mesh.triangles) // 500 + 1].ravel()
    start, end = (body.mesh.vertices[rows] @ body.placement[:3, :3].T + body.placement[:3, 3] for body in (old, new))
    left, _, right = np.linalg.svd((end - end.mean(axis=0)).T @ (start - start.mean(axis=0)))
    turn = left @ np.diag([1, 1, np.linalg.det(left @ right)]) @ right
    return [motion_of(turn, start.mean(axis=0), end.mean(axis=0))]


def flats_of(body: Body) -> list[Flats]:
    """The largest first."""
    facets, found = body.facets, list[Flats]()
    cells = np.abs(facets.normals @ np.array([[811.0, 347], [-463, 907], [359, -241]])).round() @ (1, 4096)
    labels = np.unique(cells, return_inverse=True)[1]
    areas, waiting = np.bincount(labels, facets.areas), np.ones(len(labels), dtype=bool)
    for label in np.argsort(-areas)[: 2 * _DIRECTIONS]:
        seed = int(np.where(labels == label, facets.areas, -1).argmax())
        cosines = facets.normals @ facets.normals[seed]
        members = np.flatnonzero(waiting & (np.abs(cosines) > _PARALLEL))
        weights, sides = facets.areas[members], np.sign(cosines[members])
        if weights.sum() <= _LEAST_FLAT * body.moments.area:
            continue
        waiting[members] = False
        direction = (weights * sides) @ facets.normals[members]
        direction /= norms(direction)
        levels = facets.corners[members].mean(axis=1) @ direction
        order = np.lexsort((levels, sides))
        levels, sides, weights = levels[order], sides[order], weights[order]
        starts = np.flatnonzero(np.abs(np.diff(levels, prepend=np.inf)) > 1e-4 * body.size)
        sums = np.add.reduceat(weights, starts)
        largest = np.argsort(-sums)[:_LEVELS]
        means = np.add.reduceat(weights * levels, starts) / np.maximum(sums, 1e-300)
        found.append(Flats(direction, means[largest], sides[starts][largest], sums[largest]))
    return sorted(found, key=lambda flats: -flats.areas.sum())[:_DIRECTIONS]


def _basis(first: Floats, second: Floats) -> Floats:
    across = np.cross(first, second)
    across /= norms(across)
    return np.column_stack([first, across, np.cross(first, across)])


def _turns_by_flats(old: list[Flats], new: list[Flats]) -> list[Floats]:
    second = next((flats.direction for flats in old[1:] if abs(flats.direction @ old[0].direction) < 0.9), None)
    if second is None:
        return []
    first, signed = old[0].direction, [sign * flats.direction for flats in new for sign in (1, -1)]
    alike = [(one, other) for one, other in permutations(signed, 2) if abs(one @ other - first @ second) < 2e-3]
    return [_basis(one, other) @ _basis(first, second).T for one, other in alike]


def _turns_by_axes(old: Body, new: Body, old_flats: list[Flats], new_flats: list[Flats]) -> list[Floats]:
    """Principal axes on each other; and for a round part, whose axes say nothing, every turn about its own."""
    start, end = (np.linalg.eigh(body.moments.covariance)[1] for body in (old, new))
    start, end = start * np.sign(np.linalg.det(start)), end * np.sign(np.linalg.det(end))
    turns = list(end @ _SIGNED_AXES @ start.T)
    spreads = np.diff(old.shape[:3])
    if spreads.min() < 0.05:
        own = 2 if spreads[0] < spreads[1] else 0
        bases = []
        for axes, flats in ((start, old_flats), (end, new_flats)):
            axis = next((one.direction for one in flats if abs(one.direction @ axes[:, own]) > 0.95), axes[:, own])
            bases.append(_basis(axis, axes[:, 1]))
        sweep = Rotation.from_rotvec(np.outer(np.arange(_SWEEP) * 2 * np.pi / _SWEEP, (1, 0, 0))).as_matrix()
        for flip in (np.eye(3), np.diag([-1.0, -1, 1])):
            turns += list(bases[1] @ flip @ sweep @ bases[0].T)
    return turns


def _closest(old: Body, new: Body, turns: list[Floats]) -> list[Floats]:
    motions = np.array([motion_of(turn, old.moments.centre, new.moments.centre) for turn in turns])
    landing = land(old, new, motions, 100)
    costs = (np.minimum(landing.gaps / (0.1 * new.size), 1) + 0.2 * ~landing.aligned).mean(axis=1)
    return [turns[index] for index in np.argsort(costs)[:_TURNS_KEPT] if costs[index] < 2 * costs.min() + 0.1]


def _shifts(old: Body, new: Body, turn: Floats, old_flats: list[Flats], new_flats: list[Flats]) -> list[Matrix]:
    """Centre on centre, then slid so that flat faces meet, in the two likeliest ways along each direction."""
    centred = motion_of(turn, old.moments.centre, new.moments.centre)
    directions, options = list[Floats](), []
    for flats, other in product(old_flats, new_flats):
        cosine = turn @ flats.direction @ other.direction
        if abs(cosine) < _PARALLEL or np.linalg.matrix_rank(np.array([*directions, other.direction]), 0.2) <= len(
            directions
        ):
            continue
        sign = np.sign(cosine)
        slides = (other.levels - sign * flats.levels[:, None] - centred[:3, 3] @ other.direction).ravel()
        shared = (np.minimum(other.areas, flats.areas[:, None]) * (other.sides == sign * flats.sides[:, None])).ravel()
        near = np.abs(slides - slides[:, None]) < 2e-4 * new.size
        votes = near @ shared
        best = int((votes + 1e-6 * shared).argmax())
        others = np.where(near[best], 0, votes + 1e-6 * shared)
        directions.append(other.direction)
        options.append([slides[best], *([slides[others.argmax()]] if others.max() > 0.4 * votes[best] else [])])
    if not directions:
        return [centred]
    solver = np.linalg.pinv(np.array(directions))
    return [motion_of(np.eye(3), np.zeros(3), solver @ np.array(slides)) @ centred for slides in product(*options)]
