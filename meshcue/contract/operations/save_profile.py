from meshcue.contract.message import Message
from meshcue.contract.names import Name, ProjectName
from meshcue.contract.operation import Input, Operation
from meshcue.contract.quality.profiles import Overrides, Profile


class SaveProfileInput(Input):
    name: ProjectName
    """A saved profile of this name is replaced."""
    base: Name
    """The profile to start from."""
    limits: Overrides
    """As in `validate`."""


class SaveProfileAnswer(Message):
    profile: Profile


OPERATION = Operation(
    name="save_profile",
    description="Save a profile of your own for `validate`, which every project can use.",
    method="POST",
    path="/profiles",
    input=SaveProfileInput,
    answer=SaveProfileAnswer,
    example={"name": "resin", "base": "print", "limits": {"wall": 0.5, "PRN-006": "fail"}},
    guests=False,
)
