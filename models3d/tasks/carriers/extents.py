"""What a region, an edge, a part, an arrow and a sketch hold besides their place."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from meshcue.contract import rounding
from meshcue.contract.errors import MeshCueError
from meshcue.contract.feedback.anchors import (
    ArrowAnchor,
    EdgeAnchor,
    PartAnchor,
    RegionAnchor,
    SketchAnchor,
    SurfaceAnchor,
)
from meshcue.contract.feedback.coverage import Patch
from models3d.geometry.anchors import place_of
from models3d.geometry.box_tree import norms
from models3d.geometry.carrying.departures import departure, noise_of, normals_of, probes_on
from models3d.geometry.carrying.fates import Fate
from models3d.geometry.carrying.regions import Pieces, changes_within, pieces_of, repainted
from models3d.geometry.matching import Body, Pair
from models3d.geometry.placements import Floats, place_points
from models3d.tasks import pointing
from models3d.tasks.carriers.places import Crossing, file_with


def _spot(crossing: Crossing, fate: Fate, place: SurfaceAnchor) -> pointing.Spot:
    file = crossing.file_of(fate)
    return pointing.Spot(file.artifact, file.first_part_id, place.part_id, place.face, place.barycentric)


def edge(crossing: Crossing, fate: Fate, place: SurfaceAnchor, before: EdgeAnchor) -> tuple[Fate, EdgeAnchor]:
    return fate, pointing.edge_at(_spot(crossing, fate, place), tangent=before.tangent)


def part(fate: Fate) -> tuple[Fate, PartAnchor]:
    pair, after = fate.pair, pieces_of(fate.pair.new)
    changes = changes_within(pair, pieces_of(pair.old), after, np.zeros(3)) if pair.growth == 1 else []
    points = after.corners.reshape(-1, 3)
    fate = replace(fate, changes=tuple(changes), shift=np.zeros(3))
    return fate, PartAnchor(bounds=rounding.box([points.min(axis=0), points.max(axis=0)]))


def arrow(fate: Fate, place: SurfaceAnchor, before: ArrowAnchor) -> tuple[Fate, ArrowAnchor]:
    """Its tip stays where it pointed, so what is left of the arrow is what is left to do."""
    pair, point = fate.pair, np.array(place.point)
    tip, fixed = (place_points(matrix, np.array(before.to)) for matrix in (pair.transform, pair.conversion))
    # A part that went towards the tip is doing what was asked. One that went elsewhere takes the arrow along.
    if not pair.with_model and norms(fixed - point) < norms(tip - point):
        tip = fixed
    length, asked = float(norms(tip - point)), float(norms(np.array(before.to) - fate.origin)) * pair.unit_scale
    slack = noise_of(pair) + 1e-3 * asked
    way = tip - point if length > slack else pair.transform[:3, :3] @ before.direction
    fields = {"to": rounding.coordinates(tip, asked), "direction": rounding.direction(way / norms(way))}
    if fate.status != "unchanged" and abs(length - asked) > slack:
        left = rounding.significant(length) if length > slack else 0
        return fate, ArrowAnchor.model_validate(fields | {"distance": left})
    distance = before.distance if before.unit else rounding.significant(before.distance * pair.unit_scale)
    return fate, ArrowAnchor.model_validate(fields | {"distance": distance, "unit": before.unit})


def sketch(fate: Fate, place: SurfaceAnchor, before: SketchAnchor) -> tuple[Fate, SketchAnchor]:
    """It goes with its face, or on a section with its part."""
    transform = fate.pair.transform
    scale = float(norms(transform[:3, 0]))
    normal = transform[:3, :3] @ before.normal / scale
    lift = (np.array(place.point) - place_points(transform, fate.origin) - fate.shift) @ normal * normal
    offset = np.zeros(3) if before.section else fate.shift + lift * bool(fate.changes)
    size = 100 * fate.pair.new.size / float(fate.pair.new.frame[0, 0])
    shapes = [
        shape.model_copy(
            update={
                "points": [
                    rounding.coordinates(one, size) for one in place_points(transform, np.array(shape.points)) + offset
                ],
                "radius": shape.radius and rounding.significant(shape.radius * scale),
            }
        )
        for shape in before.shapes
    ]
    return fate, SketchAnchor(normal=rounding.direction(normal), section=before.section, shapes=shapes)


def region(crossing: Crossing, fate: Fate, place: SurfaceAnchor, before: RegionAnchor) -> tuple[Fate, RegionAnchor]:
    spot, scale = _spot(crossing, fate, place), float(norms(fate.pair.transform[:3, 0]))
    covered, is_whole = _covered(crossing, fate, before)
    after = _brushed(crossing, fate, covered) if before.by == "brush" else None
    if after is None:
        radius = float(np.sqrt(before.area / np.pi)) if before.by == "brush" else before.radius
        radius = radius and rounding.significant(radius * scale)
        after = pointing.region_at(spot, tangent=before.by == "tangent", spread=before.spread, radius=radius)
    patches = after.coverage or []
    changes = list(fate.changes) or ["some of it is gone"] * (not is_whole)
    for pair, pieces in covered:
        grown = pieces_of(pair.new, patches[0]) if before.by in ("feature", "tangent") and pair is fate.pair else None
        shift = fate.shift if pair is fate.pair else np.zeros(3)
        changes = (
            changes
            or changes_within(pair, pieces, grown, shift)
            or ["some of it moved"] * (pair.moved > fate.pair.moved)
        )
    part_ids = sorted(patch.part_id for patch in patches)
    after = after.model_copy(update={"part_ids": None if part_ids == [place.part_id] else part_ids})
    return replace(fate, changes=tuple(changes)), after


def _covered(crossing: Crossing, fate: Fate, before: RegionAnchor) -> tuple[list[tuple[Pair, Pieces]], bool]:
    """The region by the pair that each piece of it belongs to, and whether every piece has one."""
    covered, is_whole = [], True
    for patch in before.coverage or []:
        file = file_with(crossing.source, patch.part_id)
        index = patch.part_id - crossing.source[file].first_part_id
        pairs = [fate.pair] if (file, index) == (fate.pair.old.file, fate.pair.old.part) else []
        pairs += [pair for pair in crossing.matching.pairs_of(file, index) if pair.new.file == fate.pair.new.file]
        pieces = pieces_of(pairs[0].old, patch) if pairs else Pieces(np.empty((1, 3, 3)), np.zeros(1, int))
        waiting = np.ones(len(pieces.triangles), bool)
        for pair in pairs:
            own = waiting & (pair.old.triangles is None or np.isin(pieces.triangles, pair.old.triangles))
            if own.any() and not (pair.rivals and pair is not fate.pair):
                covered.append((pair, Pieces(pieces.corners[own], pieces.triangles[own])))
                waiting &= ~own
        is_whole &= not waiting.any()
    return covered, is_whole


def _brushed(crossing: Crossing, fate: Fate, covered: list[tuple[Pair, Pieces]]) -> RegionAnchor | None:
    """None where nothing is left under the paint."""
    file = crossing.file_of(fate)
    by_part: dict[int, list[tuple[Body, Floats, Floats, float]]] = defaultdict(list)
    for pair, pieces in covered:
        shift = fate.shift if pair is fate.pair else np.zeros(3)
        corners = place_points(pair.transform, pieces.corners) + shift
        normals = normals_of(pair.old, pieces.triangles) @ pair.transform[:3, :3].T
        gap = 0 if pair.same_mesh else departure(pair, probes_on(pieces.corners, pieces.triangles), shift=shift)
        if pair is fate.pair and not fate.displaced:
            landed = np.array(place_of(pair.new.scene, fate.anchor).point)
            gap = max(gap, float(norms(landed - place_points(pair.transform, fate.origin) - shift)))
        by_part[pair.new.part].append((pair.new, corners, normals / norms(pair.transform[:3, 0]), 1.2 * gap))
    patches: list[Patch] = []
    for index, entries in by_part.items():
        bodies, corners_of, normals_by, gaps = zip(*entries, strict=True)
        scene = bodies[0].scene
        body = (
            replace(bodies[0], mesh=scene.meshes[scene.parts[index].mesh], triangles=None) if entries[1:] else bodies[0]
        )
        paint = np.concatenate(corners_of), np.concatenate(normals_by)
        patches.append(repainted(body, file.first_part_id + index, *paint, max(gaps)))
    try:
        return pointing.painted(file.artifact, file.first_part_id, patches)[0]
    except MeshCueError:
        return None
