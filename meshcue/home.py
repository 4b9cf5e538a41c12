"""The data folder, and the files in it through which clients find its server."""

import hashlib
import hmac
import json
import os
import secrets
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from platformdirs import user_data_path

from meshcue.contract.errors import Code, MeshCueError


@dataclass(frozen=True)
class ServerRecord:
    """Kept after the server stops, so that the next one takes the same port."""

    port: int
    pid: int
    running: bool


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def find(cls, given: str | None = None) -> "Home":
        named = given or os.environ.get("MESHCUE_HOME")
        return cls(Path(named).expanduser().resolve() if named else user_data_path("meshcue", appauthor=False))

    @property
    def lock(self) -> Path:
        return self.path / "server.lock"

    @property
    def log(self) -> Path:
        return self.path / "server.log"

    @property
    def token(self) -> Path:
        return self.path / "token"

    @property
    def lan(self) -> Path:
        """It exists while Open on phone has the server listen on the network."""
        return self.path / "lan"

    @property
    def address(self) -> Path:
        """Holds the URL that `serve` last announced."""
        return self.path / "address"

    @property
    def scratch(self) -> Path:
        """For files in transit. It is on the same disk as the stored files, and is emptied when a server starts."""
        return self.path / "scratch"

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.chmod(0o700)
        except OSError as error:
            cause = f"The data folder {self.path} cannot be used: {error.strerror}."
            raise MeshCueError(Code.DATA_FOLDER, cause, "Set MESHCUE_HOME to a folder of your own.") from None

    def write(self, name: str, text: str) -> Path:
        """An owner-only file that appears whole or not at all."""
        self.create()
        partial = self.path / f".{name}.{secrets.token_hex(4)}"
        with open(partial, "x", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        # Windows refuses to replace a file while another process reads it, as clients do until a server is ready.
        for _ in range(100 if os.name == "nt" else 0):
            with suppress(PermissionError):
                return partial.replace(self.path / name)
            time.sleep(0.01)
        return partial.replace(self.path / name)

    def secret(self, name: str) -> str:
        """Generated on first use."""
        from filelock import FileLock

        self.create()
        with FileLock(self.path / "secrets.lock"):
            if not (self.path / name).exists():
                self.write(name, secrets.token_hex(32))
        return (self.path / name).read_text(encoding="utf-8").strip()

    def server(self) -> ServerRecord | None:
        try:
            record = json.loads((self.path / "server.json").read_bytes())
            return ServerRecord(int(record["port"]), int(record["pid"]), bool(record["running"]))
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def record_server(self, record: ServerRecord) -> None:
        self.write("server.json", json.dumps(asdict(record)))

    def record_stop(self) -> None:
        if record := self.server():
            self.record_server(replace(record, running=False))


def identity_proof(token: str, challenge: str, port: int) -> str:
    """Shows that a server holds the local token. The port is in it so that a stranger cannot relay the challenge."""
    return hmac.new(token.encode(), f"{port}:{challenge}".encode(), hashlib.sha256).hexdigest()
