import io
import random
import struct
import zlib

import numpy as np
import pytest
from PIL import Image as Pillow

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry import images
from models3d.geometry.images import ImageCollector, fit_for_page, read_image


def picture(format="PNG", size=(8, 4), color=(200, 30, 10), mode="RGB"):
    output = io.BytesIO()
    Pillow.new(mode, size, color).save(output, format)
    return output.getvalue()


def pixel(image):
    return Pillow.open(io.BytesIO(image.data)).convert("RGBA").getpixel((0, 0))


def png_claiming(width, height):
    data = bytearray(picture())
    struct.pack_into(">2I", data, 16, width, height)
    struct.pack_into(">I", data, 29, zlib.crc32(data[12:29]))
    return bytes(data)


def solid_ktx2(color):
    """A 4 × 4 picture: one UASTC block in its solid-colour mode."""
    block = (0x17 | int.from_bytes(bytes(color), "little") << 5).to_bytes(16, "little")
    descriptor = struct.pack(
        "<2I2H4B4B8BH2BI2I", 44, 0, 2, 40, 166, 1, 2, 0, 3, 3, 0, 0, 16, *[0] * 7, 0, 127, 3, 0, 0, 0
    )
    header = struct.pack("<9I4I2Q3Q", 0, 1, 4, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 160, 16, 16)
    return (b"\xabKTX 20\xbb\r\n\x1a\n" + header + descriptor).ljust(160, b"\0") + block


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP"])
def test_what_browsers_decode_passes_through(format):
    data = picture(format)
    image = read_image(data)
    assert (image.data, image.media_type, image.width, image.height) == (data, f"image/{format.lower()}", 8, 4)


@pytest.mark.parametrize("format", ["TGA", "BMP", "TIFF", "GIF", "DDS"])
def test_other_raster_formats_become_png(format):
    image = read_image(picture(format))
    assert (image.media_type, image.width, image.height, pixel(image)) == ("image/png", 8, 4, (200, 30, 10, 255))


def test_sixteen_bit_grey_is_scaled_not_clipped():
    assert pixel(read_image(picture("TIFF", color=0x8000, mode="I;16"))) == (128, 128, 128, 255)


def test_ktx2_is_decoded():
    pytest.importorskip("opengl_basisu")
    image = read_image(solid_ktx2((10, 20, 30, 40)))
    assert (image.media_type, image.width, pixel(image)) == ("image/png", 4, (10, 20, 30, 40))


def test_ktx2_without_a_decoder_is_a_notice(monkeypatch):
    monkeypatch.setattr(images, "find_spec", lambda name: None)
    collector = ImageCollector()
    assert collector.add("skin.ktx2", solid_ktx2((1, 2, 3, 4))) is None
    assert "no KTX2 decoder" in collector.finish()[1][0].message


@pytest.mark.parametrize("data", [b"", b"<html>", picture()[:-20], picture("EPS"), picture("PPM")])
def test_damaged_and_unlisted_formats_are_refused(data):
    with pytest.raises(MeshCueError) as caught:
        read_image(data)
    assert caught.value.code == Code.MODEL_FORMAT


@pytest.mark.parametrize("size", [(16_385, 1), (1, 16_385), (20_000, 20_000), (100_000, 100_000)])
def test_a_side_past_the_limit_is_refused_by_name(size):
    with pytest.raises(MeshCueError, match=r"wood\.png.*16,384") as caught:
        ImageCollector().add("wood.png", png_claiming(*size))
    assert caught.value.code == Code.TEXTURE_LIMIT


def test_the_decoded_total_is_refused_from_headers_alone():
    collector = ImageCollector()
    collector.add("a", png_claiming(16_384, 16_384))
    collector.add("b", png_claiming(16_384, 16_383))
    with pytest.raises(MeshCueError, match="2 GiB") as caught:
        collector.add("c", png_claiming(200, 200))
    assert caught.value.code == Code.TEXTURE_LIMIT


def test_equal_pictures_are_kept_once_and_lost_ones_are_named(tmp_path):
    (tmp_path / "a").write_bytes(picture())
    collector = ImageCollector()
    contents = {"a": tmp_path / "a", "b": picture(), "gone.png": None, "bad.png": b"?", "cut.bmp": picture("BMP")[:-40]}
    assert [collector.add(name, content) for name, content in contents.items()] == [0, 0, None, None, 1]
    kept, (missing, unreadable) = collector.finish()
    assert [pixel(image) for image in kept] == [(200, 30, 10, 255), (255, 255, 255, 255)]
    assert (missing.code, unreadable.code) == ("MISSING_TEXTURE", "UNREADABLE_TEXTURE")
    assert "gone.png" in missing.message
    assert '"bad.png", "cut.bmp"' in unreadable.message


def test_a_long_side_is_halved_for_the_page_with_a_notice():
    collector = ImageCollector()
    collector.add("strip", picture(size=(10_000, 3), color=(9, 80, 200, 0), mode="RGBA"))
    kept, notices = collector.finish()
    (copy,) = fit_for_page(kept)
    assert (copy.width, copy.height, pixel(copy)) == (5_000, 2, (9, 80, 200, 0))
    assert [notice.code for notice in notices] == ["TEXTURES_REDUCED"]


def test_the_largest_pictures_shrink_until_all_fit_with_mipmaps(monkeypatch):
    monkeypatch.setattr(limits, "PAGE_TEXTURE_BYTES", 256 * 256 * 5)
    large, small = read_image(picture("JPEG", (256, 256))), read_image(picture())
    shrunk, kept = fit_for_page([large, small])
    assert (shrunk.width, shrunk.media_type, kept) == (128, "image/jpeg", small)
    assert np.allclose(pixel(shrunk), pixel(large), atol=3)


def test_mutated_pictures_give_an_image_or_a_named_error():
    generator = random.Random(1)
    samples = [picture(format) for format in ("PNG", "JPEG", "WEBP", "TGA", "BMP", "GIF", "DDS")]
    outcomes = set()
    for _ in range(300):
        data = bytearray(generator.choice(samples))
        data[generator.randrange(len(data))] = generator.randrange(256)
        try:
            outcomes.add(read_image(bytes(data)).media_type.split("/")[0])
        except MeshCueError as error:
            outcomes.add(error.code)
    assert outcomes - {Code.TEXTURE_LIMIT} == {"image", Code.MODEL_FORMAT}


def test_a_picture_keeps_the_name_that_its_model_gives_it():
    output, collector = io.BytesIO(), ImageCollector()
    Pillow.new("RGB", (2, 2)).save(output, "BMP")
    collector.add("maps/oak\0.bmp", output.getvalue())
    assert [image.name for image in collector.finish()[0]] == ["maps/oak.bmp"]
