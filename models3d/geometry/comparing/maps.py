"""Deviations all over the new version, for the page. `meshcue.contract.shapes.differences` gives the layout."""

from typing import BinaryIO, cast

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.quality.checks import MAP_MAGIC, MapPart
from meshcue.contract.shapes.differences import DeviationManifest
from models3d.geometry.areas import chunks
from models3d.geometry.box_tree import norms
from models3d.geometry.checks.prn.pieces import Piece
from models3d.geometry.checks.prn.sampling import cell_samples
from models3d.geometry.comparing.gauging import Gauge
from models3d.geometry.comparing.sampling import unshared
from models3d.geometry.comparing.scans import sampled
from models3d.geometry.comparing.study import Study
from models3d.geometry.ragged import spread
from models3d.tasks.comparing import Order

# Cells besides the one that each triangle has: for all changed parts together, and the least for one.
_CELLS, _FEWEST = 300_000, 4_000
_FINEST = 1 / 500

Cells = tuple[NDArray[np.uint8], NDArray[np.float32]]
"""Each triangle's divisions, and each cell's value."""


def legend_of(study: Study) -> tuple[float, float]:
    """The tolerance and the reach of a colour scale, in the common frame."""
    sizes = np.abs(sampled(study)[0])
    tolerance = study.floor or max((gauge.resolution for _, gauge in study.gauges if gauge), default=0)
    # One deep change must not bleach the others.
    beyond = sizes[sizes > tolerance]
    reach = min(float(beyond.max()), 3 * float(np.median(beyond))) if len(beyond) else 0
    return tolerance, max(reach, 2 * tolerance) or study.unit


def write_map(study: Study, order: Order, file: BinaryIO) -> None:
    gauges = [gauge for _, gauge in study.gauges if gauge]
    budget = max(_CELLS // (len(gauges) or 1), _FEWEST)
    cells = {gauge: _cells(study, gauge, budget) for gauge in gauges}
    body, parts, blanks = bytearray(), [], dict[int, tuple[int, int]]()
    for (index, part), members in sorted(study.by_part.items()):
        scene = members[0][0].scene
        count = len(scene.meshes[scene.parts[part].mesh].triangles)
        is_same = not any(gauge for _, gauge, _ in members)
        if not is_same or count not in blanks:
            divisions, values = _of_part(study, index, part, count, cells)
            start = len(body)
            body += divisions.tobytes() + bytes(-count % 4)
            offsets = start, len(body)
            body += values.astype("<f4").tobytes()
        if is_same:
            offsets = blanks[count] if count in blanks else blanks.setdefault(count, offsets)
        part_id = order.new[index].first_part_id + part
        parts.append(MapPart(part_id=part_id, triangle_count=count, divisions=offsets[0], values=offsets[1]))
    limit, reach = (length / study.unit for length in legend_of(study))
    manifest = DeviationManifest(unit=order.units, limit=limit, reach=reach, parts=parts).model_dump_json().encode()
    manifest += b" " * (-len(manifest) % 4)
    file.write(MAP_MAGIC + len(manifest).to_bytes(4, "little") + manifest)
    file.write(body)


def _cells(study: Study, gauge: Gauge, budget: int) -> Cells:
    """A triangle is divided by its longest side, along which even a sliver's values can differ."""
    skin = gauge.source
    rows = unshared(skin, gauge.target, gauge.resolution / 4)[0]
    corners = skin.corners(rows)
    lengths, side = norms(corners[:, [1, 2, 0]] - corners).max(axis=1), _FINEST * skin.size
    widths = np.sqrt(lengths * np.sqrt(2 * skin.areas[rows]))
    while ((across := np.round(widths / side).clip(1, 255)) ** 2 - 1).sum() > budget:
        side *= 1.2
    divisions = np.ones(len(skin.areas), np.uint8)
    divisions[rows] = across
    # Cells need only a piece's vertices, triangles, normals and areas, which a skin has too.
    samples, is_unshared = cell_samples(cast(Piece, skin), divisions), np.zeros(len(divisions), bool)
    is_unshared[rows] = True
    values, wanted = np.zeros(len(samples.areas), np.float32), np.flatnonzero(is_unshared[samples.triangles])
    for chunk in chunks(len(wanted), 1 << 18):
        own = wanted[chunk]
        values[own] = study.deviations(gauge, samples.triangles[own], samples.points[own]) / study.unit
    return divisions, values


def _of_part(study: Study, file: int, part: int, count: int, cells: dict[Gauge, Cells]) -> Cells:
    """From the cells of its bodies, which may be shells whose triangles lie between each other's."""
    divisions, pieces = np.ones(count, np.uint8), []
    for body, gauge, owner in study.by_part[file, part]:
        if gauge:
            (every, found), (start, end) = cells[gauge], gauge.source.starts[owner : owner + 2]
            own = np.arange(count) if body.triangles is None else body.triangles
            divisions[own] = every[start:end]
            pieces.append((own, found[int(np.square(every[:start], dtype=np.intp).sum()) :]))
    counts = np.square(divisions, dtype=np.intp)
    values, starts = np.zeros(counts.sum(), np.float32), np.cumsum(counts) - counts
    for own, found in pieces:
        places = spread(starts[own], counts[own])[1]
        values[places] = found[: len(places)]
    return divisions, values
