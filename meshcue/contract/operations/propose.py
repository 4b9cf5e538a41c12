from meshcue.contract.message import Message
from meshcue.contract.operation import Operation, VersionInput
from meshcue.contract.sources import Proposal, Values


class ProposeInput(VersionInput):
    values: Values
    """By parameter name. They replace your unsent ones on this version; {} withdraws them."""


class ProposeAnswer(Message):
    proposal: Proposal | None = None
    """None when no value differs from the version's."""


OPERATION = Operation(
    name="propose",
    description="Propose parameter values. Your next `submit` sends them, and `watch` previews them. People only.",
    method="POST",
    path="/projects/{project}/proposal",
    input=ProposeInput,
    answer=ProposeAnswer,
    example={"values": {"width": 60}},
    callers="people",
)
