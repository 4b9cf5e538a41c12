"""From a version, its marks and what a caller asks to see, to what the renderer is to draw."""

from collections.abc import Iterable, Sequence

from django.db.models import Q, QuerySet

from meshcue.contract.drawing.pictures import ViewInput
from meshcue.contract.drawing.shots import Heading, Label, Overlay, Sheet, Shot, ShownFile, Sight
from meshcue.contract.drawing.views import View
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.message import Point
from meshcue.contract.names import number_of
from reviews.drawing import stage
from reviews.drawing.overlays import overlay_of
from reviews.feedback import tracking
from reviews.models import Mark, Placement, Version, VersionFile
from reviews.people.callers import Caller
from reviews.projects import parts, versions

_SIZE, _SHEET_SIZE = (1024, 768), (1344, 768)
_SIX: tuple[Heading, ...] = ("front", "right", "top", "back", "left", "bottom")
# More letters than this would hide the model. The latest are drawn.
_MOST_MARKS = 150


def base_of(version: Version, files: Sequence[VersionFile] = ()) -> Shot:
    """All of it, from the home view. `files` stand in for the stored ones."""
    files = files or versions.files_of(version)
    shown = tuple(
        ShownFile(artifact=file.artifact_id, first_part_id=file.first_part_id, matrix=tuple(stand.matrix()))
        for stand, file in zip(stage.stands(version, files), files, strict=True)
    )
    return Shot.model_validate({"files": shown, "up": files[0].up, "units": stage.common_units(files)})


def six_views(shot: Shot) -> dict[Heading, Shot]:
    return {name: shot.model_copy(update={"heading": name, "caption": name.capitalize()}) for name in _SIX}


def size_of(request: ViewInput) -> tuple[int, int]:
    """A width alone keeps the usual shape."""
    width, height = _SHEET_SIZE if request.view == "sheet" else _SIZE
    sides = request.size or [width]
    return sides[0], sides[1] if len(sides) > 1 else round(sides[0] * height / width)


def sheet_for(caller: Caller, version: Version, request: ViewInput, *, marks: bool) -> Sheet:
    files = versions.files_of(version)
    shot = base_of(version, files)
    sights = sights_of(version, reversed(_lettered(caller, version))) if marks else []
    if request.mark:
        sight = _sight_of(caller, version, request.mark)
        sights += [sight] if marks and sight not in sights else []
        shot = shot.seen_from(sight.view) if sight.view else shot
        shot = shot.model_copy(update={"close_up": sight.label} | ({"camera": None} if request.view else {}))
    asked = {
        "camera": request.camera,
        "only": _part_ids(files, request.parts),
        "hidden": () if request.parts else None,
        "ghost": _part_ids(files, request.ghost),
        "frame": _part_ids(files, request.frame),
        "section": request.section,
        "explode": request.explode,
        "grid": request.grid,
        "flat": request.view == "section",
        "heading": None if request.view in ("sheet", "section") else request.view,
        "overlay": Overlay.of(sights),
    }
    shot = shot.model_copy(update={name: value for name, value in asked.items() if value is not None})
    if shot.flat and not shot.section:
        raise MeshCueError(Code.INVALID_INPUT, f"Mark {request.mark} was not made in a section.", "Give a `section`.")
    width, height = size_of(request)
    return Sheet(
        shots=tuple(six_views(shot).values()) if request.view == "sheet" else (shot,), width=width, height=height
    )


def sights_of(version: Version, marks: Iterable[Mark]) -> list[Sight]:
    """Of those that were made on this version or have been carried to it."""
    marks = list(marks)
    carried = dict(Placement.objects.filter(version=version, mark__in=marks).values_list("mark", "anchors"))
    sights = []
    for mark in marks:
        made_here = mark.version_id == version.pk
        if anchors := carried.get(mark.pk, mark.anchors if made_here else None):
            first = anchors[0]
            # On the triangle, which is what is drawn. For CAD, `point` is on the true face and may lie behind it.
            point = _on_triangle(first["triangle"], first["barycentric"])
            label = Label.model_validate(first | {"text": mark.label, "point": point})
            # A saved view names the parts and the frame of its own version.
            view = View.model_validate(mark.view) if mark.view and made_here else None
            sights.append(Sight(label=label, overlay=overlay_of(anchors), view=view))
    return sights


def _on_triangle(corners: Sequence[Point], weights: Point) -> list[float]:
    # From one corner, so that far coordinates do not multiply the weights' rounding.
    return [a + (b - a) * weights[1] + (c - a) * weights[2] for a, b, c in zip(*corners, strict=True)]


def _visible(caller: Caller, version: Version) -> QuerySet[Mark]:
    """Once marks have been carried to the version. Others' drafts are private."""
    if not tracking.is_settled(version):
        tracking.settle(version)
    return version.project.marks.filter(~Q(state=Mark.State.UNSENT) | Q(author_key=caller.key))


def _lettered(caller: Caller, version: Version) -> list[Mark]:
    here = Q(version=version) | Q(pk__in=version.placements.values("mark"))
    live = _visible(caller, version).filter(here, state__in=(*tracking.LIVE, Mark.State.UNSENT))
    return list(live.reverse()[:_MOST_MARKS])


def _sight_of(caller: Caller, version: Version, label: str) -> Sight:
    visible = _visible(caller, version)
    if not (mark := visible.filter(number=number_of(label)).first()):
        labels = ", ".join(mark.label for mark in visible[:50]) or "none yet"
        raise MeshCueError(Code.NOT_FOUND, f"There is no mark {label}.", f"The marks are: {labels}.")
    if not (sights := sights_of(version, [mark])):
        cause = f"Mark {mark.label} has no place on {version.name}."
        raise MeshCueError(Code.NOT_FOUND, cause, f"Give `version` {mark.version.name}, where it was made.")
    return sights[0]


def _part_ids(files: Sequence[VersionFile], wanted: Sequence[str] | None) -> tuple[int, ...] | None:
    if not wanted:
        return None
    matches = [match for name in dict.fromkeys(wanted) for match in parts.matching(files, name)]
    found = {file.first_part_id + index for file, rows in matches for index in rows.values_list("index", flat=True)}
    return tuple(sorted(found))
