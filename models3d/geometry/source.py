"""A model file with the files that came along with it: all that a reader may open."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Source:
    name: str
    """The file's name as uploaded, without folders. For messages and its suffix only."""
    path: Path
    """Where its bytes are. Stored files are named by their hash and have no suffix."""
    sidecars: Mapping[str, Path] = field(default_factory=dict)
    """By POSIX path relative to the model's folder, such as `textures/wood.png` or `../shared.bin`."""

    def sidecar(self, reference: str, folder: str = "") -> Path | None:
        """The upload that `reference` means when it is written in a file in `folder`, if it came along."""
        return self.sidecars.get(posixpath.normpath(posixpath.join(folder, reference.replace("\\", "/"))))
