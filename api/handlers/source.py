from pathlib import PurePosixPath

from api import downloads
from api.call import Call
from meshcue.contract.operations.source import SourceAnswer, SourceFile, SourceInput
from models3d import store
from reviews.models import Source
from reviews.projects import versions
from reviews.sources import listing, storing


def handle(call: Call, request: SourceInput) -> SourceAnswer:
    storing.require_visible(call.caller, call.project)
    version = versions.find(call.project, request.version)
    against = versions.find(call.project, request.against) if request.against else version.parent
    source, earlier = storing.source_of(version), storing.source_of(against)
    if not source:
        return SourceAnswer(version=version.name, files=[])
    build, earlier_build = storing.build_of(source), storing.build_of(earlier)
    built = {name: value for name, value in vars(build).items() if value and name != "models"} if build else {}
    files = listing.files(source, earlier)
    same_shape = against and versions.same_shape(versions.files_of(version), versions.files_of(against))
    return SourceAnswer(
        version=version.name,
        against=against.name if against and earlier else None,
        same_shape=same_shape or None,
        files=[_linked(call, source, file) for file in files if file.change != "removed"] if request.links else files,
        listing=None if request.links else listing.listing(source, earlier, request.path or source.main),
        value_changes=listing.value_changes(build, earlier_build) or None if build and earlier_build else None,
        **built,
    )


def _linked(call: Call, source: Source, file: SourceFile) -> SourceFile:
    key = store.source_key(source.files[file.path])
    offered = downloads.offer(call, key, PurePosixPath(file.path).name, "application/octet-stream")
    return file.model_copy(update={"url": offered.url})
