"""The ZIP that a 3MF is, read by the block so that what it unpacks to is never all in memory."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.formats.threemf.markup import quoted, read_tree
from models3d.geometry.refusals import check_triangles, malformed

_BLOCK = 1 << 19
_LARGEST_SETTINGS = 128 * limits.MIB
# Meshes deflate to a fifth or a tenth, and many copies of one to a hundredth; only padding comes near a thousandth.
_BOMB_RATIO = 400
_BOMB_BYTES = 32 * limits.MIB
# `<triangle v1="1000000" v2="1000001" v3="1000002"/>`, as in a mesh that is near the limit.
_TRIANGLE_BYTES = 50
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError, OverflowError)


class Package:
    def __init__(self, archive: zipfile.ZipFile, size: int) -> None:
        self._archive = archive
        self._members = {member_key(member.filename): member for member in archive.infolist()}
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > limits.UNPACKED_BYTES:
            raise _too_large(f"It unpacks to more than {limits.UNPACKED_BYTES // limits.GIB} GiB.")
        if unpacked > max(_BOMB_BYTES, _BOMB_RATIO * size):
            raise _too_large(f"It unpacks from {size:,} bytes to {unpacked:,}, far more than a model needs.")

    def __contains__(self, name: str) -> bool:
        return member_key(name) in self._members

    def root_model(self) -> str:
        names = []
        if "_rels/.rels" in self:
            links = self.tree("_rels/.rels").iter("Relationship")
            names = [link.get("Target", "") for link in links if link.get("Type", "").endswith("/3dmodel")]
        for name in (*names, "3D/3dmodel.model"):
            if name in self:
                return name
        raise malformed("It is a ZIP archive with no 3D model in it.")

    def check_triangle_count(self) -> None:
        """Counting is several times quicker than parsing, and gives the whole number for the ratio to decimate by."""
        models = [member for key, member in self._members.items() if key.endswith(".model")]
        if sum(member.file_size for member in models) <= _TRIANGLE_BYTES * limits.STORED_TRIANGLES:
            return
        count, pattern = 0, b"<triangle "
        for member in models:
            carried = b""
            for block in self.blocks(member.filename):
                count += (carried + block).count(pattern)
                carried = block[1 - len(pattern) :]
        check_triangles(count)

    def tree(self, name: str) -> Element:
        return read_tree(name, self.blocks(name, _LARGEST_SETTINGS))

    def read(self, name: str, largest: int = _LARGEST_SETTINGS) -> bytes:
        return b"".join(self.blocks(name, largest))

    def blocks(self, name: str, largest: int = limits.UNPACKED_BYTES) -> Iterator[bytes]:
        """`zipfile` stops at a member's declared size, so a member that lies about it fails its checksum."""
        member = self._readable(name, largest)
        try:
            with self._archive.open(member) as file:
                if member.file_size <= _BLOCK:
                    yield file.read(_BLOCK)
                    return
                # zlib releases the GIL, so the next block is inflated while this one is parsed.
                with ThreadPoolExecutor(1) as inflater:
                    ahead = inflater.submit(file.read, _BLOCK)
                    while block := ahead.result():
                        ahead = inflater.submit(file.read, _BLOCK)
                        yield block
        except _DAMAGE:
            raise malformed(f"{quoted(name)} in its ZIP archive is damaged or cut off.") from None

    def _readable(self, name: str, largest: int) -> zipfile.ZipInfo:
        member = self._members.get(member_key(name))
        if member is None:
            raise malformed(f"It refers to {quoted(name)}, which is not in the package.")
        if member.flag_bits & 1:
            raise malformed("It is protected by a password.", "Export it without one, then publish it.")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise malformed(f"{quoted(name)} is compressed by another method than Deflate, which 3MF requires.")
        if member.file_size > min(largest, max(_BOMB_BYTES, _BOMB_RATIO * member.compress_size)):
            sizes = f"{member.compress_size:,} bytes to {member.file_size:,}"
            raise _too_large(f"{quoted(name)} unpacks from {sizes}, far more than a model needs.")
        return member


@contextmanager
def open_package(path: Path) -> Iterator[Package]:
    try:
        archive = zipfile.ZipFile(path)
    except _DAMAGE:
        raise malformed("It is cut off, or is not the ZIP archive that a 3MF file must be.") from None
    with archive:
        yield Package(archive, path.stat().st_size)


def member_key(name: str) -> str:
    """Names in a package are percent-encoded URIs, in which letter case does not count."""
    return posixpath.normpath("/" + unquote(name).replace("\\", "/").lstrip("/")).lower()


def _too_large(cause: str) -> MeshCueError:
    return MeshCueError(Code.MODEL_LIMIT, cause, "Export it again with fewer objects or a coarser tolerance.")
