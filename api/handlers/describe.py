from api import paging
from api.call import Call
from meshcue.contract.operations.describe import DescribeAnswer, DescribeInput, Part
from reviews.projects import frames, groups, parts, versions
from reviews.shapes import surveys


def handle(call: Call, request: DescribeInput) -> DescribeAnswer:
    version = versions.find(call.project, request.version)
    files = versions.files_of(version)
    window, total = paging.window(request), 0
    listed: list[Part] = []
    matches = parts.matching(files, request.part)
    for file, rows in matches:
        for row in rows[max(window.start - total, 0) : max(window.stop - total, 0)]:
            name, file_name = row.name or file.unnamed_part, file.name if len(files) > 1 else None
            listed.append(Part(id=file.first_part_id + row.index, name=name, file=file_name, **row.details))
        total += rows.count()
    survey = surveys.survey(matches, [part.id for part in listed], named=request.part is not None)
    return DescribeAnswer(
        version=version.name,
        model=versions.model_of(files),
        parts=[part.model_copy(update=dict(survey.masses.get(part.id, ()))) for part in listed],
        features=survey.features[window],
        groups=groups.describe(version, [part.id for part in listed]),
        next=survey.left_out,
        notices=frames.notices(files),
        more=paging.more(request, max(total, len(survey.features)), version=version.name),
    )
