from typing import Self

from pydantic import model_validator

from meshcue.contract.drawing.pictures import Picture, ViewInput
from meshcue.contract.drawing.shots import Spot
from meshcue.contract.drawing.views import Camera
from meshcue.contract.message import Message
from meshcue.contract.names import Name
from meshcue.contract.operation import Operation
from meshcue.contract.shapes.differences import Show, Tolerance


class RenderInput(ViewInput):
    marks: bool = True
    """Letter the marks; hidden ones are hollow."""
    against: Name | None = None
    """Compare with this version. A section marks what is out of `tolerance`."""
    show: Show | None = None
    """With `against`. Default deviation."""
    tolerance: Tolerance | None = None
    align: bool | None = None

    @model_validator(mode="after")
    def _is_one_comparison(self) -> Self:
        if not self.against and (self.show or self.tolerance or self.align):
            raise ValueError("`show`, `tolerance` and `align` need a version `against`")
        if self.against and self.explode:
            raise ValueError("Versions are compared as they are assembled, so leave out `explode`")
        if self.show == "side_by_side" and self.view in ("sheet", "section"):
            raise ValueError(f"`side_by_side` does not go with the view `{self.view}`; leave out one of them")
        return self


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
    out_of_tolerance: int | None = None
    """With `against` and a section: how many stretches of its outlines are."""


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
