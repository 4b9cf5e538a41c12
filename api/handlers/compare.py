from api import downloads, paging
from api.call import Call
from meshcue.contract.operations.compare import CompareAnswer, CompareInput
from reviews.projects import versions
from reviews.shapes import comparing


def handle(call: Call, request: CompareInput) -> CompareAnswer:
    version = versions.find(call.project, request.version)
    against = comparing.against_of(version, request.against)
    order = comparing.order_of(version, against, request.tolerance, align=bool(request.align))
    found, stages = comparing.compare(version, against, order, call.job)
    download = None
    if request.map:
        name = f"{call.project.slug}-{version.number}-against-{against.number}.map"
        download = downloads.offer(call, comparing.map_key(order, call.job), name, "application/octet-stream")
    window, parts, features = paging.window(request), found.parts or [], found.features or []
    page = {"changes": found.changes[window], "parts": parts[window] or None, "features": features[window] or None}
    return CompareAnswer(
        **(dict(found) | page),
        version=version.name,
        against=against.name,
        unrequested=sum(bool(change.unrequested) for change in found.changes),
        against_stages=stages if request.stage else None,
        download=download,
        more=paging.more(request, max(len(found.changes), len(parts), len(features)), version=version.name),
    )
