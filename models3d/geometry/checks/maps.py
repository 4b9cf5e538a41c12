"""Values all over the surface, for the page to colour it by. `meshcue.contract.quality.checks` gives the layout."""

from typing import BinaryIO

import numpy as np

from meshcue.contract.quality.checks import MAP_MAGIC, MapKind, MapManifest, MapPart
from models3d.geometry.checks.prn.overhangs import hanging, leaning
from models3d.geometry.checks.prn.pieces import Piece, pieces_of
from models3d.geometry.checks.prn.sampling import Samples, cell_samples, divisions_of
from models3d.geometry.checks.prn.soundings import walls
from models3d.geometry.checks.subject import Subject
from models3d.geometry.placements import Floats


def write_map(subject: Subject, kind: MapKind, file: BinaryIO) -> None:
    pieces, body, parts = subject.shared(pieces_of), bytearray(), []
    for piece in pieces:
        divisions = divisions_of(piece, len(pieces))
        samples = cell_samples(piece, divisions)
        values = _values(piece, samples, kind).astype("<f4")
        cells = np.searchsorted(samples.triangles, piece.starts)
        for member, count in enumerate(np.diff(piece.starts).tolist()):
            start = len(body)
            body += divisions[piece.starts[member] :][:count].tobytes() + bytes(-count % 4)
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


def _values(piece: Piece, samples: Samples, kind: MapKind) -> Floats:
    if piece.miswound or not piece.areas.any():
        return np.full(len(samples.areas), np.nan)
    if kind == "overhang":
        return np.where(hanging(piece, samples), leaning(samples.normals), 0)
    found = walls(piece, samples)
    return np.where(np.isfinite(found.distances) & (found.squareness > 0), found.distances, np.nan)
