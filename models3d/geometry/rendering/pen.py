"""Text and small shapes, smoothly, on a finished picture. Coordinates count from the centre of the top left pixel."""

import math
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from anyascii import anyascii
from PIL import Image, ImageDraw, ImageFont

from meshcue.contract.drawing.shots import Color

Pixel = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

_OVERSAMPLING = 4
_DIAMETER_SIGNS = "Ø⌀∅ø"


class Pen:
    def __init__(self, image: Image.Image, zoom: float = 1) -> None:
        """`zoom` enlarges text and line widths, for a large picture."""
        self.image, self.zoom = image, zoom
        self.width, self.height = image.size
        self._draw = ImageDraw.Draw(image)

    def measure(self, text: str, size: float = 13) -> float:
        return self._font(size).getlength(writable(text).replace("Ø", "O"))

    def shortened(self, text: str, room: float, size: float = 13) -> str:
        text = writable(text[:400])
        while len(text) > 1 and self.measure(text, size) > room:
            text = text.removesuffix("…")[: min(len(text) * 9 // 10, len(text) - 2)] + "…"
        return text

    def text(
        self, at: Pixel, text: str, color: Color, size: float = 13, align: float = 0, halo: Color | None = None
    ) -> None:
        """Centred on `at` in height; `align` of its width lies left of it."""
        font, text = self._font(size), writable(text)
        left, base = round(at[0] + 0.5 - align * self.measure(text, size)), round(at[1] + 0.5 + 0.36 * font.size)
        plain = text.replace("Ø", "O")
        if halo:
            self._stamp((left, base), _lettering(plain, font, round(2 * self.zoom)), halo)
        self._stamp((left, base), _lettering(plain, font, 0.15 * self.zoom), color)
        # The font has no diameter sign, and a plain O would read as a zero.
        for index in (index for index, character in enumerate(text) if character == "Ø"):
            start, end = (left - 0.5 + font.getlength(plain[:stop]) for stop in (index, index + 1))
            self.line([(start + 1, base), (end - 1, base - 0.8 * font.size)], color, size / 12)

    def line(self, points: Sequence[Pixel], color: Color, width: float = 1) -> None:
        thickness = round(width * self.zoom * _OVERSAMPLING)
        self._shape(points, color, lambda draw, spots: draw.line(spots, 255, thickness), width * self.zoom)

    def polygon(self, points: Sequence[Pixel], color: Color) -> None:
        self._shape(points, color, lambda draw, spots: draw.polygon(spots, 255))

    def pill(self, box: Box, color: Color, radius: float = math.inf) -> None:
        rounding = min(radius, (box[3] - box[1]) / 2, (box[2] - box[0]) / 2) * _OVERSAMPLING
        self._shape([box[:2], box[2:]], color, lambda draw, spots: draw.rounded_rectangle(spots, rounding, 255))

    def disc(self, at: Pixel, radius: float, color: Color) -> None:
        radius *= self.zoom
        self.pill((at[0] - radius, at[1] - radius, at[0] + radius, at[1] + radius), color)

    def fill(self, box: Box, color: Color) -> None:
        """Whole pixels, the last ones included."""
        self._draw.rectangle([round(side) for side in box], color)

    def _font(self, size: float) -> ImageFont.FreeTypeFont:
        return _font(round(size * self.zoom))

    def _stamp(self, at: tuple[int, int], lettering: tuple[Image.Image, int, int], color: Color) -> None:
        mask, left, top = lettering
        self._draw.bitmap((at[0] + left, at[1] + top), mask, color)

    def _shape(
        self,
        points: Sequence[Pixel],
        color: Color,
        trace: Callable[[ImageDraw.ImageDraw, list[Pixel]], None],
        margin: float = 0,
    ) -> None:
        xs, ys = zip(*points, strict=True)
        left, top = (max(math.floor(min(values) - margin), 0) for values in (xs, ys))
        right, bottom = (
            min(math.ceil(max(xs) + margin) + 1, self.width),
            min(math.ceil(max(ys) + margin) + 1, self.height),
        )
        if left < right and top < bottom:
            mask = Image.new("L", ((right - left) * _OVERSAMPLING, (bottom - top) * _OVERSAMPLING))
            spots = [((x - left + 0.4) * _OVERSAMPLING, (y - top + 0.4) * _OVERSAMPLING) for x, y in points]
            trace(ImageDraw.Draw(mask), spots)
            self.image.paste(color, (left, top, right, bottom), mask.reduce(_OVERSAMPLING))


def writable(text: str) -> str:
    """On one line, with what the font lacks spelled in Latin letters: `Gehäuse` is `Gehause`, and `→` is `->`."""
    return "".join(map(_spelling, unicodedata.normalize("NFC", " ".join(text.split()))))


@lru_cache(4096)
def _spelling(character: str) -> str:
    if character in _DIAMETER_SIGNS:
        return "Ø"
    font = _font(16)
    if character.isascii() or bytes(font.getmask(character)) != bytes(font.getmask("\uffff")):
        return character if character.isprintable() else ""
    return "->" if character == "→" else anyascii(character)


@lru_cache(256)
def _lettering(text: str, font: ImageFont.FreeTypeFont, stroke: float) -> tuple[Image.Image, int, int]:
    """A mask, and its left and top from the start of the baseline. Outlining glyphs is slow, and texts repeat."""
    left, top, right, bottom = map(int, font.getbbox(text, anchor="ls", stroke_width=math.ceil(stroke) + 1))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font, "ls", stroke_width=stroke)
    return mask, left, top


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    font = ImageFont.load_default(size)
    assert isinstance(font, ImageFont.FreeTypeFont)
    return font
