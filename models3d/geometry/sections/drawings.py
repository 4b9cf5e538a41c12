"""Outlines as SVG and DXF text, at true scale."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from itertools import groupby

import numpy as np

from meshcue.contract.files.formats import MILLIMETRES
from models3d.geometry.sections.cutting import Outline

_MILLIMETRES: dict[str, float] = {str(units): factor for units, factor in MILLIMETRES.items()}
_DXF_UNITS = {25.4: 1, 304.8: 2, 1: 4, 10: 5, 1000: 6, 0.001: 13}
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NOT_IN_A_LAYER_NAME = re.compile("[^A-Za-z0-9_-]+")
_LAYER_NAME_CHARACTERS = 31


def svg(outlines: Sequence[Outline], names: Mapping[int, str], units: str) -> str:
    """V is up. Without units, the drawing has no physical size and one unit is one of the file's."""
    points = np.concatenate([outline.points for outline in outlines]) * [1, -1]
    margin = np.ptp(points, axis=0).max() / 100
    low, size = points.min(axis=0) - margin, np.ptp(points, axis=0) + 2 * margin
    width, height = (f"{side * _MILLIMETRES.get(units, 1):.10g}{'mm' * (units in _MILLIMETRES)}" for side in size)
    view = " ".join(f"{value:.10g}" for value in (*low, *size))
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="{view}"'
        f' fill="none" stroke="black" stroke-width="{margin / 5:.3g}">'
    ]
    for part, own in groupby(outlines, lambda outline: outline.part):
        path = "".join(
            f"M{' '.join(f'{u:.10g},{0 - v:.10g}' for u, v in outline.points.tolist())}{'Z' * outline.closed}"
            for outline in own
        )
        lines.append(f'<path d="{path}"><title>{escape(_NOT_IN_XML.sub(" ", names[part]))}</title></path>')
    return "\n".join([*lines, "</svg>\n"])


def dxf(outlines: Sequence[Outline], names: Mapping[int, str], units: str) -> str:
    """Release 12, which every cutter and CAD program reads, in the file's units and with a layer a part."""
    code = _DXF_UNITS.get(_MILLIMETRES.get(units, 0), 0)
    records = [f"0\nSECTION\n2\nHEADER\n9\n$ACADVER\n1\nAC1009\n9\n$INSUNITS\n70\n{code}\n0\nENDSEC"]
    records.append("0\nSECTION\n2\nENTITIES")
    for outline in outlines:
        layer = _NOT_IN_A_LAYER_NAME.sub("_", names[outline.part])[:_LAYER_NAME_CHARACTERS]
        records.append(f"0\nPOLYLINE\n8\n{layer}\n66\n1\n10\n0\n20\n0\n30\n0\n70\n{int(outline.closed)}")
        records += [f"0\nVERTEX\n8\n{layer}\n10\n{u:.12g}\n20\n{v:.12g}" for u, v in outline.points.tolist()]
        records.append(f"0\nSEQEND\n8\n{layer}")
    return "\n".join([*records, "0\nENDSEC\n0\nEOF\n"])
