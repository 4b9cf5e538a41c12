from api.call import Call
from meshcue.contract.operations.preview import PreviewAnswer, PreviewInput


def handle(call: Call, request: PreviewInput) -> PreviewAnswer:
    from reviews import previews

    return previews.preview(call.project, request)
