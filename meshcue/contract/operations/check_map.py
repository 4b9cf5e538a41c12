from meshcue.contract.files.downloads import Download
from meshcue.contract.message import Message
from meshcue.contract.operation import Operation, VersionInput
from meshcue.contract.quality.checks import MapKind


class CheckMapInput(VersionInput):
    kind: MapKind


class CheckMapAnswer(Message):
    version: str
    download: Download


OPERATION = Operation(
    name="check_map",
    description="Get wall thickness or overhang all over a version's surface, as a file for a viewer to colour it by.",
    method="POST",
    path="/projects/{project}/check-maps",
    input=CheckMapInput,
    answer=CheckMapAnswer,
    example={"kind": "thickness"},
    read_only=True,
    long=True,
)
