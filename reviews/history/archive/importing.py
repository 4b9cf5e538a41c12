"""Making a project from an unpacked archive, in the caller's one transaction."""

import secrets
from collections.abc import Sequence
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import IntegrityError
from django.db.models import Model

from meshcue.contract.files.project_archive import damaged
from models3d.models import Artifact
from reviews.activity import events, timeline
from reviews.history.archive import tables, unpacking
from reviews.history.archive.rows import Records, Row
from reviews.models import Approval, Event, Person, Project, Reply, Submission, Version
from reviews.people import accounts, members
from reviews.people.callers import Caller

Keys = dict[type[Model], dict[int, Any]]
"""This server's primary keys, by model and by id in the archive."""

_BATCH = 200
_NAMED_IN_EVENTS: dict[str, type[Model]] = {"reply": Reply, "approval": Approval}


def create(caller: Caller, unpacked: unpacking.Unpacked) -> Project:
    records = unpacked.records
    unpacking.require_free(caller, unpacked.name)
    try:
        project = members.create_project(caller, unpacked.name)
        keys: Keys = {Artifact: {number: artifact.key for number, artifact in unpacked.artifacts.items()}}
        keys[Person] = _names_without_access(records)
        made = {table.model: _insert(table, getattr(records, table.name), project, keys) for table in tables.OWNED}
    except IntegrityError:
        raise damaged("its records contradict each other") from None
    _renumber(made[Submission], made[Event], keys)
    fields = _values(records.projects[0]) | {
        "title": unpacked.name,
        "active": keys[Version][records.projects[0].active],
    }
    last_event = max((row.number for row in records.events), default=0)
    Project.objects.filter(pk=project.pk).update(**fields, last_event=last_event)
    project.refresh_from_db()
    _check_tellable(project, made[Event])
    events.record(project, "imported", caller)
    return project


def _names_without_access(records: Records) -> dict[int, int]:
    """Never an existing person, whatever the name: an archive cannot speak for anyone here."""
    people = [
        Person(
            username=accounts.IMPORTED_PREFIX + secrets.token_hex(8),
            name=row.name,
            is_active=False,
            password=make_password(None),
        )
        for row in records.people
    ]
    Person.objects.bulk_create(people, _BATCH)
    return {row.id: person.pk for row, person in zip(records.people, people, strict=True)}


def _values(row: Row) -> dict[str, Any]:
    return row.model_dump(mode="json", exclude={"id"}, exclude_unset=True)


def _insert(table: tables.Table, rows: Sequence[Row], project: Project, keys: Keys) -> list[Any]:
    model, relations = table.model, tables.relations(table)
    own = [name for name, related in relations.items() if related is model]
    stamped = [field.name for field in model._meta.fields if getattr(field, "auto_now_add", False)]
    made = []
    for row in rows:
        values: dict[str, Any] = (
            _values(row) | dict(table.on_import) | ({"project": project} if table.project == "project" else {})
        )
        for name, related in relations.items():
            target = values.pop(name)
            values[f"{name}_id"] = None if target is None or name in own else keys[related][target]
        made.append(model(**values))
    model._default_manager.bulk_create(made, _BATCH)
    keys[model] = {row.id: instance.pk for row, instance in zip(rows, made, strict=True)}
    # Inserting stamps the present time, and rows of one table have no keys yet with which to name each other.
    if stamped or own:
        for row, instance in zip(rows, made, strict=True):
            vars(instance).update({name: getattr(row, name) for name in stamped})
            vars(instance).update({f"{name}_id": keys[model].get(getattr(row, name)) for name in own})
        model._default_manager.bulk_update(made, [*stamped, *own], _BATCH)
    return made


def _renumber(submissions: Sequence[Submission], happened: Sequence[Event], keys: Keys) -> None:
    """The primary keys that JSON fields hold."""
    for submission in submissions:
        for frozen in submission.frozen_replies:
            if frozen["id"] not in keys[Reply]:
                raise damaged(f"a reply of submission {submission.number} is missing")
            frozen["id"] = keys[Reply][frozen["id"]]
    Submission.objects.bulk_update([each for each in submissions if each.frozen_replies], ["frozen_replies"], _BATCH)
    naming = [event for event in happened if event.details.keys() & {*_NAMED_IN_EVENTS, "counts"}]
    for event in naming:
        for name, model in _NAMED_IN_EVENTS.items():
            # A reply that was taken back has stayed behind.
            if key := keys[model].get(event.details.pop(name, None)):
                event.details[name] = key
        if "counts" in event.details:
            event.details["counts"] = False
    Event.objects.bulk_update(naming, ["details"], _BATCH)


def _check_tellable(project: Project, happened: Sequence[Event]) -> None:
    """Each kind has details of its own, and the socket and the timeline must be able to read them."""
    try:
        for event in happened:
            if {"type", "number", "kind", "actor"} & event.details.keys():
                raise ValueError(event.number)
            events.as_hint(event)
        timeline.tell(project, list(timeline.of(project)))
    except (KeyError, ValueError, TypeError, StopIteration):
        raise damaged("an event lacks what its kind must have") from None
