"""The materials, pictures and notices that a package's scene has gathered so far."""

import re

from meshcue.contract import limits
from meshcue.contract.files.materials import Material
from meshcue.contract.notices import Notice
from models3d.geometry.formats.threemf.package import Package, member_key
from models3d.geometry.images import ImageCollector

Rgba = tuple[int, ...]

_COLOR = re.compile(r"#?((?:[0-9A-Fa-f]{2}){3,4})")


class Library:
    def __init__(self, package: Package) -> None:
        self.materials: list[Material] = []
        self.images = ImageCollector()
        self.notices: dict[str, Notice] = {}
        self.baked: dict[object, int | None] = {}
        """The pictures that were made from several layers, by those layers."""
        self._package = package
        self._plain: dict[tuple[Rgba, str], int] = {}
        self._pictures: dict[str, bytes | None] = {}

    def add(self, material: Material) -> int:
        self.materials.append(material)
        return len(self.materials) - 1

    def plain(self, color: Rgba, name: str = "") -> int:
        """The material of one colour. An alpha of 0 is taken as unset, since it would hide the part."""
        if (color, name) not in self._plain:
            red, green, blue, alpha = (channel / 255 for channel in color)
            mode = {"alpha_mode": "blend"} if 0 < alpha < 1 else {}
            material = Material.model_validate({"name": name, "color": (red, green, blue, alpha or 1)} | mode)
            self._plain[color, name] = self.add(material)
        return self._plain[color, name]

    def picture(self, path: str) -> bytes | None:
        key = member_key(path)
        if key not in self._pictures:
            self._pictures[key] = self._package.read(path, limits.FILE_BYTES) if path in self._package else None
        return self._pictures[key]

    def notice(self, code: str, message: str) -> None:
        """Only the first of each code is kept."""
        if code not in self.notices:
            self.notices[code] = Notice(code=code, message=message)


def parse_color(text: str) -> Rgba | None:
    match = _COLOR.fullmatch(text.strip())
    return tuple(bytes.fromhex(match[1].ljust(8, "F"))) if match else None
