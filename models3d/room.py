"""A full disk, under the stored files or under either database."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from meshcue.contract.errors import Code, MeshCueError

_SQLITE_FULL = 13
_POSTGRES_DISK_FULL = "53100"


def is_full(error: BaseException | None) -> bool:
    """Also for an error that a library raised in place of the one that said so."""
    if error is None:
        return False
    return (
        (isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT))
        or getattr(error, "sqlite_errorcode", None) == _SQLITE_FULL
        or getattr(error, "sqlstate", None) == _POSTGRES_DISK_FULL
        or is_full(error.__cause__ or error.__context__)
    )


def refusal() -> MeshCueError:
    remedy = "Free some space on the server, for example with `meshcue gc`, and call again."
    return MeshCueError(Code.STORAGE_FULL, "The server's disk is full. Everything saved before is safe.", remedy)


@contextmanager
def unless_full() -> Iterator[None]:
    """Around a write that a read makes in passing, so that the read works on a full disk too."""
    try:
        yield
    except Exception as error:
        if not is_full(error):
            raise
