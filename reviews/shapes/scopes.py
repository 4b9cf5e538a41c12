"""Which of a version's files a measuring operation works on, and in whose frame."""

from collections.abc import Collection, Sequence

from meshcue.contract import rounding
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.shapes.regions import FramedInput
from models3d.tasks.views import Source, View
from reviews.drawing import stage
from reviews.models import Project, Version, VersionFile
from reviews.projects import parts, versions


class Scope:
    def __init__(self, project: Project, request: FramedInput) -> None:
        self.version = versions.find(project, request.version)
        self.version_named = bool(request.version)
        self._all_files = versions.files_of(self.version)
        self.files = [versions.file_named(self._all_files, request.file)] if request.file else self._all_files

    def part_ids(self, wanted: str) -> list[int]:
        return [
            file.first_part_id + index
            for file, rows in parts.matching(self.files, wanted)
            for index in rows.values_list("index", flat=True)
        ]

    def view_of_part(self, wanted: str | None, also: Collection[int] = ()) -> tuple[View, list[int] | None]:
        """With the indices in the view of every part that has this name or id; None when none is named."""
        part_ids = self.part_ids(wanted) if wanted else []
        view = self.view([*part_ids, *also])
        return view, [part_id - view.first_part_id for part_id in part_ids] or None

    def view(self, part_ids: Collection[int]) -> View:
        """Files that are shown in place share the first one's frame. Otherwise the parts must settle on one file."""
        files = self.files
        involved = list(dict.fromkeys(versions.file_with_part(self._all_files, part_id) for part_id in part_ids))
        if strangers := [file.name for file in involved if file not in files]:
            cause = f"That is in {strangers[0]}, not in {files[0].name}."
            raise MeshCueError(Code.INVALID_INPUT, cause, "Leave out `file`.")
        if len(files) > 1 and self.version.layout != Version.Layout.IN_PLACE:
            files = [_only(involved, files)]
        stands = stage.aligned(files, files[0].up)
        placed = list(zip(files, stands, strict=True))
        return View(
            sources=tuple(
                Source(file.artifact.key, tuple(stand.matrix()), file.unnamed_part) for file, stand in placed
            ),
            first_part_id=files[0].first_part_id,
            bounds=rounding.box(stage.union([stand.bounds(file) for file, stand in placed])),
            version=self.version.name,
            file=files[0].name if len(self._all_files) > 1 else None,
            units=stage.common_units(files),
        )


def _only(involved: Sequence[VersionFile], files: Sequence[VersionFile]) -> VersionFile:
    if len(involved) > 1:
        cause = f"{involved[0].name} and {involved[1].name} are shown side by side, so nothing lies between them."
        raise MeshCueError(Code.INVALID_INPUT, cause, "Add `file`, or publish them with `layout` in_place.")
    return versions.only_file(involved or files)
