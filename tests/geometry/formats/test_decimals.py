import numpy as np
import pytest

from models3d.geometry.formats.words import Words


def parsed(spellings):
    return Words(" ".join(spellings).encode() + b"\n").floats(np.arange(len(spellings)))


@pytest.mark.parametrize("style", [".0f", ".6f", ".8f", ".12f", ".20f", "e", "+.9E", ".16e", ".18e", "g", ".17g", ""])
def test_every_printed_style_rounds_exactly_as_float_does(style):
    count = 5_000
    random = np.random.default_rng(5)
    numbers = random.normal(size=count) * 10.0 ** random.integers(-25, 25, count) ** random.integers(0, 2, count)
    spellings = [format(number, style) for number in numbers.tolist()]
    assert parsed(spellings).tolist() == [float(spelling) for spelling in spellings]


def test_unusual_spellings_are_read():
    spellings = ["1.", ".5", "-.5", "+2", "1e5", "1E-3", "1.5e+002", "1e100", "007", "12345678.5", "1,25", "2e-1", "3"]
    assert parsed(spellings).tolist() == [1, 0.5, -0.5, 2, 1e5, 1e-3, 150, 1e100, 7, 12345678.5, 1.25, 0.2, 3]


def test_words_that_are_no_number_are_nan():
    assert np.isnan(parsed(["-", ".", "e+05", "1.2.3", "1e", "1x", "--1", "1.#QNAN", "1,234.5", "1e+0x", "٣"])).all()
