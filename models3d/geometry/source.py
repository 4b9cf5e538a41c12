"""A model file with the files that came along with it: all that a reader may open."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from meshcue.contract.files.references import candidates, folded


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
        key = self.sidecar_key(reference, folder)
        return None if key is None else self.sidecars[key]

    def sidecar_key(self, reference: str, folder: str = "") -> str | None:
        """That upload's key in `sidecars`, whose folder is the one that its own references start from."""
        for candidate in candidates(reference, folder):
            key = candidate if candidate in self.sidecars else self._folded_keys.get(folded(candidate))
            if key is not None:
                return key
        return None

    @cached_property
    def _folded_keys(self) -> dict[str, str]:
        return {folded(key): key for key in sorted(self.sidecars)}
