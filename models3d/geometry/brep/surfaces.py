"""A CAD mesh's patches, with the surfaces that its B-rep states."""

import math
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from OCP.BRepAdaptor import BRepAdaptor_Surface
from OCP.GeomAbs import GeomAbs_SurfaceType
from OCP.gp import gp_Pnt, gp_Vec
from OCP.TopoDS import TopoDS_Face

from models3d.geometry.box_tree import Rows, groups
from models3d.geometry.brep.faces import stored_faces
from models3d.geometry.connectivity import NO_NEIGHBOUR, Connectivity, connectivity
from models3d.geometry.features.axes import Axis, cross
from models3d.geometry.features.patches import Patch, Patches
from models3d.geometry.features.splines import surfaces_through
from models3d.geometry.fitting import distances
from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Cone, Cylinder, Plane, Sphere, Surface, Torus
from models3d.geometry.scene import Mesh
from models3d.geometry.topology import Indices, connected_labels

# As a share of a radius, or in radians. Files round their numbers, so two halves of a cylinder differ a little.
_SAME = 1e-5
# Uneven, so that the samples miss poles, seams and a spline's knots, where it may touch a shape that it is not.
_SHARES = (0.02, 0.19, 0.41, 0.56, 0.77, 0.97)


def patches_of(mesh: Mesh) -> Patches:
    """Faces on one surface that touch are one patch. Of a mesh that has a B-rep."""
    assert mesh.brep is not None and mesh.triangle_faces is not None  # noqa: PT018
    links, faces = connectivity(mesh), stored_faces(mesh.brep)
    numbers, of_triangle = np.unique(mesh.triangle_faces, return_inverse=True)
    stated = _surfaces([faces[number] for number in numbers])
    surfaces = [_facing(surface, links, rows) for surface, rows in zip(stated, groups(of_triangle), strict=True)]
    first, second = _touching(links, of_triangle)
    same = [_coincide(surfaces[one], surfaces[other]) for one, other in zip(first, second, strict=True)]
    labels = connected_labels(len(surfaces), first[same], second[same])[of_triangle]
    patches = [Patch(surfaces[of_triangle[rows[0]]], np.sort(rows).astype(np.int32), None) for rows in groups(labels)]
    return Patches(patches, labels)


def _surfaces(faces: list[TopoDS_Face]) -> list[Surface | None]:
    adaptors = [BRepAdaptor_Surface(face) for face in faces]
    surfaces = [_analytic(adaptor) for adaptor in adaptors]
    if others := [index for index, surface in enumerate(surfaces) if surface is None]:
        samples = np.array([_samples(adaptors[index]) for index in others]).transpose(2, 0, 3, 1)
        found = surfaces_through(samples[0], np.cross(samples[1], samples[2], axis=1))
        for index, surface in zip(others, found, strict=True):
            surfaces[index] = surface
    return surfaces


def _analytic(face: BRepAdaptor_Surface) -> Surface | None:
    match face.GetType():
        case GeomAbs_SurfaceType.GeomAbs_Plane:
            return Plane(*_frame(face.Plane()))
        case GeomAbs_SurfaceType.GeomAbs_Cylinder:
            return Cylinder(*_frame(face.Cylinder()), face.Cylinder().Radius())
        case GeomAbs_SurfaceType.GeomAbs_Cone:
            return Cone(np.array(face.Cone().Apex().Coord()), _frame(face.Cone())[1], abs(face.Cone().SemiAngle()))
        case GeomAbs_SurfaceType.GeomAbs_Sphere:
            return Sphere(_frame(face.Sphere())[0], face.Sphere().Radius())
        case GeomAbs_SurfaceType.GeomAbs_Torus:
            return Torus(*_frame(face.Torus()), face.Torus().MajorRadius(), face.Torus().MinorRadius())
    return None


def _frame(shape: Any) -> tuple[Floats, Floats]:
    position = shape.Position()
    return np.array(position.Location().Coord()), np.array(position.Direction().Coord())


def _samples(face: BRepAdaptor_Surface) -> list[list[tuple[float, float, float]]]:
    """Points across the face, each with its two tangents."""
    point, along_u, along_v = gp_Pnt(), gp_Vec(), gp_Vec()
    us = np.interp(_SHARES, (0, 1), (face.FirstUParameter(), face.LastUParameter())).tolist()
    vs = np.interp(_SHARES, (0, 1), (face.FirstVParameter(), face.LastVParameter())).tolist()
    samples = []
    for u, v in product(us, vs):
        face.D1(u, v, point, along_u, along_v)
        samples.append([point.Coord(), along_u.Coord(), along_v.Coord()])
    return samples


def _facing(surface: Surface | None, links: Connectivity, rows: Rows) -> Surface | None:
    """A B-rep's surface has two sides, two nappes or two sheets, and the triangles show which one the face is."""
    if isinstance(surface, Plane):
        outwards = links.areas[rows] @ links.normals[rows]
        return surface if surface.normal @ outwards >= 0 else replace(surface, normal=-surface.normal)
    if isinstance(surface, Cone):
        height = Axis.of(surface).heights(links.vertices[links.triangles[rows]]).mean()
        return surface if height >= 0 else replace(surface, axis=-surface.axis)
    if isinstance(surface, Torus) and surface.major_radius < surface.minor_radius:
        corners, inner = links.vertices[links.triangles[rows]], replace(surface, major_radius=-surface.major_radius)
        return min(surface, inner, key=lambda sheet: float(np.abs(distances(sheet, corners)).sum()))
    return surface


def _touching(links: Connectivity, of_triangle: Rows) -> tuple[Indices, Indices]:
    """The pairs of faces that meet without a sharp edge."""
    own, other = of_triangle[:, None], of_triangle[links.neighbours]
    rows, sides = np.nonzero((links.neighbours != NO_NEIGHBOUR) & (own < other))
    smooth = (links.normals[rows] * links.normals[links.neighbours[rows, sides]]).sum(axis=1) > 0.5
    pairs = np.unique(np.column_stack([own[rows, 0], other[rows, sides]])[smooth], axis=0).astype(np.int32)
    return pairs[:, 0], pairs[:, 1]


def _coincide(first: Surface | None, second: Surface | None) -> bool:
    """Of surfaces that touch."""
    match first, second:
        case Plane() as one, Plane() as other:
            return math.dist(one.normal, other.normal) < _SAME
        case Sphere() as one, Sphere() as other:
            return math.dist(one.center, other.center) < _SAME * one.radius
        case Cylinder() as one, Cylinder() as other:
            return _in_line(one.axis, other.axis) and bool(Axis.of(one).radii(other.center) < _SAME * one.radius)
        case Cone() as one, Cone() as other:
            same_shape = math.dist(one.axis, other.axis) + abs(one.half_angle - other.half_angle) < _SAME
            return same_shape and math.dist(one.apex, other.apex) < _SAME * (1 + math.hypot(*one.apex))
        case Torus() as one, Torus() as other:
            apart = math.dist(one.center, other.center) + abs(one.major_radius - other.major_radius)
            return _in_line(one.axis, other.axis) and apart < _SAME * (one.major_radius + one.minor_radius)
    return False


def _in_line(first: Floats, second: Floats) -> bool:
    return math.hypot(*cross(first, second)) < _SAME
