from api import paging
from api.call import Call
from meshcue.contract.operations.search import SearchAnswer, SearchInput
from reviews.feedback import searching
from reviews.people import access


def handle(call: Call, request: SearchInput) -> SearchAnswer:
    projects = access.visible_projects(call.caller)
    if call.found_project:
        projects = projects.filter(pk=call.project.pk)
    everywhere = call.caller.reaches_every_project and not call.found_project
    hits, total = searching.search(None if everywhere else projects, request.text, paging.window(request))
    return SearchAnswer(hits=hits, more=paging.more(request, total))
