"""Numbers at known places in a text, converted eight digits at a time.

`np.loadtxt` wants whole lines of one shape, which real files do not keep to, and takes several times as long.
Here eight bytes are loaded as one integer and folded into their value with three multiplications. A mantissa below
2**53 and a power of ten up to 22 are both exact, so their one product or quotient is rounded just as `float` rounds.
Longer mantissas get a correction, and every other spelling goes to `float` itself.
"""

import math

import numpy as np
from numpy.typing import NDArray

Offsets = NDArray[np.intp]

MARGIN = 32
"""Bytes of padding that a text needs at both ends, so that no load leaves it."""

_EACH_BYTE = 0x0101010101010101
_LAST_BYTES = np.array([(1 << 64) - (1 << (64 - 8 * count)) for count in range(9)], np.uint64)
_POWERS = np.array([float(10**power) for power in range(23)])
_LARGEST = 9 * 10**18
FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
"""By count: the mask that keeps that many of the bytes that `eight_bytes` gives."""


def eight_bytes(text: bytes, starts: Offsets) -> NDArray[np.uint64]:
    """The bytes from each offset on, the first in the lowest place."""
    loads: NDArray[np.uint64] = np.ndarray(len(text) - 7, "V8", text, strides=1)[starts].view("<u8")
    return loads


def parse_integers(text: bytes, starts: Offsets, ends: Offsets) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """The values, and which of the words are not whole numbers."""
    negative, starts = _signs(text, starts)
    values, unread = _digits(text, starts, ends)
    np.negative(values, out=values, where=negative)
    return values, unread | (starts >= ends)


def parse_floats(text: bytes, starts: Offsets, ends: Offsets) -> NDArray[np.float64]:
    """The values, with NaN for a word that is no number."""
    negative, first = _signs(text, starts)
    # Exporters write exponents as e+00; other widths leave a letter among the digits, and are read one by one.
    scientific = np.frombuffer(text, np.uint8).take(ends - 4) | 0x20 == ord("e")
    scientific &= ends - 4 > first
    last = ends - 4 * scientific
    point = np.minimum(first + _distance_to_point(text, first), last)
    whole, unread = _digits(text, first, point)
    after_point = np.minimum(point + 1, last)
    fraction, unread_fraction = _digits(text, after_point, last)
    places = last - after_point
    values: NDArray[np.float64] = whole * _POWERS.take(places, mode="clip") + fraction
    unread |= unread_fraction | (point - first + places == 0) | (point - first > 7)
    long = np.flatnonzero(values >= 2**53)
    mantissas = whole[long] * 10 ** places[long] + fraction[long]
    unread[long] |= values[long] > _LARGEST
    if scientific.any():
        exponents, unread_exponent = parse_integers(text, last + 1, ends)
        places -= exponents * scientific
        unread |= unread_exponent & scientific
        unread[long] |= places[long] < 0
        values *= _POWERS.take(-places, mode="clip")
    unread |= np.abs(places) >= len(_POWERS)
    divisors = _POWERS.take(places, mode="clip")
    values /= divisors
    if len(long):
        values[long] = _precise_quotients(mantissas.clip(0, _LARGEST), divisors[long])
    values *= 1 - 2 * negative.view(np.int8)
    if unread.any():
        values[unread] = _parse_any_spelling(text, starts[unread], ends[unread])
    return values


def _precise_quotients(mantissas: NDArray[np.int64], divisors: NDArray[np.float64]) -> NDArray[np.float64]:
    """For the 17 digits that Python and JavaScript print: the quotient, corrected by its remainder."""
    rounded = mantissas.astype(np.float64)
    quotients = rounded / divisors
    products = quotients * divisors
    # Dekker's product: halves of 26 bits multiply exactly, and give what rounding took from `products`.
    (a_high, a_low), (b_high, b_low) = _halves(quotients), _halves(divisors)
    lost = a_high * b_high - products + a_high * b_low + a_low * b_high + a_low * b_low
    remainders = rounded - products - lost + (mantissas - rounded.astype(np.int64))
    corrected: NDArray[np.float64] = quotients + remainders / divisors
    return corrected


def _halves(values: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    spread = values * (2**27 + 1)
    high = spread - (spread - values)
    return high, values - high


def _signs(text: bytes, starts: Offsets) -> tuple[NDArray[np.bool_], Offsets]:
    first = np.frombuffer(text, np.uint8).take(starts)
    negative = first == ord("-")
    return negative, starts + (negative | (first == ord("+")))


def _distance_to_point(text: bytes, starts: Offsets) -> NDArray[np.uint8]:
    """8 where none of the next eight bytes is a decimal point."""
    points = (eight_bytes(text, starts).view(np.uint8) == ord(".")).view("<u8")
    distances: NDArray[np.uint8] = np.bitwise_count((points - 1) & ~points) >> 3
    return distances


def _digits(text: bytes, starts: Offsets, ends: Offsets) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    lengths = ends - starts
    values, unread = _last_eight_digits(text, ends, lengths)
    longest = lengths.max(initial=0)
    for skipped in range(8, min(longest, 24), 8):
        leading, unread_leading = _last_eight_digits(text, ends - skipped, lengths - skipped)
        values += leading * 10**skipped
        unread |= unread_leading | (lengths > 24) | (leading >= _LARGEST // 10**skipped)
    return values, unread


def _last_eight_digits(text: bytes, ends: Offsets, lengths: Offsets) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    digits = eight_bytes(text, ends - 8)
    digits ^= ord("0") * _EACH_BYTE
    digits &= _LAST_BYTES.take(lengths, mode="clip")
    # Adding 118 carries any byte above 9 into its top bit.
    unread = ((digits + 118 * _EACH_BYTE) | digits) & (0x80 * _EACH_BYTE) != 0
    for bits, scale, kept in ((8, 10, 0x00FF00FF00FF00FF), (16, 100, 0x0000FFFF0000FFFF), (32, 10_000, 0xFFFFFFFF)):
        digits *= (scale << bits) + 1
        digits >>= bits
        digits &= kept
    return digits.view(np.int64), unread


def _parse_any_spelling(text: bytes, starts: Offsets, ends: Offsets) -> list[float]:
    words = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    try:
        return list(map(float, words))
    except ValueError:
        return list(map(parse_word, words))


def parse_word(word: bytes) -> float:
    # Exporters that follow the system's locale write a decimal comma.
    try:
        return float(word.replace(b",", b"."))
    except ValueError:
        return math.nan
