"""Texture pictures: checked against the limits by their headers, and turned into what browsers decode."""

import io
import struct
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image as Pillow

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.notices import Notice
from models3d.geometry.refusals import listed, malformed
from models3d.geometry.scene import Image

PAGE_SIDE = 8192

# Pillow calls a camera's JPEG an MPO when it carries a second picture.
_MEDIA_TYPES = {"PNG": "image/png", "JPEG": "image/jpeg", "MPO": "image/jpeg", "WEBP": "image/webp"}
# Never all of Pillow's formats: EPS runs Ghostscript. TGA has no signature, so it comes last.
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TIFF", "GIF", "DDS", "AVIF", "TGA")
_KTX2 = b"\xabKTX 20\xbb\r\n\x1a\n"
_SAVE_AGAIN = "Save it as PNG or JPEG and publish again."
_SCALE_DOWN = "Scale the textures down and publish again."

Pillow.MAX_IMAGE_PIXELS = limits.TEXTURE_SIDE**2


def read_image(data: bytes) -> Image:
    """The picture as it is when browsers decode its format, else as PNG."""
    width, height, media_type = _read_header(data)
    if media_type:
        return Image(data, media_type, width, height)
    with _decoding():
        return _encode(decode(data), "PNG")


def fit_for_page(images: Sequence[Image]) -> list[Image]:
    """The images in their order, with the largest halved until all fit the page's memory."""
    return [
        image if size == (image.width, image.height) else _shrink(image, size)
        for image, size in zip(images, _page_sizes(images), strict=True)
    ]


class ImageCollector:
    """Gathers a scene's pictures: `add` gives the index for a `Texture`, and `finish` the images and notices.

    Only headers are read until `finish`, so a file past the limits is refused before anything is decoded.
    """

    def __init__(self) -> None:
        self._indices: dict[bytes, int | None] = {}
        self._paths: dict[Path, int | None] = {}
        self._accepted: list[tuple[str, bytes]] = []
        self._decoded_bytes = 0
        self._missing: list[str] = []
        self._unreadable: dict[str, list[str]] = {}

    def add(self, name: str, content: bytes | Path | None) -> int | None:
        """None, and a notice that names `name`, where the picture did not come along or cannot be read."""
        if content is None:
            self._missing.append(name)
            return None
        if isinstance(content, Path):
            if content not in self._paths:
                self._paths[content] = self.add(name, content.read_bytes())
            return self._paths[content]
        if content not in self._indices:
            self._indices[content] = self._accept(name, content)
        return self._indices[content]

    def finish(self) -> tuple[list[Image], list[Notice]]:
        images = [self._read(name, data) for name, data in self._accepted]
        notices = []
        if self._missing:
            message = (
                f"Textures that did not come with the model are left out: {listed(self._missing)}. "
                "Put them where the model names them and publish again."
            )
            notices.append(Notice(code="MISSING_TEXTURE", message=message))
        for reason, names in self._unreadable.items():
            message = f"Textures that cannot be read are left out: {listed(names)}. {reason}"
            notices.append(Notice(code="UNREADABLE_TEXTURE", message=message))
        if _page_sizes(images) != [(image.width, image.height) for image in images]:
            message = (
                f"The page shows smaller copies of the textures, to fit {limits.PAGE_TEXTURE_BYTES // limits.MIB} MiB "
                f"and {PAGE_SIDE:,} px a side. Geometry and measurements are not affected."
            )
            notices.append(Notice(code="TEXTURES_REDUCED", message=message))
        return images, notices

    def _accept(self, name: str, data: bytes) -> int | None:
        try:
            width, height, _ = _read_header(data)
        except MeshCueError as error:
            self._leave_out(name, error)
            return None
        self._decoded_bytes += 4 * width * height
        if self._decoded_bytes > limits.TEXTURE_BYTES:
            cause = f"Its textures take more than {limits.TEXTURE_BYTES // limits.GIB} GiB once decoded."
            raise MeshCueError(Code.TEXTURE_LIMIT, cause, _SCALE_DOWN)
        self._accepted.append((name, data))
        return len(self._accepted) - 1

    def _read(self, name: str, data: bytes) -> Image:
        try:
            return replace(read_image(data), name="".join(filter(str.isprintable, name[: limits.NAME_CHARACTERS])))
        except MeshCueError as error:
            self._leave_out(name, error)
            return _blank()

    def _leave_out(self, name: str, error: MeshCueError) -> None:
        if error.code is Code.TEXTURE_LIMIT:
            raise MeshCueError(error.code, f"Texture {listed([name])}: {error}", error.problem.next) from None
        self._unreadable.setdefault(f"{error} {error.problem.next}", []).append(name)


def _too_large(size: str) -> MeshCueError:
    cause = f"The picture is {size} px; the limit is {limits.TEXTURE_SIDE:,} px a side."
    return MeshCueError(Code.TEXTURE_LIMIT, cause, _SCALE_DOWN)


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Pillow.DecompressionBombError:
        raise _too_large(f"more than {limits.TEXTURE_SIDE:,} × {limits.TEXTURE_SIDE:,}") from None
    except MemoryError:
        raise
    except Exception as error:  # Pillow's decoders share no error type.
        raise malformed("The picture is damaged or in an unknown format.", _SAVE_AGAIN) from error


def _read_header(data: bytes) -> tuple[int, int, str | None]:
    """Width, height, and the media type if browsers decode it."""
    is_ktx2 = data.startswith(_KTX2)
    if is_ktx2 and find_spec("opengl_basisu") is None:
        raise malformed("This server has no KTX2 decoder.", "Install opengl-basisu on it, or use PNG or JPEG.")
    with _decoding():
        if is_ktx2:
            (width, height), media_type = struct.unpack_from("<2I", data, 20), None
        else:
            picture = Pillow.open(io.BytesIO(data), formats=_FORMATS)
            (width, height), media_type = picture.size, _MEDIA_TYPES.get(picture.format or "")
            if max(width, height) <= limits.TEXTURE_SIDE:
                picture.verify()
    if max(width, height) > limits.TEXTURE_SIDE:
        raise _too_large(f"{width:,} × {height:,}")
    return width, height, media_type


def decode(data: bytes, size: tuple[int, int] | None = None) -> Pillow.Image:
    """As RGB or RGBA. A JPEG is decoded at no more detail than `size` needs."""
    if data.startswith(_KTX2):
        import opengl_basisu

        return Pillow.fromarray(opengl_basisu.open(data).transcode(opengl_basisu.Target.RGBA8).data)
    picture: Pillow.Image = Pillow.open(io.BytesIO(data), formats=_FORMATS)
    if size:
        picture.draft(None, size)
    if picture.mode.startswith("I;16"):
        # Pillow's own conversion clips 16-bit grey at 255 instead of scaling it.
        picture = Pillow.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    return picture if picture.mode == mode else picture.convert(mode)


def _encode(picture: Pillow.Image, format: str) -> Image:
    output = io.BytesIO()
    picture.save(output, format, compress_level=1, quality=92)
    return Image(output.getvalue(), _MEDIA_TYPES[format], *picture.size)


def _blank() -> Image:
    """Stands in for a picture whose header was sound but whose pixels are not, since materials hold its index."""
    return _encode(Pillow.new("RGB", (1, 1), "white"), "PNG")


def _page_sizes(images: Sequence[Image]) -> list[tuple[int, int]]:
    side = PAGE_SIDE
    while True:
        sizes = [_halved_to(side, image.width, image.height) for image in images]
        # Four bytes a pixel, and a third more for mipmaps.
        if side == 1 or sum(width * height for width, height in sizes) * 16 <= limits.PAGE_TEXTURE_BYTES * 3:
            return sizes
        side //= 2


def _halved_to(side: int, width: int, height: int) -> tuple[int, int]:
    while max(width, height) > side:
        width, height = (width + 1) // 2, (height + 1) // 2
    return width, height


def _shrink(image: Image, size: tuple[int, int]) -> Image:
    try:
        with _decoding():
            picture = decode(image.data, size)
            # Band by band: resizing RGBA whole would blacken the colour of transparent pixels, which an opaque
            # material still shows.
            bands = [picture.getchannel(band).resize(size, Pillow.Resampling.BOX) for band in picture.getbands()]
            return _encode(Pillow.merge(picture.mode, bands), "JPEG" if image.media_type == "image/jpeg" else "PNG")
    except MeshCueError:
        return _blank()
