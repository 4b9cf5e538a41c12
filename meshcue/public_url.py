"""The address by which people reach a server that stands behind a proxy."""

from pydantic import HttpUrl, ValidationError

from meshcue.contract.errors import Code, MeshCueError


def origin(given: str) -> str:
    """As a browser spells it in `Origin`: lower case, punycode, and no default port or final slash."""
    if not given.strip():
        return ""
    try:
        url = HttpUrl(given.strip())
    except ValidationError:
        url = None
    if not url or url.path != "/" or url.query or url.fragment or url.username:
        cause = "MESHCUE_PUBLIC_URL must be a scheme and a host, with no path."
        raise MeshCueError(Code.INVALID_INPUT, cause, "Set it to something like https://review.example.com.")
    return str(url).removesuffix("/")
