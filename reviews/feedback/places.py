"""From what a caller says about a place to an anchor that can be stored."""

import math
from functools import partial

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.feedback.anchors import SurfaceAnchor
from meshcue.contract.feedback.marks import PlaceInput
from meshcue.contract.shapes.features import split_id
from meshcue.contract.shapes.reach import check_within_reach
from models3d import pools
from models3d.compiled import Compiled
from models3d.models import Part
from models3d.tasks import locating
from reviews.models import Version, VersionFile
from reviews.projects import versions

WORKER_LOST = (Code.MODEL_LIMIT, Code.WORKER_FAILED)
_part_name = Compiled(
    lambda artifact, index: Part.objects.filter(artifact=artifact, index=index).values_list("name", flat=True)
)


def locate(version: Version, place: PlaceInput, *, version_named: bool) -> SurfaceAnchor:
    return examine(version, place, version_named=version_named)[0]


def on_feature(version: Version, feature_id: str, *, version_named: bool) -> PlaceInput:
    """The middle of the triangle that the id names."""
    if not version_named:
        cause = "A feature's id needs `version`, because ids differ between versions."
        raise MeshCueError(Code.INVALID_INPUT, cause, f"Add `version`, such as {version.name}.")
    part_id, triangle = split_id(feature_id)
    return PlaceInput(part_id=part_id, face=triangle, barycentric=(1 / 3, 1 / 3, 1 / 3))


def examine(
    version: Version, place: PlaceInput, *, version_named: bool, triangles: bool = False
) -> tuple[SurfaceAnchor, VersionFile, list[int] | None]:
    """The anchor, the file that it is in and, on request, the runs of its feature's triangles."""
    if place.point is None and not version_named:
        cause = "A triangle anchor needs `version`, because triangles differ between versions."
        raise MeshCueError(Code.INVALID_INPUT, cause, f"Add `version`, such as {version.name}.")
    return examine_files(versions.files_of(version), place, triangles=triangles)


def examine_files(
    files: list[VersionFile], place: PlaceInput, *, triangles: bool = False
) -> tuple[SurfaceAnchor, VersionFile, list[int] | None]:
    """The files need not be saved yet."""
    file = _file_of(files, place)
    artifact = file.artifact
    part = None if place.part_id is None else place.part_id - file.first_part_id
    if place.point is not None:
        task = partial(locating.near_point, artifact.key, place.point, part)
        # Checked before the search too, because the squares of huge coordinates overflow.
        least = math.dist(place.point, artifact.bounds[0]) - math.dist(*artifact.bounds)
        check_within_reach(least, artifact.bounds, file.units)
    else:
        if part is None and artifact.part_ids > 1:
            raise MeshCueError(Code.INVALID_INPUT, "The anchor needs `part_id`.", "`describe` lists the parts.")
        assert place.face is not None and place.barycentric is not None  # noqa: PT018
        task = partial(locating.at_anchor, artifact.key, part or 0, place.face, place.barycentric)
    try:
        examining = partial(locating.examined, artifact.key, task, file.first_part_id, triangles=triangles)
        located = pools.interactive.run(examining, about=artifact.key)
    except MeshCueError as error:
        # Recognition that crashes its worker or passes its limits must not cost the mark.
        if error.problem.code not in WORKER_LOST:
            raise
        located = pools.interactive.run(task, about=artifact.key)
    check_within_reach(located.distance, artifact.bounds, file.units)
    anchor = SurfaceAnchor.model_validate(
        vars(located)
        | {
            "part_id": file.first_part_id + located.part,
            "part": _part_name(artifact, located.part)[0] or file.unnamed_part,
            "file": file.name if len(files) > 1 else None,
        }
    )
    return anchor, file, located.runs


def _file_of(files: list[VersionFile], place: PlaceInput) -> VersionFile:
    candidates = [versions.file_named(files, place.file)] if place.file else files
    if place.part_id is not None:
        return versions.file_with_part(candidates, place.part_id)
    return versions.only_file(candidates)
