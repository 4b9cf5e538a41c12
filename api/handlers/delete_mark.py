from api.call import Call
from meshcue.contract.operations.delete_mark import DeleteMarkAnswer, DeleteMarkInput
from reviews.feedback import marks


def handle(call: Call, request: DeleteMarkInput) -> DeleteMarkAnswer:
    mark = marks.own_unsent(call.caller, call.project, request.mark)
    marks.delete(call.caller, call.project, mark)
    return DeleteMarkAnswer(deleted=mark.label)
