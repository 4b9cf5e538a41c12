from api.call import Call
from meshcue.contract.operations.preview import PreviewAnswer, PreviewInput
from reviews.feedback import previews


def handle(call: Call, request: PreviewInput) -> PreviewAnswer:
    return previews.preview(call.project, request)
