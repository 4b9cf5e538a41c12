from functools import partial

from api.call import Call
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operations.measure import MeasureAnswer, MeasureInput
from models3d import pools
from models3d.tasks import measuring
from reviews.shapes import things
from reviews.shapes.scopes import Scope


def handle(call: Call, request: MeasureInput) -> MeasureAnswer:
    scope = Scope(call.project, request)
    first = things.look_up(call.caller, scope, request.a)
    second = things.look_up(call.caller, scope, request.b) if request.b else None
    if first == second and first.kind == "part":
        raise MeshCueError(Code.INVALID_INPUT, "`a` and `b` are the same part.", "Leave out `b` for its own sizes.")
    view = scope.view([thing.part_id for thing in (first, second) if thing and thing.part_id is not None])
    return pools.interactive.run(partial(measuring.measure, view, first, second), about=view.key)
