"""Whether a version is just what people proposed."""

import re
from collections.abc import Collection

from reviews.models import Proposal, Source, Version
from reviews.sources import listing, storing


def is_as_proposed(version: Version, against: Version) -> bool:
    """Its source differs only in parameter values, and someone asked for each of them."""
    source, earlier = storing.source_of(version), storing.source_of(against)
    build, earlier_build = storing.build_of(source), storing.build_of(earlier)
    if not (source and earlier and build and earlier_build):
        return False
    proposals = Proposal.objects.filter(version__project=version.project_id, version__number__lt=version.number)
    asked = [*proposals.exclude(submission=None), *proposals.filter(preview=version)]
    changed = {change.name: change.after for change in listing.value_changes(build, earlier_build)}
    wanted = all(any(proposal.values.get(name) == value for proposal in asked) for name, value in changed.items())
    return bool(changed) and wanted and _only_assigns(source, earlier, changed)


def _only_assigns(source: Source, earlier: Source, names: Collection[str]) -> bool:
    assignment = re.compile(rf"(?<![\w$])({'|'.join(map(re.escape, names))})\s*=[^;]*;")

    def without_values(lines: list[str]) -> list[str]:
        return [assignment.sub(r"\1", line, count=1) for line in lines]

    for file in listing.files(source, earlier):
        if not file.change:
            continue
        shown = listing.listing(source, earlier, file.path)
        if file.path != source.main or shown.text is None:
            return False
        lines = shown.text.split("\n")
        for edit in shown.edits or []:
            if without_values(edit.removed) != without_values(lines[edit.line - 1 :][: edit.added]):
                return False
    return True
