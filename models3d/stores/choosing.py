"""Which place the environment names. Geometry workers read it too, so this is not in Django's settings."""

import os
from functools import cache
from pathlib import Path

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.extras import require_server_extra
from meshcue.home import Home
from models3d.stores.bucket import Address, Bucket
from models3d.stores.folder import Folder

_REQUIRED = [f"MESHCUE_S3_{name}" for name in ("ENDPOINT", "BUCKET", "ACCESS_KEY", "SECRET_KEY")]


def chosen() -> Folder | Bucket:
    home = Home.find()
    if any(map(_setting, _REQUIRED)):
        return _bucket(home)
    if shared := _setting("MESHCUE_FILES"):
        root = Path(shared).expanduser().resolve()
        return Folder(root, root / ".scratch")
    return Folder(home.path / "files", home.scratch)


@cache
def _bucket(home: Home) -> Bucket:
    if missing := [name for name in _REQUIRED if not _setting(name)]:
        raise _refusal(f"The S3 settings lack {', '.join(missing)}.")
    require_server_extra("MESHCUE_S3_BUCKET", "storages", "boto3")
    endpoint, bucket, access_key, secret_key = map(_setting, _REQUIRED)
    if not endpoint.startswith(("http://", "https://")):
        raise _refusal("MESHCUE_S3_ENDPOINT does not start with https:// or http://.")
    if not (cache_mib := _setting("MESHCUE_S3_CACHE_MIB") or "4096").isdecimal():
        raise _refusal("MESHCUE_S3_CACHE_MIB is not a whole number.")
    prefix = _setting("MESHCUE_S3_PREFIX").strip("/")
    region = _setting("MESHCUE_S3_REGION") or "us-east-1"
    address = Address(endpoint, bucket, access_key, secret_key, region, prefix and f"{prefix}/")
    return Bucket(address, Folder(home.path / "cache", home.scratch), int(cache_mib) * limits.MIB)


def _setting(name: str) -> str:
    return os.environ.get(name, "").strip()


def _refusal(cause: str) -> MeshCueError:
    return MeshCueError(Code.INVALID_INPUT, cause, "Mend that, or unset every MESHCUE_S3_ setting.")
