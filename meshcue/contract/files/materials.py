"""How a surface looks: the glTF metallic-roughness model, into which every format is read."""

from typing import Literal

from meshcue.contract.message import Message

Wrap = Literal["repeat", "clamp", "mirror"]
Role = Literal["model", "modifier", "negative", "support_blocker", "support_enforcer", "switched_off"]
"""Only `model` parts are geometry; the rest are what a slicer does not print, and are never counted or measured."""


class Texture(Message):
    """An image laid over a surface. As in glTF, (0, 0) is the image's top left corner."""

    image: int
    uv_set: Literal[0, 1] = 0
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")
    nearest: bool = False
    offset: tuple[float, float] = (0, 0)
    scale: tuple[float, float] = (1, 1)
    rotation: float = 0
    """Radians, as in KHR_texture_transform."""


class Material(Message):
    name: str = ""
    color: tuple[float, float, float, float] = (1, 1, 1, 1)
    """sRGB and alpha, from 0 to 1. Multiplies the colour texture and a mesh's own colours."""
    metallic: float = 0
    roughness: float = 0.7
    emissive: tuple[float, float, float] = (0, 0, 0)
    """sRGB."""
    emissive_strength: float = 1
    alpha_mode: Literal["opaque", "mask", "blend"] = "opaque"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    unlit: bool = False
    normal_scale: float = 1
    color_texture: Texture | None = None
    metallic_roughness_texture: Texture | None = None
    normal_texture: Texture | None = None
    occlusion_texture: Texture | None = None
    emissive_texture: Texture | None = None
