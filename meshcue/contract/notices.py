"""What a caller should know about an answer that is not a failure."""

from meshcue.contract.files.formats import Units
from meshcue.contract.message import Message, Point


class Notice(Message):
    code: str
    """Stable and upper case, such as MISSING_TEXTURE."""
    message: str
    file: str | None = None
    point: Point | None = None
    """Where on the model, in the file's frame."""
    suggested_units: Units | None = None
    """Passing these to `declare` is the remedy."""
