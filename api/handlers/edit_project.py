from api.call import Call
from meshcue.contract.operations.edit_project import EditProjectAnswer, EditProjectInput
from reviews.projects import managing


def handle(call: Call, request: EditProjectInput) -> EditProjectAnswer:
    managing.edit(call.caller, call.project, request)
    return EditProjectAnswer.model_validate(vars(call.project) | {"project": call.project.slug})
