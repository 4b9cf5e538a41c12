"""Values all over the surface, for the page to colour it by. `meshcue.contract.quality.checks` gives the layout."""

from dataclasses import replace
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.quality.checks import MAP_MAGIC, MapKind, MapManifest, MapPart
from models3d.geometry.checks.printed import printed_of
from models3d.geometry.checks.prn.overhangs import hanging, leaning
from models3d.geometry.checks.prn.pieces import HAIR, Piece, pieces_of
from models3d.geometry.checks.prn.sampling import Samples, cell_batches, divisions_of
from models3d.geometry.checks.prn.soundings import walls
from models3d.geometry.checks.subject import Subject
from models3d.geometry.placements import Floats, stack_placements


def write_map(subject: Subject, kind: MapKind, file: BinaryIO) -> None:
    pieces, body, parts = printed_of(subject).shared(pieces_of), bytearray(), []
    for piece in pieces:
        shown = _uncut(subject, piece)
        divisions = divisions_of(shown, len(pieces))
        values = np.concatenate([_values(piece, shown, some, kind) for some in cell_batches(shown, divisions)])
        cells = np.cumsum([0, *np.add.reduceat(np.square(divisions, dtype=np.int32), shown.starts[:-1])])
        for member, count in enumerate(np.diff(shown.starts).tolist()):
            start = len(body)
            body += divisions[shown.starts[member] :][:count].tobytes() + bytes(-count % 4)
            parts += [
                MapPart(part_id=copy.parts[member], triangle_count=count, divisions=start, values=len(body))
                for copy in piece.copies
            ]
            body += values[cells[member] : cells[member + 1]].tobytes()
    unit, limit = ("mm", subject.limits.wall) if kind == "thickness" else ("degrees", subject.limits.overhang)
    parts.sort(key=lambda part: part.part_id)
    manifest = MapManifest(kind=kind, unit=unit, limit=limit, parts=parts).model_dump_json().encode()
    manifest += b" " * (-len(manifest) % 4)
    file.write(MAP_MAGIC + len(manifest).to_bytes(4, "little") + manifest)
    file.write(body)


def _uncut(subject: Subject, piece: Piece) -> Piece:
    """With the file's own triangles, which are what the page draws."""
    parts = piece.copies[0].parts
    meshes = [subject.mesh(part) for part in parts]
    if all(own.triangles is printed.triangles for own, printed in zip(meshes, piece.meshes, strict=True)):
        return piece
    return Piece(meshes, stack_placements([subject.scene.parts[part] for part in parts]), piece.turn, piece.slicer)


def _values(piece: Piece, shown: Piece, samples: Samples, kind: MapKind) -> NDArray[np.float32]:
    if shown is piece:
        return _measured(piece, samples, kind).astype("<f4")
    moved = replace(samples, points=samples.points + shown.shift - piece.shift)
    left = piece.winding.at(moved.points - HAIR * moved.normals) > 0.5
    values = np.full(len(left), np.nan, "<f4")
    values[left] = _measured(piece, moved.only(left), kind)
    return values


def _measured(piece: Piece, samples: Samples, kind: MapKind) -> Floats:
    if piece.miswound or not piece.areas.any():
        return np.full(len(samples.areas), np.nan)
    if kind == "overhang":
        return np.where(hanging(piece, samples), leaning(samples.normals), 0)
    found = walls(piece, samples)
    return np.where(np.isfinite(found.distances) & (found.squareness > 0), found.distances, np.nan)
