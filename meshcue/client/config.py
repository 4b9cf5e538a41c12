"""Which server a client uses, and as whom."""

import argparse
import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files.text import as_utf8
from meshcue.home import Home


@dataclass(frozen=True)
class Config:
    home: Home
    workspace: Path
    url: str = ""
    """Empty: the data folder's own server."""
    token: str = field(default="", repr=False)
    """Empty: the data folder's own token, which goes to no other server."""
    owner: str = ""

    @classmethod
    def resolve(cls, options: argparse.Namespace) -> "Config":
        def setting(name: str) -> str:
            given = getattr(options, name, None)
            return (os.environ.get(f"MESHCUE_{name.upper()}", "") if given is None else given).strip()

        token_file = getattr(options, "token_file", None)
        token = setting("token") if token_file is None else _read_token(token_file)
        if not (token.isascii() and token.isprintable()):
            raise MeshCueError(Code.UNAUTHENTICATED, "The token holds stray characters.", "Copy it again.")
        workspace = Path(setting("workspace")).expanduser() if setting("workspace") else _workspace_of(Path.cwd())
        return cls(Home.find(setting("home")), workspace.resolve(), setting("url"), token, setting("owner"))

    def as_flags(self) -> list[str]:
        """Options that give this configuration in any shell. A token goes by an owner-only file, never as text."""
        flags = {"home": str(self.home.path), "workspace": str(self.workspace), "url": self.url, "owner": self.owner}
        if self.token:
            name = f"token-{hashlib.sha256(self.token.encode()).hexdigest()[:12]}"
            flags["token-file"] = str(self.home.write(name, self.token))
        return [f"--{name}={value}" for name, value in flags.items() if value]


def add_options(parser: argparse.ArgumentParser, *, server: bool = True) -> None:
    group = parser.add_argument_group("connection")
    group.add_argument("--home", metavar="FOLDER", help="the data folder (MESHCUE_HOME)")
    if server:
        group.add_argument("--url", help="the server; default: the data folder's own (MESHCUE_URL)")
        group.add_argument("--token-file", metavar="FILE", help="a file that holds the token (else MESHCUE_TOKEN)")
        group.add_argument("--owner", metavar="NAME", help="this agent's identity in a project (MESHCUE_OWNER)")
        group.add_argument("--workspace", metavar="FOLDER", help="default: the git root (MESHCUE_WORKSPACE)")


def _workspace_of(folder: Path) -> Path:
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), folder)


def _read_token(name: str) -> str:
    try:
        # PowerShell's `>` writes UTF-16.
        return as_utf8(Path(name).read_bytes()).decode(errors="replace").strip()
    except OSError as error:
        raise MeshCueError(Code.FILE_UNREADABLE, f"{name}: {error.strerror}.", "Check --token-file.") from None
