"""From a project to its archive."""

import hashlib
from typing import Any, BinaryIO

from meshcue import __version__
from meshcue.contract import limits
from meshcue.contract.files import project_archive as layout
from models3d import store
from models3d.jobs import Running
from models3d.models import Artifact
from models3d.tasks.attaching import attachment_key
from models3d.writing import writing
from reviews.history import outgoing
from reviews.history.archive import tables
from reviews.history.archive.rows import Records
from reviews.models import Person, Project, SavedProfile
from reviews.projects import versions
from reviews.sources import drafts

Lists = dict[str, list[dict[str, Any]]]


def export(project: Project, job: Running) -> tuple[outgoing.Outgoing, Records]:
    versions.find(project, None)  # refuses a project in which nothing has been published
    lists = _owned_rows(project)
    _spell_out_profile(lists)
    authors = {row["author"] for rows in lists.values() for row in rows if row.get("author")}
    lists["people"] = [
        {"id": each.pk, "name": str(each)} for each in Person.objects.filter(pk__in=authors).order_by("pk")
    ]
    meshes = _number_artifacts(lists)
    records = Records.model_validate(lists)
    keys = meshes | {sha256: store.source_key(sha256) for sha256 in records.originals}
    keys |= {sha256: attachment_key(sha256) for sha256 in records.pictures}
    return _pack(project, records, keys, job), records


def _owned_rows(project: Project) -> Lists:
    """Under the project's lock, so that no row names another that came too late to be read."""
    with writing():
        project = Project.objects.select_for_update().get(pk=project.pk)
        unsent = set(drafts.unsent_previews(project).values_list("pk", flat=True))
        lists = {
            table.name: list(
                table.everything().filter(**{table.project: project.pk}).order_by("pk").values(*table.row.model_fields)
            )
            for table in (tables.PROJECT, *tables.OWNED)
        }
    return _without_versions(lists, unsent)


def _without_versions(lists: Lists, unsent: set[int]) -> Lists:
    """The previews of values that nobody has sent."""
    kept = [row for row in lists["versions"] if row["id"] not in unsent]
    lists = {name: [row for row in rows if row.get("version") not in unsent] for name, rows in lists.items()}
    return lists | {"versions": [row | {"number": number} for number, row in enumerate(kept, 1)]}


def _spell_out_profile(lists: Lists) -> None:
    """On another server, the name of a team's own profile means nothing, or something else."""
    for gate in lists["gates"]:
        if saved := SavedProfile.objects.filter(name=gate["profile"]).first():
            gate |= {"profile": saved.base, "overrides": saved.overrides | gate["overrides"]}


def _number_artifacts(lists: Lists) -> dict[str, str]:
    """Gives the storage keys of their triangles, by hash."""
    numbers = {key: number for number, key in enumerate(dict.fromkeys(row["artifact"] for row in lists["files"]), 1)}
    for row in lists["files"]:
        row["artifact"] = numbers[row["artifact"]]
    lists["artifacts"], keys = [], {}
    for artifact in sorted(Artifact.objects.filter(pk__in=numbers), key=lambda artifact: numbers[artifact.key]):
        with store.path(key := store.artifact_key(artifact.key)).open("rb") as file:
            mesh = hashlib.file_digest(file, "sha256").hexdigest()
        keys[mesh] = key
        row = {"id": numbers[artifact.key], "sha256": artifact.sha256, "sidecars": artifact.sidecars, "mesh": mesh}
        lists["artifacts"].append(row)
    return keys


def _pack(project: Project, records: Records, keys: dict[str, str], job: Running) -> outgoing.Outgoing:
    """What no server would import is refused here, where the project still is."""
    text = records.model_dump_json(exclude_unset=True).encode()
    if len(text) > layout.RECORDS_BYTES or records.row_count > layout.ROWS:
        raise layout.too_many_records()
    sizes = [store.size(key) for key in keys.values()]
    too_large = layout.too_large(
        f"{limits.FILE_BYTES // limits.GIB} GiB, and {limits.UNPACKED_BYTES // limits.GIB} GiB once unpacked"
    )
    if sum(sizes) + len(text) > limits.UNPACKED_BYTES or max(sizes) > limits.FILE_BYTES:
        raise too_large
    manifest = layout.Manifest(
        format="meshcue-project",
        format_version=layout.FORMAT_VERSION,
        release=__version__,
        records_sha256=hashlib.sha256(text).hexdigest(),
    )

    def write(file: BinaryIO) -> None:
        with outgoing.new_zip(file) as archive:
            archive.writestr(layout.MANIFEST_NAME, manifest.model_dump_json(indent=1))
            archive.writestr(layout.RECORDS_NAME, text)
            for position, (sha256, key) in enumerate(sorted(keys.items()), 1):
                job.check()
                job.report(f"Packing files ({position:,} of {len(keys):,})")
                outgoing.add_stored(archive, layout.member_name(sha256), key)
                if file.tell() > limits.FILE_BYTES:
                    raise too_large

    return outgoing.make(f"{outgoing.file_stem(project.slug)}.meshcue.zip", outgoing.ZIP, write)
