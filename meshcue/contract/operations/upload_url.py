from datetime import datetime

from meshcue.contract.message import Message
from meshcue.contract.operation import Input, Operation


class UploadUrlAnswer(Message):
    url: str
    expires: datetime
    next: str


OPERATION = Operation(
    name="upload_url",
    description="Get a short-lived address to upload model files to without a token. `open` takes the uploads' ids.",
    method="GET",
    path="/upload-url",
    input=Input,
    answer=UploadUrlAnswer,
    read_only=True,
    records_only=True,
)
