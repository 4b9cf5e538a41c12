"""Cutting long lists."""

from meshcue.contract.operation import More, PagedInput


def window(request: PagedInput) -> slice:
    return slice(request.offset, request.offset + request.limit)


def more(request: PagedInput, total: int, *, version: str | None = None, submission: int | None = None) -> More | None:
    """`version` and `submission` keep later pages on the same list, whatever the defaults have become by then."""
    offset = window(request).stop
    return (
        More(left_out=total - offset, offset=offset, version=version, submission=submission) if total > offset else None
    )
