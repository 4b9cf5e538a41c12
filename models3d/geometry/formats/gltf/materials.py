"""The materials and textures that drawn primitives use. The others are never read."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

import numpy as np

from meshcue.contract.errors import MeshCueError
from meshcue.contract.files.materials import Material, Texture, Wrap
from models3d.geometry.formats.gltf import schema
from models3d.geometry.formats.gltf.buffers import Buffers
from models3d.geometry.formats.gltf.colors import linear_to_srgb
from models3d.geometry.formats.gltf.schema import Document, MetallicRoughness, SpecularGlossiness, TextureInfo, lookup
from models3d.geometry.images import ImageCollector

_WRAPS: dict[int, Wrap] = {33071: "clamp", 33648: "mirror"}
_ALPHA_MODES: dict[str, Literal["opaque", "mask", "blend"]] = {"OPAQUE": "opaque", "MASK": "mask", "BLEND": "blend"}
_NEAREST = 9728
_DIELECTRIC_SPECULAR = 0.04
# Clear glass keeps enough opacity to be seen and marked.
_GLASS_OPACITY = 0.3


@dataclass(frozen=True)
class Look:
    material: int | None = None
    uv_sets: tuple[int, int] = (0, 1)
    """The file's TEXCOORD sets that become a mesh's `uvs` and `second_uvs`."""


class Materials:
    def __init__(self, document: Document, buffers: Buffers) -> None:
        self._document = document
        self._buffers = buffers
        self._looks: dict[int | None, Look] = {None: Look()}
        self._image_indices: dict[tuple[int, ...], int | None] = {}
        self.used: list[Material] = []
        self.images = ImageCollector()

    def use(self, index: int | None) -> Look:
        if index is not None and index not in self._looks:
            material, uv_sets = self._convert(lookup(self._document.materials, index, "material"))
            self._looks[index] = Look(len(self.used), uv_sets)
            self.used.append(material)
        return self._looks[index]

    def _convert(self, material: schema.Material) -> tuple[Material, tuple[int, int]]:
        glossy = material.specular_glossiness
        pbr = _as_metallic_roughness(glossy) if glossy else material.pbr_metallic_roughness
        infos = (
            pbr.base_color_texture,
            material.emissive_texture,
            material.normal_texture,
            pbr.metallic_roughness_texture,
            material.occlusion_texture,
        )
        wanted = [_uv_set(info) for info in infos if info]
        first, second, *_ = dict.fromkeys([*wanted, 0, 1] if max(wanted, default=0) > 1 else [0, 1])
        color, emissive, normal, metal, occlusion = (self._texture(info, first, second) for info in infos)

        alpha_mode = _ALPHA_MODES[material.alpha_mode]
        alpha = 1 if alpha_mode == "opaque" else _share(pbr.base_color_factor[3])
        # The factors of a map default to 1: without the map they would make the surface glow white or mirror.
        metallic = 0 if pbr.metallic_roughness_texture and not metal else _share(pbr.metallic_factor)
        emission = (0, 0, 0) if material.emissive_texture and not emissive else material.emissive_factor
        clear = _share(material.transmission.transmission_factor) * (1 - (0 if metal else metallic))
        if clear and not material.transmission.transmission_texture:
            alpha_mode, alpha = "blend", alpha * (1 - clear * (1 - _GLASS_OPACITY))
        converted = Material(
            name=material.name,
            color=(*_srgb(pbr.base_color_factor), alpha),
            metallic=metallic,
            roughness=_share(pbr.roughness_factor),
            emissive=_srgb(emission),
            emissive_strength=max(material.emissive_strength, 0),
            alpha_mode=alpha_mode,
            alpha_cutoff=material.alpha_cutoff,
            double_sided=material.double_sided,
            unlit=material.unlit is not None,
            normal_scale=material.normal_texture.scale if material.normal_texture else 1,
            color_texture=color,
            metallic_roughness_texture=metal,
            normal_texture=normal,
            occlusion_texture=occlusion,
            emissive_texture=emissive,
        )
        return converted, (first, second)

    def _texture(self, info: TextureInfo | None, first_set: int, second_set: int) -> Texture | None:
        if info is None or _uv_set(info) not in (first_set, second_set):
            return None
        texture = lookup(self._document.textures, info.index, "texture")
        choices = (texture.webp, texture.source, texture.ktx2, texture.avif, texture.dds)
        image = self._image(tuple(choice for choice in choices if choice is not None))
        if image is None:
            return None
        samplers = self._document.samplers
        sampler = schema.Sampler() if texture.sampler is None else lookup(samplers, texture.sampler, "sampler")
        return Texture(
            image=image,
            uv_set=0 if _uv_set(info) == first_set else 1,
            wrap=(_WRAPS.get(sampler.wrap_s, "repeat"), _WRAPS.get(sampler.wrap_t, "repeat")),
            nearest=sampler.mag_filter == _NEAREST,
            offset=info.transform.offset,
            scale=info.transform.scale,
            rotation=info.transform.rotation,
        )

    def _image(self, choices: tuple[int, ...]) -> int | None:
        """The first of a texture's encodings that came along."""
        if choices and choices not in self._image_indices:
            found = [self._content(choice) for choice in choices]
            name, content = next((one for one in found if one[1] is not None), found[0])
            self._image_indices[choices] = self.images.add(name, content)
        return self._image_indices.get(choices)

    def _content(self, index: int) -> tuple[str, bytes | Path | None]:
        image = lookup(self._document.images, index, "image")
        name = image.name or f"image {index}"
        if image.buffer_view is not None:
            view = self._buffers.view(image.buffer_view)
            self._buffers.spend(len(view))
            return name, view.tobytes()
        if not image.uri:
            return name, None
        try:
            content = self._buffers.resolve(image.uri)
        except MeshCueError:
            return name, b""
        return name if isinstance(content, bytes) else unquote(image.uri), content


def _uv_set(info: TextureInfo) -> int:
    return info.tex_coord if info.transform.tex_coord is None else info.transform.tex_coord


def _share(value: float) -> float:
    return min(max(value, 0), 1)


def _srgb(linear: tuple[float, ...]) -> tuple[float, float, float]:
    red, green, blue = linear_to_srgb([_share(value) for value in linear[:3]]).tolist()
    return red, green, blue


def _as_metallic_roughness(glossy: SpecularGlossiness) -> MetallicRoughness:
    """Solves for the metalness that reflects as much light. With a map, the factors say too little: it stays matte."""
    diffuse, specular = np.clip(glossy.diffuse_factor[:3], 0, 1), np.clip(glossy.specular_factor, 0, 1)
    color, metallic = diffuse, 0.0
    mapped = glossy.diffuse_texture or glossy.specular_glossiness_texture
    if not mapped and specular.max() > _DIELECTRIC_SPECULAR:
        matte = diffuse * (1 - specular.max()) / (1 - _DIELECTRIC_SPECULAR)
        # With base colour c and metalness m: matte = c(1 - m), and specular = 0.04(1 - m) + cm.
        linear_term = matte.max() + specular.max() - 2 * _DIELECTRIC_SPECULAR
        root = math.sqrt(linear_term**2 + 4 * _DIELECTRIC_SPECULAR * (specular.max() - _DIELECTRIC_SPECULAR))
        metallic = _share((root - linear_term) / (2 * _DIELECTRIC_SPECULAR))
        color = matte + specular - _DIELECTRIC_SPECULAR * (1 - metallic)
    red, green, blue = color.tolist()
    return MetallicRoughness(
        base_color_factor=(red, green, blue, glossy.diffuse_factor[3]),
        base_color_texture=glossy.diffuse_texture,
        metallic_factor=metallic,
        roughness_factor=Material().roughness if glossy.specular_glossiness_texture else 1 - glossy.glossiness_factor,
    )
