from api.call import Call
from meshcue.contract.operations.import_project import ImportProjectAnswer, ImportProjectInput
from reviews.history.archive import importing, unpacking


def prepare(call: Call, request: ImportProjectInput) -> unpacking.Unpacked:
    return unpacking.unpack(call.caller, request, call.job)


def handle(call: Call, request: ImportProjectInput, unpacked: unpacking.Unpacked) -> ImportProjectAnswer:
    project = importing.create(call.caller, unpacked)
    call.job.projects.add(project.pk)
    return ImportProjectAnswer(
        url=call.url_of(project),
        project=project.slug,
        version_count=len(unpacked.records.versions),
        mark_count=len(unpacked.records.marks),
        notices=unpacked.notices,
    )
