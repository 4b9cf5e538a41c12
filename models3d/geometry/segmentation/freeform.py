"""Telling freeform from the rest. Every facet is flat, and a few vertices fit anything, so a patch has to stand out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.placements import Floats
from models3d.geometry.segmentation.facets import CREASE
from models3d.geometry.segmentation.groups import largest_by, mean_by, sum_by, where
from models3d.geometry.segmentation.sheet import Sheet
from models3d.geometry.topology import Indices, connected_labels

Mask = NDArray[np.bool_]

_GENTLE = np.radians(20)
_FEW_FACETS = 4
_PROMINENT = 5
"""Times the area of its neighbours."""
_MANY_CORNERS = 8
_CONVINCING_VERTICES = 20
_ISLAND = 100
_ROUGH = 0.25
"""Of the tolerance. Rounding alone leaves a smaller residual."""
_SHALLOW = 0.92
"""The length of the mean normal of an arc of 80°."""
_EROSIONS = 12


@dataclass(frozen=True, eq=False)
class _Candidates:
    one: Indices
    other: Indices
    turns: Floats
    contacts: Floats
    """Links between the facets of different candidates, in both directions."""
    plane_contacts: Floats
    corners: Indices
    areas: Floats
    is_flat: Mask
    is_rough: Mask
    is_shallow: Mask

    def total(self, of_links: Floats | Mask) -> Floats:
        return sum_by(self.one, of_links, len(self.areas))


def find_freeform(sheet: Sheet, patches: Indices, errors: Floats) -> Mask:
    """For each facet. `patches` names a facet for a plane, and past those a shape with its residual in `errors`."""
    count = len(sheet) + len(errors)
    apart = patches[sheet.first] != patches[sheet.second]
    areas = sum_by(patches, sheet.areas, count)
    facing = np.linalg.norm(sum_by(patches, sheet.normals * sheet.areas[:, None], count), axis=1)
    candidates = _Candidates(
        patches[sheet.first[apart]],
        patches[sheet.second[apart]],
        sheet.turns[apart],
        sheet.contacts[apart],
        sum_by(patches, sheet.plane_contacts, count),
        sheet.vertices_of(patches, np.arange(len(sheet), dtype=np.int32), count).sizes,
        areas,
        is_flat=np.arange(count) < len(sheet),
        is_rough=np.concatenate([np.zeros(len(sheet)), errors]) > _ROUGH * sheet.tolerance,
        is_shallow=facing > _SHALLOW * areas,
    )
    is_prominent, is_freeform = _steps_of_curves(candidates)
    is_freeform[: len(sheet)] |= ~sheet.normals.any(axis=1)
    is_weak = np.where(candidates.is_flat, ~is_prominent, candidates.corners < _CONVINCING_VERTICES)
    is_freeform = _eroded(candidates, is_weak, is_freeform)
    return np.asarray((is_freeform | _chance_islands(candidates, is_weak, is_freeform))[patches])


def _steps_of_curves(found: _Candidates) -> tuple[Mask, Mask]:
    """The flat candidates that stand out, and those in a long run of like ones at gentle angles."""
    one, other = found.one, found.other
    is_soft = (found.turns < CREASE) & found.is_flat[one] & found.is_flat[other]
    usual_area = found.total(found.areas[other] * is_soft) / np.maximum(found.total(is_soft), 1)
    is_large = (found.corners > 3) & (found.areas > _PROMINENT * usual_area)
    is_prominent = found.is_flat & (is_large | (found.corners >= _MANY_CORNERS))
    is_step = is_soft & ~is_prominent[one] & ~is_prominent[other]
    runs = connected_labels(len(found.areas), one[is_step], other[is_step])
    is_gentle = found.total(is_step & (found.turns < _GENTLE)) > 0
    return is_prominent, is_gentle & (np.bincount(runs)[runs] > _FEW_FACETS)


def _eroded(found: _Candidates, is_weak: Mask, is_freeform: Mask) -> Mask:
    """Small or rough candidates that blend into a freeform surface are part of it."""
    is_soft = found.turns < CREASE
    perimeters = found.total(found.contacts) + found.plane_contacts
    for _ in range(_EROSIONS):
        touches = is_freeform[found.other]
        blends = is_soft & (touches | found.is_rough[found.other])
        share = found.total(found.contacts * blends) / np.maximum(perimeters, 1e-100)
        shore = found.total(found.contacts * (touches | blends)) / np.maximum(perimeters, 1e-100)
        flat_falls = is_weak & ((found.total(touches & is_soft) > 0) | (found.total(touches) >= found.corners - 1))
        curved_falls = (is_weak & found.is_shallow & (shore > 0.4)) | (found.is_rough & (share > 0.3))
        curved_falls |= found.is_rough & found.is_shallow & (shore > 0.15)
        falls = np.where(found.is_flat, flat_falls, curved_falls) & ~is_freeform
        if not falls.any():
            break
        is_freeform = is_freeform | falls
    return is_freeform


def _chance_islands(found: _Candidates, is_weak: Mask, is_freeform: Mask) -> Mask:
    """An island in a freeform surface is chance, unless it has a sure patch and either creases or size to show."""
    one, other, count = found.one, found.other, len(found.areas)
    beside = largest_by(one, found.areas[other] * is_freeform[other], count)
    is_sure = ~is_weak & ((found.corners > 4) | (found.areas > _PROMINENT * beside))
    is_solid = ~is_freeform[one] & ~is_freeform[other]
    islands = connected_labels(count, one[is_solid], other[is_solid])
    shore = where(~is_freeform[one] & is_freeform[other])
    coast = islands[one[shore]]
    is_large = sum_by(islands, found.areas, count) > _ISLAND * mean_by(coast, found.areas[other[shore]], count)
    is_creased = mean_by(coast, found.turns[shore] >= CREASE, count) > 0.4
    is_real = (sum_by(islands, is_sure, count) > 0) & (is_large | is_creased)
    is_certain = ~found.is_flat & ~found.is_rough & (found.corners > 2 * _CONVINCING_VERTICES)
    is_real |= sum_by(islands, is_certain | (found.plane_contacts > 0), count) > 0
    is_real |= np.bincount(coast, minlength=count) == 0
    return np.asarray(~is_real[islands])
