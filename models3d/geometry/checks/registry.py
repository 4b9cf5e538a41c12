"""The list of checks on geometry. A new one is a file, a line here and its id in the profiles that run it."""

from models3d.geometry.checks.asm.clearance import clearance
from models3d.geometry.checks.asm.lone_parts import lone_parts
from models3d.geometry.checks.asm.overlap import overlap
from models3d.geometry.checks.geo.degenerate import degenerate
from models3d.geometry.checks.geo.fragments import fragments
from models3d.geometry.checks.geo.invalid_brep import invalid_brep
from models3d.geometry.checks.geo.non_manifold import non_manifold
from models3d.geometry.checks.geo.open_boundaries import open_boundaries
from models3d.geometry.checks.geo.self_intersections import self_intersections
from models3d.geometry.checks.geo.winding import winding
from models3d.geometry.checks.mat.invalid_materials import invalid_materials
from models3d.geometry.checks.mat.largest_texture import largest_texture
from models3d.geometry.checks.mat.material_count import material_count
from models3d.geometry.checks.mat.texture_memory import texture_memory
from models3d.geometry.checks.mat.unused_materials import unused_materials
from models3d.geometry.checks.perf.draw_calls import draw_calls
from models3d.geometry.checks.perf.triangles import triangles
from models3d.geometry.checks.perf.vertices import vertices
from models3d.geometry.checks.prn.bed_contact import bed_contact
from models3d.geometry.checks.prn.bed_fit import bed_fit
from models3d.geometry.checks.prn.cavities import cavities
from models3d.geometry.checks.prn.islands import islands
from models3d.geometry.checks.prn.narrow_gaps import narrow_gaps
from models3d.geometry.checks.prn.overhangs import overhangs
from models3d.geometry.checks.prn.small_holes import small_holes
from models3d.geometry.checks.prn.thin_walls import thin_walls
from models3d.geometry.checks.rnd.back_faces import back_faces
from models3d.geometry.checks.rnd.blank_views import blank_views
from models3d.geometry.checks.rnd.hidden_surfaces import hidden_surfaces
from models3d.geometry.checks.uv.missing_uvs import missing_uvs
from models3d.geometry.checks.uv.out_of_range import out_of_range
from models3d.geometry.checks.uv.stretch import stretch
from models3d.geometry.checks.uv.texel_density import texel_density
from models3d.geometry.checks.uv.uv_overlap import uv_overlap
from models3d.geometry.checks.xfm.far_pivot import far_pivot
from models3d.geometry.checks.xfm.odd_scale import odd_scale
from models3d.geometry.checks.xfm.off_ground import off_ground

CHECKS = {
    check.id: check
    for check in (
        *(non_manifold, open_boundaries, winding, degenerate, self_intersections, fragments, invalid_brep),
        *(far_pivot, off_ground, odd_scale),
        *(missing_uvs, uv_overlap, out_of_range, stretch, texel_density),
        *(largest_texture, texture_memory, material_count, unused_materials, invalid_materials),
        *(triangles, vertices, draw_calls),
        *(blank_views, back_faces, hidden_surfaces),
        *(thin_walls, overhangs, bed_contact, bed_fit, islands, cavities, small_holes, narrow_gaps),
        *(overlap, clearance, lone_parts),
    )
}
