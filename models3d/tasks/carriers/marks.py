"""One mark, of any kind."""

from pydantic import TypeAdapter

from meshcue.contract import rounding
from meshcue.contract.feedback.anchors import (
    ArrowAnchor,
    EdgeAnchor,
    Extent,
    MeasureAnchor,
    PartAnchor,
    RegionAnchor,
    SketchAnchor,
    SurfaceAnchor,
)
from models3d.geometry.carrying.edges import follow_edge
from models3d.geometry.carrying.fates import Fate
from models3d.geometry.carrying.spots import follow_part
from models3d.tasks.carriers import extents
from models3d.tasks.carriers.measurements import measured_again
from models3d.tasks.carriers.places import Crossing, LostError, anchor_in, found
from models3d.tasks.sides import Anchors, Carried

_EXTENTS: TypeAdapter[Extent] = TypeAdapter(Extent)


def carried(crossing: Crossing, anchors: Anchors, by_hand: SurfaceAnchor | None = None) -> Carried:
    before = SurfaceAnchor.model_validate(anchors[0])
    extent = _EXTENTS.validate_python(anchors[1]) if anchors[1:] else None
    fate = crossing.by_hand(before, by_hand) if by_hand else None
    try:
        if isinstance(extent, MeasureAnchor):
            fate, place, extent = measured_again(crossing, before, extent, fate)
        else:
            fate = fate or _follow(crossing, before, extent)
            place = by_hand or crossing.place(fate, before)
            fate, extent = _with_extent(crossing, fate, before, place, extent)
    except LostError as error:
        return crossing.lost(error.lost)
    distance = fate.distance and rounding.significant(fate.distance)
    anchors = [one.wire() for one in (place, extent) if one]
    return Carried(fate.status, anchors, fate.text, distance, with_model=fate.only_with_model)


def _follow(crossing: Crossing, place: SurfaceAnchor, extent: Extent | None) -> Fate:
    where = crossing.matching, *anchor_in(crossing.source, place)
    if isinstance(extent, EdgeAnchor):
        return found(follow_edge(*where, tangent=bool(extent.tangent)))
    return found(follow_part(*where) if isinstance(extent, PartAnchor) else crossing.follow(place))


def _with_extent(
    crossing: Crossing, fate: Fate, before: SurfaceAnchor, place: SurfaceAnchor, extent: Extent | None
) -> tuple[Fate, Extent | None]:
    match extent:
        case EdgeAnchor():
            return extents.edge(crossing, fate, place, extent)
        case PartAnchor():
            return extents.part(fate)
        case ArrowAnchor():
            return extents.arrow(fate, place, extent)
        case SketchAnchor():
            return extents.sketch(fate, place, extent)
        case RegionAnchor():
            return extents.region(crossing, crossing.with_wall(fate, before, place), place, extent)
    return crossing.with_wall(fate, before, place), None
