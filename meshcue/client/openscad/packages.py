"""OpenSCAD's 3MF has fresh ids and the date in it. Without them, the same shape gives the same bytes."""

import re
import zipfile
from pathlib import Path

_CHANGING = re.compile(
    rb'\s\w+:UUID="[^"]*"|<metadata\s[^>]*name="(?:Creation|Modification)Date"[^>]*>[^<]*</metadata>'
)


def make_repeatable(path: Path) -> None:
    with zipfile.ZipFile(path) as package:
        members = {name: package.read(name) for name in sorted(package.namelist())}
    with zipfile.ZipFile(path, "w") as package:
        for name, content in members.items():
            steady = _CHANGING.sub(b"", content) if name.endswith(".model") else content
            package.writestr(zipfile.ZipInfo(name), steady, zipfile.ZIP_DEFLATED, compresslevel=1)
