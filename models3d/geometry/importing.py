"""From a file to a scene that the rest of the geometry can trust."""

import importlib
import re
from dataclasses import replace

import numpy as np

from meshcue.contract.files.formats import Format
from meshcue.contract.notices import Notice
from models3d.geometry import refusals
from models3d.geometry.areas import area_vectors, chunks
from models3d.geometry.batches import batches
from models3d.geometry.formats.identify import identify
from models3d.geometry.placements import Floats, normal_matrix, squared_scale, stack_placements
from models3d.geometry.scene import Mesh, Scene
from models3d.geometry.source import Source

IMPORTER_VERSION = 1
"""Part of every artifact's key. Raise it when the same bytes would give another scene."""

# Past this, areas overflow float64 and the page's positions overflow float32.
_LARGEST_NUMBER = 1e30
# A placement that leaves less than this share of any area has only rounding errors left.
_COLLAPSED = 1e-14
# Neither can be stored: Postgres refuses NUL, and UTF-8 has no lone surrogates.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def read_model(source: Source) -> tuple[Format, Scene]:
    model_format = identify(source)
    # Imported on demand, so that only CAD files load OCP.
    reader = importlib.import_module(f"models3d.geometry.formats.{model_format.reader}")
    return model_format, checked(reader.read(source))


def checked(scene: Scene) -> Scene:
    """The scene with only what is drawn, once it has passed the checks that all formats share."""
    scene = _with_storable_names(_only_drawn(scene))
    if not scene.parts:
        raise refusals.empty("It holds no triangles.")
    if all(part.role != "model" for part in scene.parts):
        raise refusals.empty("It holds only modifiers, negative parts or support volumes, and nothing to print.")
    _check_limits(scene)
    _check_indices(scene.meshes)
    for batch in batches(scene.meshes):
        _check_finite("A vertex has a coordinate", batch.vertices.min(), batch.vertices.max())
    placements = stack_placements(scene.parts)
    _check_finite("A part's placement has a number", placements.min(), placements.max())
    scene = _without_collapsed(scene, placements[:, :3, :3])
    if not any(_has_area(scene.meshes[part.mesh]) for part in scene.parts if part.role == "model"):
        raise refusals.empty(
            "None of its triangles has any area: their corners coincide or lie in line.",
            "Check that its scale is not zero and that it is exported with enough decimals, then publish it.",
        )
    return scene


def _without_collapsed(scene: Scene, linear: Floats) -> Scene:
    """A scale of zero is how an animation hides a part. One that is only flattened still shows, and stays."""
    shows = np.abs(normal_matrix(linear)).max(axis=(1, 2)) > _COLLAPSED * squared_scale(linear)
    if shows.all():
        return scene
    parts = [part for part, is_shown in zip(scene.parts, shows, strict=True) if is_shown]
    if not any(part.role == "model" for part in parts):
        raise refusals.empty(
            "Every part has a scale of zero, so nothing shows.",
            "Give the parts a scale, or export a frame of the animation in which they show, then publish it.",
        )
    message = f"Parts with a scale of zero were left out ({len(scene.parts) - len(parts):,})."
    notices = [*scene.notices, Notice(code="ZERO_SCALE", message=message)]
    return _only_drawn(replace(scene, parts=parts, notices=notices))


def _has_area(mesh: Mesh) -> bool:
    return any(area_vectors(mesh.vertices, mesh.triangles[chunk]).any() for chunk in chunks(len(mesh.triangles)))


def _only_drawn(scene: Scene) -> Scene:
    parts = [part for part in scene.parts if len(scene.meshes[part.mesh].triangles)]
    placed = sorted({part.mesh for part in parts})
    if len(placed) == len(scene.meshes):
        return replace(scene, parts=parts)
    numbers = {old: new for new, old in enumerate(placed)}
    parts = [replace(part, mesh=numbers[part.mesh]) for part in parts]
    return replace(scene, meshes=[scene.meshes[index] for index in placed], parts=parts)


def _with_storable_names(scene: Scene) -> Scene:
    if not _UNSTORABLE.search("".join([part.name for part in scene.parts] + [group.name for group in scene.groups])):
        return scene
    parts = [replace(part, name=_UNSTORABLE.sub("", part.name)) for part in scene.parts]
    groups = [replace(group, name=_UNSTORABLE.sub("", group.name)) for group in scene.groups]
    return replace(scene, parts=parts, groups=groups)


def _check_limits(scene: Scene) -> None:
    refusals.check_parts(len(scene.parts))
    counts = [len(mesh.triangles) for mesh in scene.meshes]
    refusals.check_triangles(sum(counts), sum(counts[part.mesh] for part in scene.parts))
    depths: list[int] = []
    for group in scene.groups:
        depths.append(1 if group.parent is None else depths[group.parent] + 1)
    refusals.check_nesting(max(depths, default=0))


def _check_indices(meshes: list[Mesh]) -> None:
    for mesh in meshes:
        # Read as unsigned, a negative index is a huge one, so one pass finds both.
        if mesh.triangles.astype(np.int32, copy=False).view(np.uint32).max() >= len(mesh.vertices):
            raise refusals.malformed(
                f"A triangle's index is out of range: its mesh has {len(mesh.vertices):,} vertices."
            )


def _check_finite(subject: str, least: float, greatest: float) -> None:
    if not -_LARGEST_NUMBER <= least <= greatest <= _LARGEST_NUMBER:
        raise refusals.malformed(
            f"{subject} that is NaN, infinite or beyond {_LARGEST_NUMBER:g}.",
            "Repair the model in the program that made it, and export it again.",
        )
