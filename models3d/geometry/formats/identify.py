"""Which format a file is in: by its content first, and by its suffix where the content does not tell."""

import re
import zipfile
from pathlib import Path, PurePosixPath

from meshcue.contract.errors import MeshCueError
from meshcue.contract.files.formats import FORMATS, Format, format_named_by
from meshcue.contract.files.text import as_utf8
from models3d.geometry.refusals import MESH_THE_POINTS, empty, malformed
from models3d.geometry.source import Source

ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")

_HEAD_BYTES = 1 << 16
_SUPPORTED = f"Publish one of these formats: {', '.join(FORMATS).upper()}."
_TEXT_SIGNATURES = {
    "ply": rb"(?i)\Aply\s",
    "step": rb"(?is)\A(?:/\*.*?\*/\s*)?ISO-10303-21\s*;",
    "brep": rb"\A(?:DBRep_DrawableShape|CASCADE Topology V|Open CASCADE Topology V)",
    "off": rb"\A(?:#[^\n]*\n\s*)*+(?:ST)?C?N?4?n?OFF(?![A-Za-z])",
    "gltf": rb'(?s)\A\{.*"(?:asset|accessors|bufferViews)"\s*:',
    "stl": rb"(?is)\Asolid.*?(?:facet\s+normal|outer\s+loop|endsolid)",
    "obj": rb"(?m)^[ \t]*v[ \t]+[-+.\d]\S*[ \t]+[-+.\d]\S*[ \t]+[-+.\d]",
}
_IGES_START = re.compile(rb"[^\n]{72}S[ 0]{6}1")
_WEB_PAGE = re.compile(rb"(?is)(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype\s+html|html|head|body|script|meta)\b")

_STEP = "Export it as STEP (AP242 or AP214)"
_GLB = "Export it as glTF Binary (.glb)"
_MESH = "Export it as 3MF or STL"
_NATIVE = (
    ("a SolidWorks", ".sldprt .sldasm .slddrw", _STEP),
    ("an Inventor", ".ipt .iam", _STEP),
    ("a Fusion", ".f3d .f3z", _STEP),
    ("a CATIA", ".catpart .catproduct .cgr .3dxml", _STEP),
    ("a Creo or NX", ".prt .asm", _STEP),
    ("a Solid Edge", ".par .psm", _STEP),
    ("a Parasolid", ".x_t .x_b", _STEP),
    ("an ACIS", ".sat .sab", _STEP),
    ("a JT", ".jt", _STEP),
    ("a FreeCAD", ".fcstd", _STEP),
    ("a Rhino", ".3dm", _STEP),
    ("a Shapr3D", ".shapr", _STEP),
    ("a SpaceClaim", ".scdoc", _STEP),
    ("a SolveSpace", ".slvs", _STEP),
    ("an AutoCAD", ".dwg .dxf", "Export its solids as STL or IGES"),
    ("a Revit", ".rvt .rfa", "Export it as OBJ or STL"),
    ("an IFC", ".ifc", _GLB),
    ("a SketchUp", ".skp", _GLB),
    ("a Blender", ".blend", _GLB),
    ("a 3ds Max", ".max .3ds", _GLB),
    ("a Maya", ".ma .mb", _GLB),
    ("a Cinema 4D", ".c4d", _GLB),
    ("a ZBrush", ".ztl .zpr", "Export it as OBJ"),
    ("an FBX", ".fbx", _GLB),
    ("a COLLADA", ".dae", _GLB),
    ("a USD", ".usd .usda .usdc .usdz", _GLB),
    ("a VRML or X3D", ".wrl .vrml .x3d", _GLB),
    ("an AMF", ".amf", _MESH),
    ("a point cloud", ".xyz .pts .ptx .pcd .las .laz .e57", MESH_THE_POINTS),
    ("a G-code", ".gcode .bgcode", "Export the model that was sliced as 3MF or STL"),
)
_NATIVE_MAGIC = {
    b"BLENDER": ".blend",
    b"Kaydara FBX Binary": ".fbx",
    b"; FBX ": ".fbx",
    b"3D Geometry File Format": ".3dm",
    b"V5_CFV2": ".catpart",
    b"#UGC:": ".prt",
    b"SPLMSSTR": ".prt",
    b"**ABCDEFGHIJKLMNOPQRSTUVWXYZ": ".x_t",
    b"AC10": ".dwg",
    b"PXR-USDC": ".usd",
    b"#usda": ".usd",
    b"#VRML": ".wrl",
    b"\xff\xfe\xff\x0eS\x00k\x00e\x00t\x00c\x00h": ".skp",
}
_OTHER_MAGIC = {
    b"\xd0\xcf\x11\xe0": ("a native CAD or Office file", f"{_STEP}, then publish that."),
    b"%PDF": ("a PDF document", _SUPPORTED),
    b"\x89PNG": ("a PNG picture", _SUPPORTED),
    b"\xff\xd8\xff": ("a JPEG picture", _SUPPORTED),
    b"Rar!": ("a RAR archive", "Unpack it, or pack it as a ZIP."),
    b"7z\xbc\xaf": ("a 7-Zip archive", "Unpack it, or pack it as a ZIP."),
    b"\x1f\x8b": ("a gzip archive", "Unpack it, then publish the model in it."),
    b"\x00\x05\x16\x07": ("the macOS metadata of a file", "Publish the file of the same name without the `._`."),
    b"version https://git-lfs": ("a Git LFS pointer", "Run `git lfs pull` to fetch the real file, then publish it."),
}


def identify(source: Source) -> Format:
    with source.path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    size = source.path.stat().st_size
    # A binary STL's header is free text, so only a count that fits the size exactly outranks a signature.
    if size >= 84 and size == 84 + 50 * int.from_bytes(head[80:84], "little"):
        return FORMATS["stl"]
    if head.startswith(b"glTF"):
        return FORMATS["glb"]
    if head.startswith(ZIP_MAGIC) and is_3mf(source.path):
        return FORMATS["3mf"]
    text = as_utf8(head)
    if size <= _HEAD_BYTES and not text.strip():
        raise empty("The file is empty.", "Check that the export or download finished, then publish it again.")
    found = _format_of_text(text)
    # OBJ's signature is too weak to outrank a native suffix.
    refusal = native_refusal(PurePosixPath(source.name).suffix) if found in (None, FORMATS["obj"]) else None
    if refusal:
        raise refusal
    _refuse_known_content(head, text.lstrip())
    found = found or format_named_by(source.name)
    if head.startswith(ZIP_MAGIC) and found is not FORMATS["3mf"]:
        raise malformed("It is a ZIP archive, not a model.", "Unpack it, then publish the model in it.")
    if found is None:
        raise malformed("It is not a 3D model in a format that MeshCue reads.", _SUPPORTED)
    return found


def is_3mf(path: Path) -> bool:
    """Whether a ZIP is a 3MF package rather than an archive of files."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = [name.lower().replace("\\", "/").lstrip("/") for name in archive.namelist()]
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return False
    packaged = "_rels/.rels" in names
    return any(name.endswith(".model") and (packaged or name.startswith("3d/")) for name in names)


def native_refusal(suffix: str) -> MeshCueError | None:
    """What to say of a file in one program's own format, if `suffix` names one."""
    if suffix.lower() == ".scad":
        return malformed(
            "It is OpenSCAD code, which the server never runs.",
            "Publish it with `meshcue open FILE.scad` or the `meshcue-mcp` tools, which compile it on your computer."
            " Or export it as 3MF or STL.",
        )
    for program, suffixes, export in _NATIVE:
        if suffix.lower() in suffixes.split() and not format_named_by(f"model{suffix}"):
            return malformed(f"It is {program} file, which MeshCue does not read.", f"{export}, then publish that.")
    return None


def _refuse_known_content(head: bytes, text: bytes) -> None:
    for magic, (kind, remedy) in _OTHER_MAGIC.items():
        if head.startswith(magic) or text.startswith(magic):
            raise malformed(f"It is {kind}, not a model that MeshCue reads.", remedy)
    if _WEB_PAGE.match(text):
        remedy = "Download the model itself (the page's Raw or Download link), then publish it."
        raise malformed("It is an HTML page, not a model.", remedy)
    suffix = next((suffix for magic, suffix in _NATIVE_MAGIC.items() if head.startswith(magic)), "")
    if re.search(rb"FILE_SCHEMA\s*\(\s*\(\s*'IFC", text):
        suffix = ".ifc"
    refusal = native_refusal(suffix)
    if refusal:
        raise refusal


def _format_of_text(text: bytes) -> Format | None:
    # IGES is read by column, so its leading spaces count.
    if _IGES_START.match(text):
        return FORMATS["iges"]
    text = text.lstrip()
    return next((FORMATS[name] for name, pattern in _TEXT_SIGNATURES.items() if re.search(pattern, text)), None)
