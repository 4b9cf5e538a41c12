"""Which triangles wear which material, and how textures lie on them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.files.materials import Material, Texture
from meshcue.contract.quality.checks import MOST_PLACES
from models3d.geometry.box_tree import Rows, dots, groups
from models3d.geometry.checks.subject import Spot, Subject, textures_of
from models3d.geometry.placements import Floats
from models3d.geometry.scene import NO_MATERIAL, Image, Mesh

NO_TEXTURES = "No part has a texture with UVs."
_SAMPLED = 2048
_LONGEST_NAME = 60


@dataclass(frozen=True, eq=False)
class Coat:
    parts: list[int]
    """All that place this mesh with this material."""
    mesh: Mesh
    index: int
    material: Material | None
    triangles: Rows

    @cached_property
    def textures(self) -> dict[str, Texture]:
        return textures_of(self.material) if self.material else {}

    def uvs_of(self, texture: Texture) -> NDArray[np.float32] | None:
        return self.mesh.second_uvs if texture.uv_set else self.mesh.uvs

    def spot(self, subject: Subject, weight: float = 0, value: float | None = None) -> Spot:
        return subject.spot_on(self.parts[0], int(self.triangles[0]), weight, value)


def coats_of(subject: Subject) -> list[Coat]:
    scene, coats = subject.scene, []
    placings: dict[tuple[int, int | None], list[int]] = {}
    for part in subject.parts:
        placings.setdefault((scene.parts[part].mesh, scene.parts[part].material), []).append(part)
    for (number, default), parts in placings.items():
        mesh, fallback = scene.meshes[number], NO_MATERIAL if default is None else default
        if mesh.triangle_materials is None:
            worn = [(fallback, np.arange(len(mesh.triangles)))]
        else:
            indices = np.where(mesh.triangle_materials == NO_MATERIAL, fallback, mesh.triangle_materials)
            worn = [(int(indices[rows[0]]), rows) for rows in groups(indices)]
        coats += [
            Coat(parts, mesh, index, scene.materials[index] if index >= 0 else None, rows) for index, rows in worn
        ]
    return coats


def images_in_use(subject: Subject) -> dict[int, Coat]:
    """With a coat that shows each."""
    return {texture.image: coat for coat in reversed(subject.shared(coats_of)) for texture in coat.textures.values()}


def material_names(subject: Subject, indices: list[int]) -> str:
    """Of the first few."""
    materials = subject.scene.materials
    return ", ".join(materials[index].name[:_LONGEST_NAME] or f"#{index}" for index in indices[:MOST_PLACES])


def image_name(subject: Subject, image: int, coat: Coat) -> str:
    """Such as `the normal texture of material Steel (dents.png, 4,096 × 2,048 px)`."""
    picture, material = subject.scene.images[image], material_names(subject, [coat.index])
    slot = next(name for name, texture in coat.textures.items() if texture.image == image).replace("_", " ")
    named = f"{picture.name[-_LONGEST_NAME:]}, " if picture.name else ""
    return f"the {slot} of material {material} ({named}{picture.width:,} × {picture.height:,} px)"


@dataclass(frozen=True, eq=False)
class Mapped:
    """A coat under its first texture."""

    coat: Coat
    texture: Texture
    image: Image
    uvs: NDArray[np.float32]

    def corners(self, triangles: Rows) -> Floats:
        """(k, 3, 2), after the texture's own transform."""
        scaled = self.uvs.take(self.coat.mesh.triangles.take(triangles, axis=0), axis=0) * np.array(self.texture.scale)
        cos, sin = np.cos(self.texture.rotation), np.sin(self.texture.rotation)
        turned = scaled.reshape(-1, 2) @ np.array([[cos, -sin], [sin, cos]]) + self.texture.offset
        return np.asarray(turned.reshape(-1, 3, 2))


def mapped_coats(subject: Subject) -> list[Mapped]:
    found = []
    for coat in subject.shared(coats_of):
        for texture in list(coat.textures.values())[:1]:
            if (uvs := coat.uvs_of(texture)) is not None:
                found.append(Mapped(coat, texture, subject.scene.images[texture.image], uvs))
    return found


@dataclass(frozen=True, eq=False)
class Texels:
    """A sample of the triangles that show some of one image. Those that take one colour from a palette are left out."""

    parts: Rows
    triangles: Rows
    areas: Floats
    """Of the surface that each stands for."""
    densities: Floats
    """Texels a unit of length."""
    stretches: Floats
    """A texel's length over its width."""

    def quantile(self, values: Floats, share: float) -> int:
        """The row below whose value that share of the area lies."""
        order = np.argsort(values, kind="stable")
        return int(order[np.searchsorted(np.cumsum(self.areas[order]), share * self.areas.sum())])

    def spot(self, subject: Subject, row: int, value: float) -> Spot:
        return subject.spot_on(int(self.parts[row]), int(self.triangles[row]), value, value)


def texels_of(subject: Subject) -> list[Texels]:
    by_image: dict[int, list[Texels]] = {}
    for mapped in subject.shared(mapped_coats):
        if len((texels := _texels(subject, mapped)).areas):
            by_image.setdefault(mapped.texture.image, []).append(texels)
    columns = ([list(vars(texels).values()) for texels in sharing] for sharing in by_image.values())
    return [Texels(*map(np.concatenate, zip(*rows, strict=True))) for rows in columns]


def _texels(subject: Subject, mapped: Mapped) -> Texels:
    coat = mapped.coat
    rows = coat.triangles
    if len(rows) > _SAMPLED:
        rows = rows[np.random.default_rng(0).integers(len(rows), size=_SAMPLED)]
    corners = coat.mesh.vertices[coat.mesh.triangles[rows]].astype(np.float64)
    linear = subject.scene.parts[coat.parts[0]].placement[:3, :3]
    along, across = (corners[:, 1:] - corners[:, :1]).swapaxes(0, 1) @ linear.T
    flat = mapped.corners(rows) * (mapped.image.width, mapped.image.height)
    u, v = flat[:, 1] - flat[:, 0], flat[:, 2] - flat[:, 0]
    square = dots(along, along) * dots(across, across) - dots(along, across) ** 2
    texels = np.abs(u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0])
    # The sum of the map's squared singular values, times the squared area.
    trace = dots(u, u) * dots(across, across) + dots(v, v) * dots(along, along) - 2 * dots(u, v) * dots(along, across)
    kept = (square > 0) & (texels * len(coat.triangles) > 16) & (texels > 1e-6 * dots(u, u)) & np.isfinite(trace)
    areas = np.sqrt(square[kept])
    mean = np.maximum(trace[kept] / (2 * areas * texels[kept]), 1)
    stretches, densities = mean + np.sqrt(mean**2 - 1), np.sqrt(texels[kept] / areas)
    weights = areas * len(coat.triangles) / len(rows)
    return Texels(np.full(len(areas), coat.parts[0]), rows[kept], weights, densities, stretches)
