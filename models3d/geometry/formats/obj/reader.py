"""One pass over an OBJ file, which hands each statement to the geometry or to the outline."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from meshcue.contract.files.text import text_blocks, with_continuations_joined, without_comment
from meshcue.contract.files.wavefront import library_names
from models3d.geometry.formats.obj.census import refuse_too_many
from models3d.geometry.formats.obj.geometry import Geometry
from models3d.geometry.formats.obj.materials import read_materials
from models3d.geometry.formats.obj.outline import Outline
from models3d.geometry.formats.surface import build, notices_of_undrawn
from models3d.geometry.formats.words import Words, keyword
from models3d.geometry.refusals import check_triangles, malformed
from models3d.geometry.scene import Scene
from models3d.geometry.source import Source

_UNDRAWN = {"point": b"p", "line": b"l", "free_form_curve": b"curv", "free_form_surface": b"surf"}


def read(source: Source) -> Scene:
    refuse_too_many(source.path)
    geometry, outline = Geometry(), Outline()
    libraries: list[str] = []
    statements: dict[int, Callable[[bytes], None]] = {
        keyword(b"o"): outline.start_object,
        keyword(b"g"): outline.start_group,
        keyword(b"usemtl"): outline.use_material,
        keyword(b"mtllib"): lambda argument: libraries.extend(library_names(argument)),
    }
    undrawn = dict.fromkeys(_UNDRAWN, 0)
    block, is_obj = b"", False
    for block in text_blocks(source.path):
        if b"\0" in block and bytes(8) in block:
            raise malformed("It holds a run of zero bytes: it is an unfinished download, or not an OBJ model.")
        words = Words(with_continuations_joined(block), separator=b"/")
        firsts, _ = words.lines
        keywords = words.keywords(firsts)
        faces_before = geometry.face_count
        face_lines = geometry.add(words, keywords)
        named = np.flatnonzero(np.isin(keywords, np.array(list(statements), np.uint64)))
        is_obj |= len(named) > 0 or len(firsts) == 0
        face_counts = faces_before + np.searchsorted(face_lines, named)
        for word, kind, faces in zip(
            firsts[named].tolist(), keywords[named].tolist(), face_counts.tolist(), strict=True
        ):
            outline.advance(faces)
            statements[kind](without_comment(words.rest_of_line(word)))
        for name, statement in _UNDRAWN.items():
            undrawn[name] += int(np.count_nonzero(keywords == keyword(statement)))
    check_triangles(geometry.triangle_count)
    _check_last_line(source.path, block)
    outline.advance(geometry.face_count)

    if not geometry.vertices.count and not geometry.face_count and not is_obj:
        raise malformed("It is not an OBJ model: it has no `v` or `f` lines.")
    undrawn["line"] += geometry.short_faces
    notices = notices_of_undrawn(geometry.face_count, geometry.vertices.count, **undrawn)
    appearance = read_materials(source, libraries, list(outline.materials))
    face_materials = outline.face_materials(appearance.indices) if appearance.materials else None
    names, part_groups, groups = outline.tree()
    meshes, parts = build(geometry.surface(outline.face_parts(), face_materials), names, part_groups)
    return Scene(meshes, parts, groups, appearance.materials, appearance.images, notices + appearance.notices)


def _check_last_line(path: Path, last_block: bytes) -> None:
    """OBJ has no counts and no closing word. Only a last line that stops short shows that the file is cut off."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 2, 0))
        if file.read().rstrip(b"\0").endswith((b"\n", b"\r")):
            return
    line = with_continuations_joined(last_block).rstrip().rpartition(b"\n")[2]
    statement, *fields = line.partition(b"#")[0].split() or [b""]
    shapes = {re.sub(rb"[-+\d]+", b"1", field) for field in fields}
    if (statement == b"f" and (len(fields) < 3 or len(shapes) > 1)) or len(fields) < {b"vt": 2, b"vn": 3}.get(
        statement, 0
    ):
        raise malformed(f"It is cut off in its last line, {line[:80].decode(errors='replace')!r}.")
