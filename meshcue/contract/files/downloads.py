"""Files in answers. Clients fetch whatever an answer holds under `picture`, `pictures` or `download`."""

from meshcue.contract.message import Message


class Download(Message):
    url: str
    """Signed: it needs no token, and lasts 15 minutes."""
    name: str
    media_type: str
