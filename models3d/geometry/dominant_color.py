"""The one colour by which a person would describe a part: the one that covers most of its area."""

from dataclasses import dataclass

import numpy as np

from models3d.geometry.areas import triangle_areas
from models3d.geometry.scene import NO_MATERIAL, Mesh, Scene

Rgb = tuple[float, float, float]

_SAMPLES = 1 << 16
_SHADES = 1 << 12


@dataclass(frozen=True)
class _Look:
    """How most of a mesh looks, whichever part places it."""

    material: int = NO_MATERIAL
    own_color: Rgb | None = None
    replaces_material: bool = False


_PLAIN = _Look()


def dominant_colors(scene: Scene) -> list[str | None]:
    """`#RRGGBB` for each part. None where it has no colour, or takes it from a picture."""
    looks = [_dominant_look(mesh) for mesh in scene.meshes]
    known: dict[tuple[_Look, int | None], str | None] = {}
    colors = []
    for part in scene.parts:
        key = (looks[part.mesh], part.material)
        if key not in known:
            known[key] = _color(scene, *key)
        colors.append(known[key])
    return colors


def _color(scene: Scene, look: _Look, part_material: int | None) -> str | None:
    index = part_material if look.material == NO_MATERIAL else look.material
    color = look.own_color
    if index is not None and not look.replaces_material:
        material = scene.materials[index]
        if material.color_texture:
            return None
        red, green, blue = color or (1, 1, 1)
        color = (red * material.color[0], green * material.color[1], blue * material.color[2])
    return color and "#" + "".join(f"{round(255 * min(max(channel, 0), 1)):02X}" for channel in color)


def _dominant_look(mesh: Mesh) -> _Look:
    materials = mesh.triangle_materials
    if mesh.triangle_colors is None and mesh.vertex_colors is None:
        if materials is None:
            return _PLAIN
        if (materials == materials[0]).all():
            return _Look(int(materials[0]))
    areas = triangle_areas(mesh.vertices, mesh.triangles)
    sample = np.arange(len(areas))
    if len(areas) > _SAMPLES:
        # Evenly spaced by area, since a CAD face may be two huge triangles among millions.
        covered = np.cumsum(areas)
        sample = np.searchsorted(covered, np.linspace(0, covered[-1], _SAMPLES))
        areas = np.ones(_SAMPLES)

    colors = np.zeros((len(sample), 4), dtype=np.int64)
    if mesh.vertex_colors is not None:
        colors[:] = mesh.vertex_colors[mesh.triangles[sample, 0]]
    painted = np.zeros(len(sample), dtype=bool)
    if mesh.triangle_colors is not None:
        painted = mesh.triangle_colors[sample, 3] > 0
        colors[painted] = mesh.triangle_colors[sample[painted]]
    sources = np.full(len(sample), NO_MATERIAL) if materials is None else materials[sample].astype(np.int64)
    sources[painted] = NO_MATERIAL - 1
    # Sixteen levels a channel, so that a scan's many near colours count as one.
    shades = (colors[:, :3] >> 4) @ (256, 16, 1)
    _, kinds = np.unique(sources * _SHADES + shades, return_inverse=True)
    winners = np.flatnonzero(kinds == np.bincount(kinds, areas).argmax())
    chosen = winners[areas[winners].argmax()]
    red, green, blue = (colors[chosen, :3] / 255).tolist()
    if painted[chosen]:
        return _Look(own_color=(red, green, blue), replaces_material=True)
    return _Look(int(sources[chosen]), None if mesh.vertex_colors is None else (red, green, blue))
