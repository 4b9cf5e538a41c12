from meshcue.contract.message import Message
from meshcue.contract.operation import Input, Operation
from meshcue.contract.quality.profiles import Profile


class ProfilesAnswer(Message):
    profiles: list[Profile]


OPERATION = Operation(
    name="profiles",
    description="List the built-in and saved profiles of `validate`, with their checks and limits.",
    method="GET",
    path="/profiles",
    input=Input,
    answer=ProfilesAnswer,
    read_only=True,
    records_only=True,
)
