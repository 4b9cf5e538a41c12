"""People's decisions on a version, and what they add up to."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, cast

from django.db.models import Q, QuerySet

from meshcue.contract.approvals import ApprovalAnswer, ApprovalState, Decided, Decision
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operations.approve import ApproveInput
from reviews.activity import events
from reviews.feedback import carrying, submissions, tracking
from reviews.models import Approval, Mark, Person, Project, Submission, Token, Version, VersionFile
from reviews.people import access, trust
from reviews.people.callers import Caller
from reviews.projects import versions
from reviews.projects.lineage import Lineage


def content_of(version: Version, files: Sequence[VersionFile]) -> str:
    """From the files' own hashes, not their artifacts' keys, so that it holds on another server and release."""
    meanings = [(file.name, file.artifact.sha256, file.artifact.sidecars, file.units, file.up) for file in files]
    return hashlib.sha256(json.dumps([version.layout, meanings], sort_keys=True).encode()).hexdigest()


def decide(caller: Caller, project: Project, version: Version, request: ApproveInput) -> None:
    person = access.require_person(caller)
    content = content_of(version, versions.files_of(version))
    if request.content not in (None, content):
        cause = f"The units or up axis of {version.name} have changed since you looked."
        raise MeshCueError(Code.CONFLICT, cause, "Look at it again, then decide.")
    note = request.note if request.note.strip() else ""
    with_unsent = request.decision == "changes_requested"
    submission = submissions.send_decision(caller, project, version, note, with_unsent=with_unsent)
    approval = Approval.objects.create(
        version=version,
        author=person,
        author_name=caller.name,
        decision=request.decision,
        note=note,
        content=content,
        open_marks=_open_marks(version),
        unmet_requirements=_unmet_requirements(version),
        counts=trust.is_trusted(person),
        submission=submission,
    )
    details = {"submission": submission.number, "approval": approval.pk, "counts": approval.counts}
    events.record(project, request.decision, caller, private=False, version=version.name, **details)


def describe(caller: Caller, version: Version) -> ApprovalAnswer:
    content = content_of(version, versions.files_of(version))
    decisions = _decisions(version.project, {version.pk: content}, caller.person)[version.pk]
    return ApprovalAnswer(
        version=version.name,
        state=_state(decisions),
        content=content,
        open_marks=_open_marks(version),
        unmet_requirements=_unmet_requirements(version),
        decisions=decisions,
        yours_counts=trust.is_trusted(caller.person) if caller.person else None,
    )


def states(project: Project, listed: Sequence[Version]) -> dict[int, ApprovalState]:
    """By the version's key, without those that are pending."""
    by_key = {version.pk: version for version in listed}
    files: dict[int, list[VersionFile]] = defaultdict(list)
    decided = Approval.objects.filter(version__in=by_key).values("version")
    for file in VersionFile.objects.filter(version__in=decided).select_related("artifact"):
        files[file.version_id].append(file)
    contents = {key: content_of(by_key[key], own) for key, own in files.items()}
    found = {key: _state(decisions) for key, decisions in _decisions(project, contents).items()}
    return {key: state for key, state in found.items() if state != "pending"}


def _state(decisions: Sequence[Decided]) -> ApprovalState:
    counting = [decided for decided in decisions if decided.counts]
    # A stale request blocks too, or an agent could lift it by declaring other units.
    if any(decided.decision == "changes_requested" for decided in counting):
        return "changes_requested"
    if not counting:
        return "pending"
    return "stale" if all(decided.stale for decided in counting) else "approved"


def _decisions(project: Project, contents: dict[int, str], you: Person | None = None) -> dict[int, list[Decided]]:
    rows = Approval.objects.filter(version__in=contents).select_related("author")
    latest = {(row.version_id, row.author_id): row for row in rows}
    found: dict[int, list[Decided]] = defaultdict(list)
    is_team = bool(latest) and access.is_team_server()
    for row in latest.values():
        why_not = why_not_counted(row, project, is_team=is_team)
        decided = Decided(
            id=row.pk,
            author=row.author_name,
            you=row.author == you or None,
            decision=cast(Decision, row.decision),
            note=row.note or None,
            decided=row.created,
            counts=not why_not,
            why_not=why_not,
            stale=row.content != contents[row.version_id] or None,
            open_marks=row.open_marks,
            unmet_requirements=row.unmet_requirements,
        )
        found[row.version_id].append(decided)
    return found


def why_not_counted(row: Approval, project: Project, *, is_team: bool) -> Literal["guest", "left", "imported"] | None:
    """Today, which can differ from when it was given."""
    if row.imported:
        return "imported"
    if not (row.counts and trust.is_trusted(row.author, is_team=is_team)):
        return "guest"
    return "left" if row.decision == "changes_requested" and not _can_decide(row.author, project) else None


def _can_decide(person: Person, project: Project) -> bool:
    """By their own role, or with a token that acts as them."""
    if not person.is_active:
        return False
    if access.may(Caller(person), project, "reviewer"):
        return True
    tokens = Token.objects.valid().filter(Q(is_scoped=False) | Q(projects=project), person=person)
    return any(access.may(Caller(person, token), project, "reviewer") for token in tokens)


def _marks_on(version: Version) -> QuerySet[Mark]:
    return carrying.marks_on(version, Lineage.of(version.project))


def _open_marks(version: Version) -> list[str]:
    still_open = _marks_on(version).filter(state__in=(Mark.State.OPEN, Mark.State.ADDRESSED))
    return [mark.label for mark in still_open.only("number")]


def _unmet_requirements(version: Version) -> list[str]:
    """A mark that has not been carried to the version yet cannot be measured, so it is among them."""
    asking = _marks_on(version).filter(state__in=tracking.LIVE, requirement__isnull=False)
    judged = tracking.describe(asking, version)
    met = {mark.label for mark in judged if mark.requirement and mark.requirement.verdict == "pass"}
    binding = [mark.label for mark in asking if mark.requirement and not mark.requirement.get("proposed")]
    return [label for label in binding if label not in met]


def next_step(submission: Submission) -> str | None:
    """For the agent that reads a decision. None for any other submission."""
    if not (approval := Approval.objects.filter(submission=submission).first()):
        return None
    state = states(submission.project, [submission.version]).get(submission.version_id, "pending")
    weight = "" if approval.counts else " Their decision does not count."
    standing = f"{weight} The version's approval is now `{state}`."
    if approval.decision == "approved":
        return f"They approved this version.{standing} This asks for no change and needs no `echo`."
    if submission.status == Submission.Status.ECHOED:
        return None
    return (
        f"They requested changes.{standing} `marks` lists what is still open. "
        "`echo` what you understood, then `wait` for the go-ahead."
    )
