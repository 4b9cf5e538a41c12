from api import paging
from api.call import Call
from meshcue.contract.operations.search import SearchAnswer, SearchInput
from reviews.feedback import searching
from reviews.people import access


def handle(call: Call, request: SearchInput) -> SearchAnswer:
    projects = access.visible_projects(call.caller)
    if call.found_project:
        projects = projects.filter(pk=call.project.pk)
    hits, total = searching.search(projects, request.text, paging.window(request))
    return SearchAnswer(hits=hits, more=paging.more(request, total))
