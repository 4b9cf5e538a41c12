"""What a slicer's project says beside the model: names, helper volumes, filaments and plates.

Bambu Studio and OrcaSlicer describe each component of an object as a `part`. PrusaSlicer and its forks keep one mesh an
object, and describe ranges of its triangles as `volume`s.
"""

import json
import re
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from meshcue.contract.files.materials import Role
from models3d.geometry.formats.threemf.library import Library, Rgba, parse_color
from models3d.geometry.formats.threemf.markup import whole_number
from models3d.geometry.formats.threemf.package import Package
from models3d.geometry.formats.threemf.rows import UNSET, optional_index

_BAMBU_OBJECTS, _BAMBU_SETTINGS = "Metadata/model_settings.config", "Metadata/project_settings.config"
_PRUSA_FAMILY = ("Slic3r_PE", "SuperSlicer", "Slic3r")
_ROLES: dict[str, Role] = {
    "modifier_part": "modifier",
    "negative_part": "negative",
    "support_blocker": "support_blocker",
    "support_enforcer": "support_enforcer",
    "ParameterModifier": "modifier",
    "NegativeVolume": "negative",
    "SupportBlocker": "support_blocker",
    "SupportEnforcer": "support_enforcer",
}
CURA_ROLES: dict[str, Role] = {
    "cura:infill_mesh": "modifier",
    "cura:cutting_mesh": "modifier",
    "cura:anti_overhang_mesh": "support_blocker",
    "cura:support_mesh": "support_enforcer",
}
"""Cura keeps these switches in the model itself, as an object's metadata."""
_PRINTED = ("", "normal_part", "ModelPart")


@dataclass(frozen=True)
class Volume:
    id: int = UNSET
    name: str = ""
    role: Role = "model"
    filament: int = 0
    """Counted from 1; 0 takes the object's."""
    triangles: range | None = None


@dataclass(frozen=True)
class ObjectSettings:
    name: str = ""
    filament: int = 0
    volumes: tuple[Volume, ...] = ()


@dataclass(frozen=True)
class Project:
    objects: dict[int, ObjectSettings] = field(default_factory=dict)
    """By id in the root model."""
    plates: dict[tuple[int, int], int] = field(default_factory=dict)
    """By an object's id and which of its build items it is, counted from 0."""
    filaments: list[Rgba | None] = field(default_factory=list)


def read_project(package: Package, library: Library) -> Project:
    """Empty for a 3MF that no slicer wrote."""
    if _BAMBU_OBJECTS in package:
        tree = package.tree(_BAMBU_OBJECTS)
        return Project(_objects(tree), _plates(tree), _bambu_filaments(package, library))
    for program in _PRUSA_FAMILY:
        if (objects := f"Metadata/{program}_model.config") in package:
            return Project(_objects(package.tree(objects)), {}, _prusa_filaments(package, f"Metadata/{program}.config"))
    return Project(filaments=_bambu_filaments(package, library))


def _metadata(element: Element) -> dict[str, str]:
    return {entry.get("key", ""): entry.get("value", "") for entry in element.findall("metadata")}


def _filament(metadata: dict[str, str]) -> int:
    return max(optional_index(metadata.get("extruder")), 0)


def _objects(tree: Element) -> dict[int, ObjectSettings]:
    objects = {}
    for element in tree.findall("object"):
        metadata = _metadata(element)
        volumes = tuple(_volume(child) for child in element if child.tag in ("part", "volume"))
        objects[optional_index(element.get("id"))] = ObjectSettings(
            metadata.get("name", ""), _filament(metadata), volumes
        )
    return objects


def _volume(element: Element) -> Volume:
    metadata = _metadata(element)
    kind = element.get("subtype") or metadata.get("volume_type") or metadata.get("part_type") or ""
    # Forks add kinds of their own, such as seam and brim volumes, and none of those is printed.
    printed = kind in _PRINTED and (kind != "" or metadata.get("modifier") != "1")
    triangles = None
    if "firstid" in element.attrib:
        first, last = (whole_number(element.get(name), f"A volume's {name}") for name in ("firstid", "lastid"))
        triangles = range(first, last + 1)
    role = "model" if printed else _ROLES.get(kind, "modifier")
    return Volume(optional_index(element.get("id")), metadata.get("name", ""), role, _filament(metadata), triangles)


def _plates(tree: Element) -> dict[tuple[int, int], int]:
    plates = {}
    for position, plate in enumerate(tree.findall("plate"), 1):
        stated = optional_index(_metadata(plate).get("plater_id"))
        for instance in map(_metadata, plate.findall("model_instance")):
            key = optional_index(instance.get("object_id")), optional_index(instance.get("instance_id", "0"))
            plates[key] = stated if stated > 0 else position
    return plates


def _bambu_filaments(package: Package, library: Library) -> list[Rgba | None]:
    if _BAMBU_SETTINGS not in package:
        return []
    try:
        colors = json.loads(package.read(_BAMBU_SETTINGS)).get("filament_colour", [])
        return [parse_color(color) for color in (colors.split(";") if isinstance(colors, str) else colors)]
    except (ValueError, AttributeError, TypeError, RecursionError):
        library.notice("MISSING_FILAMENTS", "The project's settings cannot be read, so filament colours are not shown.")
        return []


def _prusa_filaments(package: Package, member: str) -> list[Rgba | None]:
    """An extruder's own colour is shown in place of its filament's, as in the slicer."""
    settings = package.read(member).decode(errors="replace") if member in package else ""
    colors: dict[int, Rgba | None] = {}
    for key in ("extruder_colour", "filament_colour"):
        line = re.search(rf"^; ?{key} ?=(.*)", settings, re.MULTILINE)
        for index, text in enumerate(line[1].replace('"', "").split(";") if line else ()):
            colors[index] = colors.get(index) or parse_color(text)
    return list(colors.values())
