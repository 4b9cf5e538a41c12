"""The table of model formats. A new format is one line here and one reader in `models3d.geometry.formats`."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

Units = Literal["mm", "cm", "m", "in", "ft", "unspecified"]
Up = Literal["y", "z"]

MILLIMETRES: dict[Units, float] = {"mm": 1, "cm": 10, "m": 1000, "in": 25.4, "ft": 304.8}
ARCHIVE_SUFFIXES = (".zip", ".gz", ".stpz")


@dataclass(frozen=True)
class Format:
    name: str
    reader: str
    """The module in `models3d.geometry.formats` whose `read(source)` gives a scene."""
    suffixes: tuple[str, ...]
    units: Units = "unspecified"
    up: Up = "z"
    states_units: bool = False
    """The file states its units and is converted on import, so they cannot be declared."""


FORMATS = {
    entry.name: entry
    for entry in (
        Format("stl", "stl", (".stl",)),
        Format("obj", "obj", (".obj",)),
        Format("ply", "ply", (".ply",)),
        Format("off", "off", (".off",)),
        Format("glb", "gltf", (".glb",), units="m", up="y"),
        Format("gltf", "gltf", (".gltf",), units="m", up="y"),
        Format("3mf", "threemf", (".3mf",), units="mm", states_units=True),
        Format("step", "step", (".step", ".stp"), units="mm", states_units=True),
        Format("iges", "iges", (".iges", ".igs"), units="mm", states_units=True),
        Format("brep", "occt_brep", (".brep", ".brp")),
    )
}


def format_named_by(file_name: str) -> Format | None:
    suffix = PurePosixPath(file_name).suffix.lower()
    return next((entry for entry in FORMATS.values() if suffix in entry.suffixes), None)
