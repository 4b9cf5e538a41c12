"""Colour textures as 3MF takes them: PNG or JPEG, with the material's colour in the pixels and no transform."""

import io
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image as Pillow
from PIL import ImageChops

from meshcue.contract.files.materials import Material, Texture
from models3d.geometry.batches import compact
from models3d.geometry.box_tree import Rows, groups
from models3d.geometry.exporting.items import Body
from models3d.geometry.images import decode
from models3d.geometry.placements import Floats
from models3d.geometry.rendering.textures import on_picture
from models3d.geometry.scene import NO_MATERIAL, Image, Mesh, Triangles

_KEPT = ("image/png", "image/jpeg")


@dataclass(frozen=True, eq=False)
class Wrapping:
    """The triangles of a body that wear one textured material."""

    texture: Texture
    picture: Image
    rows: Rows
    coordinates: Floats
    """(n, 2), from the picture's bottom left."""
    corners: Triangles
    """For each of `rows`, indices into `coordinates`."""


class Pictures:
    """Each is made once, however many bodies wear it."""

    def __init__(self) -> None:
        self._made: dict[tuple[Image, tuple[float, ...], bool], Image | None] = {}

    def wrappings(self, body: Body, mesh: Mesh) -> Iterator[Wrapping]:
        materials = body.materials()
        for rows in groups(materials + 1) if body.scene.images else ():
            material = None if materials[rows[0]] == NO_MATERIAL else body.scene.materials[materials[rows[0]]]
            if material is None or (texture := material.color_texture) is None:
                continue
            uvs = mesh.second_uvs if texture.uv_set else mesh.uvs
            if uvs is None:
                continue
            mapped = rows[np.isfinite(uvs[mesh.triangles[rows]]).all(axis=(1, 2))]
            if len(mapped) and (picture := self._picture(body.scene.images[texture.image], material)):
                used, corners = compact(mesh.triangles[mapped], len(uvs))
                u, v = on_picture(texture, uvs[used].T)
                yield Wrapping(texture, picture, mapped, np.column_stack([u, 1 - v]), corners)

    def _picture(self, image: Image, material: Material) -> Image | None:
        key = image, material.color, material.alpha_mode == "opaque"
        if key not in self._made:
            self._made[key] = _tinted(*key)
        return self._made[key]


def _tinted(image: Image, color: tuple[float, ...], is_opaque: bool) -> Image | None:
    """None for a damaged picture, which leaves the base colour as it does on the page."""
    tint = tuple(round(255 * channel) for channel in color)
    try:
        picture = decode(image.data, (image.width, image.height))
        if min(tint) == 255 and image.media_type in _KEPT and not (is_opaque and picture.has_transparency_data):
            return image
        tinted = ImageChops.multiply(picture.convert("RGBA"), Pillow.new("RGBA", picture.size, tint))
    except (OSError, SyntaxError, ValueError):
        return None
    output = io.BytesIO()
    (tinted.convert("RGB") if is_opaque else tinted).save(output, "PNG", compress_level=1)
    return Image(output.getvalue(), "image/png", *tinted.size)
