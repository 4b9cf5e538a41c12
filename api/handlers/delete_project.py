from api.call import Call
from meshcue.contract.operations.delete_project import DeleteProjectAnswer, DeleteProjectInput
from reviews.projects import managing


def handle(call: Call, request: DeleteProjectInput) -> DeleteProjectAnswer:
    managing.delete(call.caller, call.project, request.confirm)
    return DeleteProjectAnswer(deleted=call.project.slug)
