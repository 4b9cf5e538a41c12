"""What must be known of an IGES file before OCCT, which reads half a file without complaint and recurses blindly."""

import re
from collections import defaultdict

from models3d.geometry.brep.assembly import count_placed
from models3d.geometry.brep.kernel import check_finite
from models3d.geometry.refusals import check_parts, malformed

_WIDTH = 80
_SECTION_COLUMN = 72
_NULL, _SUBFIGURE, _GROUP, _INSTANCE, _EXTERNAL_REFERENCE = 0, 308, 402, 408, 416
_GROUP_FORMS = (1, 7, 14, 15)
_FILE = 0


def checked_records(text: bytes) -> bytes:
    """The file with one record a line. Refuses one that is cut off, refers to other files, or nests without end."""
    lines = [line.rstrip() for line in text.rstrip(b"\x1a\0\n ").split(b"\n") if line.strip()]
    if len(lines) == 1:
        lines = [lines[0][start : start + _WIDTH] for start in range(0, len(lines[0]), _WIDTH)]
    sections: dict[bytes, list[bytes]] = defaultdict(list)
    for line in lines:
        sections[line[_SECTION_COLUMN : _SECTION_COLUMN + 1]].append(line)
    if not sections[b"T"]:
        raise malformed("The IGES file is cut off: it has no terminate record.")
    check_finite(b"\n".join(line[:64] for line in sections[b"P"] if b"H" not in line))
    try:
        _check_agreement(sections[b"D"], sections[b"P"])
        _check_structure(sections[b"D"], sections[b"P"])
    except (ValueError, IndexError) as error:
        raise malformed("It is not valid IGES: its directory does not match its parameters.") from error
    return b"\n".join(lines) + b"\n"


def _check_agreement(directory: list[bytes], parameters: list[bytes]) -> None:
    """OCCT skips an entity whose records disagree on its number or kind, or crashes on it."""
    # By the entry that they point back to, which is how OCCT finds them.
    openings = {line[64:_SECTION_COLUMN].strip().lstrip(b"0"): line for line in reversed(parameters)}
    for number, line in enumerate(directory, 1):
        if _leading_number(line[_SECTION_COLUMN + 1 :]) != number:
            raise malformed(f"It is not valid IGES: its directory is misnumbered at line {number:,}.")
        kind, opening = _field(line, 0), openings.get(b"%d" % number)
        if kind != _NULL and opening and _leading_number(opening) != kind:
            raise malformed(f"It is not valid IGES: the records of entity D{number} disagree on its kind.")


def _leading_number(text: bytes) -> int | None:
    found = re.match(rb" *(\d{1,8})", text)
    return int(found[1]) if found else None


def _check_structure(directory: list[bytes], parameters: list[bytes]) -> None:
    members: dict[int, list[int]] = {}
    for index, (first, second) in enumerate(zip(directory[::2], directory[1::2], strict=True)):
        kind, start = _field(first, 0), _field(first, 1) - 1
        length, form = _field(second, 3), _field(second, 4)
        if start + length > len(parameters):
            raise malformed("The IGES file is cut off: an entity's parameters are missing.")
        if kind in (_SUBFIGURE, _INSTANCE, _EXTERNAL_REFERENCE) or (kind == _GROUP and form in _GROUP_FORMS):
            record = b"".join(line[:64] for line in parameters[start : start + length])
            members[2 * index + 1] = _members(kind, record)
    held = {member for listed in members.values() for member in listed}
    count_placed(_FILE, lambda entry: members.get(entry, []) if entry else members, lambda _: 0)
    members[_FILE] = [entry for entry in members if entry not in held]
    leaves = {entry for entry, listed in members.items() if not any(member in members for member in listed)}
    check_parts(count_placed(_FILE, lambda entry: members.get(entry, []), leaves.__contains__))


def _members(kind: int, record: bytes) -> list[int]:
    """The directory entries that an instance, a subfigure or a group points to."""
    name = b""
    if string := re.search(rb"(\d+)H", record):
        end = string.end() + int(string[1])
        name, record = record[string.end() : end], record[: string.start()] + record[end:]
    if kind == _EXTERNAL_REFERENCE:
        cause = f"Some of its geometry is in an external file, {name.decode('latin-1')}."
        raise malformed(cause, "Export the assembly as one IGES or STEP file.")
    values = re.split(rb"[^-+.\w ]", record)
    if kind == _INSTANCE:
        return [int(values[1])]
    count_at = 3 if kind == _SUBFIGURE else 1
    return [entry for value in values[count_at + 1 :][: int(values[count_at])] if (entry := int(value.strip() or 0))]


def _field(line: bytes, number: int) -> int:
    return int(line[8 * number : 8 * number + 8].strip() or 0)
