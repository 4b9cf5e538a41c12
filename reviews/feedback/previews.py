"""What a click would take, without making a mark."""

from functools import partial

from meshcue.contract.message import Point
from meshcue.contract.operations.preview import PreviewAnswer, PreviewInput, Snap
from models3d import pools
from models3d.tasks import pointing, snapping
from reviews.drawing import stage
from reviews.feedback import places
from reviews.feedback.pointing import spot_of
from reviews.models import Project, Version, VersionFile
from reviews.projects import versions


def preview(project: Project, request: PreviewInput) -> PreviewAnswer:
    version = versions.find(project, request.version)
    files = versions.files_of(version)
    # A whole anchor, as a page sends while hovering, need not wait for its feature to be recognised.
    is_whole = request.version and request.face is not None and request.part_id is not None
    place = request if is_whole else places.locate(version, request, version_named=bool(request.version))
    file = versions.file_with_part(files, place.part_id or 0)
    spot = spot_of(file, place)
    answer = partial(PreviewAnswer, version=version.name, part_id=spot.part_id)
    if request.within:
        snapped = pools.interactive.run(
            partial(snapping.snap, spot, request.within, tangent=request.tangent), about=spot.artifact
        )
        return answer(snap=_snap(snapped, spot.part_id, version, files, file), edge=snapped.edge, region=snapped.region)
    if request.kind == "edge":
        return answer(
            edge=pools.interactive.run(partial(pointing.edge_at, spot, tangent=request.tangent), about=spot.artifact)
        )
    task = partial(pointing.region_at, spot, tangent=request.tangent, spread=request.spread, radius=request.radius)
    return answer(region=pools.interactive.run(task, about=spot.artifact))


def _snap(
    snapped: snapping.Snapped, part_id: int, version: Version, files: list[VersionFile], file: VersionFile
) -> Snap:
    """Files that are shown in place are measured in the first one's frame."""
    in_place = version.layout == Version.Layout.IN_PLACE
    stand = stage.aligned(files, files[0].up)[files.index(file)] if in_place else stage.Stand()

    def written(point: Point) -> str:
        return ",".join(f"{value:.15g}" for value in stand.apply(point))

    prefix = snapped.sort if snapped.sort in ("edge", "chain", "feature", "surface") else "point"
    name = f"{part_id}:{snapped.name}" if isinstance(snapped.name, int) else written(snapped.name)
    fields = {
        "sort": snapped.sort,
        "thing": f"{prefix}:{name}",
        "file": file.name if len(files) > 1 and not in_place else None,
        "point": snapped.point,
        "center": snapped.center and f"point:{written(snapped.center)}",
    }
    return Snap.model_validate(fields)
