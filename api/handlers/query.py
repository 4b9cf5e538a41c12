from functools import partial

from api import paging
from api.call import Call
from meshcue.contract.operations.query import QueryAnswer, QueryInput
from models3d import pools
from models3d.tasks import querying
from reviews.shapes.scopes import Scope


def handle(call: Call, request: QueryInput) -> QueryAnswer:
    view, parts = Scope(call.project, request).view_of_part(request.part)
    task = partial(querying.query, view, request, parts, paging.window(request))
    answer = pools.interactive.run(task, about=view.key)
    return answer.model_copy(update={"more": paging.more(request, answer.count, version=view.version)})
