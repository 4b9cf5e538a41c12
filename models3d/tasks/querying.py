"""Nearest points, ray hits and the vertices of a region."""

from typing import TYPE_CHECKING

from meshcue.contract import rounding
from meshcue.contract.message import Point
from meshcue.contract.operations.query import Hit, QueryAnswer, QueryInput
from meshcue.contract.shapes.regions import RegionInput
from models3d.tasks.views import View, each_of

if TYPE_CHECKING:
    from models3d.geometry.regions import Vertices
    from models3d.geometry.scene_search import Hits


def query(view: View, request: QueryInput, parts: list[int] | None, window: slice) -> QueryAnswer:
    if not request.has_region:
        hits = _hits(view, request, parts, window) if request.places[window] else []
        return QueryAnswer(**view.framing, hits=hits, count=len(request.places))
    scene, found = view.scene(), region_vertices(view, request, request.point, parts)
    hits = [
        Hit(
            part=view.name_of(scene, part),
            part_id=view.first_part_id + part,
            point=view.rounded(point),
            normal=rounding.direction(normal),
        )
        for part, point, normal in zip(
            found.parts[window].tolist(), found.points[window], found.normals[window], strict=True
        )
    ]
    if not len(found.points):
        return QueryAnswer(**view.framing, hits=[], count=0, note=no_vertices(view))
    bounds = view.rounded(found.points.min(axis=0)), view.rounded(found.points.max(axis=0))
    return QueryAnswer(**view.framing, hits=hits, count=len(found.points), bounds=bounds)


def region_vertices(view: View, request: RegionInput, center: Point | None, parts: list[int] | None) -> "Vertices":
    import numpy as np

    from models3d.geometry.regions import Region, box_between, vertices_in

    corners = request.box or np.add(center or (), np.multiply(request.radius or 0, [[-1], [1]]))
    region = Region(box_between(corners), request.box is None, request.facing, request.within)
    return vertices_in(view.scene(), region, parts)


def no_vertices(view: View) -> str:
    low, high = view.bounds
    return f"The region holds no such vertex. A flat face may have only its corners. The model spans {low} to {high}."


def _hits(view: View, request: QueryInput, parts: list[int] | None, window: slice) -> list[Hit]:
    import numpy as np

    from models3d.geometry.nearest import closest_points
    from models3d.geometry.rays import cast

    scene, places, ways = view.scene(), request.places[window], request.directions
    if ways:
        ways = ways * len(places) if len(ways) == 1 else ways[window]
    by_part = [
        cast(scene, places, ways, part) if ways else closest_points(scene, places, part) for part in each_of(parts)
    ]
    nearest = np.argmin([hits.distances for hits in by_part], axis=0).tolist()
    return [
        _hit(view, by_part[best], row, places[row], ways[row] if ways else None) for row, best in enumerate(nearest)
    ]


def _hit(view: View, hits: "Hits", row: int, place: Point, way: Point | None) -> Hit:
    import numpy as np

    from models3d.geometry.nearest import true_nearest
    from models3d.geometry.rays import true_hit, unit_vectors

    distance = float(hits.distances[row])
    if hits.parts[row] < 0:
        return Hit(miss="The ray hits nothing.")
    if not way and distance > view.reach:
        return Hit(miss=f"The point is about {distance:.3g} from the model: check its frame and units.")
    scene, anchor, point, normal = view.scene(), hits.anchor(row), hits.points[row], hits.normals[row]
    mesh = scene.meshes[scene.parts[anchor.part].mesh]
    if way and mesh.brep:
        unit = unit_vectors(way)[0]
        if exact := true_hit(scene, anchor, np.array(place), unit, distance):
            point, normal = place + exact[0] * unit, exact[1]
    elif mesh.brep or not normal.any():
        point, normal = true_nearest(scene, anchor, place)
    return Hit(
        part=view.name_of(scene, anchor.part),
        part_id=view.first_part_id + anchor.part,
        face=anchor.face,
        barycentric=rounding.coordinates(anchor.barycentric),
        point=view.rounded(point),
        normal=rounding.direction(normal),
        distance=view.length(float(np.linalg.norm(point - place))),
    )
