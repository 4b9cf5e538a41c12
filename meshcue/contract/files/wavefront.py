"""The statements of OBJ and MTL that name files. The client and the server's reader must read them alike."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from meshcue.contract.files.text import as_name, as_utf8, with_continuations_joined, without_comment

TEXTURE_STATEMENTS = {b"map_kd": "color_texture", b"map_ke": "emissive_texture", b"norm": "normal_texture"}
"""The maps that are shown, with their field of `Material`."""
OPACITY_STATEMENT = b"map_d"

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_OPTION = re.compile(
    rf"-(?:(o|s|t|mm)((?:\s+{_NUMBER}(?=\s)){{1,3}})"
    r"|(blendu|blendv|bm|boost|cc|clamp|colorspace|imfchan|texres|type)(\s+\S+))\s+"
)


@dataclass(frozen=True)
class TextureMap:
    file: str
    options: dict[str, list[str]] = field(default_factory=dict)


def library_names(argument: bytes) -> list[str]:
    """The files of one `mtllib`. Spaces part them only after `.mtl`, because exporters do not quote names."""
    names = re.split(r"""(?i)(?:(?<=\.mtl)|(?<=\.mtl["']))\s+""", as_name(argument))
    return [_unquoted(name) for name in names if name]


def material_statements(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each keyword of an MTL file in lower case, with what follows it."""
    for line in with_continuations_joined(as_utf8(data)).split(b"\n"):
        keyword, *rest = line.split(maxsplit=1) or [b"#"]
        yield keyword.lower(), without_comment(b"".join(rest))


def texture_map(argument: bytes) -> TextureMap:
    text, options, position = as_name(argument), {}, 0
    while option := _OPTION.match(text, position):
        options[option[1] or option[3]] = (option[2] or option[4]).split()
        position = option.end()
    # Some exporters put the options last.
    return TextureMap(_unquoted(re.split(r"(?<=\.\w{3})\s+-(?:bm|s|o|clamp)\s", text[position:])[0]), options)


def _unquoted(name: str) -> str:
    return name[1:-1] if len(name) > 1 and name[0] == name[-1] and name[0] in "\"'" else name
