"""Writing parts of a version's files into one stored file."""

from collections.abc import Sequence
from dataclasses import dataclass

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operations.export import ExportFormat
from models3d import store
from models3d.tasks import scenes
from models3d.tasks.views import Source

# Raised whenever the same request would give a different file.
EXPORTER_VERSION = 1
_KEPT_BYTES = 2 * limits.GIB
_KEPT_FILES = 200


@dataclass(frozen=True)
class Choice:
    source: Source
    """Its matrix leads to the format's units and up axis."""
    parts: tuple[int, ...]


def export(key: str, format: ExportFormat, choices: Sequence[Choice]) -> tuple[int, int]:
    """Says how many parts and triangles it wrote."""
    import numpy as np

    from models3d.geometry.exporting import glb, stl, threemf
    from models3d.geometry.exporting.items import Item, items_of
    from models3d.geometry.negatives import with_negatives_cut

    items: list[Item] = []
    for choice in choices:
        source = choice.source
        frame = np.reshape(source.matrix, (4, 4)).T
        scene = with_negatives_cut(scenes.load(source.artifact), choice.parts)
        left = [part for part in choice.parts if len(scene.meshes[scene.parts[part].mesh].triangles)]
        items += items_of(scene, left, frame, source.unnamed_part)
    if not items:
        raise MeshCueError(Code.MODEL_EMPTY, "Negative parts cut all of that away.", "Name other parts.")
    # Before writing, so that a file larger than the whole allowance is still there to be fetched.
    store.prune(key, _KEPT_BYTES, _KEPT_FILES)
    with store.writing(key) as file:
        {"3mf": threemf.write, "stl": stl.write, "glb": glb.write}[format](items, file)
    return len(items), sum(len(item.body.source.triangles) for item in items)
