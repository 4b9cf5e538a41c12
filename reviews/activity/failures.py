"""Any exception as a failure that a caller may see."""

import logging

from meshcue.contract.errors import Code, MeshCueError
from models3d import database, room


def named(error: Exception) -> MeshCueError:
    if isinstance(error, MeshCueError):
        return error
    if room.is_full(error):
        logging.getLogger(__name__).error("The disk is full: %s", error)
        return room.refusal()
    if database.is_outage(error):
        logging.getLogger(__name__).error("The database did not answer: %s", error)
        return MeshCueError(Code.SERVER_UNAVAILABLE, "The server's database does not answer.", "Call again shortly.")
    logging.getLogger(__name__).error("A call failed", exc_info=error)
    return MeshCueError(Code.INTERNAL, "The server failed.", "Call again. The server's log has the details.")
