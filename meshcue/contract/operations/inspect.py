from meshcue.contract.message import Message
from meshcue.contract.operation import Input, Operation
from meshcue.contract.presence import Caller


class InspectAnswer(Message):
    version: str
    caller: Caller
    formats: list[str]
    suffixes: list[str]
    """Of model files and archives."""
    limits: dict[str, int]


OPERATION = Operation(
    name="inspect",
    description="Show the server's release, who you are, and the formats and limits.",
    method="GET",
    path="/server",
    input=Input,
    answer=InspectAnswer,
    read_only=True,
    records_only=True,
)
