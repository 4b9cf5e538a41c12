"""Where a webhook may point, and the one way to connect there."""

import socket
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from urllib.parse import SplitResult, urlsplit

from meshcue.contract.errors import Code, MeshCueError

_LINK_LOCAL = "A link-local address is refused: cloud hosts serve their credentials there."
# Their last 32 bits are an IPv4 address: mapped, compatible, translated, and the two NAT64 prefixes.
_ENDING_IN_IPV4 = tuple(
    map(IPv6Network, ("::ffff:0:0/96", "::/96", "::ffff:0:0:0/96", "64:ff9b::/96", "64:ff9b:1::/48"))
)
# What is link-local in IPv4 on Amazon's cloud is in this range in IPv6.
_CLOUD_SERVICES = IPv6Network("fd00:ec2::/64")


class RefusedAddressError(OSError):
    pass


def is_link_local(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_link_local
    carried = [address.sixtofour, *(address.teredo or ())]
    if any(address in network for network in _ENDING_IN_IPV4):
        carried.append(IPv4Address(address.packed[-4:]))
    return address.is_link_local or address in _CLOUD_SERVICES or any(one and one.is_link_local for one in carried)


def check(url: str) -> None:
    """Refuses what can be told without a name server. No refusal repeats the address, which may hold a secret."""
    remedy = "Give an address such as https://hooks.example.com/path."
    try:
        parts = urlsplit(url)
        host, _ = endpoint(parts)
    except ValueError:
        raise MeshCueError(
            Code.INVALID_INPUT, "The address needs http or https, a host and a valid port.", remedy
        ) from None
    if "@" in parts.netloc:
        raise MeshCueError(Code.INVALID_INPUT, "The address holds a user name.", "Put credentials in `header`.")
    if any(character <= " " or character == "\x7f" for character in url):
        raise MeshCueError(Code.INVALID_INPUT, "The address holds a space or a control character.", remedy)
    try:
        _resolve(host.partition("%")[0].removesuffix("."), None, socket.AI_NUMERICHOST)
    except RefusedAddressError:
        raise MeshCueError(Code.INVALID_INPUT, _LINK_LOCAL, "Use the receiver's name or its routed address.") from None
    except OSError:
        pass  # It is a name, and is judged at each connection.


def endpoint(parts: SplitResult) -> tuple[str, int]:
    """The host in ASCII, and the port."""
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("not a web address")
    return parts.hostname.encode("idna").decode(), parts.port or (443 if parts.scheme == "https" else 80)


def connect(host: str, port: int, seconds: float) -> socket.socket:
    """To the very addresses that were judged, so a name cannot resolve to another between the check and the use."""
    found = _resolve(host, port)
    for address in found[:-1]:
        try:
            return socket.create_connection((address, port), seconds / len(found))
        except OSError:
            continue
    return socket.create_connection((found[-1], port), seconds / len(found))


def _resolve(host: str, port: int | None, flags: int = 0) -> list[str]:
    # The system's resolver also reads the decimal, octal, hexadecimal and short spellings of an address.
    found = [str(entry[4][0]) for entry in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=flags)]
    # A machine on the LAN often has a link-local IPv6 address beside its routed one.
    if allowed := [address for address in found if not is_link_local(ip_address(address))]:
        return allowed
    raise RefusedAddressError(_LINK_LOCAL)
