"""From a choice of facets to their patches."""

import numpy as np

from models3d.geometry.connectivity import distinct
from models3d.geometry.features.patches import UNVISITED, Patch, Patches
from models3d.geometry.fitting.shapes import as_primitive
from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Circle, Line, Plane
from models3d.geometry.segmentation.curves import Curves, find_curves
from models3d.geometry.segmentation.facets import CREASE, Facets
from models3d.geometry.segmentation.freeform import find_freeform
from models3d.geometry.segmentation.groups import Groups, where
from models3d.geometry.segmentation.hypotheses import CURVED
from models3d.geometry.segmentation.sheet import Sheet, sheet_of
from models3d.geometry.segmentation.spreading import FREE, residuals
from models3d.geometry.segmentation.strays import adopt_cut_facets, adopt_strays, join_curves, join_planes
from models3d.geometry.topology import Indices, connected_labels


def patches_of(facets: Facets, ids: Indices, focus: int | None = None) -> Patches:
    """`ids` ascend. `focus` is the one among them that the caller asks about, if any."""
    patches = [_plane(facets, facet, facets.triangles[facet]) for facet in ids[facets.is_plane[ids]].tolist()]
    doubtful = ids[~facets.is_plane[ids] & (facets.vertices.sizes[ids] >= 3)]
    if len(doubtful):
        place = None if focus is None else where(doubtful == focus)
        patches += _sheet_patches(sheet_of(facets, doubtful), place)
    of_triangle = np.full(len(facets.of_triangle), UNVISITED, dtype=np.int32)
    for number, patch in enumerate(patches):
        of_triangle[patch.triangles] = number
    collapsed = facets.triangles.expand(ids[facets.vertices.sizes[ids] < 3])[1]
    return (
        _with_collapsed(facets, Patches(patches, of_triangle), collapsed)
        if len(collapsed)
        else Patches(patches, of_triangle)
    )


def _plane(facets: Facets, facet: int, triangles: Indices) -> Patch:
    return Patch(Plane(facets.centroids[facet], facets.normals[facet]), triangles, float(facets.residuals[facet]))


def _sheet_patches(sheet: Sheet, focus: Indices | None) -> list[Patch]:
    curves = find_curves(sheet, focus)
    adopt_strays(sheet, curves)
    # Before cut facets join, whose corners would make a true surface look rough.
    roughness = _residuals(sheet, curves)
    adopt_cut_facets(sheet, curves)
    join_curves(sheet, curves)
    planes = join_planes(sheet, curves)
    errors = _residuals(sheet, curves)
    surfaces = np.where(curves.owners == FREE, planes, curves.owners + len(sheet))
    is_freeform = find_freeform(sheet, surfaces, roughness)
    surfaces[is_freeform] = FREE
    joined = surfaces[sheet.first] == surfaces[sheet.second]
    joined &= ~is_freeform[sheet.first] | (sheet.turns < CREASE)
    labels = connected_labels(len(sheet), sheet.first[joined], sheet.second[joined])
    count = int(labels.max()) + 1
    positions, members = sheet.facets.triangles.expand(sheet.ids)
    triangles = Groups.of_pairs(labels[positions], members, count)
    examples = np.empty(count, dtype=np.int32)
    examples[labels] = np.arange(len(sheet))
    patches = []
    for number, facet in enumerate(examples.tolist()):
        owner = curves.owners[facet]
        if is_freeform[facet]:
            patches.append(Patch(None, triangles[number], None))
        elif owner == FREE:
            patches.append(_plane(sheet.facets, int(sheet.ids[planes[facet]]), triangles[number]))
        else:
            surface = as_primitive(CURVED[curves.kinds[owner]], curves.shapes[owner])
            assert not isinstance(surface, Line | Circle)
            patches.append(Patch(surface, triangles[number], float(errors[owner])))
    return patches


def _residuals(sheet: Sheet, curves: Curves) -> Floats:
    """Each shape's residual, strays included."""
    errors = np.zeros(len(curves.shapes))
    for rank in distinct(curves.kinds).tolist():
        errors += residuals(sheet, CURVED[rank], curves.shapes, curves.owners_of_kind(rank))[0]
    return errors


def _with_collapsed(facets: Facets, found: Patches, collapsed: Indices) -> Patches:
    """A triangle that names a vertex twice has no neighbours, and goes with a patch that has that vertex."""
    corners, labels = facets.surface.triangles, found.of_triangle
    # Those that touch nothing make one more patch, a freeform one.
    at_vertex = np.full(len(facets.surface.vertices), len(found.patches), dtype=np.int32)
    visited = where(labels >= 0)
    at_vertex[corners[visited]] = labels[visited, None]
    labels[collapsed] = at_vertex[corners[collapsed]].min(axis=1)
    patches = [*found.patches, Patch(None, collapsed, None)]
    triangles = Groups.by_label(labels, len(patches))
    kept = [Patch(patch.surface, triangles[number], patch.residual) for number, patch in enumerate(patches)]
    return Patches([patch for patch in kept if len(patch.triangles)], labels)
