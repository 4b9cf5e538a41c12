"""Materials with a picture. Layered properties are flattened into one picture, as a material has room for one."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow

from meshcue.contract.errors import MeshCueError
from meshcue.contract.files.materials import Material, Texture, Wrap
from models3d.geometry.formats.threemf.library import Library, Rgba
from models3d.geometry.images import read_image

_WRAPS: dict[str, Wrap] = {"mirror": "mirror", "clamp": "clamp", "none": "clamp"}
_BAKED_SIDE = 2048
_MOST_BAKED = 16
_MOST_LAYERS = 8


@dataclass(frozen=True)
class Layer:
    source: str | Rgba
    """A picture's path, or one colour."""
    multiplies: bool = False


def blend(under: NDArray[np.float32], over: NDArray[np.uint8], multiplies: bool) -> NDArray[np.float32]:
    """RGB from 0 to 1, under RGBA bytes."""
    color, alpha = over[..., :3] / np.float32(255), over[..., 3:] / np.float32(255)
    return np.asarray(under * color if multiplies else under * (1 - alpha) + color * alpha, dtype=np.float32)


def textured_material(library: Library, texture: dict[str, str], layers: Sequence[Layer] = ()) -> int:
    """`texture` holds the attributes of a `texture2d`. `layers`, lowest first, share its coordinates."""
    path = texture.get("path", "")
    image = library.images.add(path, library.picture(path)) if len(layers) < 2 else _baked(library, path, layers)
    if image is None:
        return library.add(Material())
    across, down = (_WRAPS.get(texture.get(name, ""), "repeat") for name in ("tilestyleu", "tilestylev"))
    laid = Texture(image=image, wrap=(across, down), nearest=texture.get("filter") == "nearest")
    return library.add(Material(color_texture=laid))


def notice_approximation(library: Library) -> None:
    library.notice("COLORS_APPROXIMATED", "Some layered colours and textures are shown simplified.")


def _baked(library: Library, path: str, layers: Sequence[Layer]) -> int | None:
    key = tuple(layers)
    if key not in library.baked:
        affordable = len(library.baked) < _MOST_BAKED and len(layers) <= _MOST_LAYERS
        picture = _flattened(library, layers) if affordable else None
        if picture is None:
            notice_approximation(library)
        library.baked[key] = library.images.add(path, picture or library.picture(path))
    return library.baked[key]


def _flattened(library: Library, layers: Sequence[Layer]) -> bytes | None:
    """A PNG. None where a picture is missing or damaged."""
    try:
        images = {
            layer.source: read_image(library.picture(layer.source) or b"")
            for layer in layers
            if isinstance(layer.source, str)
        }
        width = min(_BAKED_SIDE, max(image.width for image in images.values()))
        height = min(_BAKED_SIDE, max(image.height for image in images.values()))
        result = np.ones((height, width, 3), np.float32)
        for layer in layers:
            if isinstance(layer.source, str):
                picture = Pillow.open(io.BytesIO(images[layer.source].data)).convert("RGBA")
                pixels = np.asarray(picture.resize((width, height)))
            else:
                pixels = np.array(layer.source, np.uint8)
            result = blend(result, pixels, layer.multiplies)
    except (MeshCueError, OSError):
        return None
    output = io.BytesIO()
    Pillow.fromarray(np.rint(result * 255).astype(np.uint8)).save(output, "PNG", compress_level=1)
    return output.getvalue()
