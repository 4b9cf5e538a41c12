"""Whether a 3MF is a slicer's project, and the bed of the printer that it was laid out for."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from scipy.spatial import ConvexHull

from meshcue.contract.errors import MeshCueError
from models3d.geometry.placements import Floats

if TYPE_CHECKING:
    from models3d.geometry.formats.threemf.package import Package

_BAMBU_SETTINGS = "Metadata/project_settings.config"
_PRUSA_FAMILY = ("Slic3r_PE", "SuperSlicer", "Slic3r")
_OBJECT_LISTS = ("Metadata/model_settings.config", *(f"Metadata/{program}_model.config" for program in _PRUSA_FAMILY))


@dataclass(frozen=True, eq=False)
class Bed:
    outline: Floats
    """(k, 2) corners in mm, of a convex shape."""
    height: float

    @cached_property
    def sides(self) -> Floats:
        """(k, 3): each side's outward normal and offset."""
        return np.asarray(ConvexHull(self.outline).equations)

    @classmethod
    def box(cls, width: float, depth: float, height: float) -> "Bed":
        return cls(np.array([(0, 0), (width, 0), (width, depth), (0, depth)], np.float64), height)


@dataclass(frozen=True, eq=False)
class SlicerProject:
    bed: Bed | None


def read_slicer_project(path: Path) -> SlicerProject | None:
    from models3d.geometry.formats.threemf.package import open_package

    with open_package(path) as package:
        bed = None
        # Settings that cannot be read leave the profile's bed, and the report names the bed that it used.
        with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError, MeshCueError):
            bed = _bed(package)
        return SlicerProject(bed) if bed or any(name in package for name in _OBJECT_LISTS) else None


def _bed(package: "Package") -> Bed | None:
    if _BAMBU_SETTINGS in package:
        settings = json.loads(package.read(_BAMBU_SETTINGS))
        return _parsed(settings["printable_area"], settings["printable_height"])
    for program in _PRUSA_FAMILY:
        if (name := f"Metadata/{program}.config") in package:
            settings = dict(re.findall(r"(?m)^; ?(\w+) ?=(.*)", package.read(name).decode(errors="replace")))
            return _parsed(settings["bed_shape"].split(","), settings["max_print_height"])
    return None


def _parsed(corners: list[str], height: str) -> Bed | None:
    outline = np.array([[float(number) for number in corner.split("x")] for corner in corners]).reshape(len(corners), 2)
    usable = np.isfinite(outline).all() and np.linalg.matrix_rank(outline - outline[:1]) == 2
    return Bed(outline, float(height)) if usable and 0 < float(height) < np.inf else None
