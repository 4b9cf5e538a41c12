"""A plane's outlines, as an answer."""

import math
from itertools import groupby
from typing import TYPE_CHECKING, TypedDict

from meshcue.contract import rounding
from meshcue.contract.operations.section import CutPart, Outline, SectionAnswer, SectionInput, SectionPlane
from models3d.tasks.views import View

if TYPE_CHECKING:
    from models3d.geometry.sections import cutting

_FEW_POINTS = 150


def section(view: View, request: SectionInput, parts: list[int] | None, window: slice) -> tuple[SectionAnswer, int]:
    """With the number of outlines on all pages."""
    from models3d.geometry.sections import cutting, drawings, refining

    scene, frame = view.scene(), cutting.frame_of(request.point, request.normal)
    outlines = refining.refined(scene, frame, cutting.section(scene, frame, parts))
    names = {outline.part: view.name_of(scene, outline.part) for outline in outlines}
    by_part = [(part, list(own)) for part, own in groupby(outlines, lambda outline: outline.part)]
    count = sum(len(outline.points) for outline in outlines)
    listed = count <= _FEW_POINTS and not request.drawing_format if request.geometry is None else request.geometry
    notes = []
    if not outlines:
        notes.append(f"The plane cuts nothing. The model spans {view.bounds[0]} to {view.bounds[1]}.")
    if not all(outline.closed for outline in outlines):
        notes.append("Some outlines are open because the surface is; they add no area.")
    if outlines and not listed and request.geometry is None:
        notes.append(f"The {count:,} points are left out: add `geometry` for them.")
    draw = {"svg": drawings.svg, "dxf": drawings.dxf}.get(request.drawing_format or "")
    normal, u_axis, v_axis = map(rounding.direction, (frame.normal, frame.u_axis, frame.v_axis))
    answer = SectionAnswer(
        **view.framing,
        plane=SectionPlane(origin=view.rounded(frame.origin), normal=normal, u_axis=u_axis, v_axis=v_axis),
        **_totals(outlines),
        parts=[
            CutPart(part=names[part], part_id=view.first_part_id + part, exact=own[0].exact, **_totals(own))
            for part, own in by_part[window]
        ],
        outlines=[_outline(view, frame, outline, listed) for outline in outlines[window]],
        drawing=draw(outlines, names, view.units) if draw and outlines and not request.offset else None,
        drawing_format=request.drawing_format,
        note=" ".join(notes) or None,
    )
    return answer, len(outlines)


class _Totals(TypedDict):
    area: float
    perimeter: float


def _totals(outlines: "list[cutting.Outline]") -> _Totals:
    return {
        "area": rounding.significant(sum(outline.area for outline in outlines)),
        "perimeter": rounding.significant(sum(outline.length for outline in outlines if outline.closed)),
    }


def _outline(view: View, frame: "cutting.Frame", outline: "cutting.Outline", listed: bool) -> Outline:
    # To a ten-millionth of the model, which is the section's own tolerance. As arrays, since they can be long.
    decimals = 7 - math.floor(math.log10(math.dist(*view.bounds) or 1))
    flat = outline.points.round(decimals) + 0.0
    return Outline(
        part_id=view.first_part_id + outline.part,
        kind="open" if not outline.closed else "hole" if outline.area < 0 else "outer",
        area=rounding.significant(abs(outline.area)) if outline.closed else None,
        perimeter=rounding.significant(outline.length),
        plane_bounds=(flat.min(axis=0).tolist(), flat.max(axis=0).tolist()),
        points=(frame.to_world(outline.points).round(decimals) + 0.0).tolist() if listed else None,
        plane_points=flat.tolist() if listed else None,
    )
