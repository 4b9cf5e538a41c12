"""Outlines of CAD parts cut again from the true faces, since triangles leave a small hole 1% short of its area."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from manifold3d import CrossSection

from models3d.geometry.measuring.things import part_thing
from models3d.geometry.placements import place_points
from models3d.geometry.scene import Scene
from models3d.geometry.sections.cutting import Frame, Outline, outlines_of
from models3d.geometry.sections.tracing import trace

# For all parts together, in the units of `effort_of`.
_MOST_EFFORT = 800
_MOST_PARTS = 40


def refined(scene: Scene, frame: Frame, outlines: Sequence[Outline]) -> list[Outline]:
    """A part keeps its outlines where OCCT would be slow, or where its cut does not agree with the triangles'."""
    result, effort = list[Outline](), 0
    for number, (part, group) in enumerate(groupby(outlines, lambda outline: outline.part)):
        own = list(group)
        if number < _MOST_PARTS and effort < _MOST_EFFORT and all(outline.closed for outline in own):
            own, spent = _cut_again(scene, frame, part, own, _MOST_EFFORT - effort)
            effort += spent
        result += own
    return result


def _cut_again(scene: Scene, frame: Frame, part: int, rough: list[Outline], budget: int) -> tuple[list[Outline], int]:
    thing = part_thing(scene, part)
    mesh, slack = scene.meshes[scene.parts[part].mesh], thing.slack
    if not thing.exact or mesh.brep is None or mesh.triangle_faces is None:
        return rough, 0
    from models3d.geometry.brep.extrema import effort_of, placed_pieces
    from models3d.geometry.brep.slicing import cut_lines

    heights = ((place_points(thing.placement, mesh.vertices) - frame.origin) @ frame.normal)[mesh.triangles]
    near = (heights.min(axis=1) <= slack) & (heights.max(axis=1) >= -slack)
    faces = placed_pieces(mesh.brep, thing.placement, np.unique(mesh.triangle_faces[near]).tolist(), ())
    if (effort := effort_of(faces)) > budget:
        return rough, 0
    axes = np.array([frame.u_axis, frame.v_axis]).T
    lines = [(line - frame.origin) @ axes for line in cut_lines(faces, frame.origin, frame.normal, slack / 200)]
    segments = [np.stack([line[:-1], line[1:]], axis=1) for line in lines]
    loops, chains = trace(np.concatenate([np.empty((0, 2, 2)), *segments]), slack / 50, grazing=False)
    exact = outlines_of(part, CrossSection.even_odd(loops).to_polygons(), [], slack / 10_000, exact=True)
    change = abs(sum(outline.area for outline in exact) - sum(outline.area for outline in rough))
    agrees = not chains and len(exact) == len(rough) and change <= slack * sum(outline.length for outline in rough)
    return exact if agrees else rough, effort
