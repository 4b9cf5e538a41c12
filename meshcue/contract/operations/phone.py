from datetime import datetime

from meshcue.contract.message import Message
from meshcue.contract.names import ProjectName
from meshcue.contract.operation import Input, Operation


class PhoneInput(Input):
    project: ProjectName | None = None
    """Where the link leads. Default: the list of projects."""
    off: bool = False
    """Stop listening on the network, and make no link."""


class PhoneAnswer(Message):
    url: str | None = None
    qr: str | None = None
    """The link's QR code, as an SVG data URL."""
    expires: datetime | None = None
    listening: bool
    """The server has a listener that `off` would close."""


OPERATION = Operation(
    name="phone",
    description=(
        "Make a single-use link that signs you in on another device. It lasts ten minutes. "
        "A server on loopback starts to listen on its private address too, until `off`."
    ),
    method="POST",
    path="/phone",
    input=PhoneInput,
    answer=PhoneAnswer,
    role="viewer",
)
