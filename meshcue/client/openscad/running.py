"""One run of OpenSCAD on a design.

The main file goes in on standard input with the values after it. `-D` would also set any variable of the same name in
each `use`d library, and OpenSCAD would read the file again, perhaps after the next save.
"""

import codecs
import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from meshcue.client import processes
from meshcue.client.client import Report
from meshcue.client.openscad import drawings, literals
from meshcue.client.openscad.design import Design
from meshcue.client.openscad.program import Program
from meshcue.contract.files.text import UTF16_MARKS, as_utf8
from meshcue.contract.sources import Value

# OpenSCAD puts this between a file and its -D options, and lets the assignments after it overwrite earlier ones.
_END_OF_FILE = b"\n\x03\n"


@dataclass(frozen=True)
class Run:
    status: int
    output: str
    result: Path
    files: set[Path]
    """Those that it read, and the data files that it looked for."""


@dataclass
class Runner:
    program: Program
    design: Design
    scratch: Path
    tick: Report
    _listed: dict[str, Run] = field(default_factory=dict)

    @cached_property
    def _mirror(self) -> Path | None:
        """OpenSCAD stops at a byte-order mark. Where an included file has one, clean copies are compiled."""
        included = (data for path, data in self.design.code.items() if path != self.design.main)
        if not any(data.startswith((codecs.BOM_UTF8, *UTF16_MARKS)) for data in included):
            return None
        mirror = self.scratch / "mirror"
        for path, data in self.design.code.items():
            copy = mirror / path.relative_to(path.anchor)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(as_utf8(data))
        return mirror

    def listing(self, values: Mapping[str, Value]) -> Run:
        """The design as a tree of plain solids. That is quick, and names the data files without opening them."""
        if (key := repr(values)) not in self._listed:
            code, flags = self._with(values)
            # Without --render, $preview would be true.
            self._listed[key] = self._run(f"listing{len(self._listed)}.csg", code, [*flags, "--render"])
        return self._listed[key]

    def solid(self, values: Mapping[str, Value]) -> Run:
        if self._mirror:
            for path in self.listing(values).files:
                if not (copy := self._mirrored(path)).exists() and path.is_file():
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, copy)
        return self._export(*self._with(values))

    def sheet(self, values: Mapping[str, Value], thickness: float) -> Run:
        """A 2D design, extruded. Its tree of solids keeps circles exact, where SVG rounds each of their corners."""
        tree = self.listing(values).result.read_bytes()
        # The tree has the strings of text() without escapes: read again, what follows a quote would be code.
        if b"text(" in tree:
            drawing = self._run("outline.svg", *self._with(values))
            if drawing.status:
                return drawing
            tree = drawings.polygons_of(drawing.result.read_text("utf-8", "replace")).encode()
        return self._export(b"linear_extrude(height = %g) {\n%s\n}" % (thickness, tree), [])

    def _export(self, code: bytes, flags: list[str]) -> Run:
        if self.program.keeps_colours:
            return self._run("model.3mf", code, flags)
        return self._run("model.stl", code, [*flags, "--export-format=binstl"])

    def _with(self, values: Mapping[str, Value]) -> tuple[bytes, list[str]]:
        code, flags = as_utf8(self.design.code[self.design.main]) + _END_OF_FILE, []
        for name, value in values.items():
            if name in self.design.assigned_in_main:
                code += f"{name} = {literals.written(value)};\n".encode()
            else:
                # A used file may include the same settings, and must then see the same value.
                flags += ["-D", f"{name}={literals.written(value)}"]
        return code, flags

    def _run(self, name: str, code: bytes, flags: list[str]) -> Run:
        feed, result, needs = self.scratch / "input", self.scratch / name, self.scratch / "needs"
        feed.write_bytes(code)
        needs.write_bytes(b"")
        command = [self.program.path, *self.program.flags, *flags, "-o", str(result), "-d", str(needs), "-"]
        folder = self._mirrored(self.design.main.parent)
        title = f"Compiling {self.design.main.name}"
        finished = processes.run(title, command, folder, self.scratch / "log", self.tick, feed)
        # A rule for make: the target, then a file a line.
        listed = re.split(r" \\\r?\n\t", os.fsdecode(needs.read_bytes()).removesuffix("\n").removesuffix("\r"))[1:]
        files = {self.path_of(entry.replace("\\ ", " ")) for entry in listed}
        output = finished.output.replace(self._mirror.as_posix(), "") if self._mirror else finished.output
        return Run(finished.status, output, result, files)

    def path_of(self, named: str) -> Path:
        """The user's file behind a name that OpenSCAD gives."""
        if Path(named).name == "<stdin>":
            return self.design.main
        path = Path(os.path.normpath(self._mirrored(self.design.main.parent) / named))
        if self._mirror and path.is_relative_to(self._mirror):
            return self.design.main.anchor / path.relative_to(self._mirror)
        return path

    def _mirrored(self, path: Path) -> Path:
        return self._mirror / path.relative_to(path.anchor) if self._mirror else path
