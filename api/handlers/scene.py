from urllib.parse import quote

from api.call import Call
from meshcue.contract.files.formats import FORMATS
from meshcue.contract.operation import API_ROOT, VersionInput
from meshcue.contract.operations.scene import SceneAnswer, SceneFile
from reviews.drawing import stage
from reviews.projects import frames, groups, versions


def handle(call: Call, request: VersionInput) -> SceneAnswer:
    version = versions.find(call.project, request.version)
    files = versions.files_of(version)
    placed = list(zip(stage.stands(version, files), files, strict=True))
    scene_files = [
        SceneFile(
            url=f"{API_ROOT}/projects/{quote(call.project.slug)}/artifacts/{file.artifact_id}/display",
            first_part_id=file.first_part_id,
            unnamed_part=file.unnamed_part,
            states_units=FORMATS[file.artifact.format].states_units,
            stage=stand.matrix(),
        )
        for stand, file in placed
    ]
    described = versions.describe(version, files)
    return SceneAnswer(
        version=described,
        files=scene_files,
        stage_units=described.model.units,
        stage_bounds=stage.union([stand.bounds(file) for stand, file in placed]),
        groups=groups.describe(version),
        notices=frames.notices(files),
    )
