"""A reference picture, decoded and written anew so that only its pixels are kept."""

import hashlib
import io
from typing import TYPE_CHECKING

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from models3d import store

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST_PIXELS = 110_000_000
# Language models take pictures of up to about this side and size.
_SIDE = 1600
_KEPT_BYTES = 3 * limits.MIB


def attachment_key(sha256: str) -> str:
    return f"attachments/{sha256}"


def attach(source: str) -> tuple[str, str]:
    """From the hash of an upload to that of the stored picture, and its media type."""
    picture, format = _upright(source)
    data = _encoded(picture, format)
    if len(data) > _KEPT_BYTES:
        data = _encoded(picture, format := "webp")
    sha256 = hashlib.sha256(data).hexdigest()
    with store.writing(attachment_key(sha256)) as file:
        file.write(data)
    return sha256, f"image/{format}"


def _upright(source: str) -> tuple["Image", str]:
    from PIL import Image, ImageOps

    too_large = f"The picture has more than {_MOST_PIXELS // 10**6} million pixels."
    try:
        with Image.open(store.path(store.source_key(source)), formats=("PNG", "JPEG", "WEBP")) as opened:
            if opened.width * opened.height > _MOST_PIXELS:
                raise Image.DecompressionBombError
            format = {"PNG": "png", "WEBP": "webp"}.get(opened.format or "", "jpeg")
            opened.draft(None, (_SIDE, _SIDE))
            picture = ImageOps.exif_transpose(opened)
        if picture.mode.startswith("I;16"):
            picture = picture.point(lambda level: level / 257)
        picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
    except Image.DecompressionBombError:
        raise MeshCueError(Code.TEXTURE_LIMIT, too_large, "Scale it down.") from None
    except (OSError, ValueError, SyntaxError):
        cause = "The attachment is not a PNG, JPEG or WebP picture, or it is damaged."
        raise MeshCueError(Code.INVALID_INPUT, cause, "Save it as PNG or JPEG.") from None
    picture.thumbnail((_SIDE, _SIDE))
    picture.info.clear()
    return picture, format


def _encoded(picture: "Image", format: str) -> bytes:
    output = io.BytesIO()
    picture.save(output, format, quality=88)
    return output.getvalue()
