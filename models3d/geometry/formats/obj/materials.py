"""MTL libraries, read into metallic-roughness materials."""

import math
import posixpath
from dataclasses import dataclass
from typing import Any

from meshcue.contract.files.materials import Material, Texture, Wrap
from meshcue.contract.files.text import as_name
from meshcue.contract.files.wavefront import OPACITY_STATEMENT, TEXTURE_STATEMENTS, material_statements, texture_map
from meshcue.contract.notices import Notice
from models3d.geometry.formats.decimals import parse_word
from models3d.geometry.images import ImageCollector
from models3d.geometry.refusals import listed
from models3d.geometry.scene import NO_MATERIAL, Image
from models3d.geometry.source import Source

_UNCOLOURED = [0.8]


@dataclass(frozen=True)
class Appearance:
    indices: list[int]
    """For each name that was asked for: its place in `materials`, or NO_MATERIAL."""
    materials: list[Material]
    images: list[Image]
    notices: list[Notice]


@dataclass(frozen=True)
class _Definition:
    folder: str
    statements: dict[bytes, bytes]

    def numbers(self, keyword: bytes) -> list[float]:
        return _numbers(as_name(self.statements.get(keyword, b"")).split())

    def share(self, keyword: bytes, default: float) -> float:
        return _clamped(next(iter(self.numbers(keyword)), default))

    def color(self, keyword: bytes, default: list[float]) -> tuple[float, ...]:
        channels = self.numbers(keyword)[:3] or default
        full = 255 if keyword == b"kd" and max(channels) > 2 else 1
        return tuple(_clamped(channel / full) for channel in (channels if len(channels) == 3 else channels[:1] * 3))


def read_materials(source: Source, libraries: list[str], names: list[bytes]) -> Appearance:
    definitions: dict[bytes, _Definition] = {}
    missing = []
    for library in dict.fromkeys(libraries):
        key = source.sidecar_key(library)
        if key is None:
            missing.append(library)
        else:
            definitions = _read_library(source.sidecars[key].read_bytes(), posixpath.dirname(key)) | definitions
    # Scanners write one textured material and no `usemtl`.
    if names == [b""] and len(definitions) == 1:
        names = list(definitions)

    images = ImageCollector()
    used = {name: index for index, name in enumerate(name for name in names if name in definitions)}
    materials = [_material(name, definitions[name], source, images) for name in used]
    pictures, notices = images.finish()
    if missing:
        message = f"Colours are left out: {listed(missing)} did not come with the model. Put it beside the OBJ file."
        notices.insert(0, Notice(code="MISSING_MATERIALS", message=message))
    return Appearance([used.get(name, NO_MATERIAL) for name in names], materials, pictures, notices)


def _read_library(data: bytes, folder: str) -> dict[bytes, _Definition]:
    definitions: dict[bytes, _Definition] = {}
    statements: dict[bytes, bytes] = {}
    for keyword, argument in material_statements(data):
        if keyword == b"newmtl":
            statements = {}
            definitions.setdefault(argument, _Definition(folder, statements))
        else:
            statements[keyword] = argument
    return definitions


def _material(name: bytes, definition: _Definition, source: Source, images: ImageCollector) -> Material:
    textures: dict[str, Any] = {
        field: _texture(definition.statements[keyword], definition.folder, source, images)
        for keyword, field in TEXTURE_STATEMENTS.items()
        if definition.statements.get(keyword)
    }
    color = definition.color(b"kd", [1] if textures.get("color_texture") else _UNCOLOURED)
    # Exporters leave the colour black where a texture replaces it, although the format multiplies the two.
    if textures.get("color_texture") and not any(color):
        color = (1, 1, 1)
    # They also disagree on whether Tr is opacity or its opposite, and nobody means a surface to be invisible.
    alpha = definition.share(b"d", 1 - definition.share(b"tr", 0)) or 1
    cut_out = OPACITY_STATEMENT in definition.statements and textures.get("color_texture")
    shininess = definition.numbers(b"ns")
    # The usual match between a Phong exponent and a microfacet lobe.
    roughness = (2 / (max(shininess[0], 0) + 2)) ** 0.25 if shininess else Material().roughness
    return Material(
        name=as_name(name),
        color=(*color, alpha),
        metallic=definition.share(b"pm", 0),
        roughness=definition.share(b"pr", roughness),
        emissive=definition.color(b"ke", [1] if textures.get("emissive_texture") else [0]),
        alpha_mode="blend" if alpha < 1 else "mask" if cut_out else "opaque",
        **textures,
    )


def _texture(argument: bytes, folder: str, source: Source, images: ImageCollector) -> Texture | None:
    named = texture_map(argument)
    image = images.add(named.file, source.sidecar(named.file, folder))
    if image is None:
        return None
    scale_u, scale_v, *_ = (*_numbers(named.options.get("s", [])), 1, 1)
    offset_u, offset_v, *_ = (*_numbers(named.options.get("o", [])), 0, 0)
    wrap: Wrap = "clamp" if named.options.get("clamp") == ["on"] else "repeat"
    # MTL measures v from the bottom, and Texture from the top.
    return Texture(image=image, wrap=(wrap, wrap), scale=(scale_u, scale_v), offset=(offset_u, 1 - scale_v - offset_v))


def _numbers(words: list[str]) -> list[float]:
    numbers = (parse_word(word.encode()) for word in words)
    return [number for number in numbers if math.isfinite(number * 2)]


def _clamped(share: float) -> float:
    return min(max(share, 0), 1)
