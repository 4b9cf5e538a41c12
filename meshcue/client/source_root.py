"""Which files may be stored as source, and under what names. Code can name any path, so this is mostly refusing."""

import os
from dataclasses import dataclass
from pathlib import Path

from meshcue.client.sidecars import holds_everything


@dataclass(frozen=True)
class SourceRoot:
    folder: Path
    """With links resolved."""

    @classmethod
    def of(cls, main: Path, workspace: Path) -> "SourceRoot":
        """The workspace or, for a file that lies outside it, that file's own folder."""
        beside = main.parent.resolve()
        return cls(workspace if beside.is_relative_to(workspace) and not holds_everything(workspace) else beside)

    def name_of(self, path: Path) -> str | None:
        """None for a file that is outside or hidden, or is a link to such a one."""
        target = Path(os.path.realpath(path))
        if not self._holds(target):
            return None
        # A link keeps the name that the code knows it by.
        place = Path(os.path.normpath(path))
        return self.label(place if self._holds(place) else target)

    def label(self, path: Path) -> str:
        """For messages: any file, by a name that says little about this computer."""
        shown = path.relative_to(self.folder) if path.is_relative_to(self.folder) else Path(*path.parts[1:][-2:])
        return os.fsencode(shown.as_posix()).decode(errors="replace")

    def _holds(self, path: Path) -> bool:
        if not path.is_relative_to(self.folder):
            return False
        steps = path.relative_to(self.folder).parts
        too_deep = len(steps) > 1 and holds_everything(self.folder)
        return not too_deep and not any(step.startswith(".") for step in steps)
