from api import downloads
from api.call import Call
from meshcue.contract.drawing.pictures import MEDIA_TYPE, Picture
from meshcue.contract.drawing.shots import Spot
from meshcue.contract.names import number_of
from meshcue.contract.operations.render import RenderAnswer, RenderInput, SheetPanel
from reviews.drawing import pictures, shots
from reviews.projects import versions
from reviews.shapes import comparing


def handle(call: Call, request: RenderInput) -> RenderAnswer:
    version = versions.find(call.project, request.version)
    sheet = shots.sheet_for(call.caller, version, request, marks=request.marks)
    if request.against:
        against = versions.find(call.project, request.against)
        order = comparing.order_of(version, against, request.tolerance, align=bool(request.align))
        picture_id, panels = pictures.compared(version, against, sheet, order, request.show or "deviation")
    else:
        picture_id, panels = pictures.drawn(version, sheet)
    width, height = shots.size_of(request)
    name = f"{call.project.slug}-{version.number}-{request.view or request.mark or 'view'}.png"
    download = downloads.offer(call, pictures.key_of(picture_id), name, MEDIA_TYPE)
    sightings = [spot for panel in panels for spot in panel.spots]
    best = {spot.label: spot for spot in sorted(sightings, key=lambda spot: (not spot.hidden, spot.facing))}
    listed = [
        SheetPanel.model_validate(vars(panel.shot) | {"view": panel.shot.heading or "", "box": panel.box})
        for panel in panels
    ]
    return RenderAnswer(
        version=version.name,
        picture=Picture(**vars(download), id=picture_id, width=width, height=height),
        camera=panels[0].shot.camera if len(panels) == 1 else None,
        panels=listed if len(panels) > 1 else None,
        marks=[Spot.model_validate(vars(best[label])) for label in sorted(best, key=number_of)] or None,
        out_of_tolerance=panels[0].out_of_tolerance,
    )
