from django.utils import timezone

from api.auth import UploadTicket
from api.call import Call
from meshcue.contract.files.uploads import UPLOADS_PATH
from meshcue.contract.operation import API_ROOT, Input
from meshcue.contract.operations.upload_url import UploadUrlAnswer

_NEXT = (
    "For each file run `curl -F file=@part.step 'URL'`, and pass `upload.id` in `file`. Send a model's textures and "
    "buffers likewise, with `&name=its/relative/path` added to the URL, and pass their ids in `sidecars`."
)


def handle(call: Call, request: Input) -> UploadUrlAnswer:
    url = f"{call.origin}{API_ROOT}{UPLOADS_PATH}?{UploadTicket.param_name}={UploadTicket.issue(call.caller)}"
    return UploadUrlAnswer(url=url, expires=timezone.now() + UploadTicket.lifetime, next=_NEXT)
