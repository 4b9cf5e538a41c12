"""The colour of a surface under the page's studio light, which is fixed to the camera."""

from functools import cache

import numpy as np

from meshcue.contract.files.materials import Material, Texture
from models3d.geometry.rendering import colors
from models3d.geometry.rendering.drawable import Drawable
from models3d.geometry.rendering.lens import Reals, unit
from models3d.geometry.rendering.samples import Samples, Singles
from models3d.geometry.scene import NO_MATERIAL

_STEPS = 127
# As dark as real black plastic. Anything darker shows no shape and hides its edges.
_DARKEST = 0.28


def shade(samples: Samples) -> tuple[colors.Words, Singles | None]:
    """Each pixel's colour, and its opacity unless all are opaque."""
    placed = samples.load.placed
    if placed.is_cap:
        return colors.packed(colors.cap_colors(samples.parts, samples.x, samples.y)), None
    if placed.color:
        return _plain(samples, np.array(placed.color, np.float32)[:, None]), None
    drawable, load = placed.drawable, samples.load
    own = drawable.piece_materials[load.pieces]
    materials = np.where(own == NO_MATERIAL, drawable.part_materials[placed.parts[load.members]], own)
    distinct, slots = np.unique(materials, return_inverse=True)
    looks = [None if index == NO_MATERIAL else drawable.materials[index] for index in distinct]
    tints = np.array([_tint(look) for look in looks], np.float32)[slots].T
    tints[:3, (materials == NO_MATERIAL) & drawable.painted[load.pieces]] = 255
    special = [(slot, look) for slot, look in enumerate(looks) if look and _is_special(look)]
    painted = drawable.colors is not None and drawable.painted[load.pieces].any()
    if not special and not painted:
        return _plain(samples, tints[:3] if len(distinct) > 1 else tints[:3, :1]), None
    base, light = tints.take(samples.owners, axis=1), samples.by_facing(lambda some: lighting(some.normals()))
    if painted and drawable.colors is not None:
        base *= samples.interpolated(load.point_values(drawable.colors).astype(np.float32)) / np.float32(255)
    shaded = lit(base[:3], light)
    if not special:
        return colors.packed(shaded), None
    opacity, pixel_slots = np.ones(len(samples.pixels), np.float32), slots.take(samples.owners)
    for slot, look in special:
        if len(rows := np.flatnonzero(pixel_slots == slot)):
            some = samples.only(rows)
            shaded[:, rows], opacity[rows] = _special(some, look, base.take(rows, axis=1), light.take(rows, axis=1))
    return colors.packed(shaded), opacity


def _plain(samples: Samples, tints: Singles) -> colors.Words:
    """From one colour, or one for each of the load's pieces."""

    def shaded(some: Samples) -> colors.Words:
        base = tints if tints.shape[1] == 1 else tints.take(some.owners, axis=1)
        return colors.packed(lit(base, lighting(some.normals())))

    return samples.by_facing(shaded)


def lighting(normals: Singles) -> Singles:
    """(2, n): what a colour is multiplied by, and the sheen that is added to it."""
    column, row = (normals[:2] * np.float32(_STEPS) + np.float32(_STEPS + 0.5)).astype(np.int32)
    return np.asarray(_light_table().take(row * (2 * _STEPS + 1) + column, axis=1, mode="clip"))


def lit(base: Reals, light: Singles) -> Singles:
    return np.asarray(np.minimum(base * light[0] + light[1], 255), np.float32)


@cache
def _light_table() -> Singles:
    """By a normal's right and down components."""
    down, right = np.mgrid[-_STEPS : _STEPS + 1, -_STEPS : _STEPS + 1].reshape(2, -1) / _STEPS
    normals = np.stack([right, -down, np.sqrt(np.maximum(1 - right**2 - down**2, 0))], axis=1)
    key, fill = unit((-0.45, 0.55, 0.7)), unit((0.8, -0.1, 0.5))
    linear = 0.22 + 0.22 * _smoothstep(-0.8, 0.8, -down) + 0.22 * _smoothstep(0.35, 1, normals @ key)
    linear += (1.15 * np.maximum(normals @ key, 0) + 0.2 * np.maximum(normals @ fill, 0)) / np.pi
    sheen = 4 + 14 * np.maximum(normals @ unit(key + np.array([0, 0, 1])), 0) ** 14
    # sRGB is close to a power law, so light can multiply a colour without decoding it.
    return np.array([0.95 * linear ** (1 / 2.2), sheen], np.float32)


def _smoothstep(low: float, high: float, values: Reals) -> Reals:
    share = np.clip((values - low) / (high - low), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def _tint(look: Material | None) -> list[float]:
    if look is None:
        return [*colors.MATTE, 1]
    *color, alpha = (min(max(channel, 0), 1) for channel in look.color)
    lift = 0 if look.unlit or any(look.emissive) else max(_DARKEST - max(color), 0)
    return [*(255 * (channel + lift) for channel in color), alpha]


def _is_special(look: Material) -> bool:
    return bool(look.color_texture) or look.unlit or any(look.emissive) or look.alpha_mode != "opaque"


def _special(samples: Samples, look: Material, base: Singles, light: Singles) -> tuple[Singles, Singles | float]:
    drawable = samples.load.placed.drawable
    base = base * _texels(samples, drawable, look.color_texture)
    shaded = base[:3] if look.unlit else lit(base[:3], light)
    if any(look.emissive) and not look.unlit:
        glow = np.array(look.emissive, np.float32)[:, None] * _texels(samples, drawable, look.emissive_texture)[:3]
        shaded = np.hypot(shaded, glow * np.float32(255 * min(max(look.emissive_strength, 0), 1e6) ** 0.5))
    opacity = {"opaque": 1.0, "blend": base[3], "mask": base[3] >= look.alpha_cutoff}[look.alpha_mode]
    return np.minimum(shaded, np.float32(255)), np.asarray(opacity, np.float32)


def _texels(samples: Samples, drawable: Drawable, texture: Texture | None) -> Singles:
    if texture is None or (pooled := drawable.uvs[texture.uv_set]) is None:
        return np.ones((4, 1), np.float32)
    uvs = samples.load.point_values(pooled)
    return drawable.textures.sample(texture, samples.interpolated(uvs), samples.footprints(uvs))
