"""The sizes of one thing, by the contract's field names. Angles are degrees."""

import numpy as np

from models3d.geometry.anchors import place_of
from models3d.geometry.mass import mass_of
from models3d.geometry.measuring.things import Thing, feature_thing
from models3d.geometry.primitives import Circle, Cone, Cylinder, Primitive, Sphere, Torus
from models3d.geometry.rays import thickness_at
from models3d.geometry.scene import Scene

_ROUND = ("hole", "boss", "cylinder", "sphere", "fillet")


def dimensions_of(scene: Scene, thing: Thing) -> dict[str, float]:
    """A place on the surface has those of its feature. What a thing does not have is left out."""
    if thing.kind == "surface" and thing.anchor:
        thing = feature_thing(scene, thing.anchor)
    found: dict[str, float | None] = {}
    if thing.feature and thing.anchor:
        place = place_of(scene, thing.anchor)
        found = {name: value for name, value in thing.feature.dimensions.items() if "." not in name}
        if thing.feature.kind in _ROUND and thing.shape:
            found = {**sizes_of(thing.shape), **found}
        found |= {"area": _area(thing), "thickness": thickness_at(scene, thing.anchor.part, place.point, place.normal)}
    elif thing.edge:
        found = {"length": thing.edge.length, **(sizes_of(thing.shape) if thing.shape else {})}
    elif thing.kind == "part" and thing.part is not None:
        mass = mass_of(scene, thing.part)
        found = {"area": mass.area, "volume": mass.volume}
    elif thing.kind == "element" and thing.shape:
        found = {**sizes_of(thing.shape)}
    return {name: value for name, value in found.items() if value is not None}


def sizes_of(primitive: Primitive) -> dict[str, float]:
    """A cone's angle is the included one. A torus has the diameter of its ring and the radius of its tube."""
    match primitive:
        case Circle() | Cylinder() | Sphere():
            return {"diameter": 2 * primitive.radius, "radius": primitive.radius}
        case Cone():
            return {"angle": float(np.degrees(2 * primitive.half_angle))}
        case Torus():
            return {"diameter": 2 * primitive.major_radius, "radius": primitive.minor_radius}
    return {}


def _area(thing: Thing) -> float:
    assert thing.feature and thing.mesh  # noqa: PT018
    if not thing.exact or thing.mesh.brep is None or thing.mesh.triangle_faces is None:
        return thing.feature.area
    from models3d.geometry.brep.extrema import area_of, placed_pieces

    faces = np.unique(thing.mesh.triangle_faces[thing.feature.triangles]).tolist()
    return area_of(placed_pieces(thing.mesh.brep, thing.placement, faces, ()))
