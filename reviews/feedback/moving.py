"""What an edit makes of a mark's anchors."""

from dataclasses import replace
from typing import Any

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.feedback.marks import Kind
from models3d.tasks.sides import Anchors
from reviews.feedback.pointing import Pointer


def edited_anchors(pointer: Pointer, anchors: Anchors, old_kind: Kind, kind: Kind) -> Anchors | None:
    """None where the edit leaves them as they are."""
    request, place, extent = pointer.request, anchors[0], anchors[-1]
    names_part = request.part is not None or request.part_id is not None
    reshaped = kind != old_kind or bool(request.kind_fields)
    if not (request.has_place or names_part or reshaped):
        return None
    if not reshaped and request.has_place and (kind in ("sketch", "measure") or extent.get("by") == "brush"):
        return [_label(pointer, place, kind), *anchors[1:]]
    kept = {} if reshaped else _choice_of(extent)
    finds_own_place = names_part or request.coverage or request.sketch or request.a
    if not (request.has_place or finds_own_place):
        kept |= {name: place[name] for name in ("part_id", "face", "barycentric")}
        pointer = replace(pointer, version_named=True)
    return replace(pointer, request=request.model_copy(update=kept)).anchors(kind)


def _label(pointer: Pointer, old: dict[str, Any], kind: Kind) -> dict[str, Any]:
    place = pointer.place()
    if kind != "measure" and place.file != old.get("file"):
        cause = f"The mark is drawn on {old['file']}, so its label stays on that file."
        raise MeshCueError(Code.INVALID_INPUT, cause, f"Make a new mark on {place.file}.")
    return place.wire()


def _choice_of(extent: dict[str, Any]) -> dict[str, Any]:
    """The input that gives the same sort of mark at another place."""
    match extent["type"]:
        case "region":
            tangent = extent["by"] == "tangent" or None
            return {"tangent": tangent, "spread": extent.get("spread"), "radius": extent.get("radius")}
        case "edge":
            return {"tangent": extent.get("tangent")}
        case "arrow":
            return {name: extent.get(name) for name in ("direction", "distance", "unit")}
    return {}
