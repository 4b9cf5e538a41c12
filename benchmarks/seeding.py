"""A large database, made by bulk inserts. Run it alone: `python -m benchmarks.seeding HOME [PROJECTS]`."""

import io
import random
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from meshcue import data_folder
from meshcue.home import Home
from tests import stl_builder

VERSIONS, MARKS, PEOPLE = 10, 100, 50
"""Versions and marks in each project, and people on the server."""

_ROOT = Path(__file__).parents[1]
_START = datetime(2025, 1, 1, tzinfo=UTC)
_PROJECTS_AT_A_TIME = 50
_VERBS = ("Widen", "Deepen", "Move", "Round", "Thicken", "Remove", "Check", "Chamfer")
_THINGS = ("hole", "slot", "rib", "boss", "wall", "edge", "clip", "hinge", "tab", "groove")
_STATES = ("open", "addressed", "verified", "verified", "verified", "declined")


def seed(home: Path, projects: int = 1_000) -> None:
    """Fills a data folder that no server is using, or the database of DATABASE_URL.

    Its projects are `project-0` and on. Each has a chain of versions of one real 10 mm cube, a submission of pins on
    each, a reply to every mark that is not open, every mark placed on the last version, an approval, and their events.
    """
    # Django is set up once a process, for one data folder.
    subprocess.run([sys.executable, "-m", "benchmarks.seeding", str(home), str(projects)], check=True, cwd=_ROOT)


def fill(projects: int) -> None:
    """In a process in which Django is set up."""
    from django.db import transaction

    from reviews.models import Person, Project

    artifact, anchors = _cube()
    first = Project.objects.count()
    names = [(f"seeded-{first}-{number}", f"Reviewer {number}") for number in range(PEOPLE)]
    people = Person.objects.bulk_create(Person(username=login, name=name, password="!") for login, name in names)
    for start in range(first, first + projects, _PROJECTS_AT_A_TIME):
        with transaction.atomic():
            _fill_projects(range(start, min(start + _PROJECTS_AT_A_TIME, first + projects)), artifact, anchors, people)


def _cube() -> tuple[Any, list[dict[str, Any]]]:
    """Its artifact, and a place on each of its triangles."""
    from meshcue.contract.feedback.anchors import SurfaceAnchor
    from models3d import store
    from models3d.models import Artifact, Part
    from models3d.tasks import importing, locating

    [source] = importing.plan({"cube.stl": store.put_source(io.BytesIO(stl_builder.box())).sha256}, ["cube.stl"])
    imported = importing.import_source(source)
    artifact, _ = Artifact.objects.get_or_create(imported.fields | {"sha256": source.sha256}, key=source.artifact)
    Part.objects.get_or_create({"details": imported.parts[0][1]}, artifact=artifact, index=0)
    places = (locating.at_anchor(artifact.key, 0, face, (0.5, 0.25, 0.25)) for face in range(12))
    return artifact, [SurfaceAnchor.model_validate(vars(at) | {"part_id": 0, "part": "cube"}).wire() for at in places]


def _fill_projects(numbers: range, artifact: Any, anchors: list[dict[str, Any]], people: list[Any]) -> None:
    from reviews import models
    from reviews.feedback import approvals

    choose = random.Random(numbers.start).choice
    projects = models.Project.objects.bulk_create(
        models.Project(slug=f"project-{number}", title=f"Project {number}") for number in numbers
    )
    began = {project: _START + timedelta(hours=12 * number) for project, number in zip(projects, numbers, strict=True)}
    events = []

    def record(project: Any, kind: str, actor: str, **details: object) -> None:
        project.last_event += 1
        events.append(models.Event(project=project, number=project.last_event, kind=kind, actor=actor, details=details))

    submissions, marks = [], []
    for number in range(1, VERSIONS + 1):
        versions = models.Version.objects.bulk_create(
            models.Version(project=each, number=number, name=f"v{number}", parent=each.active, publisher="agent")
            for each in projects
        )
        files = models.VersionFile.objects.bulk_create(
            models.VersionFile(
                version=each, position=0, name="cube.stl", artifact=artifact, first_part_id=0, units="mm", up="z"
            )
            for each in versions
        )
        for project, version in zip(projects, versions, strict=True):
            project.active, person = version, choose(people)
            record(project, "published", "agent", version=version.name)
            common = {"project": project, "version": version, "author": person, "author_name": person.name}
            sent = models.Submission(**common, number=number, status="read", read_at=began[project])
            submissions.append(sent)
            record(project, "submitted", person.name, version=version.name, submission=number)
            for index in range(MARKS // VERSIONS):
                state, anchor = choose(_STATES), choose(anchors)
                mark = models.Mark(
                    **common,
                    number=(number - 1) * (MARKS // VERSIONS) + index + 1,
                    kind="pin",
                    note=f"{choose(_VERBS)} this {choose(_THINGS)} by {choose(range(1, 30)) / 10} mm",
                    anchors=[anchor],
                    state=state,
                    verified_on=version if state == "verified" else None,
                    author_key=f"person:{person.pk}",
                    submission=sent,
                )
                marks.append(mark)
                told = {"label": mark.label, "kind": "pin", "author": person.name, "note": mark.note, "state": "open"}
                sent.frozen_marks.append(anchor | told | {"version": version.name})
    models.Submission.objects.bulk_create(submissions)
    models.Mark.objects.bulk_create(marks)
    answered = [mark for mark in marks if mark.state != "open"]
    models.Reply.objects.bulk_create(
        models.Reply(mark=mark, author_name="agent", author_key="token:0", text="Done.", state=mark.state)
        for mark in answered
    )
    for mark in answered:
        record(mark.project, "replied", "agent", version=mark.version.name, mark=mark.label)
    models.Placement.objects.bulk_create(
        models.Placement(
            mark=mark,
            version=mark.project.active,
            anchors=mark.anchors,
            carry={"from": mark.version.name, "status": "unchanged"},
        )
        for mark in marks
        if mark.version != mark.project.active
    )
    models.Approval.objects.bulk_create(
        models.Approval(
            version=file.version,
            author=(person := choose(people)),
            author_name=person.name,
            decision="approved",
            content=approvals.content_of(file.version, [file]),
            counts=True,
        )
        for file in files
    )
    authors = {(sent.project, sent.author) for sent in submissions}
    models.Membership.objects.bulk_create(models.Membership(project=each, person=person) for each, person in authors)
    models.Event.objects.bulk_create(events)
    models.Project.objects.bulk_update(projects, ("active", "last_event"))
    # Inserting stamps the present time, and a filter by date should have something to tell apart.
    for project, time in began.items():
        project.marks.update(created=time)
        project.events.update(created=time)


if __name__ == "__main__":
    folder = Home(Path(sys.argv[1]))
    with data_folder.taken(folder):
        data_folder.start_django(folder)
        data_folder.migrate(folder)
        fill(int(sys.argv[2]) if sys.argv[2:] else 1_000)
