from meshcue.contract.files.formats import Units
from meshcue.contract.message import Bounds, Message
from meshcue.contract.notices import Notice
from meshcue.contract.operation import Operation, VersionInput
from meshcue.contract.shapes.groups import Group
from meshcue.contract.versions import PublishedVersion


class SceneFile(Message):
    """One for each of `model.files`, in that order."""

    url: str
    """Its display file. With `?finished=true` the answer waits for the copy with edges and smooth normals."""
    first_part_id: int
    """Added to a part's index in the display file, this gives its id."""
    unnamed_part: str
    """What a part without a name is called."""
    states_units: bool
    """Its units cannot be declared."""
    stage: list[float]
    """4 × 4, column-major: from the file's frame to the stage, which is Z-up and holds the files side by side."""


class SceneAnswer(Message):
    version: PublishedVersion
    files: list[SceneFile]
    stage_units: Units
    stage_bounds: Bounds
    groups: list[Group] | None = None
    notices: list[Notice]


OPERATION = Operation(
    name="scene",
    description="Get what a viewer needs to draw a version.",
    method="GET",
    path="/projects/{project}/scene",
    input=VersionInput,
    answer=SceneAnswer,
    read_only=True,
    records_only=True,
)
