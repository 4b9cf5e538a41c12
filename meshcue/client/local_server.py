"""Finding the server of a data folder, and starting it in the background."""

import hmac
import json
import os
import secrets
import time
from dataclasses import dataclass

from meshcue import __version__
from meshcue.client.program import DETACHED, THIS_PROGRAM, shell_command
from meshcue.client.transport import Transport, UnreachableError
from meshcue.contract import limits
from meshcue.contract.errors import Code, Failure, MeshCueError
from meshcue.home import Home, identity_proof

_START_SECONDS = 90


@dataclass(frozen=True)
class Found:
    transport: Transport
    token: str
    release: str


def find(home: Home, timeout: float = 10) -> Found | None:
    """An open connection on which the server has proved that it is this folder's. The token is not sent for that."""
    record = home.server()
    if not record or not record.running or not home.token.exists():
        return None
    token = home.token.read_text(encoding="utf-8").strip()
    challenge = secrets.token_hex(16)
    transport = Transport(f"http://127.0.0.1:{record.port}", timeout)
    try:
        transport.connect()
        _, health = transport.send("GET", f"/healthz?challenge={challenge}", {})
    except MeshCueError:
        health = {}
    if not hmac.compare_digest(ascii(health.get("proof")), ascii(identity_proof(token, challenge, record.port))):
        transport.close()
        return None
    transport.set_timeout(limits.WAIT_SECONDS + 20)
    return Found(transport, token, health["version"])


def connect(home: Home, *, start: bool) -> Found:
    found = find(home) or (_start(home) if start else None)
    if not found:
        raise UnreachableError(Code.SERVER_UNAVAILABLE, "The local server was stopped.", "Call again to start it.")
    require_this_release(found, home)
    return found


def require_this_release(found: Found, home: Home) -> None:
    if found.release != __version__:
        cause = f"The local server is MeshCue {found.release}, and this client is {__version__}."
        stop = shell_command("stop", f"--home={home.path}")
        raise MeshCueError(Code.SERVER_RELEASE, cause, f"Stop it, and the next call starts this release: {stop}")


def _start(home: Home) -> Found:
    import subprocess
    import tempfile

    home.create()
    with tempfile.TemporaryFile() as output, home.log.open("ab") as log:
        server = subprocess.Popen(
            [*THIS_PROGRAM, "serve", "--json"],
            env=os.environ
            | {"MESHCUE_HOME": str(home.path), "MESHCUE_LOG_FILE": str(home.log), "PYTHONIOENCODING": "utf-8"},
            cwd=home.path,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=log,
            **DETACHED,
        )
        deadline = time.monotonic() + _START_SECONDS
        while time.monotonic() < deadline:
            ended = server.poll() is not None
            # Looked for after the poll: ours also ends when another client's server was quicker.
            if found := find(home, timeout=2):
                return found
            if ended:
                break
            time.sleep(0.03)
        output.seek(0)
        try:
            problem = Failure.model_validate(json.load(output)).error
        except ValueError:
            raise MeshCueError(Code.SERVER_UNAVAILABLE, "The local server did not start.", f"See {home.log}.") from None
    raise MeshCueError.of(problem)
