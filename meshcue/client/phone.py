"""`open --host lan`: a link to the project for another device on the same network."""

import sys
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from meshcue import qr_codes
from meshcue.client.transport import Json
from meshcue.contract import catalogue
from meshcue.contract.errors import MeshCueError

if TYPE_CHECKING:
    from meshcue.client.session import Session

Host = Annotated[Literal["127.0.0.1", "lan"], Field(description="lan: `url` is for a phone on this network.")]


def offer(session: "Session", opened: Json) -> None:
    """Changes the answer of `open`. Another server's link is one for the network already."""
    if not session.config.url:
        phone = catalogue.operation("phone")
        try:
            link = session.call(phone, phone.input(project=opened["project"]))[1]
        except MeshCueError as error:
            cause = f"The project is open at {opened['url']}, but not on the network. {error}"
            raise MeshCueError.of(error.problem, message=cause) from None
        opened |= {"url": link["url"], "url_expires": link["expires"], "local_url": opened["url"]}
    if sys.stderr.isatty():
        qr_codes.show(opened["url"], sys.stderr)
