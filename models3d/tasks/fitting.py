"""An element fitted from a place, over a region or to given points."""

from typing import TYPE_CHECKING

from meshcue.contract import rounding
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operations.fit import Element, FitAnswer, FitInput
from models3d.tasks.measuring import Reference, anchor_of
from models3d.tasks.querying import no_vertices, region_vertices
from models3d.tasks.views import View

if TYPE_CHECKING:
    from models3d.geometry.fitting import Fit


def fit(view: View, request: FitInput, mark: Reference | None, parts: list[int] | None) -> FitAnswer:
    from models3d.geometry.measuring.dimensions import sizes_of
    from models3d.geometry.measuring.elements import numbers_of

    found, kind = _fitted(view, request, mark, parts), request.kind
    point, direction, sizes = numbers_of(found.primitive)
    center, axis = view.rounded(point), None if direction is None else rounding.direction(direction)
    numbers = [*center, *(axis or ()), *(rounding.significant(size, 9) for size in sizes)]
    fields = {
        "id": f"{kind}:{','.join(repr(number).removesuffix('.0') for number in numbers)}",
        "kind": kind,
        "apex" if kind == "cone" else "center": center,
        "normal" if kind == "plane" else "axis": axis,
        **{name: rounding.significant(size) for name, size in sizes_of(found.primitive).items()},
    }
    used = int(found.inliers.sum())
    return FitAnswer(
        **view.framing,
        element=Element.model_validate(fields),
        residual=view.length(found.residual),
        form_error=view.length(found.form_error),
        point_count=used,
        outliers=len(found.inliers) - used,
    )


def _fitted(view: View, request: FitInput, mark: Reference | None, parts: list[int] | None) -> "Fit":
    from models3d.geometry.anchors import place_of
    from models3d.geometry.measuring.elements import fit_from, fit_over
    from models3d.geometry.scene_search import checked_points

    if request.points:
        return fit_over(request.kind, checked_points(request.points))
    if request.has_region:
        center = place_of(view.scene(), anchor_of(view, mark)).point if mark else request.point
        vertices = region_vertices(view, request, center, parts)
        if not len(vertices.points):
            raise MeshCueError(Code.UNDETERMINED, no_vertices(view), "Choose a larger region, or grow from a `point`.")
        return fit_over(request.kind, vertices.points, vertices.normals)
    if mark:
        return fit_from(view.scene(), request.kind, anchor_of(view, mark))
    assert request.point
    return fit_from(view.scene(), request.kind, view.snap(request.point, parts))
