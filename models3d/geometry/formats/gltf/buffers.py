"""The bytes behind a document's buffers, views and URIs. Nothing is opened but the upload's own files."""

import binascii
import re
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

import meshopt
import numpy as np

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.formats.gltf.container import Bytes
from models3d.geometry.formats.gltf.schema import ByteRange, Document, Meshopt, lookup
from models3d.geometry.refusals import malformed
from models3d.geometry.source import Source

# Two letters or more, so that a Windows drive is not taken for a scheme.
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)
# At its best, meshopt spends two bits on one byte of each of 256 vertices.
_MESHOPT_BEST_RATIO = 1024


class Buffers:
    def __init__(self, document: Document, binary: Bytes | None, source: Source) -> None:
        self._document = document
        self._binary = binary
        self._source = source
        self._buffers: dict[int, Bytes] = {}
        self._files: dict[Path, Bytes] = {}
        self._views: dict[int, Bytes] = {}
        self._spent = 0
        self.upload_bytes = sum(path.stat().st_size for path in (source.path, *source.sidecars.values()))

    def spend(self, size: int) -> None:
        """Called before making `size` bytes that the file does not hold, such as decompressed ones."""
        self._spent += size
        if self._spent > limits.UNPACKED_BYTES:
            cause = f"Its data takes more than {limits.UNPACKED_BYTES // limits.GIB} GiB once unpacked."
            raise MeshCueError(Code.MODEL_LIMIT, cause, "Decimate it, or export it without morph targets.")

    def resolve(self, uri: str) -> bytes | Path | None:
        """A data URI's bytes, or the uploaded file that another URI names, if there is one."""
        if uri[:5].lower() == "data:":
            header, _, payload = uri.partition(",")
            if not header.lower().endswith(";base64"):
                return unquote_to_bytes(payload)
            try:
                return binascii.a2b_base64(unquote(payload) + "==")
            except ValueError:
                raise malformed("One of its data URIs is not valid base64.") from None
        return self._source.sidecar(unquote(uri)) or self._source.sidecar(uri)

    def view(self, index: int) -> Bytes:
        if index not in self._views:
            view = lookup(self._document.buffer_views, index, "buffer view")
            self._views[index] = self._unpack(view.packed, index) if view.packed else self._slice(view, index)
        return self._views[index]

    def _slice(self, view: ByteRange, index: int) -> Bytes:
        if view.buffer not in self._buffers:
            self._buffers[view.buffer] = self._load(view.buffer)
        data = self._buffers[view.buffer]
        end = view.byte_offset + view.byte_length
        if end > len(data):
            raise malformed(
                f"Buffer {view.buffer} is cut off: view {index} needs {end:,} bytes of it, but it has {len(data):,}."
            )
        return data[view.byte_offset : end]

    def _load(self, index: int) -> Bytes:
        uri = lookup(self._document.buffers, index, "buffer").uri
        if not uri:
            if self._binary is None:
                raise malformed(f"Buffer {index} has no data: it has no URI, and the file has no binary chunk.")
            return self._binary
        content = self.resolve(uri)
        if isinstance(content, bytes):
            return np.frombuffer(bytearray(content), np.uint8)
        if content is None:
            name = unquote(uri)[: limits.NAME_CHARACTERS]
            reason = "is an address, and addresses are never fetched" if _SCHEME.match(uri) else "did not come with it"
            remedy = "Publish it with that file in its folder, named by a relative path, or export it as GLB."
            raise malformed(f'Its geometry is in "{name}", which {reason}.', remedy)
        if content not in self._files:
            self._files[content] = np.fromfile(content, np.uint8)
        return self._files[content]

    def _unpack(self, packed: Meshopt, index: int) -> Bytes:
        data = self._slice(packed, index)
        size = packed.count * packed.byte_stride
        if not 0 < size <= len(data) * _MESHOPT_BEST_RATIO:
            raise malformed(f"Buffer view {index} counts {packed.count:,} items, which its meshopt data cannot hold.")
        self.spend(size)
        try:
            rows = meshopt.decode_gltf_buffer(data, packed.count, packed.byte_stride, packed.mode, packed.filter)
        except (ValueError, RuntimeError):
            raise malformed(f"The meshopt data of buffer view {index} is damaged.") from None
        return np.asarray(rows).reshape(-1).view(np.uint8)
