"""django-storages, set up for a bucket."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from botocore.config import Config
from storages.backends.s3 import S3Storage

if TYPE_CHECKING:
    from models3d.stores.bucket import Address


class _Storage(S3Storage):  # type: ignore[misc]
    @cached_property
    def connection(self) -> Any:
        # One for the process. The library makes one a thread, which is slow, and every request has a new thread.
        return super().connection


def storage_at(address: "Address") -> Any:
    return _Storage(
        endpoint_url=address.endpoint,
        bucket_name=address.bucket,
        access_key=address.access_key,
        secret_key=address.secret_key,
        security_token=None,
        session_profile=None,
        region_name=address.region,
        location=address.prefix,
        client_config=Config(
            connect_timeout=3,
            read_timeout=30,
            retries={"mode": "standard", "total_max_attempts": 3},
            max_pool_connections=32,
            # Many compatible servers refuse the optional checksums.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        ),
    )
