"""From uploaded bytes to a stored artifact."""

import hashlib
import json
import logging
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from meshcue.contract import rounding
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files.formats import format_named_by
from meshcue.home import Home
from models3d import store
from models3d.tasks import scenes

if TYPE_CHECKING:
    from models3d.geometry.scene import Scene

# Up to this many triangles, edges and normals take less time than a second download would.
_FINISH_AT_ONCE = 60_000
# The same for CAD, whose edges also need the exact surface of each face.
_FINISH_CAD_AT_ONCE, _FINISH_FACES_AT_ONCE = 10_000, 400


@dataclass(frozen=True)
class StoredSource:
    name: str
    sha256: str
    sidecars: dict[str, str]
    artifact: str


@dataclass(frozen=True)
class Imported:
    fields: dict[str, Any]
    """The artifact's row."""
    parts: list[tuple[str, dict[str, Any]]]
    """Each part's name and details."""


def plan(hashes: dict[str, str], models: list[str]) -> list[StoredSource]:
    """The model files among one publish's uploads, archives unpacked, each with its own sidecars and artifact key."""
    from models3d.geometry.unpack import resolve_sources

    files = {name: store.path(store.source_key(sha256)) for name, sha256 in hashes.items()}
    stored = {files[name]: sha256 for name, sha256 in hashes.items()}

    def keep(path: Path) -> str:
        if path not in stored:
            with path.open("rb") as file:
                stored[path] = store.put_source(file).sha256
        return stored[path]

    planned = []
    with tempfile.TemporaryDirectory(dir=Home.find().scratch) as scratch:
        for source in resolve_sources(files, models, Path(scratch)):
            sidecars = {name: keep(path) for name, path in source.sidecars.items()}
            planned.append(stored_source(source.name, keep(source.path), sidecars))
    return planned


def stored_source(name: str, sha256: str, sidecars: dict[str, str]) -> StoredSource:
    from models3d.geometry.importing import IMPORTER_VERSION

    named, sidecars = format_named_by(name), dict(sorted(sidecars.items()))
    identity = json.dumps([sha256, named and named.reader, sidecars, IMPORTER_VERSION])
    return StoredSource(name, sha256, sidecars, hashlib.sha256(identity.encode()).hexdigest())


def import_source(stored: StoredSource) -> Imported:
    from models3d.geometry.importing import read_model
    from models3d.geometry.source import Source

    path = store.path(store.source_key(stored.sha256))
    sidecars = {name: store.path(store.source_key(sha256)) for name, sha256 in stored.sidecars.items()}
    try:
        file_format, scene = read_model(Source(stored.name, path, sidecars))
    except (MeshCueError, MemoryError, OSError):
        raise
    except Exception as error:
        logging.getLogger(__name__).exception("A reader failed without naming the cause")
        cause = f"It could not be read ({type(error).__name__}: {error})."
        raise MeshCueError(Code.MODEL_FORMAT, cause, "Export it again, or in another format.") from None
    return keep_scene(stored, file_format.name, scene)


def keep_scene(stored: StoredSource, format_name: str, scene: "Scene") -> Imported:
    from models3d.geometry.artifact import write_artifact
    from models3d.geometry.display import write_display
    from models3d.geometry.seams import without_seams
    from models3d.geometry.summary import summarise

    summary = summarise(scene)
    with store.writing(store.artifact_key(stored.artifact)) as file:
        write_artifact(scene, file)
    finished = _is_quick_to_finish(scene)
    with store.writing(store.display_key(stored.artifact, finished=finished)) as file:
        write_display(without_seams(scene) if finished else scene, file, finished=finished)
    fields = {
        "format": format_name,
        "bytes": store.size(store.source_key(stored.sha256)),
        "triangles": summary.triangles,
        "part_count": summary.part_count,
        "part_ids": len(summary.parts),
        "bounds": rounding.box(summary.bounds),
        "area": rounding.significant(summary.area, 7),
        "notices": [notice.wire() for notice in summary.notices],
    }
    parts = []
    for part in summary.parts:
        optional = {"path": part.path, "color": part.color, "plate": part.plate}
        details = {"triangles": part.triangles, "bounds": rounding.box(part.bounds)}
        details |= {name: value for name, value in optional.items() if value}
        parts.append((part.name, details if part.role == "model" else details | {"role": part.role}))
    return Imported(fields, parts)


def _is_quick_to_finish(scene: "Scene") -> bool:
    triangles = sum(len(mesh.triangles) for mesh in scene.meshes)
    faces = sum(
        int(mesh.triangle_faces.max()) + 1 for mesh in scene.meshes if mesh.brep and mesh.triangle_faces is not None
    )
    return triangles <= (_FINISH_CAD_AT_ONCE if faces else _FINISH_AT_ONCE) and faces <= _FINISH_FACES_AT_ONCE


def finish_display(artifact: str) -> None:
    from models3d.geometry.display import write_display
    from models3d.geometry.seams import without_seams

    with store.writing(store.display_key(artifact, finished=True)) as file:
        write_display(without_seams(scenes.load(artifact)), file, finished=True)
