from meshcue.contract.files.materials import Role
from meshcue.contract.message import Bounds, Message, Point
from meshcue.contract.names import FileName
from meshcue.contract.notices import Notice
from meshcue.contract.operation import Operation, Paged, PagedInput, VersionInput
from meshcue.contract.shapes.features import ListedFeature
from meshcue.contract.shapes.groups import Group
from meshcue.contract.versions import Model


class DescribeInput(PagedInput, VersionInput):
    part: FileName | None = None
    """Only the parts with this name or id."""


class PartMass(Message):
    area: float | None = None
    volume: float | None = None
    """Only of a closed part."""
    center_of_mass: Point | None = None
    oriented_size: Point | None = None
    """The sides of a tight box at any angle, the longest first."""


class PartOutline(Message):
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


class Part(PartMass, PartOutline):
    pass


class DescribeAnswer(Paged):
    version: str
    model: Model
    parts: list[Part]
    features: list[ListedFeature]
    groups: list[Group] | None = None
    """With those of their parts that `parts` lists."""
    next: str | None = None
    notices: list[Notice]


OPERATION = Operation(
    name="describe",
    description="List a version's parts, with their sizes and volumes, and their holes and other features.",
    method="GET",
    path="/projects/{project}/model",
    input=DescribeInput,
    answer=DescribeAnswer,
    example={"part": "lid"},
    read_only=True,
    paged=("parts", "features"),
)
