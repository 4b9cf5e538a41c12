"""The filament that a slicer's brush left on a triangle.

The value is a tree in hexadecimal digits, read from the right. A digit's two low bits say how many sides of a triangle
are split, and one child more than that follows. With none split, the two high bits are the filament; 3 there means 3
plus the next digit, to which one more digit is added for as long as they are F.
"""

from collections import defaultdict

UNPAINTED = 0

# Each child's share of its parent's area, in the order in which they are written.
_SHARES = {1: (0.5, 0.5), 2: (0.5, 0.25, 0.25), 3: (0.25, 0.25, 0.25, 0.25)}


def painted_filament(code: str) -> int:
    """The one that covers most of the triangle, counted from 1. UNPAINTED too for a value that cannot be read."""
    digits = (int(digit, 16) for digit in reversed(code.strip()))
    covered: defaultdict[int, float] = defaultdict(float)
    waiting = [1.0]
    try:
        while waiting:
            share = waiting.pop()
            filament, split_sides = divmod(next(digits), 4)
            if split_sides:
                waiting += [share * part for part in reversed(_SHARES[split_sides])]
                continue
            more = filament == 3
            while more:
                digit = next(digits)
                filament += digit
                more = digit == 15
            covered[filament] += share
    except (StopIteration, ValueError):
        return UNPAINTED
    return max(covered, key=lambda filament: (covered[filament], filament))
