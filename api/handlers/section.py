from functools import partial

from api import paging
from api.call import Call
from meshcue.contract.operations.section import SectionAnswer, SectionInput
from models3d import pools
from models3d.tasks import sectioning
from reviews.shapes.scopes import Scope


def handle(call: Call, request: SectionInput) -> SectionAnswer:
    view, parts = Scope(call.project, request).view_of_part(request.part)
    task = partial(sectioning.section, view, request, parts, paging.window(request))
    answer, total = pools.interactive.run(task, about=view.key)
    return answer.model_copy(update={"more": paging.more(request, total, version=view.version)})
