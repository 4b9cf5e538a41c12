from meshcue.contract.message import Message
from meshcue.contract.operation import Operation
from meshcue.contract.pictures import Picture, ViewInput
from meshcue.contract.shots import Spot
from meshcue.contract.views import Camera


class RenderInput(ViewInput):
    marks: bool = True
    """Letter the marks; hidden ones are hollow."""


class SheetPanel(Message):
    view: str
    box: tuple[int, int, int, int]
    """Left, top, width and height."""
    camera: Camera


class RenderAnswer(Message):
    version: str
    picture: Picture
    camera: Camera | None = None
    panels: list[SheetPanel] | None = None
    """On a sheet."""
    marks: list[Spot] | None = None
    """Each mark that is in the picture; on a sheet, in the panel that shows it best."""


OPERATION = Operation(
    name="render",
    description="Draw a picture of the model. `pick` says what is at one of its pixels.",
    method="POST",
    path="/projects/{project}/pictures",
    input=RenderInput,
    answer=RenderAnswer,
    example={"view": "top", "grid": True},
    read_only=True,
)
