"""The edits between two revisions: parts that came, went or moved, and regions on those that stayed."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from models3d.geometry.box_tree import bounds_of, groups, norms
from models3d.geometry.comparing.edits import Edit, FeatureEdit, vertices_of
from models3d.geometry.comparing.feature_edits import with_features
from models3d.geometry.comparing.regions import edits
from models3d.geometry.comparing.study import Link, Study, is_model
from models3d.geometry.matching import Body, Pair, match_features
from models3d.geometry.nearest import closest_points
from models3d.geometry.placements import Floats, place_points
from models3d.geometry.scene import Matrix

# Samples a side: for all changed parts together, and the least and the most for one.
_BUDGET, _FEWEST, _MOST = 100_000, 3_000, 30_000
_FOR_LARGE = 50_000
_PROBES = 60
_STILL = np.eye(4)


def revision_edits(study: Study) -> list[Edit]:
    matching = study.matching
    followers = [pair for pair in matching.pairs if pair.moved and pair.with_model]
    movers = [followers] * bool(followers) + [[pair] for pair in matching.pairs if pair.moved and not pair.with_model]
    moves = [edit for edit in map(_move, movers) if edit.distance > study.floor]
    return _reshapings(study) + moves + _whole_parts(study, added=True) + _whole_parts(study, added=False)


def motion_of(pair: Pair) -> tuple[float, float]:
    """How far its centre went, and by how many degrees it turned."""
    centre = pair.old.moments.centre
    turn = pair.motion[:3, :3] @ pair.rest[:3, :3].T / pair.growth
    angle = Rotation.from_matrix(turn).magnitude() if np.linalg.det(turn) > 0 else 0
    distance = float(norms(place_points(pair.motion - pair.rest, centre)))
    return distance * (distance > 1e-6 * pair.new.size), round(float(np.degrees(angle)), 3)


def _reshapings(study: Study) -> list[Edit]:
    """Placings of one edited mesh are compared once."""
    alike: dict[object, list[Link]] = {}
    for link in study.links:
        if len(link.pairs) > 1 or not link.pairs[0].same_mesh:
            alike.setdefault(_likeness(link), []).append(link)
    found = []
    for first, *others in alike.values():
        pair = max(first.pairs, key=lambda pair: len(pair.old.mesh.triangles))
        gauge = study.gauge_of(first, pair.motion)
        budget = int(np.clip(_BUDGET / len(alike), _FEWEST, _MOST))
        budget = max(budget, min(len(gauge.source.areas), _FOR_LARGE))
        floor = max(study.floor, gauge.resolution + pair.error * float(pair.new.frame[0, 0]))
        own = with_features(first, gauge, edits(gauge, floor, budget))
        found += own + [_copied(edit, pair, other.pairs[0]) for other in others for edit in own]
    return found


def _likeness(link: Link) -> object:
    pair = link.pairs[0]
    if len(link.pairs) > 1:
        return link
    linear = pair.new.placement[:3, :3]
    between = np.linalg.pinv(pair.new.placement) @ pair.motion @ pair.old.placement
    return pair.old.mesh, pair.new.mesh, *((matrix.round(7) + 0.0).tobytes() for matrix in (between, linear.T @ linear))


def _copied(edit: Edit, first: Pair, pair: Pair) -> Edit:
    wanted = {_identity(one) for one in edit.features}
    every = [FeatureEdit(pair, features) for features in match_features(pair)] if wanted else []
    features = [one for one in every if _identity(one) in wanted]
    placed = edit.placed(pair.new.placement @ np.linalg.pinv(first.new.placement))
    return replace(placed, old=[pair.old], new=[pair.new], motion=pair.motion, features=features)


def _identity(edit: FeatureEdit) -> tuple[int | None, ...]:
    return tuple(feature.triangle if feature else None for feature in (edit.features.old, edit.features.new))


def _move(pairs: list[Pair]) -> Edit:
    """Of one part, or of all that went with the model."""
    pair = pairs[0]
    new = list({one.new: 0 for one in pairs})
    after = np.vstack([vertices_of(body, _STILL) for body in new])
    travels = norms(after - place_points(pair.rest @ np.linalg.pinv(pair.motion), after))
    distance, angle = motion_of(pair)
    steps = [f"moved {distance / pair.new.frame[0, 0]:.4g}"] * bool(distance) + [f"turned {angle:g}°"] * bool(angle)
    steps += [f"scaled by {pair.growth:g}"] * (pair.growth != 1)
    steps += ["mirrored"] * bool(np.linalg.det(pair.motion) < 0)
    return Edit(
        kind="moved",
        old=[one.old for one in pairs],
        new=new,
        motion=pair.motion,
        point=after[travels.argmax()],
        distance=float(travels.max()),
        area=sum(body.moments.area for body in new),
        bounds=bounds_of(after),
        cloud=np.empty((0, 3)),
        reach=0,
        size=pair.new.size,
        text=("whole model " if pair.with_model else "") + ", ".join(steps),
    )


def _whole_parts(study: Study, *, added: bool) -> list[Edit]:
    """The distance of each is that of its furthest point from the other version; for a file that stands alone, its
    longest side."""
    bodies = study.matching.added if added else study.matching.removed
    if not bodies:
        return []
    motion = next((pair.motion for pair in study.matching.pairs if pair.with_model), study.rest)
    own, other = (_STILL, motion) if added else (motion, _STILL)
    vertices = [vertices_of(body, own) for body in bodies]
    clouds = [place_points(own, body.samples.points) for body in bodies]
    probes = np.array([_probes(*points) for points in zip(vertices, clouds, strict=True)])
    distances = np.empty(probes.shape[:2])
    for rows in groups(np.array([body.file for body in bodies])):
        if opposite := study.opposite(bodies[rows[0]].file, of_new=added):
            distances[rows] = _distances(probes[rows].reshape(-1, 3), opposite, other).reshape(len(rows), -1)
        else:
            distances[rows] = np.ptp(probes[rows], axis=1).max(axis=1, keepdims=True)
    return [
        Edit(
            kind="part_added" if added else "part_removed",
            old=[] if added else [body],
            new=[body] if added else [],
            motion=motion,
            point=spots[gaps.argmax()],
            distance=float(gaps.max()),
            area=body.moments.area,
            bounds=bounds_of(corners),
            cloud=cloud[: max(_BUDGET // len(bodies), 20)] if added else cloud[:0],
            reach=2 * float(np.sqrt(body.moments.area / len(cloud))),
            size=body.size,
        )
        for body, corners, cloud, spots, gaps in zip(bodies, vertices, clouds, probes, distances, strict=True)
    ]


def _probes(vertices: Floats, cloud: Floats) -> Floats:
    spread = np.linspace(0, len(vertices) - 1, _PROBES).astype(int)
    return np.vstack([vertices[np.r_[spread, vertices.argmin(axis=0), vertices.argmax(axis=0)]], cloud[:_PROBES]])


def _distances(points: Floats, bodies: list[Body], motion: Matrix) -> Floats:
    found = []
    for body in {body.file: body for body in bodies if is_model(body)}.values():
        to_file = np.linalg.inv(motion @ body.frame).astype(np.float64)
        found.append(closest_points(body.scene, place_points(to_file, points)).distances / norms(to_file[0, :3]))
    return np.asarray(np.min(found, axis=0))
