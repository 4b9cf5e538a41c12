"""Judging what a slicer would print: each object without its negative parts."""

from dataclasses import replace

from meshcue.contract.errors import MeshCueError
from models3d.findings import Check, Finding, skipped
from models3d.geometry.checks.subject import Subject
from models3d.geometry.scene import Scene


def as_printed(check: Check[Subject]) -> Check[Subject]:
    def find(subject: Subject) -> Finding:
        try:
            printed = printed_of(subject)
        except MeshCueError as error:
            whole = check.find(subject)
            return replace(whole, unjudged=f"{error} {whole.unjudged}".strip())
        return check.find(printed) if printed.parts else skipped("Negative parts cut the whole model away.")

    return replace(check, find=find)


def printed_of(subject: Subject) -> Subject:
    return subject.shared(_cut) if any(part.role == "negative" for part in subject.scene.parts) else subject


def _cut(subject: Subject) -> Subject:
    return replace(subject, files=[replace(file, scene=_left_of(file.scene)) for file in subject.files], _shared={})


def _left_of(scene: Scene) -> Scene:
    """Parts keep their ids, so one that is cut away stays, as a helper volume."""
    from models3d.geometry.negatives import with_negatives_cut

    cut = with_negatives_cut(scene, [index for index, part in enumerate(scene.parts) if part.role == "model"])
    meshes, parts = list(cut.meshes), list(cut.parts)
    for index, (part, whole) in enumerate(zip(cut.parts, scene.parts, strict=True)):
        if not len(meshes[part.mesh].triangles):
            meshes[part.mesh], parts[index] = scene.meshes[whole.mesh], replace(part, role="negative")
    return replace(cut, meshes=meshes, parts=parts)
