from functools import partial

from api.call import Call
from meshcue.contract.operations.fit import FitAnswer, FitInput
from models3d import pools
from models3d.tasks import fitting
from reviews.shapes import things
from reviews.shapes.scopes import Scope


def handle(call: Call, request: FitInput) -> FitAnswer:
    scope = Scope(call.project, request)
    mark = things.marked(call.caller, scope, request.mark) if request.mark else None
    view, parts = scope.view_of_part(request.part, [mark.part_id] if mark and mark.part_id is not None else [])
    return pools.interactive.run(partial(fitting.fit, view, request, mark, parts), about=view.key)
