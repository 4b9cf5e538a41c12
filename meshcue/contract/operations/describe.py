from meshcue.contract.materials import Role
from meshcue.contract.message import Bounds, Message
from meshcue.contract.names import FileName
from meshcue.contract.notices import Notice
from meshcue.contract.operation import Operation, Paged, PagedInput, VersionInput
from meshcue.contract.versions import Model


class DescribeInput(PagedInput, VersionInput):
    part: FileName | None = None
    """Only the parts with this name or id."""


class Part(Message):
    id: int
    name: str
    file: str | None = None
    path: list[str] | None = None
    """The assemblies or nodes that hold it, outermost first."""
    triangles: int
    bounds: Bounds
    color: str | None = None
    role: Role | None = None
    """Set for a slicer's helper volume, which is not counted as geometry."""
    plate: int | None = None


class DescribeAnswer(Paged):
    version: str
    model: Model
    parts: list[Part]
    notices: list[Notice]


OPERATION = Operation(
    name="describe",
    description="Describe a version's model and list its parts, with their sizes and colours.",
    method="GET",
    path="/projects/{project}/model",
    input=DescribeInput,
    answer=DescribeAnswer,
    example={"part": "lid"},
    read_only=True,
    paged=("parts",),
)
