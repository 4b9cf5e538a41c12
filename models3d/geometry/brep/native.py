"""OCCT's own BREP format, as text or binary."""

import io
import re

from OCP.BRep import BRep_Builder
from OCP.BRepTools import BRepTools
from OCP.TopoDS import TopoDS_Shape

from meshcue.contract import limits
from meshcue.contract.files.text import as_utf8
from models3d.geometry.brep.assembly import Product
from models3d.geometry.brep.compounds import Labels, assembly_of
from models3d.geometry.brep.kernel import check_finite, ending_if_stuck
from models3d.geometry.brep.shapes import from_bytes
from models3d.geometry.refusals import empty, malformed

_SECTION = re.compile(rb"(?:Locations|Curve2ds|Curves|Polygon3D|Surfaces|Triangulations) +(\d+)")
_CUT_OFF = "The BREP file is cut off: its table of shapes is incomplete."
# Many times what a sound file needs.
_LEAST_SECONDS, _SECONDS_A_MIB = 2, 0.5


def read_native(data: bytes) -> Product:
    is_binary = b"Open CASCADE Topology V" in data[:64]
    # After a word in place of a number, OCCT's stream gives nothing more, and it waits for the end of a list for ever.
    with ending_if_stuck(_LEAST_SECONDS + _SECONDS_A_MIB * len(data) / limits.MIB):
        shape = _read_binary(data) if is_binary else _read_text(as_utf8(data))
    if shape.IsNull():
        raise empty("It holds no geometry.")
    # Triangles saved with exact faces may be of any coarseness. Faces that have nothing else keep theirs.
    BRepTools.Clean_s(shape)
    return assembly_of(shape, Labels())


def _read_text(text: bytes) -> TopoDS_Shape:
    if b"CASCADE Topology V" not in text[:256]:
        raise malformed("It is not a BREP file: the CASCADE Topology heading is missing.")
    check_finite(text)
    text = _laid_out(text)
    count, table = _table_of_shapes(text)
    # Each shape ends in a star, and the last is followed by the top shape's orientation, number and location.
    if table.count(b"*") < count or (count and not re.search(rb"\*\s+[-+ie]\d+ \d+", table)):
        raise malformed(_CUT_OFF)
    shape = TopoDS_Shape()
    BRepTools.Read_s(shape, io.BytesIO(text), BRep_Builder())
    return shape


def _laid_out(text: bytes) -> bytes:
    """OCCT compares its heading as a whole line, and after a face takes one line, empty or not, for its triangles."""
    lines = b"\n".join(filter(None, map(bytes.strip, text.split(b"\n"))))
    return re.sub(rb"(\nFa\n.*\n)(?!2\s)", rb"\1\n", lines) + b"\n"


def _read_binary(data: bytes) -> TopoDS_Shape:
    count, table = _table_of_shapes(data)
    # The last shape ends in a star, and nine bytes follow: the top shape's orientation, number and location.
    if count and (table[-10:-9] != b"*" or table.count(b"*") < count):
        raise malformed(_CUT_OFF)
    return from_bytes(data)


def _table_of_shapes(data: bytes) -> tuple[int, bytes]:
    """OCCT trusts the file's counts, and loops or crashes when it runs out of bytes."""
    heading = re.search(rb"TShapes +(\d{1,18})\s", data)
    if heading is None:
        raise malformed(_CUT_OFF)
    if any(len(count) > 18 or int(count) > len(data) for count in _SECTION.findall(data)):
        raise malformed("It declares more curves or surfaces than a file of its size can hold.")
    return int(heading[1]), data[heading.end() :]
