import io

import numpy as np
import pytest
from PIL import Image

from models3d.geometry.rendering.png import encode


@pytest.mark.parametrize("shape", [(1, 1, 3), (7, 300, 3), (40, 1, 4), (65, 33, 4)])
def test_a_picture_is_read_back_as_it_was(shape):
    pixels = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)
    data = encode(Image.fromarray(pixels))
    Image.open(io.BytesIO(data)).verify()
    assert np.array_equal(Image.open(io.BytesIO(data)), pixels)
