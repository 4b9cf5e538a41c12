"""A 2D design's outline as code again, from the SVG that OpenSCAD exports. Only its numbers are taken."""

import re

from meshcue.client.openscad.literals import NUMBER

_PATH = re.compile(r'<path\s[^>]*?\bd="([^"]*)"')
_POINT = re.compile(rf"(-?{NUMBER}),(-?{NUMBER})")


def polygons_of(svg: str) -> str:
    """Importing the SVG instead would move the design to the corner of its page."""
    return "\n".join(map(_polygon, _PATH.findall(svg)))


def _polygon(path: str) -> str:
    points: list[list[float]] = []
    rings = []
    for ring in path.split("M")[1:]:
        start = len(points)
        # In SVG, Y points down.
        points += [[float(x), -float(y)] for x, y in _POINT.findall(ring)]
        rings.append(list(range(start, len(points))))
    return f"polygon({points}, {rings});"
