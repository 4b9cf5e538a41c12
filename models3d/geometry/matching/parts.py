"""Which body is which: those with the same bytes, then the same shape in the same place, then the likeliest."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from models3d.geometry.box_tree import norms
from models3d.geometry.matching.bodies import Body, Model
from models3d.geometry.matching.features import match_features
from models3d.geometry.matching.overlay import apart, land, misfits, polished
from models3d.geometry.matching.pairs import Matching, Pair
from models3d.geometry.matching.registration import Registrar, fill_same_box, register
from models3d.geometry.matching.units import bodies_of, rests
from models3d.geometry.placements import Floats, place_points
from models3d.geometry.scene import Matrix
from models3d.geometry.segmentation.neighbourhood import SMALL

# Differences of `Body.shape`: what remeshing can make, and the most for an edit of a part that has no name to go by.
_SAME_SHAPE = 0.03
_LIKE_SHAPE = 0.8
# In sizes of the body.
_SAME_PLACE = 0.01
_LEAST_AGREEMENT = 0.5
_MOST_COMPARED = 4_000_000
_MOST_HOSTS = 4

Couple = tuple[Body, Body]


def match(old_models: Sequence[Model], new_models: Sequence[Model]) -> Matching:
    old, new = bodies_of(old_models, new_models)
    names = Counter(body.name for body in old) + Counter(body.name for body in new)
    telling = {name for name in {body.name for body in old} & {body.name for body in new} if names[name] == 2}
    pairs = _identical(old, new)
    old, new = ([shell for body in side for shell in body.shells()] for side in _without(old, new, _couples(pairs)))
    pairs += _identical(old, new)
    old, new = _without(old, new, _couples(pairs))
    if not old or not new:
        return Matching(pairs, old, new)
    whole = [] if pairs else _whole_motion(old, new)
    motion = whole[0] if whole else max(rests(old[0], new[0]), key=lambda rest: len(_in_place(old, new, rest)))
    is_alone = not pairs and len(old) == len(new) == 1
    staying = _in_place(old, new, motion)
    registrar = Registrar()
    pairs += [_pair(registrar, *couple, whole, is_alone=is_alone) for couple in staying]
    waiting = _without(old, new, staying)
    for before, after, rivals in _likeliest(*waiting, motion, telling, is_alone=is_alone):
        pair = _pair(registrar, before, after, whole, rivals, is_alone=is_alone)
        is_named = before.name == after.name and before.name in telling and before.triangles is after.triangles
        if is_alone or is_named or pair.agreement >= (_LEAST_AGREEMENT if pair.moved else _LEAST_AGREEMENT / 2):
            pairs.append(pair)
    pairs += _fused(old, new, pairs, motion)
    return Matching(pairs, *_without(old, new, _couples(pairs)))


def _couples(pairs: list[Pair]) -> list[Couple]:
    return [(pair.old, pair.new) for pair in pairs]


def _without(old: list[Body], new: list[Body], couples: list[Couple]) -> tuple[list[Body], list[Body]]:
    taken = {body for couple in couples for body in couple}
    return [body for body in old if body not in taken], [body for body in new if body not in taken]


def _by_key(old: list[Body], new: list[Body], key: Callable[[Body], Hashable]) -> list[Couple]:
    waiting = defaultdict(list)
    for body in reversed(new):
        waiting[key(body)].append(body)
    return [(body, equal.pop()) for body in old if (equal := waiting.get(key(body)))]


def _identical(old: list[Body], new: list[Body]) -> list[Pair]:
    couples = _by_key(old, new, lambda body: (body.name, body.digest, (body.placement + 0.0).tobytes()))
    couples += _by_key(*_without(old, new, couples), lambda body: (body.digest, (body.placement + 0.0).tobytes()))
    rest = np.eye(4)
    return [Pair(before, after, rest, rest, same_mesh=True) for before, after in couples]


def _centres(bodies: list[Body]) -> Floats:
    return np.array([body.moments.centre for body in bodies])


def _in_place(old: list[Body], new: list[Body], motion: Matrix) -> list[Couple]:
    reach = _SAME_PLACE * np.array([body.size for body in old])
    near = KDTree(_centres(new)).query_ball_point(place_points(motion, _centres(old)), reach)
    couples, taken = [], set()
    for body, indices in zip(old, near, strict=True):
        differences = {index: np.abs(new[index].shape - body.shape).max() for index in indices if index not in taken}
        alike = [(new[index].name != body.name, gap, index) for index, gap in differences.items() if gap < _SAME_SHAPE]
        if alike:
            taken.add(min(alike)[2])
            couples.append((body, new[min(alike)[2]]))
    return couples


def _whole_motion(old: list[Body], new: list[Body]) -> list[Matrix]:
    """The motion of one of the largest bodies, if most of the others went with it."""
    staying = max(len(_in_place(old, new, rest)) for rest in rests(old[0], new[0]))
    if min(len(old), len(new)) < 2 or 2 * staying >= min(len(old), len(new)):
        return []
    motions: list[Matrix] = []
    for body in sorted(old, key=lambda body: -body.moments.area)[:3]:
        twin = min(new, key=lambda other: np.abs(other.shape - body.shape).sum() + 0.05 * (other.name != body.name))
        found = register(body, twin, rests(body, twin))
        if found.agreement >= _LEAST_AGREEMENT and not any(found.motion is rest for rest in rests(body, twin)):
            motions += [motion for motion in (found.motion, *found.ties) if apart(body, motion, np.eye(4)) > 1e-6]
    support = [len(_in_place(old, new, motion)) for motion in motions]
    if not support or max(support) <= max(staying, 1):
        return []
    motion = motions[int(np.argmax(support))]
    largest = max(_in_place(old, new, motion), key=lambda couple: couple[0].moments.area)
    return [motion if largest[0].digest == largest[1].digest else polished(*largest, motion)[0]]


def _likeliest(
    old: list[Body], new: list[Body], motion: Matrix, telling: set[str], *, is_alone: bool
) -> list[tuple[Body, Body, tuple[Body, ...]]]:
    """With the equal bodies that each may have become instead."""
    if not old or not new:
        return []
    if is_alone:
        return [(old[0], new[0], ())]
    if len(old) * len(new) > _MOST_COMPARED:
        return [(*couple, ()) for couple in _by_key(old, new, lambda body: body.name if body.name in telling else body)]
    shapes = cdist([body.shape for body in old], [body.shape for body in new], "chebyshev")
    distances = cdist(place_points(motion, _centres(old)), _centres(new))
    names = np.array([body.name if body.name in telling and body.triangles is None else "\0" for body in old])
    named = names[:, None] == np.array([body.name for body in new])
    sizes = np.array([body.size for body in old])[:, None]
    # Squares, so that a row of equal parts that slid along itself keeps its order.
    travel = (distances / (distances.max() + sizes.max())) ** 2
    costs = 3 * shapes + 0.3 * travel + 0.3 * (distances > sizes) - 2 * named
    allowed = named | (shapes < _LIKE_SHAPE)
    found = []
    rows, columns = linear_sum_assignment(np.where(allowed, costs, 10))
    for row, column in zip(rows, columns, strict=True):
        if not allowed[row, column]:
            continue
        equal_old, equal_new = (shapes[:, column] < _SAME_SHAPE).nonzero()[0], (shapes[row] < _SAME_SHAPE).nonzero()[0]
        rivals: tuple[Body, ...] = ()
        if not named[row, column] and row in equal_old and len(equal_old) + len(equal_new) > 2:
            before, after = place_points(motion, _centres(old)[equal_old]), _centres(new)[equal_new]
            gaps = cdist(before - (before.mean(axis=0) - after.mean(axis=0)) * (len(before) == len(after)), after)
            here = gaps[equal_old == row][0], gaps[:, equal_new == column][:, 0]
            if sum(np.count_nonzero(line <= 2 * here[0][equal_new == column]) for line in here) > 2:
                rivals = tuple(new[index] for index in equal_new)
        found.append((old[row], new[column], rivals))
    return found


def _pair(
    registrar: Registrar, old: Body, new: Body, whole: list[Matrix], rivals: tuple[Body, ...] = (), *, is_alone: bool
) -> Pair:
    still = rests(old, new)
    found = registrar.register(old, new, whole + still)
    rest = next((one for one in still if one is found.motion), None)
    with_model = rest is None and (is_alone or any(found.motion is one for one in whole))
    if rest is None:
        rest = min(still, key=lambda one: np.abs(one - found.motion)[:3, :3].sum())
    error = (found.error or (2e-5 * new.size if with_model and not found.same_mesh else 0)) / float(new.frame[0, 0])
    pair = Pair(old, new, found.motion, rest, found.same_mesh, found.agreement, error, with_model, rivals)
    if pair.moved and not pair.same_mesh and not whole and fill_same_box(old, new, rest):
        unmoved = Pair(old, new, rest, rest, False, 1 - float(misfits(old, new, rest[None])[0][0]), rivals=rivals)
        return unmoved if _is_one_edit(unmoved) else pair
    return pair


def _is_one_edit(pair: Pair) -> bool:
    """A hole that went to the other end of a plate is a likelier story than the plate turning on the spot."""
    if max(len(pair.old.mesh.triangles), len(pair.new.mesh.triangles)) > SMALL:
        return False
    features = match_features(pair)
    shifts = np.array([found.shift for found in features if found.shift.any()])
    is_complete = all(found.old and found.new and not found.changes for found in features)
    return is_complete and len(shifts) > 0 and np.ptp(shifts, axis=0).max() < _SAME_PLACE * norms(shifts[0])


def _fused(old: list[Body], new: list[Body], pairs: list[Pair], motion: Matrix) -> list[Pair]:
    """Bodies left over that lie on a larger one of the other side: parts that an export joined, or took apart."""
    found = []
    rest = next((one for one in rests(old[0], new[0]) if np.array_equal(one, motion)), np.eye(4))
    motion = rest if np.array_equal(rest, motion) else motion
    complete = {body for pair in pairs if pair.agreement > 0.995 for body in (pair.old, pair.new)}
    removed, added = _without(old, new, _couples(pairs))
    for guests, hosts, way in ((removed, new, motion), (added, old, np.linalg.inv(motion).astype(np.float64))):
        largest = sorted((host for host in hosts if host not in complete), key=lambda host: -host.moments.area)
        for guest in guests:
            for host in largest[:_MOST_HOSTS]:
                share = float(land(guest, host, way[None]).on_surface[0] @ guest.samples.weights)
                if share >= _LEAST_AGREEMENT and host.moments.area > guest.moments.area:
                    before, after = (guest, host) if guests is removed else (host, guest)
                    found.append(Pair(before, after, motion, rest, False, share, with_model=motion is not rest))
                    break
    return found
