"""From what a caller says about a mark of any kind to the anchors that it stores."""

import math
from dataclasses import dataclass
from functools import cached_property, partial

from meshcue.contract import rounding
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.feedback.anchors import ArrowAnchor, Extent, PartAnchor, SketchAnchor, SurfaceAnchor
from meshcue.contract.feedback.marks import Kind, PlaceInput
from meshcue.contract.feedback.pointing import PointingInput
from meshcue.contract.files.formats import MILLIMETRES
from meshcue.contract.message import Point
from meshcue.contract.shapes.regions import FramedInput
from models3d import pools
from models3d.tasks import pointing
from models3d.tasks.sides import Anchors
from reviews.feedback import measure_marks, places
from reviews.models import Project, Version, VersionFile
from reviews.people.callers import Caller
from reviews.projects import frames, versions
from reviews.shapes import things
from reviews.shapes.scopes import Scope

# In diagonals of the model. Anything further from its mark was meant in other units or another frame.
_FURTHEST = 100


@dataclass(frozen=True)
class Pointer:
    caller: Caller
    project: Project
    version: Version
    request: PointingInput
    version_named: bool

    def anchors(self, kind: Kind) -> Anchors:
        if fault := self.request.fault_as(kind):
            raise MeshCueError(Code.INVALID_INPUT, f"{fault}.", "Mend it and call again.")
        if kind == "pin":
            return [self.place().wire()]
        build = {
            "region": self._region,
            "edge": self._edge,
            "part": self._part,
            "arrow": self._arrow,
            "sketch": self._sketch,
            "measure": self._measure,
        }[kind]
        return [anchor.wire() for anchor in build()]

    def place(self, otherwise: PlaceInput | None = None) -> SurfaceAnchor:
        """The one that was given, if any."""
        if otherwise and not self.request.has_place:
            return places.locate(self.version, otherwise, version_named=True)
        given = self.request.model_copy(update={"part_id": self._part_id})
        return places.locate(self.version, given, version_named=self.version_named)

    def file_of(self, part_id: int) -> VersionFile:
        return versions.file_with_part(self._files, part_id)

    @cached_property
    def _files(self) -> list[VersionFile]:
        return versions.files_of(self.version)

    @cached_property
    def _scope(self) -> Scope:
        framed = FramedInput(project=self.project.slug, version=self.version.name, file=self.request.file)
        scope = Scope(self.project, framed)
        scope.version_named = self.version_named
        return scope

    @cached_property
    def _part_id(self) -> int | None:
        if self.request.part is None:
            return self.request.part_id
        return things.look_up(self.caller, self._scope, f"part:{self.request.part}").part_id

    def _region(self) -> tuple[SurfaceAnchor, Extent]:
        request = self.request
        if not request.coverage:
            place = self.place()
            spot = spot_of(self.file_of(place.part_id), place)
            task = partial(
                pointing.region_at, spot, tangent=request.tangent, spread=request.spread, radius=request.radius
            )
            return place, pools.interactive.run(task, about=spot.artifact)
        if not self.version_named:
            cause = "`coverage` needs `version`, because triangles differ between versions."
            raise MeshCueError(Code.INVALID_INPUT, cause, f"Add `version`, such as {self.version.name}.")
        part_ids = [patch.part_id for patch in request.coverage]
        if len(set(part_ids)) < len(part_ids):
            raise MeshCueError(Code.INVALID_INPUT, "`coverage` names a part twice.", "Give one entry for each part.")
        file = self._one_file(part_ids)
        painting = partial(pointing.painted, file.artifact_id, file.first_part_id, request.coverage)
        region, middle = pools.interactive.run(painting, about=file.artifact_id)
        place = self.place(middle)
        self._one_file([part_ids[0], place.part_id])
        covered = sorted(patch.part_id for patch in region.coverage or ())
        return place, region.model_copy(update={"part_ids": None if covered == [place.part_id] else covered})

    def _one_file(self, part_ids: list[int]) -> VersionFile:
        first, last = self.file_of(min(part_ids)), self.file_of(max(part_ids))
        if first != last:
            cause = f"The region lies on {first.name} and {last.name}, each with its own frame."
            raise MeshCueError(Code.INVALID_INPUT, cause, "Make one mark for each file.")
        return first

    def _edge(self) -> tuple[SurfaceAnchor, Extent]:
        place = self.place()
        spot = spot_of(self.file_of(place.part_id), place)
        task = partial(pointing.edge_at, spot, tangent=self.request.tangent)
        return place, pools.interactive.run(task, about=spot.artifact)

    def _part(self) -> tuple[SurfaceAnchor, Extent]:
        place = self.place(None if self._part_id is None else self._top_of(self._part_id))
        return place, PartAnchor(bounds=self._bounds_of(place.part_id))

    def _bounds_of(self, part_id: int) -> tuple[Point, Point]:
        file = self.file_of(part_id)
        low, high = file.artifact.parts.get(index=part_id - file.first_part_id).details["bounds"]
        return low, high

    def _top_of(self, part_id: int) -> PlaceInput:
        (low, high), up = self._bounds_of(part_id), "xyz".index(self.file_of(part_id).up)
        x, y, z = (high[axis] if axis == up else (low[axis] + high[axis]) / 2 for axis in range(3))
        return PlaceInput(point=(x, y, z), part_id=part_id)

    def _arrow(self) -> tuple[SurfaceAnchor, Extent]:
        request, place = self.request, self.place()
        file = self.file_of(place.part_id)
        way = request.direction or tuple(end - start for start, end in zip(place.point, request.to or (), strict=True))
        direction = _unit(way, "The arrow")
        distance = request.distance or math.hypot(*way)
        length = distance * (MILLIMETRES[request.unit] / (frames.millimetres(file) or 1) if request.unit else 1)
        _check_near(file, length)
        tip = rounding.coordinates(
            (start + length * step for start, step in zip(place.point, direction, strict=True)), length
        )
        distance = request.distance or rounding.significant(distance)
        return place, ArrowAnchor(to=tip, direction=rounding.direction(direction), distance=distance, unit=request.unit)

    def _sketch(self) -> tuple[SurfaceAnchor, Extent]:
        sketch = self.request.sketch
        assert sketch
        place = self.place(PlaceInput(point=sketch.shapes[0].points[0], part_id=self._part_id, file=self.request.file))
        file = self.file_of(place.part_id)
        _check_near(file, max(math.dist(place.point, point) for shape in sketch.shapes for point in shape.points))
        size = 100 * math.dist(*file.artifact.bounds)
        shapes = [
            shape.model_copy(
                update={
                    "points": [rounding.coordinates(point, size) for point in shape.points],
                    "radius": shape.radius and rounding.significant(shape.radius),
                }
            )
            for shape in sketch.shapes
        ]
        normal = rounding.direction(_unit(sketch.normal or place.normal, "The sketch's `normal`"))
        return place, SketchAnchor(normal=normal, section=sketch.section or None, shapes=shapes)

    def _measure(self) -> tuple[SurfaceAnchor, Extent]:
        measurement = measure_marks.measure(self.caller, self._scope, self.request)
        return self.place() if self.request.has_place else measurement.things[0].place, measurement


def spot_of(file: VersionFile, place: SurfaceAnchor | PlaceInput) -> pointing.Spot:
    assert place.part_id is not None and place.face is not None and place.barycentric  # noqa: PT018
    return pointing.Spot(file.artifact_id, file.first_part_id, place.part_id, place.face, place.barycentric)


def _unit(vector: tuple[float, ...], subject: str) -> Point:
    if not 0 < (length := math.hypot(*vector)) < math.inf:
        raise MeshCueError(Code.INVALID_INPUT, f"{subject} has no direction.", "Give a vector that is not zero.")
    x, y, z = (value / length for value in vector)
    return x, y, z


def _check_near(file: VersionFile, distance: float) -> None:
    low, high = file.artifact.bounds
    if distance > _FURTHEST * math.dist(low, high):
        cause = f"It reaches about {distance:.3g} from its place, and the model spans {low} to {high}."
        raise MeshCueError(Code.INVALID_INPUT, cause, f"Give it in the file's own frame and units ({file.units}).")
