"""Choosing many parts of a version at once, by name, glob or id."""

import fnmatch
from collections import defaultdict
from collections.abc import Sequence

from reviews.models import VersionFile
from reviews.projects import parts


class PartList:
    def __init__(self, files: Sequence[VersionFile]) -> None:
        self._files = files
        self.names = {
            file.first_part_id + index: name or file.unnamed_part
            for file in files
            for index, name in file.artifact.parts.values_list("index", "name")
        }
        self.ids: defaultdict[str, list[int]] = defaultdict(list)
        self._folded: defaultdict[str, list[int]] = defaultdict(list)
        for part_id, name in self.names.items():
            self.ids[name].append(part_id)
            self._folded[name.casefold()].append(part_id)

    def is_id(self, wanted: str) -> bool:
        return not self.ids.get(wanted) and wanted.isdecimal() and len(wanted) < 10 and int(wanted) in self.names

    def named(self, wanted: str) -> list[int]:
        """By this name; else by it in another letter case; else as a glob. There may be none."""
        if found := self.ids.get(wanted) or self._folded.get(wanted.casefold()):
            return found
        # Brackets are common in CAD names, so only * and ? are special.
        matches = fnmatch.filter(self._folded, wanted.casefold().replace("[", "[[]"))
        return [part_id for name in matches for part_id in self._folded[name]]

    def chosen(self, wanted: str) -> list[int]:
        """At least one, or a refusal that gives the closest names."""
        found = [int(wanted)] if self.is_id(wanted) else self.named(wanted)
        if not found:
            parts.matching(self._files, wanted)
        return found
