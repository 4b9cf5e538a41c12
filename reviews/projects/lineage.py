"""The tree of a project's versions."""

from dataclasses import dataclass

from models3d.tasks.sides import Side, SideFile
from reviews.models import Project, Version
from reviews.projects import frames, versions


@dataclass(frozen=True)
class Lineage:
    """By primary key."""

    parents: dict[int, int | None]

    @classmethod
    def of(cls, project: Project) -> "Lineage":
        return cls(dict(project.versions.values_list("pk", "parent_id")))

    def ancestors(self, version: int) -> list[int]:
        """The parent first."""
        found = []
        parent = self.parents[version]
        while parent:
            found.append(parent)
            parent = self.parents[parent]
        return found

    def descendants(self, version: int) -> set[int]:
        found = {version}
        # A parent is always older than its children.
        for child in sorted(self.parents):
            if self.parents[child] in found:
                found.add(child)
        return found - {version}


def side_of(version: Version) -> Side:
    return tuple(
        SideFile(file.artifact_id, file.name, file.unnamed_part, file.first_part_id, frames.millimetres(file), file.up)
        for file in versions.files_of(version)
    )
