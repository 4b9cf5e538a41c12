"""The publisher's groups of parts: stating them, and handing them on to the next version."""

from collections.abc import Collection, Sequence

from meshcue.contract.shapes.groups import Group, GroupInput
from reviews.models import Version, VersionFile
from reviews.projects.part_lists import PartList


class StoredGroup(Group):
    patterns: list[str]
    members: list[tuple[str, int]]
    """Those given by id, which holds in one version only: each one's name, and its place among parts of that name."""


def stated(given: Sequence[GroupInput], files: Sequence[VersionFile]) -> list[dict[str, object]]:
    """As `Version.groups` stores them."""
    listed, stored = PartList(files), []
    places = {part_id: place for ids in listed.ids.values() for place, part_id in enumerate(ids)}
    for group in given:
        by_id = [int(wanted) for wanted in group.parts if listed.is_id(wanted)]
        entry = StoredGroup(
            path=group.name.split("/"),
            part_ids=[part_id for wanted in group.parts for part_id in listed.chosen(wanted)],
            patterns=[wanted for wanted in group.parts if not listed.is_id(wanted)],
            members=[(listed.names[part_id], places[part_id]) for part_id in by_id],
        )
        stored.append(entry.wire())
    return stored


def inherited(parent: Version | None, files: Sequence[VersionFile]) -> list[dict[str, object]]:
    """A group that matches nothing now is kept unseen, since its parts may come back."""
    if not (parent and parent.groups):
        return []
    listed, stored = PartList(files), []
    for group in map(StoredGroup.model_validate, parent.groups):
        part_ids = [part_id for pattern in group.patterns for part_id in listed.named(pattern)]
        part_ids += [part_id for name, place in group.members for part_id in listed.ids[name][place : place + 1]]
        stored.append(group.model_copy(update={"part_ids": part_ids}).wire())
    return stored


def describe(version: Version, only: Collection[int] | None = None) -> list[Group] | None:
    """Those that hold any part, or any of `only`, with the groups around them."""
    members: dict[tuple[str, ...], set[int]] = {}
    for group in version.groups:
        path, part_ids = tuple(group["path"]), set(group["part_ids"])
        if part_ids := part_ids if only is None else part_ids.intersection(only):
            for depth in range(1, len(path) + 1):
                members.setdefault(path[:depth], set())
            members[path] |= part_ids
    return [Group(path=list(path), part_ids=sorted(part_ids)) for path, part_ids in members.items()] or None
