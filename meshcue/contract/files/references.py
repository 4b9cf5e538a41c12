"""Which other files a model names, and where they may lie. The client sends these, and the server opens no others.

Nothing here judges a model: a file that cannot be understood names nothing, and its reader says what is wrong.
"""

import json
import mmap
import posixpath
import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from meshcue.contract import limits
from meshcue.contract.files.formats import FORMATS, format_named_by
from meshcue.contract.files.text import UTF16_MARKS, as_name, as_utf8
from meshcue.contract.files.wavefront import TEXTURE_STATEMENTS, library_names, material_statements, texture_map

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".avif", ".ktx2", ".bmp", ".tga", ".tif", ".tiff", ".gif", ".dds")
BUFFER_SUFFIXES = (".bin", ".glbin", ".glbuf")
LIBRARY_SUFFIXES = (".mtl",)
STEP_SUFFIXES = FORMATS["step"].suffixes

_HEAD_BYTES = 1 << 16
_LONGEST_STATEMENT = 4096
_DEEPEST_TAIL = 4
_ABSOLUTE = re.compile(r"/|[A-Za-z]:|[A-Za-z][\w+.-]*://")
_STEP_STRING = re.compile(rb"'((?:[^']|'')*+)'|;")
_STEP_ENTITY = re.compile(rb"(?:DOCUMENT(?:_FILE)?|EXTERNAL_(?:IDENTIFICATION_ASSIGNMENT|SOURCE))\s*\(")
_STEP_ESCAPE = re.compile(r"\\X([24])\\((?:[0-9A-F]{4})+)\\X0\\|\\X\\([0-9A-F]{2})|\\S\\(.)|\\\\|''")

Content = bytes | mmap.mmap


@dataclass(frozen=True)
class Reference:
    name: str
    """As the file writes it, with the format's own escapes undone."""
    suffixes: tuple[str, ...]
    """What a file named in this place is expected to end in."""

    def accepts(self, file_name: str) -> bool:
        return file_name.lower().endswith(self.suffixes)


Locate = Callable[[Reference, str], tuple[str, Path] | None]
"""Given a reference and the folder of the file that makes it: the sidecar's key and its file, if there is one."""


def follow_references(model: Path, name: str, locate: Locate) -> dict[str, Path]:
    """Everything that a model needs, through any chain of files. Stops one past `limits.SIDECARS`."""
    found: dict[str, Path] = {}
    waiting = deque([("", references(model, name))])
    while waiting:
        folder, named = waiting.popleft()
        for reference in named:
            located = locate(reference, folder)
            if located is None or located[0] in found:
                continue
            key, path = located
            found[key] = path
            if len(found) > limits.SIDECARS:
                return found
            if reference.suffixes in (LIBRARY_SUFFIXES, STEP_SUFFIXES):
                waiting.append((posixpath.dirname(key), references(path, key)))
    return found


def references(path: Path, name: str) -> list[Reference]:
    """The files that this one names itself, each once."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
        scan = _scanner(as_utf8(head).lstrip(), name)
        if scan is None or not head:
            return []
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
            named = dict.fromkeys(scan(as_utf8(mapped[:]) if head.startswith(UTF16_MARKS) else mapped))
    return [reference for reference in named if reference.name and "\0" not in reference.name]


def candidates(reference: str, folder: str = "") -> list[str]:
    """Where a file that is named in `folder` may lie, relative to the model's folder: the likeliest first.

    Exporters write the paths of their own machine, so the end of an absolute path is looked for beside the file.
    So is that of a picture's or a material library's relative path. Geometry is never guessed at in that way.
    """
    path = re.sub(r"(?i)^file:(?://)?", "", reference.replace("\\", "/"))
    steps = [step for step in path.split("/") if step not in ("", ".", "..") and not step.endswith(":")]
    absolute = _ABSOLUTE.match(path)
    options = [] if absolute else [path]
    is_image = path.lower().endswith(IMAGE_SUFFIXES)
    if absolute or is_image or path.lower().endswith(LIBRARY_SUFFIXES):
        options += ["/".join(steps[-depth:]) for depth in range(min(len(steps), _DEEPEST_TAIL), 0, -1)]
    if is_image:
        options += [f"textures/{steps[-1]}", f"../textures/{steps[-1]}"]
    # Some exporters write a material library's paths from the model's folder instead of its own.
    bases = (folder, "") if is_image else (folder,)
    return list(dict.fromkeys(posixpath.normpath(posixpath.join(base, option)) for option in options for base in bases))


def folded(name: str) -> str:
    """Equal for names that Windows or macOS takes for the same file."""
    return unicodedata.normalize("NFC", name).casefold()


def _scanner(head: bytes, name: str) -> Callable[[Content], Iterator[Reference]] | None:
    if name.lower().endswith(LIBRARY_SUFFIXES):
        return _in_library
    if head.startswith((b"glTF", b"{")):
        return _in_gltf
    if head[:3].lower() == b"ply":
        return _in_ply
    if b"ISO-10303-21" in head:
        return _in_step
    return _in_obj if format_named_by(name) is FORMATS["obj"] or b"mtllib" in head else None


def _offsets(content: Content, word: bytes) -> Iterator[int]:
    position = -1
    while (position := content.find(word, position + 1)) >= 0:
        yield position


def _in_obj(content: Content) -> Iterator[Reference]:
    for position in _offsets(content, b"mtllib"):
        before = as_utf8(content[max(position - 64, 0) : position]).rpartition(b"\n")[2]
        statement = re.match(rb"mtllib[ \t]([^\r\n]*)", content[position : position + _LONGEST_STATEMENT])
        if statement and not before.strip():
            yield from (Reference(name, LIBRARY_SUFFIXES) for name in library_names(statement[1]))


def _in_library(content: Content) -> Iterator[Reference]:
    for keyword, argument in material_statements(content[:]):
        if keyword in TEXTURE_STATEMENTS:
            yield Reference(texture_map(argument).file, IMAGE_SUFFIXES)


def ply_texture_names(header: bytes) -> list[str]:
    return [as_name(name) for name in re.findall(rb"(?im)^[ \t]*comment[ \t]+TextureFile[ \t]+(.*)", header)]


def _in_ply(content: Content) -> Iterator[Reference]:
    header = as_utf8(content[: max(content.find(b"end_header"), 0)])
    return (Reference(name, IMAGE_SUFFIXES) for name in ply_texture_names(header))


def _in_gltf(content: Content) -> Iterator[Reference]:
    text = content[20 : 20 + int.from_bytes(content[12:16], "little")] if content[:4] == b"glTF" else content[:]
    if b'"uri"' not in text:
        return
    try:
        document = json.loads(text.rstrip(b"\0").decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        return
    for kind, suffixes in (("buffers", BUFFER_SUFFIXES), ("images", IMAGE_SUFFIXES)):
        entries = document.get(kind) if isinstance(document, dict) else None
        # glTF 1.0 keys these by name.
        entries = list(entries.values()) if isinstance(entries, dict) else entries
        for entry in entries if isinstance(entries, list) else ():
            uri = entry.get("uri") if isinstance(entry, dict) else None
            if isinstance(uri, str) and uri[:5].lower() != "data:":
                # Some exporters do not encode, and their percent signs belong to the name.
                yield from (Reference(name, suffixes) for name in (unquote(uri), uri))


def _in_step(content: Content) -> Iterator[Reference]:
    for word in (b"DOCUMENT", b"EXTERNAL_"):
        for position in _offsets(content, word):
            entity = content[position : position + _LONGEST_STATEMENT]
            if not _STEP_ENTITY.match(entity):
                continue
            for string in _STEP_STRING.finditer(entity):
                if string[1] is None:
                    break
                name = _STEP_ESCAPE.sub(_unescaped, re.sub(rb"[\r\n]", b"", string[1]).decode(errors="replace"))
                if name.lower().endswith(STEP_SUFFIXES):
                    yield Reference(name, STEP_SUFFIXES)


def _unescaped(escape: re.Match[str]) -> str:
    if escape[2]:
        return bytes.fromhex(escape[2]).decode("utf-16-be" if escape[1] == "2" else "utf-32-be", errors="replace")
    if escape[3]:
        return chr(int(escape[3], 16))
    return chr(ord(escape[4]) % 128 + 128) if escape[4] else escape[0][0]
