"""A version as a file for a slicer or a viewer. Each is stored under a hash of what it holds."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.notices import Notice
from meshcue.contract.operations.export import ExportFormat, ExportInput
from models3d import pools, store
from models3d.building import one_at_a_time
from models3d.tasks import exporting
from models3d.tasks.views import Source
from reviews.drawing import stage
from reviews.history import outgoing
from reviews.models import Version, VersionFile
from reviews.projects import frames, versions
from reviews.projects.part_lists import PartList

_MEDIA_TYPES = {"3mf": "model/3mf", "stl": "model/stl", "glb": "model/gltf-binary"}


@dataclass(frozen=True)
class Exported:
    key: str
    name: str
    media_type: str
    bytes: int
    part_count: int
    triangles: int
    notices: list[Notice]


def export(version: Version, request: ExportInput, check: Callable[[], None]) -> Exported:
    files = versions.files_of(version)
    listed = PartList(files)
    wanted = {part_id for text in request.parts for part_id in listed.chosen(text)} if request.parts else listed.names
    choices, notices, triangles, left_out = [], [], 0, 0
    for file, stand in zip(files, _stands(version, files, request.format), strict=True):
        rows = [
            row for row in file.artifact.parts.values_list("index", "details") if file.first_part_id + row[0] in wanted
        ]
        kept = {index: details["triangles"] for index, details in rows if details.get("role", "model") == "model"}
        triangles, left_out = triangles + sum(kept.values()), left_out + len(rows) - len(kept)
        if kept:
            source = Source(file.artifact_id, tuple(stand.matrix()), file.unnamed_part)
            choices.append(exporting.Choice(source, tuple(kept)))
        if kept and not frames.millimetres(file):
            message = f"{file.name} has no units, so its numbers were taken as mm. `declare` them if they are not."
            notices.append(Notice(code="EXPORTED_AS_MM", message=message, file=file.name))
    if not choices:
        cause = "The slicer project does not print those: they are helper volumes, or switched off."
        remedy = "Name other parts, or switch them on in the slicer and publish it again."
        raise MeshCueError(Code.MODEL_EMPTY, cause, remedy)
    if left_out:
        message = (
            f"Parts that the slicer project does not print were left out ({left_out:,}). Negative ones were subtracted."
        )
        notices.append(Notice(code="HELPERS_LEFT_OUT", message=message))
    digest = hashlib.sha256(repr((exporting.EXPORTER_VERSION, choices)).encode()).hexdigest()
    key = f"exports/{digest}.{request.format}"
    count = sum(len(choice.parts) for choice in choices)
    # Only the worker knows what negative parts leave.
    is_cut = any(file.artifact.parts.filter(details__role="negative").exists() for file in files)
    with one_at_a_time(key):
        if is_cut or not store.touch(key):
            count, triangles = pools.imports.run(partial(exporting.export, key, request.format, choices), check=check)
    names = {listed.names[part_id] for part_id in wanted} if request.parts else set()
    name = f"{_stem(version, names)}.{request.format}"
    return Exported(key, name, _MEDIA_TYPES[request.format], store.size(key), count, triangles, notices)


def _stands(version: Version, files: Sequence[VersionFile], format: ExportFormat) -> list[stage.Stand]:
    """The stage, in the format's units and with its up axis."""
    millimetres = next(filter(None, map(frames.millimetres, files)), 1)
    frame = stage.Stand(millimetres / 1000, -1) if format == "glb" else stage.Stand(millimetres)
    return [
        stage.Stand(frame.scale * stand.scale, frame.turns + stand.turns, frame.apply(stand.offset))
        for stand in stage.stands(version, files)
    ]


def _stem(version: Version, part_names: set[str]) -> str:
    return outgoing.file_stem(version.project.slug, version.name, *(["parts"] if len(part_names) > 1 else part_names))
